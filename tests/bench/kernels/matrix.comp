#version 450
#define TILE 8
layout(local_size_x = TILE, local_size_y = TILE) in;
layout(binding = 0) readonly buffer Left { float left[]; };
layout(binding = 1) readonly buffer Right { float right[]; };
layout(binding = 2) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Arguments { layout(offset = 16) uint side; };

shared float left_tile[TILE][TILE], right_tile[TILE][TILE];

void main()
{
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    PRECISE float sum = 0;
    for (uint start = 0; start < side; start += TILE) {
        left_tile[y][x] = left[row * side + start + x];
        right_tile[y][x] = right[(start + y) * side + column];
        barrier();
        for (uint k = 0; k < TILE; k++)
            sum += left_tile[y][k] * right_tile[k][x];
        barrier();
    }
    result[row * side + column] = sum;
}
