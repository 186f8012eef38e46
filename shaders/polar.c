// C: turns points into polar form, with structs and libm.
//
//     clang-22 -O2 -S -emit-llvm -fno-discard-value-names polar.c
//     ll2spv-run polar.ll --global 2 --set points=f32:3,4,0,-2
//
// entry: to_polar
// global: 3
// set points = f32:3,4,0,-2,-1,1
// set results = zeros:24
// expect results = f32:5,0.927295218,2,-1.57079633,1.41421356,2.35619449 ulp 6

#include <math.h>
#include <stddef.h>

// ll2spv provides OpenCL's work-item functions under their plain names.
size_t get_global_id(unsigned dimension);

typedef struct Point {
    float x, y;
} Point;

typedef struct Polar {
    float radius, angle;
} Polar;

void to_polar(const Point *points, Polar *results)
{
    size_t index = get_global_id(0);
    Point point = points[index];
    results[index] = (Polar){hypotf(point.x, point.y), atan2f(point.y, point.x)};
}
