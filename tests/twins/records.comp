#version 450
layout(local_size_x_id = 0) in;
layout(push_constant) uniform Arguments { uvec4 header; int bias; };
layout(binding = 0) readonly buffer Records { ivec2 records[]; };
layout(binding = 1) writeonly buffer Out { int results[]; };
shared int totals[64];

void main()
{
    uint id = gl_LocalInvocationID.x;
    totals[id] = bitfieldExtract(records[id].x, 0, 8) * int(uint(records[id].x) >> 16) ^ records[id].y;
    barrier();
    results[id] = totals[63 - id] + bias;
}
