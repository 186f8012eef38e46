/* The names of libclc's routines, for the build that embeds them and the translation that looks them up. */
#ifndef LL2SPV_EXPAND_ROUTINE_NAMES_H
#define LL2SPV_EXPAND_ROUTINE_NAMES_H

#include "builtins/builtins.h"

/* The two that are not in math.def, since they have a second result. */
extern const MathInfo remquo_info, lgamma_r_info;

/* The mangled name of the scalar routine for floats of that width, which may take wider ones. */
const char *routine_name(Arena *arena, const MathInfo *function, uint32_t bits);

#endif
