#include "forms.h"

#include "ir/flow.h"
#include "ir/legal.h"
#include "ir/verify.h"
#include "legalize/legalize.h"

/* Each test returns what is wrong, or NULL. */
struct Form {
    const char *name;
    const Form *before;
    const char *(*test_value)(Target target, const IrValue *value);
    const char *(*test_block)(const IrBlock *block);
};

static const char *test_expanded(Target target, const IrValue *value)
{
    (void)target;
    return ir_has(value, OP_ONLY_IN_SOURCE) ? "belongs to the source" : NULL;
}

static const char *test_expanded_block(const IrBlock *block)
{
    return block->exit.kind == EXIT_NONE ? "has no exit" : NULL;
}

/* A function's several results are the one struct that is allowed. */
static bool is_result_list(const IrValue *value)
{
    return value->op == IR_FUNCTION_CALL || (!value->block && value->op == IR_COMPOSE) ||
           (value->block && value->block->exit.kind == EXIT_RETURN && value->op == IR_COMPOSE);
}

static const char *test_without_pointers(Target target, const IrValue *value)
{
    (void)target;
    if (ir_scalar_kind(value->type) == TYPE_POINTER)
        return "is a pointer";
    return ir_is_aggregate(value->type) && !is_result_list(value) ? "is an aggregate" : NULL;
}

static const char *test_recursion(const IrBlock *block)
{
    return block->exit.is_recursive ? "ends in a recursive call" : NULL;
}

static const char *test_legal(Target target, const IrValue *value)
{
    if (value->type->kind != TYPE_VOID && !ir_is_aggregate(value->type) &&
        !ir_is_native_type(target, value->type))
        return "has a type that is not native";
    return value->block && needs_arithmetic_lowering(target, value) ? "is not an operation of SPIR-V" : NULL;
}

/* The blocks are in SPIR-V's order, so a break or a continue skips at least one. */
static bool may_leave_construct(const IrBlock *block, const IrEdge *edge)
{
    return edge->target->index != block->index + 1;
}

static const char *test_structured(const IrBlock *block)
{
    const IrExit *exit = &block->exit;
    if (exit->kind == EXIT_CALL || exit->kind == EXIT_LEAVE)
        return "leads to another function";
    bool is_side_exit = false;
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        const IrBlock *target = exit->edges[i].target;
        if (target->index <= block->index && !target->continue_target)
            return "goes back to what is not a loop's header";
        is_side_exit |= exit->kind == EXIT_BRANCH && may_leave_construct(block, &exit->edges[i]);
    }
    if (block->merge && block->merge->index <= block->index)
        return "comes after its merge block";
    return exit->edge_count > 1 && !block->merge && !is_side_exit ? "branches without a merge block" : NULL;
}

const Form form_expanded = {"expanded", NULL, test_expanded, test_expanded_block};
const Form form_without_pointers = {"without pointers", &form_expanded, test_without_pointers,
                                    test_recursion};
const Form form_legal = {"legal", &form_without_pointers, test_legal, NULL};
const Form form_structured = {"structured", &form_legal, NULL, test_structured};

typedef struct Verifier {
    Context *context;
    Target native;
    const Form *form;
} Verifier;

static void verify_value(const Verifier *verifier, const IrValue *value)
{
    for (const Form *form = verifier->form; form; form = form->before) {
        const char *fault = form->test_value ? form->test_value(verifier->native, value) : NULL;
        if (fault)
            fail_at(verifier->context, value->position, "'%s' %s, so the IR is not %s",
                    ir_ops[value->op].text, fault, form->name);
    }
}

/* A pass that takes values apart leaves their holders for the removal of dead code, so a holder is held to
 * the form only where something else still uses it. */
static bool is_holder(const Verifier *verifier, const IrValue *value)
{
    return value->op == IR_PARTS ||
           (value->op == IR_COMPOSE && !ir_is_native_type(verifier->native, value->type));
}

static void verify_operands(const Verifier *verifier, IrValue *const *operands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!operands[i]->block || is_holder(verifier, operands[i]))
            verify_value(verifier, operands[i]);
    }
}

static void verify_block(const Verifier *verifier, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        if (block->parameters.items[i]->parameter_index != i)
            fail_at(verifier->context, block->exit.position, "a parameter does not know its position");
        verify_value(verifier, block->parameters.items[i]);
    }
    IR_EACH_INSTRUCTION (instruction, block) {
        if (is_holder(verifier, instruction))
            continue;
        verify_value(verifier, instruction);
        verify_operands(verifier, instruction->operands, instruction->operand_count);
    }
    for (uint32_t i = 0; i < block->exit.edge_count; i++)
        verify_operands(verifier, block->exit.edges[i].arguments.items, block->exit.edges[i].arguments.count);
    for (const Form *form = verifier->form; form; form = form->before) {
        const char *fault = form->test_block ? form->test_block(block) : NULL;
        if (fault)
            fail_at(verifier->context, block->exit.position, "a block %s, so the IR is not %s", fault,
                    form->name);
    }
}

static void verify_function(IrModule *module, IrFunction *function, const Form *form)
{
    if (form != &form_structured) {
        if (!function->is_analyzed)
            ir_analyze_flow(module, function);
        ir_verify_dominance(module, function);
    }
    IR_EACH_BLOCK (block, function->blocks)
        verify_block(&(Verifier){module->context, module->native, form}, block);
}

void verify_form(Program *program, const Form *form)
{
    if (!program->functions.count)
        verify_function(program->module, program->function, form);
    for (uint32_t i = 0; i < program->functions.count; i++)
        verify_function(program->module, program->functions.items[i], form);
}
