#version 450
#define GROUP 128
layout(local_size_x = GROUP) in;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Result { uint result; };
layout(push_constant) uniform Arguments { layout(offset = 16) uint count; };

shared uint sums[GROUP];

void main()
{
    uint lane = gl_LocalInvocationID.x;
    uint sum = 0;
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * GROUP)
        sum += values[i];
    sums[lane] = sum;
    for (uint reach = GROUP / 2; reach > 0; reach /= 2) {
        barrier();
        if (lane < reach)
            sums[lane] += sums[lane + reach];
    }
    if (lane == 0)
        atomicAdd(result, sums[0]);
}
