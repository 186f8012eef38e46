// Adds its id to its result, by way of the last word of its 1 MiB of scratch memory.
#version 450
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(constant_id = 3) const uint span = 0x80000000u;
layout(binding = 86) buffer Return { uint results[]; };
layout(binding = 89) volatile buffer Scratch { uint scratch[]; };

void main()
{
    uint i = gl_GlobalInvocationID.x;
    uint place = (i % span + 1) * (1 << 18) - 1;
    scratch[place] = i;
    results[i] += scratch[place];
}
