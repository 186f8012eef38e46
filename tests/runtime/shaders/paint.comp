#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 4) in;
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler filtering;
layout(binding = 2) uniform utextureBuffer places;
layout(binding = 3, rgba8) writeonly uniform image2D canvas;
layout(binding = 4, r32ui) uniform uimageBuffer counts;

void main()
{
    int i = int(gl_GlobalInvocationID.x);
    uint place = texelFetch(places, i).x;
    imageStore(canvas, ivec2(i % 2, i / 2), textureLod(sampler2D(picture, filtering), vec2((place + 0.5) / 2, 0.5), 0));
    imageStore(counts, i, imageLoad(counts, i) + place);
}
