#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(binding = 1) writeonly buffer Result { vec4 result[]; };
layout(push_constant) uniform Arguments { layout(offset = 16) uint count; float softening; };

void main()
{
    vec3 position = bodies[gl_GlobalInvocationID.x].xyz;
    PRECISE vec3 acceleration = vec3(0);
    for (uint i = 0; i < count; i++) {
        vec4 other = bodies[i];
        vec3 offset = other.xyz - position;
        float inverse = inversesqrt(dot(offset, offset) + softening);
        acceleration += offset * (other.w * inverse * inverse * inverse);
    }
    result[gl_GlobalInvocationID.x] = vec4(acceleration, 0);
}
