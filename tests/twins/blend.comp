#version 450
layout(local_size_x_id = 0) in;
layout(binding = 64) uniform Constants { vec4 cb0[1024]; };
layout(binding = 80) readonly buffer Input { vec4 registers[]; };
layout(binding = 81) writeonly buffer Output { vec4 exports[]; };

void main()
{
    precise vec4 sum = registers[gl_GlobalInvocationID.x];
    for (int row = 1; row < 5; row++)
        sum = mix(sum + cb0[row], sum * cb0[row], greaterThanEqual(sum, cb0[0]));
    exports[gl_GlobalInvocationID.x] = mix(vec4(0.25), sum, greaterThan(sum, vec4(0.25)));
}
