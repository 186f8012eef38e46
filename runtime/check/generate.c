#include "check/generate.h"

#include <math.h>
#include <string.h>

#include "check/values.h"

/* Without a run, a buffer gets this much for each invocation, within these limits. */
enum { BLIND_BYTES_EACH = 64, BLIND_LEAST_BYTES = 4096, BLIND_MOST_BYTES = 64 << 20 };

enum { BLIND_PROFILE = 4 };

typedef enum Floats {
    FLOATS_WILD,     /* Of many sizes, with NaN, infinities and signed zeros among them. */
    FLOATS_SIGNED,   /* From -4 to 4. */
    FLOATS_UNIT,     /* From 0 to 1. */
    FLOATS_WHOLE,    /* The integers of the profile. */
    FLOATS_INTEGERS, /* Their bits: R600 shaders load integers as floats. */
} Floats;

/* Integers are `least` plus `step` times a number below `count`. With no count, they are anything. */
typedef struct Profile {
    int least;
    unsigned step, count;
    Floats floats;
} Profile;

static const Profile profiles[PROFILE_COUNT] = {
    {0, 0, 0, FLOATS_WILD},     {-8, 1, 40, FLOATS_WILD}, {0, 0, 0, FLOATS_SIGNED}, {1, 1, 7, FLOATS_SIGNED},
    {1, 1, 15, FLOATS_UNIT},    {16, 16, 8, FLOATS_UNIT}, {0, 1, 4, FLOATS_WHOLE},  {0, 1, 2, FLOATS_UNIT},
    {0, 1, 4, FLOATS_INTEGERS}, {1, 0, 1, FLOATS_SIGNED}, {0, 0, 1, FLOATS_UNIT},   {0, 0, 1, FLOATS_WHOLE},
};

static uint64_t random_at(uint64_t seed, unsigned attempt, const Resource *resource, uint32_t offset)
{
    uint64_t identity = (uint64_t)resource->parameter << 32 | resource->binding;
    uint64_t hash = hash_mix(hash_mix(hash_mix(hash_mix(1, seed), attempt), identity), offset);
    return hash_mix(hash, hash >> 17);
}

static double unit_of(uint64_t random)
{
    return (double)((random >> 11) + 1) * 0x1p-53;
}

static uint64_t wild_integer(uint64_t random, unsigned bits)
{
    uint64_t other = hash_mix(random, bits);
    const uint64_t edges[] = {0, 1, UINT64_MAX, sign_bit(bits), sign_bit(bits) - 1};
    switch (random % 8) {
    case 0: return edges[other % COUNT_OF(edges)];
    case 1: return other % 64 - 32;
    default: return other;
    }
}

/* One special value in a constant spoils the results of every invocation, so those have fewer. */
static double wild_float(uint64_t random, bool is_uniform)
{
    static const double specials[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, 1, -1, 0.5};
    uint64_t other = hash_mix(random, 1);
    if (other % (is_uniform ? 16 : 6) == 0)
        return specials[random % COUNT_OF(specials)];
    return ldexp(2 * unit_of(random) - 1, (int)(other >> 32 & 7) - 1);
}

uint64_t generate_scalar(const void *state, const Resource *resource, uint32_t offset, IrTypeKind kind,
                         unsigned bits)
{
    const Generator *generator = state;
    const Profile *profile = &profiles[generator->attempt % PROFILE_COUNT];
    uint64_t random = random_at(generator->seed, generator->attempt, resource, offset);
    uint64_t integer = profile->count ? (uint64_t)profile->least + profile->step * (random % profile->count)
                                      : wild_integer(random, bits);
    if (kind != TYPE_FLOAT)
        return integer & low_mask(bits);
    switch (profile->floats) {
    case FLOATS_WILD: return float_encode(wild_float(random, resource->kind == RESOURCE_CONSTANTS), bits);
    case FLOATS_SIGNED: return float_encode(8 * unit_of(random) - 4, bits);
    case FLOATS_UNIT: return float_encode(unit_of(random), bits);
    case FLOATS_WHOLE: return float_encode((double)integer, bits);
    default: return integer;
    }
}

float generate_unit(uint64_t seed, const Resource *resource, uint32_t index)
{
    return (float)unit_of(random_at(seed, 0, resource, index));
}

void generate_input(Arena *arena, uint64_t seed, const Resource *resource, uint32_t invocations,
                    ReferenceInput *input)
{
    input->is_set = true;
    if (resource->kind == RESOURCE_LOCAL) {
        input->size = DEFAULT_LOCAL_BYTES;
        return;
    }
    if (resource->kind == RESOURCE_BUFFER) {
        uint64_t wanted = MAXIMUM((uint64_t)BLIND_BYTES_EACH * invocations, BLIND_LEAST_BYTES);
        input->size = (uint32_t)MINIMUM(wanted, MINIMUM(resource->maximum_size, BLIND_MOST_BYTES));
    }
    uint8_t *bytes = memset(NEW_ARRAY(arena, uint8_t, input->size), REFERENCE_PATTERN, input->size);
    input->bytes = bytes;
    if (resource->access == ACCESS_WRITE || resource->kind > RESOURCE_INPUT)
        return;
    ValueType type = value_type_of(resource->element);
    Generator generator = {seed, BLIND_PROFILE};
    for (uint32_t at = 0; at < input->size; at += type.size) {
        uint64_t scalar = generate_scalar(&generator, resource, at,
                                          type.kind == 'f' ? TYPE_FLOAT : TYPE_INTEGER, 8 * type.size);
        memcpy(bytes + at, &scalar, MINIMUM(type.size, input->size - at));
    }
}
