// A body is a position and a mass. native_rsqrt promises what GLSL's inversesqrt does.
kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void nbody(global const float4 *bodies, global float4 *result, uint count, float softening)
{
    float3 position = bodies[get_global_id(0)].xyz;
    float3 acceleration = 0;
    for (uint i = 0; i < count; i++) {
        float4 other = bodies[i];
        float3 offset = other.xyz - position;
        float inverse = native_rsqrt(dot(offset, offset) + softening);
        acceleration += offset * (other.w * inverse * inverse * inverse);
    }
    result[get_global_id(0)] = (float4)(acceleration, 0);
}
