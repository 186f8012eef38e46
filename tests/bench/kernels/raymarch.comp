#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Result { vec4 result[]; };
layout(binding = 64) uniform Constants { vec4 constants[1024]; };
layout(push_constant) uniform Arguments { layout(offset = 16) uint side; };

PRECISE float scene(vec3 point)
{
    vec3 offset = point - vec3(0, 1, 0);
    float solid = length(max(abs(offset) - 0.875, 0)) - 0.125;
    float cube = max(solid, constants[1].w - length(offset));
    float ball = length(offset) - 0.6875;
    float ring = length(vec2(length(point.xz) - 2, point.y - 0.25)) - 0.25;
    return min(min(cube, ball), min(ring, point.y));
}

PRECISE vec3 normal_at(vec3 point)
{
    vec2 step = vec2(1.0 / 64, 0);
    vec3 ahead = vec3(scene(point + step.xyy), scene(point + step.yxy), scene(point + step.yyx));
    return normalize(ahead - scene(point));
}

PRECISE float march(vec3 start, vec3 direction)
{
    float reach = 0;
    for (int i = 0; i < 96 && reach < 20; i++) {
        float gap = scene(start + direction * reach);
        if (gap < 1.0 / 1024)
            break;
        reach += gap;
    }
    return reach;
}

void main()
{
    uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y;
    vec2 screen = vec2(x, y) / float(side) - 0.5;
    vec3 eye = constants[0].xyz, sun = constants[1].xyz;
    vec3 direction = normalize(vec3(screen.x, -0.25 - screen.y, -constants[0].w));
    PRECISE vec3 colour = vec3(0.5, 0.625, 0.875);
    float reach = march(eye, direction);
    if (reach < 20) {
        vec3 point = eye + direction * reach;
        vec3 normal = normal_at(point);
        float light = march(point + normal / 64, sun) < 20 ? 0 : max(dot(normal, sun), 0);
        vec3 paint = point.y < 1.0 / 256 ? vec3(0.5) : vec3(0.75, 0.25, 0.125);
        colour = mix(paint * (light + 0.25), colour, reach / 20);
    }
    result[y * side + x] = vec4(colour, 1);
}
