/* Lavapipe jumps over a branch that no invocation takes, unless the branch is one block of fewer than eight
 * instructions. That it runs with every lane masked, although a masked access to memory costs about as much
 * as any other. A reduction, in which ever fewer invocations work, then takes a third longer.
 *
 * This pass lengthens such a block with steps that leave an index as it is. The driver counts them, and its
 * code generator then removes them. */
#include "legalize/legalize.h"

/* More than eight, since the driver finds a few of a block's instructions needless. */
enum { LONG_BLOCK = 10, STEPS_OF_DISGUISE = 2 };

typedef struct Padder {
    uint8_t *rounds; /* By the id of an access. */
} Padder;

/* A block that jumps back is an arm only if its branch can also go straight back. Otherwise it is the loop's
 * whole body. */
static bool is_whole_arm(const IrBlock *block)
{
    if (block->predecessor_count != 1 || block->exit.kind != EXIT_JUMP)
        return false;
    const IrExit *branch = &block->predecessors[0]->source->exit;
    const IrBlock *join = block->exit.edges->target;
    return branch->kind == EXIT_BRANCH && join->predecessor_count > 1 &&
           (join->index > block->index || branch->edges[0].target == join || branch->edges[1].target == join);
}

static bool plan_block(Padder *padder, const IrBlock *block)
{
    const IrValue *access = NULL;
    int missing = LONG_BLOCK;
    IR_EACH_INSTRUCTION (instruction, block) {
        if (--missing == 0)
            return false;
        if (ir_view_access(instruction) && instruction->operands[0]->block &&
            !instruction->view->region->is_device_memory)
            access = instruction;
    }
    if (access)
        padder->rounds[access->id] = (uint8_t)((missing + STEPS_OF_DISGUISE - 1) / STEPS_OF_DISGUISE);
    return access != NULL;
}

static IrValue *pad(IrBuilder *builder, const IrValue *access)
{
    unsigned rounds = access->block ? ((Padder *)builder->state)->rounds[access->id] : 0;
    if (!rounds)
        return NULL;
    IrValue *index = access->operands[0];
    while (rounds--)
        index = disguise_integer(builder, index);
    return ir_with_first_operand(builder, access, index);
}

bool pad_short_branches(Program *program)
{
    IrModule *module = program->module;
    if (!target_has(module->target, AVOID_IDLE_ACCESSES))
        return false;
    Padder padder = {NEW_ARRAY(module->scratch, uint8_t, module->value_count)};
    bool changes = false;
    IR_EACH_BLOCK (block, program->function->blocks) {
        changes |= is_whole_arm(block) && plan_block(&padder, block);
    }
    if (changes)
        ir_rewrite(module, program->function, &(IrRewrite){.state = &padder, .lower = pad});
    return changes;
}
