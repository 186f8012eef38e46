#include "ir/flow.h"
#include "ir/verify.h"
#include "passes/passes.h"

/* Stopping early costs only quality, and keeps the time linear. */
enum { MOST_SIMPLIFY_ROUNDS = 6, MOST_PROMOTE_ROUNDS = 8 };

static bool run(Program *program, bool (*pass)(Program *))
{
    arena_reset(program->module->scratch);
    if (!program->function->is_analyzed)
        ir_analyze_flow(program->module, program->function);
#ifdef LL2SPV_VERIFY_PASSES /* Catches what the pass before this one broke. */
    ir_verify_dominance(program->module, program->function);
#endif
    return pass(program);
}

/* Saves analysing a function for a pass that has nothing to do. */
static bool run_if_any(Program *program, bool (*test)(const IrValue *), bool (*pass)(Program *))
{
    return ir_any_value(program->function, test) && run(program, pass);
}

static void simplify(Program *program)
{
    bool changed = true;
    for (int round = 0; changed && round < MOST_SIMPLIFY_ROUNDS; round++) {
        changed = run(program, number_values);
        run(program, remove_dead_code);
        changed |= run(program, reshape_blocks);
    }
}

static bool is_composite(const IrValue *value)
{
    return ir_is_composite(value->type) ||
           (value->operand_count && ir_is_composite(value->operands[value->operand_count - 1]->type));
}

static bool is_copy(const IrValue *value)
{
    return value->op == IR_COPY || value->op == IR_FILL;
}

/* Promoting a variable that held a pointer can make the accesses through that pointer direct. */
static void promote(Program *program)
{
    program->keeps_branches = true;
    for (int round = 0; round < MOST_PROMOTE_ROUNDS; round++) {
        bool changed = run_if_any(program, is_copy, expand_short_copies);
        changed |= run(program, promote_objects);
        if (!changed && round > 0)
            break;
        simplify(program);
    }
    program->keeps_branches = false;
}

static bool refuse_unsupported(Program *program)
{
    for (uint32_t i = 0; i < program->function->blocks.count; i++) {
        IR_EACH_INSTRUCTION (instruction, program->function->blocks.items[i]) {
            if (instruction->op == IR_UNSUPPORTED)
                fail_at(program->module->context, instruction->position, "%s", instruction->text);
        }
    }
    return false;
}

static bool is_unsupported(const IrValue *value)
{
    return value->op == IR_UNSUPPORTED;
}

/* Most programs need none of a group of passes, and one look at the function tells. */
static bool needs_preparing(const IrValue *value)
{
    return is_composite(value) || is_copy(value) || is_unsupported(value);
}

static bool needs_legalizing(const IrValue *value)
{
    return has_illegal_integer(value) || needs_arithmetic_lowering(value);
}

static bool needs_finishing(const IrValue *value)
{
    return is_64_bit_integer(value) || risks_driver_fault(value) || is_composed(value);
}

static void prepare(Program *program)
{
    if (run_if_any(program, is_composite, split_composites))
        run(program, remove_dead_code);
    if (program->module->private_object_count || ir_any_value(program->function, is_unsupported))
        promote(program);
    run_if_any(program, is_unsupported, refuse_unsupported);
    run_if_any(program, is_copy, expand_all_copies);
}

static void legalize(Program *program)
{
    run_if_any(program, needs_arithmetic_lowering, lower_arithmetic);
    run_if_any(program, has_illegal_integer, legalize_integers);
}

static void finish(Program *program)
{
    if (run_if_any(program, is_64_bit_integer, narrow_integers))
        simplify(program);
    /* That the host chooses an address is no reason to ask the device for 64-bit integers. */
    if (program->has_host_addresses && run_if_any(program, is_64_bit_integer, split_64_bit_integers))
        simplify(program);
    run_if_any(program, risks_driver_fault, avoid_driver_faults);
    run_if_any(program, is_composed, form_swizzles);
}

void run_pipeline(Program *program)
{
    if (program->module->private_object_count || ir_any_value(program->function, needs_preparing))
        prepare(program);
    run(program, lower_memory);
    if (ir_any_value(program->function, needs_legalizing))
        legalize(program);
    simplify(program);
    if (run_if_any(program, may_lose_special_values, keep_special_values))
        simplify(program);
    if (ir_any_value(program->function, needs_finishing))
        finish(program);
    run(program, structurize);
}
