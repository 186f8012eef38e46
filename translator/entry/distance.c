#include "entry/distance.h"

uint32_t distance_common_stride(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return (uint32_t)a;
}

int64_t distance_within_stride(int64_t bytes, uint32_t stride)
{
    return stride ? (bytes % stride + stride) % stride : bytes;
}

Distance distance_sum(Distance a, Distance b)
{
    Distance sum = {(int32_t)(uint32_t)(a.first + b.first), distance_common_stride(a.stride, b.stride)};
    sum.first = sum.first < 0 ? distance_within_stride(sum.first, sum.stride) : sum.first;
    return sum;
}

Distance distance_times(Distance distance, uint64_t factor)
{
    return (Distance){(int32_t)(uint32_t)((uint64_t)distance.first * factor),
                      (uint32_t)(distance.stride * factor)};
}

bool distance_covers(Distance whole, Distance part)
{
    return distance_within_stride(part.first - whole.first, whole.stride) == 0 && part.first >= whole.first &&
           (whole.stride ? part.stride % whole.stride == 0 : !part.stride);
}
