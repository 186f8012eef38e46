#include "expand/routines.h"

#include <string.h>

#include "expand/libclc.h"

const MathInfo remquo_info = {
    "remquo", {OPERAND_FLOAT, OPERAND_FLOAT, OPERAND_INTEGER_POINTER}, .needs_exact_fma = true};
const MathInfo lgamma_r_info = {"lgamma_r", {OPERAND_FLOAT, OPERAND_INTEGER_POINTER}, .needs_double = true};

bool routine_is_spared(const Entry *entry, const Builtin *builtin, const IrValue *call)
{
    return builtin_uses_hardware(builtin, call, entry->is_shader || entry->options.flags & LL2SPV_FAST_MATH);
}

const IrSymbol *routine_load(CallGraph *graph, const MathInfo *function, const IrType *type)
{
    IrModule *module = graph->entry->module;
    if (!libclc_size)
        return NULL;
    if (!graph->maths)
        graph->maths = library_open(module, "<libclc>", (const char *)libclc_text, libclc_size);
    const char *codes[] = {[OPERAND_FLOAT] = function->needs_double || ir_scalar_bits(type) == 64 ? "d" : "f",
                           [OPERAND_INTEGER] = "i",
                           [OPERAND_INTEGER_POINTER] = "Pi"};
    Text mangled = {.arena = module->scratch};
    text_print(&mangled, "_Z%zu%s", strlen(function->name), function->name);
    for (uint32_t i = 0; i < math_operand_count(function); i++)
        text_print(&mangled, "%s", codes[function->operands[i]]);
    IrSymbol *routine = library_load(graph->maths, text_string(&mangled));
    if (routine)
        routine->tolerates_inexact_fma = !function->needs_exact_fma;
    return routine;
}

bool routine_is_replaced(MathFunction function, const IrType *type)
{
    bool takes_angle = function == MATH_SIN || function == MATH_COS || function == MATH_TAN;
    return function == MATH_TGAMMA || (takes_angle && ir_scalar_bits(type) < 64);
}

uint32_t routines_for_call(CallGraph *graph, const IrValue *call, const Builtin *builtin,
                           const IrSymbol *routines[MOST_ROUTINES])
{
    const MathInfo *functions[MOST_ROUTINES] = {0};
    const IrType *type = builtin->type;
    MathFunction function = builtin->id == BUILTIN_MATH ? builtin->variant : MATH_SIN;
    if (builtin->id == BUILTIN_REMQUO || builtin->id == BUILTIN_LGAMMA_R) {
        functions[0] = builtin->id == BUILTIN_REMQUO ? &remquo_info : &lgamma_r_info;
    } else if (function == MATH_TGAMMA) {
        functions[0] = &math_functions[MATH_POW];
        functions[1] = &math_functions[MATH_EXP];
        functions[2] = &math_functions[MATH_SINPI];
        type = ir_float_type(graph->entry->module, 64);
    } else if ((builtin->id == BUILTIN_MATH || builtin->id == BUILTIN_SINCOS) &&
               !routine_is_spared(graph->entry, builtin, call) && !routine_is_replaced(function, type)) {
        functions[0] = &math_functions[function];
        functions[1] = builtin->id == BUILTIN_SINCOS ? &math_functions[MATH_COS] : NULL;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < MOST_ROUTINES && functions[i]; i++) {
        routines[count] = routine_load(graph, functions[i], type);
        count += routines[count] != NULL;
    }
    return count;
}
