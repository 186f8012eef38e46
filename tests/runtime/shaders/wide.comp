// Needs optional features: 64-bit atomics on both kinds of memory, and byte access.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(binding = 0) buffer Sums { uint64_t sum; uint8_t addend; };
shared uint64_t group_sum;

void main()
{
    if (gl_LocalInvocationIndex == 0)
        group_sum = 0;
    barrier();
    atomicAdd(group_sum, uint64_t(uint(addend)) << 32);
    barrier();
    if (gl_LocalInvocationIndex == 0)
        atomicAdd(sum, group_sum);
}
