#version 450
layout(binding = 64) uniform Constants { vec4 cb0[1024]; };
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 place;
layout(location = 0) out vec4 out_place;
layout(location = 1) out vec4 out_tint;

void main()
{
    vec4 moved = corner + cb0[4] * gl_InstanceIndex;
    gl_Position = mat4(cb0[0], cb0[1], cb0[2], cb0[3]) * vec4(moved.xyz, 1);
    out_place = place;
    out_tint = vec4(gl_InstanceIndex, gl_VertexIndex, 1, 1);
#ifdef VARIANT_opengl
    gl_Position.yz = vec2(-gl_Position.y, (gl_Position.z + gl_Position.w) / 2);
#endif
}
