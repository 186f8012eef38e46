/* The meaning of every builtin. If the linker misses meaning_of_<id>, then builtins.def has a row that no
 * file of this folder has given a MEANING(). */
#include "reference/actions.h"

#define BUILTIN(id, ...) extern const Meaning meaning_of_##id;
#include "builtins/builtins.def"
#undef BUILTIN

static const Meaning *const meanings[BUILTIN_COUNT] = {
#define BUILTIN(id, ...) [BUILTIN_##id] = &meaning_of_##id,
#include "builtins/builtins.def"
#undef BUILTIN
};

Action *builtin_action(Machine *machine, Step *step)
{
    const Meaning *meaning = meanings[step->builtin.id];
    step->detail = meaning->detail;
    return meaning->finder ? meaning->finder(machine, step) : meaning->action;
}
