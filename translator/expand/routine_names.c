#include "expand/routine_names.h"

#include <string.h>

#include "support/text.h"

const MathInfo remquo_info = {
    "remquo", {OPERAND_FLOAT, OPERAND_FLOAT, OPERAND_INTEGER_POINTER}, .needs_exact_fma = true};
const MathInfo lgamma_r_info = {"lgamma_r", {OPERAND_FLOAT, OPERAND_INTEGER_POINTER}, .needs_double = true};

const char *routine_name(Arena *arena, const MathInfo *function, uint32_t bits)
{
    const char *codes[] = {[OPERAND_NONE] = "",
                           [OPERAND_FLOAT] = function->needs_double || bits == 64 ? "d" : "f",
                           [OPERAND_INTEGER] = "i",
                           [OPERAND_INTEGER_POINTER] = "Pi"};
    Text mangled = {.arena = arena};
    text_print(&mangled, "_Z%zu%s", strlen(function->name), function->name);
    for (uint32_t i = 0; i < MATH_MOST_OPERANDS; i++)
        text_print(&mangled, "%s", codes[function->operands[i]]);
    return text_string(&mangled);
}
