#version 450
#extension GL_EXT_shader_8bit_storage : require
#define GROUP 128
#define BINS 256
layout(local_size_x = GROUP) in;
layout(binding = 0) readonly buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(push_constant) uniform Arguments { layout(offset = 16) uint count; };

shared uint counts[BINS];

void main()
{
    for (uint bin = gl_LocalInvocationID.x; bin < BINS; bin += GROUP)
        counts[bin] = 0;
    barrier();
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * GROUP)
        atomicAdd(counts[uint(bytes[i])], 1);
    barrier();
    for (uint bin = gl_LocalInvocationID.x; bin < BINS; bin += GROUP)
        atomicAdd(result[bin], counts[bin]);
}
