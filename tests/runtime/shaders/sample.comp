// Samples one texture. The build defines SAMPLER and COORDINATES for each shape.
#version 450
layout(local_size_x = 1) in;
layout(push_constant) uniform Arguments { uvec4 header; vec4 at; float level; };
layout(binding = 81) writeonly buffer Output { vec4 result; };
layout(binding = 96) uniform SAMPLER tex0;

void main()
{
    result = vec4(textureLod(tex0, at.COORDINATES, level));
}
