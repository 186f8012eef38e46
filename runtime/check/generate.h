/* Generated inputs. Each scalar is a function of the seed, its place and a profile, so the order of reading
 * does not matter. Profiles run from wild, which finds most, to tame, which keeps most programs defined. */
#ifndef LL2SPV_CHECK_GENERATE_H
#define LL2SPV_CHECK_GENERATE_H

#include "reference/reference.h"

enum { PROFILE_COUNT = 12, FIRST_TAME_PROFILE = 3 };

typedef struct Generator {
    uint64_t seed;
    unsigned attempt; /* Past the last profile, they repeat with other numbers. */
} Generator;

/* Its state is a Generator. */
ReferenceGenerator generate_scalar;

/* From 0 to 1. */
float generate_unit(uint64_t seed, const Resource *resource, uint32_t index);

/* Sets a whole input from the interface alone, for when no run can tell what it needs. */
void generate_input(Arena *arena, uint64_t seed, const Resource *resource, uint32_t invocations,
                    ReferenceInput *input);

#endif
