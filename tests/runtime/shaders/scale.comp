// output[i] = values[i] * factor + cb0[i].x, laid out as the translator would.
#version 450
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(push_constant) uniform Arguments { uvec3 global_size; uint dimensions; uint factor; };
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 64) uniform Constants { uvec4 cb0[1024]; };
layout(binding = 81) writeonly buffer Output { uint results[]; };

void main()
{
    uvec3 id = gl_GlobalInvocationID;
    uint i = id.x + global_size.x * (id.y + global_size.y * id.z);
    if (id.x < global_size.x)
        results[i] = values[i] * factor + cb0[i].x;
}
