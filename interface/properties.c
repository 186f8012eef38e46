/* What follows from a resource's kind, element and shape. */
#include "interface/interface.h"

typedef enum Role { ROLE_INPUT, ROLE_OUTPUT, ROLE_TEXTURE, ROLE_RUNTIME_OWNED } Role;

static const Role roles[] = {
    [RESOURCE_BUFFER] = ROLE_INPUT,
    [RESOURCE_VALUE] = ROLE_INPUT,
    [RESOURCE_VARYING] = ROLE_INPUT,
    [RESOURCE_LOCAL] = ROLE_INPUT,
    [RESOURCE_CONSTANTS] = ROLE_INPUT,
    [RESOURCE_INPUT] = ROLE_INPUT,
    [RESOURCE_OUTPUT] = ROLE_OUTPUT,
    [RESOURCE_STREAM] = ROLE_OUTPUT,
    [RESOURCE_RETURN] = ROLE_OUTPUT,
    [RESOURCE_TEXTURE] = ROLE_TEXTURE,
    [RESOURCE_ARGUMENTS] = ROLE_RUNTIME_OWNED,
    [RESOURCE_GLOBALS] = ROLE_RUNTIME_OWNED,
    [RESOURCE_SCRATCH] = ROLE_RUNTIME_OWNED,
    [RESOURCE_STATUS] = ROLE_RUNTIME_OWNED,
    [RESOURCE_VARIABLE] = ROLE_INPUT,
    [RESOURCE_REPORTS] = ROLE_RUNTIME_OWNED,
    [RESOURCE_IMAGE] = ROLE_INPUT,
    [RESOURCE_SAMPLER] = ROLE_TEXTURE,
};

static const struct {
    uint32_t size;
    bool is_float;
} elements[] = {
    [ELEMENT_UNKNOWN] = {0, false}, [ELEMENT_I8] = {1, false},  [ELEMENT_I16] = {2, false},
    [ELEMENT_I32] = {4, false},     [ELEMENT_I64] = {8, false}, [ELEMENT_F16] = {2, true},
    [ELEMENT_F32] = {4, true},      [ELEMENT_F64] = {8, true},
};

bool resource_is_runtime_owned(ResourceKind kind)
{
    return roles[kind] == ROLE_RUNTIME_OWNED;
}

bool resource_is_input(ResourceKind kind)
{
    return roles[kind] == ROLE_INPUT;
}

uint32_t element_size(Element element)
{
    return elements[element].size;
}

bool element_is_float(Element element)
{
    return elements[element].is_float;
}

Element element_with_size(uint64_t size, bool is_float)
{
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++) {
        if (elements[i].size == size && elements[i].is_float == is_float)
            return (Element)i;
    }
    return ELEMENT_UNKNOWN;
}

bool texture_is_array(TextureShape shape)
{
    return shape == TEXTURE_1D_ARRAY || shape == TEXTURE_2D_ARRAY || shape == TEXTURE_CUBE_ARRAY;
}

bool texture_is_cube(TextureShape shape)
{
    return shape == TEXTURE_CUBE || shape == TEXTURE_CUBE_ARRAY;
}

uint32_t texture_faces(TextureShape shape)
{
    return texture_is_cube(shape) ? CUBE_FACES : 1;
}

uint32_t texture_dimensions(TextureShape shape)
{
    bool is_row = shape == TEXTURE_1D || shape == TEXTURE_1D_ARRAY || shape == TEXTURE_BUFFER;
    return is_row ? 1 : shape == TEXTURE_3D ? 3 : 2;
}

Element format_element(TexelFormat format)
{
    return element_with_size(texel_formats[format].bits / 8, texel_formats[format].kind == CHANNEL_FLOAT);
}
