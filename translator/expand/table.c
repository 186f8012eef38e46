/* The expander of every builtin. If the linker misses expander_of_<id>, then builtins.def has a row that no
 * file of this folder has given an EXPANDER(). */
#include "expand/expander.h"

#define BUILTIN(id, ...) extern BuiltinExpander *const expander_of_##id;
#include "builtins/builtins.def"
#undef BUILTIN

static BuiltinExpander *const *const expanders[BUILTIN_COUNT] = {
#define BUILTIN(id, ...) [BUILTIN_##id] = &expander_of_##id,
#include "builtins/builtins.def"
#undef BUILTIN
};

IrValue *expansion_run(const Expansion *expansion)
{
    return (*expanders[expansion->builtin.id])(expansion);
}
