#include "check/generate.h"

#include <math.h>
#include <string.h>

#include "check/values.h"

/* Without a run, a buffer gets this much for each invocation, within these limits. */
enum { BLIND_BYTES_EACH = 64, BLIND_LEAST_BYTES = 4096, BLIND_MOST_BYTES = 64 << 20 };

enum { PERMUTED_RUN = 64 }; /* A permutation shuffles runs of this many. */

typedef enum Floats {
    FLOATS_WILD,     /* Of many sizes, with NaN, infinities and signed zeros among them. */
    FLOATS_SIGNED,   /* From -4 to 4. */
    FLOATS_UNIT,     /* From 0 to 1. */
    FLOATS_WHOLE,    /* The integers of the profile. */
    FLOATS_INTEGERS, /* Their bits: R600 shaders load integers as floats. */
} Floats;

typedef enum Integers {
    INTEGERS_WILD,
    INTEGERS_SMALL,     /* `least` plus `step` times a random number below `count`. */
    INTEGERS_SORTED,    /* `least` plus `step` times the index, plus a random number below `count`. */
    INTEGERS_PAST_GRID, /* The same, above every invocation's number. */
    INTEGERS_PERMUTED,
    INTEGERS_OF_GRID, /* One of the dispatch's sizes, or a little less. */
} Integers;

typedef struct Profile {
    Integers integers;
    int least;
    unsigned step, count;
    Floats floats;
} Profile;

static const Profile profiles[PROFILE_COUNT] = {
    {INTEGERS_WILD, 0, 0, 0, FLOATS_WILD},
    {INTEGERS_SMALL, -8, 1, 40, FLOATS_WILD},
    {INTEGERS_WILD, 0, 0, 0, FLOATS_SIGNED},
    [PROFILE_FIRST_TAME] = {INTEGERS_SMALL, 1, 1, 7, FLOATS_SIGNED},
    [PROFILE_UNIT] = {INTEGERS_SMALL, 1, 1, 15, FLOATS_UNIT},
    [PROFILE_MULTIPLES] = {INTEGERS_SMALL, 16, 16, 8, FLOATS_UNIT},
    {INTEGERS_SMALL, 0, 1, 4, FLOATS_WHOLE},
    {INTEGERS_SMALL, 0, 1, 2, FLOATS_UNIT},
    {INTEGERS_SMALL, 0, 1, 4, FLOATS_INTEGERS},
    {INTEGERS_SMALL, 1, 0, 1, FLOATS_SIGNED},
    {INTEGERS_SMALL, 0, 0, 1, FLOATS_UNIT},
    [PROFILE_ZEROS] = {INTEGERS_SMALL, 0, 0, 1, FLOATS_WHOLE},
    [PROFILE_AROUND_ZERO] = {INTEGERS_SMALL, -2, 1, 5, FLOATS_SIGNED},
    [PROFILE_RISING] = {INTEGERS_PAST_GRID, 0, 3, 3, FLOATS_UNIT},
    [PROFILE_PERMUTATION] = {INTEGERS_PERMUTED, 0, 0, 0, FLOATS_SIGNED},
    [PROFILE_LINKS] = {INTEGERS_SORTED, -1, 1, 1, FLOATS_SIGNED},
    [PROFILE_SORTED] = {INTEGERS_SORTED, 0, 2, 3, FLOATS_WHOLE},
    [PROFILE_GRID] = {INTEGERS_OF_GRID, 0, 0, 0, FLOATS_UNIT},
    [PROFILE_BLOCKS] = {INTEGERS_SMALL, 256, 256, 2, FLOATS_UNIT},
};

bool generate_is_tame(uint32_t profile)
{
    return profiles[profile].integers != INTEGERS_WILD && profiles[profile].floats != FLOATS_WILD;
}

static uint64_t random_at(uint64_t seed, uint32_t salt, const Resource *resource, uint32_t offset)
{
    uint64_t identity = (uint64_t)resource->parameter << 32 | resource->binding;
    if (resource->parameter == NO_NUMBER && resource->binding == NO_NUMBER)
        identity = hash_bytes(resource->name, strlen(resource->name));
    uint64_t hash = hash_mix(hash_mix(hash_mix(hash_mix(1, seed), salt), identity), offset);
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

static uint64_t integer_of(const Profile *profile, const Grid *grid, uint64_t index, uint64_t random,
                           unsigned bits)
{
    uint64_t size = random % 4 < grid->dimensions ? grid->global[random % 4] : grid->global[0];
    switch (profile->integers) {
    case INTEGERS_WILD: return wild_integer(random, bits);
    case INTEGERS_SMALL: return (uint64_t)profile->least + profile->step * (random % profile->count);
    case INTEGERS_SORTED: return (uint64_t)profile->least + profile->step * index + random % profile->count;
    case INTEGERS_PAST_GRID: return grid->invocations + profile->step * index + random % profile->count;
    case INTEGERS_PERMUTED: return index - index % PERMUTED_RUN + (37 * index + 11) % PERMUTED_RUN;
    default: return random % 4 == 3 ? size - size / 8 : size;
    }
}

static uint64_t scalar_of(uint64_t seed, Ingredient ingredient, const Grid *grid, const Resource *resource,
                          uint32_t offset, IrTypeKind kind, unsigned bits)
{
    const Profile *profile = &profiles[ingredient.profile];
    uint64_t random = random_at(seed, ingredient.salt, resource, offset);
    uint64_t integer = integer_of(profile, grid, offset / ((bits + 7) / 8), random, bits);
    if (kind == TYPE_POINTER && bits == 1) /* Whether it is not null. */
        return profile->integers != INTEGERS_WILD || random % 4;
    if (kind != TYPE_FLOAT)
        return integer & low_mask(bits);
    switch (profile->floats) {
    case FLOATS_WILD:
        return float_encode(
            wild_float(random, resource->kind == RESOURCE_CONSTANTS || resource->kind == RESOURCE_VARIABLE),
            bits);
    case FLOATS_SIGNED: return float_encode(8 * unit_of(random) - 4, bits);
    case FLOATS_UNIT: return float_encode(unit_of(random), bits);
    case FLOATS_WHOLE: return float_encode((double)integer, bits);
    default: return integer;
    }
}

uint64_t generate_scalar(void *state, const Resource *resource, uint32_t offset, IrTypeKind kind,
                         unsigned bits)
{
    enum { HALF = REMEMBERED_SCALARS / 2 };
    Generator *generator = state;
    const Recipe *recipe = &generator->recipe;
    uint32_t index = (uint32_t)(resource - generator->interface->resources);
    const Patch *patch = recipe->patches;
    while (patch && (patch->scalar.resource != index || patch->scalar.offset != offset))
        patch = patch->next;
    uint64_t value = patch ? patch->scalar.bits & low_mask(bits)
                           : scalar_of(generator->seed, recipe->ingredients[index], recipe->grid, resource,
                                       offset, kind, bits);
    uint64_t count = generator->scalar_count++;
    generator->scalars[count < HALF ? count : HALF + count % HALF] =
        (Scalar){index, offset, (uint8_t)bits, kind == TYPE_FLOAT, value};
    return value;
}

float generate_unit(uint64_t seed, const Resource *resource, uint32_t index)
{
    return (float)unit_of(random_at(seed, 0, resource, index));
}

void generate_input(Arena *arena, uint64_t seed, const Resource *resource, const Grid *grid,
                    ReferenceInput *input)
{
    input->is_set = true;
    if (resource->kind == RESOURCE_LOCAL) {
        input->size = DEFAULT_LOCAL_BYTES;
        return;
    }
    if (resource->kind == RESOURCE_BUFFER && !resource->is_bounded) {
        uint64_t wanted = MAXIMUM((uint64_t)BLIND_BYTES_EACH * grid->invocations, BLIND_LEAST_BYTES);
        input->size =
            (uint32_t)MINIMUM(input->size + wanted, MINIMUM(resource->maximum_size, BLIND_MOST_BYTES));
    }
    uint8_t *bytes = memset(NEW_ARRAY(arena, uint8_t, input->size), REFERENCE_PATTERN, input->size);
    input->bytes = bytes;
    if (resource->access == ACCESS_WRITE || !resource_is_input(resource->kind))
        return;
    ValueType type = value_type_of(resource->element);
    Ingredient ingredient = {.profile = PROFILE_UNIT, .salt = PROFILE_UNIT};
    for (uint32_t at = 0; at < input->size; at += type.size) {
        uint64_t scalar = scalar_of(seed, ingredient, grid, resource, at,
                                    type.kind == 'f' ? TYPE_FLOAT : TYPE_INTEGER, 8 * type.size);
        memcpy(bytes + at, &scalar, MINIMUM(type.size, input->size - at));
    }
}
