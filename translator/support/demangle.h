/* The names of C++ and Rust functions, as their source spells them. */
#ifndef LL2SPV_SUPPORT_DEMANGLE_H
#define LL2SPV_SUPPORT_DEMANGLE_H

#include <stdbool.h>

#include "support/arena.h"

/* "ns::saxpy(float, float*)" for _ZN2ns5saxpyEfPf, or "ns::saxpy" without parameters. Returns `name` itself
 * if it is not mangled. */
const char *demangle(Arena *arena, const char *name, bool has_parameters);

/* How a message names a symbol: "@main" as the IR does, or "saxpy(float, float*)" if it is mangled. */
const char *demangle_for_message(Arena *arena, const char *name);

bool is_mangled_by_rust(const char *name);

#endif
