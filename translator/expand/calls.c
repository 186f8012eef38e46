/* Calls: of definitions, of builtins, and through pointers. */
#include "builtins/reports.h"
#include "expand/expander.h"
#include "support/demangle.h"
#include "support/limits.h"
#include "support/text.h"

IrValue *expansion_operand(const Expansion *expansion, uint32_t index)
{
    return ir_broadcast(expansion->builder, expansion->arguments[index], expansion->builtin.type);
}

IrValue *expansion_pair(const Expansion *expansion, IrValue *first, IrValue *second)
{
    IrBuilder *builder = expansion->builder;
    IrType *result = expansion->result;
    if (result->kind != TYPE_STRUCT) {
        ir_store(builder, expansion->arguments[expansion->count - 1], second,
                 ir_scalar_type(second->type)->alignment);
        return first;
    }
    if (ir_scalar_kind(second->type) == TYPE_INTEGER)
        second = ir_resize(builder, second, ir_scalar_bits(result->members[1]), true);
    return ir_compose(builder, result, (IrValue *[]){first, second});
}

static IrValue *refuse_call(Expander *expander, const IrValue *call, const char *format,
                            const IrSymbol *callee)
{
    return expand_refusal(expander, call->type,
                          text_format(expander->module->scratch, format,
                                      demangle_for_message(expander->module->scratch, callee->name)));
}

static IrValue **expand_arguments(Expander *expander, const IrValue *call)
{
    IrValue **arguments = ir_values(&expander->builder, call->operand_count);
    for (uint32_t i = 0; i + 1 < call->operand_count; i++)
        arguments[i] = expand_value(expander, call->operands[i]);
    return arguments;
}

static IrValue *expand_builtin(Expander *expander, const IrValue *call, Builtin builtin)
{
    const IrType *unsupported = call->type->unsupported_part;
    if (builtin.id == BUILTIN_NOTHING) /* Its arguments may be metadata. */
        return expansion_run(&(Expansion){expander, &expander->builder, builtin, call, call->type, NULL, 0});
    Expansion expansion = {expander,
                           &expander->builder,
                           builtin,
                           call,
                           call->type,
                           expand_arguments(expander, call),
                           call->operand_count - 1};
    for (uint32_t i = 0; i < expansion.count; i++) {
        unsupported = unsupported ? unsupported : call->operands[i]->type->unsupported_part;
        if (builtin.id != BUILTIN_IDENTITY && builtin.id != BUILTIN_POINTER_MASK)
            expansion.arguments[i] = expand_address(expander, expansion.arguments[i]);
    }
    if (unsupported)
        return expand_refusal(expander, call->type, ir_type_refusal(expander->module->scratch, unsupported));
    return expansion_run(&expansion);
}

static IrValue *expand_undefined(Expander *expander, const IrValue *call, const IrSymbol *callee)
{
    bool is_known_name = false;
    Builtin builtin = builtin_find(callee->name, call, &is_known_name);
    if (builtin.id != BUILTIN_NONE)
        return expand_builtin(expander, call, builtin);
    if (call_never_returns(call, callee)) {
        expand_stop(expander);
        return expand_value(expander, ir_undefined(expander->module, call->type));
    }
    if (is_known_name)
        return refuse_call(expander, call, "%s is not supported with these arguments or this result", callee);
    if (text_after(callee->name, "llvm."))
        return refuse_call(expander, call, "the intrinsic %s is not supported", callee);
    return refuse_call(expander, call, "the function %s is not defined", callee);
}

IrValue *expand_invocation(Expander *expander, const IrSymbol *callee, IrValue **arguments,
                           IrValue *const *originals)
{
    const CallNode *node = map_get(&expander->calls->nodes, callee->id);
    const Origin *origins = expand_origins(expander, callee->function->type, originals);
    if (node && node->is_kept)
        return expand_kept_call(expander, node, arguments, origins);
    for (const Frame *frame = expander->frame; frame; frame = frame->caller) {
        if (frame->symbol == callee)
            return expand_refusal(expander, callee->function->type->element,
                                  text_format(expander->module->scratch,
                                              "%s calls itself, and cannot be inlined",
                                              demangle_for_message(expander->module->scratch, callee->name)));
    }
    return expand_function(expander, callee, arguments, origins);
}

static IrValue *expand_defined(Expander *expander, const IrValue *call, const IrSymbol *callee)
{
    if (!call_fits(call, callee->function->type))
        return refuse_call(expander, call, "this call does not fit the type of %s", callee);
    /* Each is inlined as a loop, and validating a function takes time that is quadratic in its loops. */
    if (callee->multiplies_matrices && ++expander->matrix_products > LIMIT_MATRIX_PRODUCTS)
        return expand_refusal(expander, call->type,
                              text_format(expander->module->scratch,
                                          "this entry passes the limit of %d matrix products",
                                          LIMIT_MATRIX_PRODUCTS));
    IrValue *result = expand_invocation(expander, callee, expand_arguments(expander, call), call->operands);
    return call->type->kind == TYPE_VOID ? ir_nothing(&expander->builder) : result;
}

static IrValue *expand_direct(Expander *expander, const IrValue *call, const IrSymbol *callee)
{
    if (expand_panic(expander, call, callee))
        return expand_stand_in(expander, call->type);
    return (ir_is_defined(callee) ? expand_defined : expand_undefined)(expander, call, callee);
}

/* The pointer is compared with each function that it could be. Once it is known, folding leaves one of them.
 * A pointer that is none of them ends the invocation. */
static IrValue *expand_indirect(Expander *expander, const IrValue *call, IrValue *pointer)
{
    IrBuilder *builder = &expander->builder;
    bool has_result = call->type->kind != TYPE_VOID && !call->type->unsupported_part;
    IrBlock *join = ir_new_block(builder);
    IrSymbolList targets = find_targets(&expander->calls->targets, expander->frame->symbol, call);
    for (uint32_t i = 0; i < targets.count; i++) {
        IrSymbol *candidate = targets.items[i];
        expander->work++;
        IrValue *address =
            ir_object_address(builder->module, ir_symbol_object(builder->module, candidate), pointer->type);
        IrBlock *otherwise = ir_begin_if(builder, ir_icmp(builder, IR_EQ, pointer, address));
        IrValue *result = expand_direct(expander, call, candidate);
        ir_jump(builder, join, has_result, &result);
        builder->block = otherwise;
    }
    ir_jump(builder, expander->end, 0, NULL);
    builder->block = join;
    return has_result ? ir_block_add_parameter(builder->module, join, call->type) : ir_nothing(builder);
}

IrValue *expand_call(Expander *expander, const IrValue *call)
{
    const IrSymbol *callee = ir_direct_callee(call);
    if (callee)
        return expand_direct(expander, call, callee);
    IrValue *target = call->operands[call->operand_count - 1];
    if (target->op == IR_UNSUPPORTED || target->type->unsupported_part)
        return expand_refusal(expander, call->type,
                              target->op == IR_UNSUPPORTED ? target->text : "this callee is not supported");
    IrValue *pointer = expand_value(expander, target);
    if (pointer->op == IR_OBJECT && pointer->object->symbol && pointer->object->symbol->function)
        return expand_direct(expander, call, pointer->object->symbol);
    return expand_indirect(expander, call, pointer);
}
