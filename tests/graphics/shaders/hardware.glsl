#version 450
layout(binding = 96) uniform sampler2D tex0;
layout(location = 0) in vec4 place;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(textureOffset(tex0, place.xy, ivec2(3, -2)).b + tint.g, gl_FragCoord.x / 128,
                  gl_FragCoord.z + 1 / gl_FragCoord.w, gl_FrontFacing ? 1 : -1);
}
