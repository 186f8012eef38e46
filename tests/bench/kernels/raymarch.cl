// Address space 8 is constant buffer 0. It holds the eye and its focal length, then the direction of the sun
// and the radius of the cube's hollow. fast_length and fast_normalize promise what GLSL's functions do.
typedef const __attribute__((address_space(8))) float4 *Constants;

static float scene(Constants constants, float3 point)
{
    float3 offset = point - (float3)(0, 1, 0);
    float solid = fast_length(max(fabs(offset) - 0.875f, 0.0f)) - 0.125f;
    float cube = max(solid, constants[1].w - fast_length(offset));
    float ball = fast_length(offset) - 0.6875f;
    float ring = fast_length((float2)(fast_length(point.xz) - 2, point.y - 0.25f)) - 0.25f;
    return min(min(cube, ball), min(ring, point.y));
}

static float3 normal_at(Constants constants, float3 point)
{
    float2 step = (float2)(1.0f / 64, 0);
    float3 ahead = (float3)(scene(constants, point + step.xyy), scene(constants, point + step.yxy),
                            scene(constants, point + step.yyx));
    return fast_normalize(ahead - scene(constants, point));
}

static float march(Constants constants, float3 start, float3 direction)
{
    float reach = 0;
    for (int i = 0; i < 96 && reach < 20; i++) {
        float gap = scene(constants, start + direction * reach);
        if (gap < 1.0f / 1024)
            break;
        reach += gap;
    }
    return reach;
}

kernel __attribute__((reqd_work_group_size(8, 8, 1)))
void raymarch(global float4 *result, uint side)
{
    size_t first_byte = 0; // A literal 0 would be OpenCL's null pointer, which need not be address 0.
    Constants constants = (Constants)first_byte;
    uint x = get_global_id(0), y = get_global_id(1);
    float2 screen = (float2)(x, y) / (float)side - 0.5f;
    float3 eye = constants[0].xyz, sun = constants[1].xyz;
    float3 direction = fast_normalize((float3)(screen.x, -0.25f - screen.y, -constants[0].w));
    float3 colour = (float3)(0.5f, 0.625f, 0.875f);
    float reach = march(constants, eye, direction);
    if (reach < 20) {
        float3 point = eye + direction * reach;
        float3 normal = normal_at(constants, point);
        float light = march(constants, point + normal / 64, sun) < 20 ? 0 : max(dot(normal, sun), 0.0f);
        float3 paint = point.y < 1.0f / 256 ? (float3)(0.5f) : (float3)(0.75f, 0.25f, 0.125f);
        colour = mix(paint * (light + 0.25f), colour, reach / 20);
    }
    result[y * side + x] = (float4)(colour, 1);
}
