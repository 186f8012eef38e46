// Uses all that the runtime provides itself, in descriptor set 2.
#version 450
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(constant_id = 3) const uint tile_bytes = 1024;
layout(set = 2, binding = 86) writeonly buffer Return { uvec4 results[]; };
layout(set = 2, binding = 87) readonly buffer Arguments { uvec3 global_size; uint dimensions; uint table[40]; };
layout(set = 2, binding = 88) buffer Globals { uint counters[4]; };
layout(set = 2, binding = 89) buffer Scratch { uint scratch[]; };
shared uint tile[tile_bytes / 4];

void main()
{
    uint i = gl_GlobalInvocationID.x;
    tile[i] = table[39] + i;
    barrier();
    uint count = i == 0 ? counters[0]++ + counters[3] : 0;
    results[i] = uvec4(count, tile[global_size.x - 1 - i], scratch.length(), tile_bytes);
}
