#version 450
layout(binding = 64) uniform Constants { vec4 cb0[1024]; };
layout(binding = 96) uniform sampler2D tex0;
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(texture(tex0, place.xy).rgb * tint.rgb, dFdx(place.x) - dFdy(place.y));
    vec4 centred = place - vec4(0.5, 0.25, 0, 0);
    if (dot(centred, centred) < cb0[5].x)
        discard;
    gl_FragDepth = place.x * 0.75;
}
