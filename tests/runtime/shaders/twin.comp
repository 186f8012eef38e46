// A foreign twin of scale.comp that fixes its local size and leaves out the factor and cb0.
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 81) writeonly buffer Output { uint results[]; };

void main()
{
    results[gl_GlobalInvocationID.x] = values[gl_GlobalInvocationID.x] + gl_WorkGroupSize.x;
}
