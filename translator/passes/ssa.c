/* Cytron, Ferrante, Rosen, Wegman and Zadeck, "Efficiently Computing Static Single Assignment Form" (1991).
 *
 * Liveness would cost variables times blocks, so two cheaper tests keep most dead parameters out: a variable
 * that every block sets before reading needs none, and one that is set first thing in the block dominating
 * all its uses needs none outside that block's subtree. */
#include "passes/ssa.h"

#include "ir/flow.h"

typedef struct Slot {
    IrVariable *variable;
    IrBlockList setters;
    IrBlock *scope; /* Dominates every use. */
    bool is_dead_before_scope;
    bool crosses_blocks;
    IrValue *current;
    const IrBlock *last_setter; /* While renaming. */
} Slot;

typedef struct Undo {
    Slot *slot;
    IrValue *value;
} Undo;

typedef struct BlockState {
    IrBlockList frontier;
    LIST(Slot *) added; /* The variables of its last parameters. */
    const Slot *has_parameter, *was_queued;
    uint32_t undo_count; /* At its end. */
} BlockState;

typedef struct SsaBuilder {
    IrModule *module;
    Arena *scratch;
    Slot *slots;
    BlockState *blocks;
    LIST(Undo) undo;
    const IrBlock *last; /* To be renamed. The subtrees that it is in are never left. */
} SsaBuilder;

static bool is_use(const IrValue *instruction)
{
    return (instruction->op == IR_GET || instruction->op == IR_SET) && instruction->variable->number;
}

static Slot *slot_of(const SsaBuilder *builder, const IrValue *use)
{
    return &builder->slots[use->variable->number - 1];
}

static void note_use(SsaBuilder *builder, Slot *slot, const IrValue *use, IrBlock *block)
{
    if (!slot->scope)
        *slot = (Slot){.variable = use->variable, .scope = block, .is_dead_before_scope = use->op == IR_SET};
    while (!ir_dominates(slot->scope, block)) {
        slot->scope = slot->scope->dominator;
        slot->is_dead_before_scope = false;
    }
    if (slot->setters.count && LIST_LAST(slot->setters) == block)
        return;
    if (use->op == IR_SET)
        LIST_PUSH(builder->scratch, slot->setters, block);
    else
        slot->crosses_blocks = true;
}

static void find_frontiers(SsaBuilder *builder, const IrFunction *function)
{
    IR_EACH_BLOCK (join, function->blocks) {
        for (uint32_t i = 0; !ir_is_across_call(join) && i < join->predecessor_count; i++) {
            for (const IrBlock *runner = join->predecessors[i]->source; runner != join->dominator;
                 runner = runner->dominator) {
                IrBlockList *frontier = &builder->blocks[runner->index].frontier;
                if (frontier->count && LIST_LAST(*frontier) == join)
                    break;
                LIST_PUSH(builder->scratch, *frontier, join);
            }
        }
    }
}

static void place_parameters(SsaBuilder *builder, Slot *slot)
{
    IrBlockList *waiting = &slot->setters;
    for (uint32_t i = 0; i < waiting->count; i++)
        builder->blocks[waiting->items[i]->index].was_queued = slot;
    while (waiting->count) {
        const IrBlockList *frontier = &builder->blocks[LIST_POP(*waiting)->index].frontier;
        for (uint32_t i = 0; i < frontier->count; i++) {
            IrBlock *join = frontier->items[i];
            BlockState *state = &builder->blocks[join->index];
            bool is_dead =
                slot->is_dead_before_scope && (join == slot->scope || !ir_dominates(slot->scope, join));
            if (state->has_parameter == slot || is_dead)
                continue;
            state->has_parameter = slot;
            ir_block_add_parameter(builder->module, join, slot->variable->type)->name = slot->variable->name;
            LIST_PUSH(builder->scratch, state->added, slot);
            if (state->was_queued != slot)
                LIST_PUSH(builder->scratch, *waiting, join);
            state->was_queued = slot;
        }
    }
}

static void assign(SsaBuilder *builder, Slot *slot, IrValue *value, const IrBlock *block)
{
    if (slot->last_setter != block && !ir_dominates(block, builder->last))
        LIST_PUSH(builder->scratch, builder->undo, ((Undo){slot, slot->current}));
    slot->last_setter = block;
    slot->current = value;
}

static IrValue *value_of(const SsaBuilder *builder, const Slot *slot)
{
    return slot->current ? slot->current : ir_zero(builder->module, slot->variable->type);
}

static void rename_block(SsaBuilder *builder, IrBlock *block)
{
    uint32_t kept = block->dominator ? builder->blocks[block->dominator->index].undo_count : 0;
    while (builder->undo.count > kept) {
        Undo undo = LIST_POP(builder->undo);
        undo.slot->current = undo.value;
    }
    BlockState *state = &builder->blocks[block->index];
    for (uint32_t i = 0; i < state->added.count; i++)
        assign(builder, state->added.items[i],
               block->parameters.items[block->parameters.count - state->added.count + i], block);

    IrValue *next = ir_block_empty(block);
    while (next) {
        IrValue *instruction = next;
        next = ir_walk_past(next);
        if (!is_use(instruction))
            ir_block_append(block, instruction);
        else if (instruction->op == IR_GET)
            instruction->replacement = value_of(builder, slot_of(builder, instruction));
        else
            assign(builder, slot_of(builder, instruction), ir_resolve(instruction->operands[0]), block);
    }
    state->undo_count = builder->undo.count;
    ir_resolve_uses(block);
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        IrEdge *edge = &block->exit.edges[i];
        const BlockState *target = &builder->blocks[edge->target->index];
        LIST_RESERVE(builder->module->arena, edge->arguments, edge->arguments.count + target->added.count);
        for (uint32_t j = 0; j < target->added.count; j++)
            LIST_PUSH(builder->module->arena, edge->arguments, value_of(builder, target->added.items[j]));
    }
}

void build_ssa(Program *program, uint32_t count, bool is_set_first)
{
    Arena *scratch = program->module->scratch;
    IrBlockList order = ir_dominator_order(program->module, program->function);
    SsaBuilder builder = {.module = program->module,
                          .scratch = scratch,
                          .slots = NEW_ARRAY(scratch, Slot, count),
                          .blocks = NEW_ARRAY(scratch, BlockState, order.count),
                          .last = LIST_LAST(order)};
    IR_EACH_BLOCK (block, order) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (is_use(instruction))
                note_use(&builder, slot_of(&builder, instruction), instruction, block);
        }
    }
    find_frontiers(&builder, program->function);
    for (uint32_t i = 0; i < count; i++) {
        builder.slots[i].is_dead_before_scope |= is_set_first;
        if (builder.slots[i].crosses_blocks)
            place_parameters(&builder, &builder.slots[i]);
    }
    IR_EACH_BLOCK (block, order)
        rename_block(&builder, block);
}
