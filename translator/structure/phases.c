/* In each trip of a phased loop, a group goes by many ways either to one barrier or out of the loop. Lavapipe
 * counts some barriers that no invocation comes to, so the ways must meet before that choice is made:
 *
 *     header: way_out = 0; switch (entry) { ... entry = 2; goto gate; ... way_out = 1; goto gate; ... }
 *     gate:   if (way_out == 0) { barrier(); goto header; }
 *             switch (way_out) { ... } */
#include "structure/phases.h"

#include "ir/flow.h"
#include "structure/meetings.h"

typedef struct Gate {
    IrBuilder *builder;
    IrBlock *block;
    IrVariable *way_out;
    IrBlockList targets; /* Outside the loop. */
    Map setters;         /* From each of those to the block that chooses it. */
    IrValue *barrier;
} Gate;

/* The blocks that this adds are visited in their turn. */
void end_blocks_at_barriers(Program *program)
{
    IrBuilder builder = {.module = program->module, .function = program->function};
    IR_EACH_BLOCK (block, program->function->blocks) {
        builder.block = block;
        IrValue *barrier = find_barrier(builder.block);
        if (barrier)
            ir_jump(&builder, ir_block_split(builder.module, builder.function, builder.block, barrier), 0,
                    NULL);
    }
    ir_analyze_flow(program->module, program->function);
}

static void take_barrier(Gate *gate, IrBlock *block)
{
    IrValue *next = ir_block_empty(block);
    while (next) {
        IrValue *instruction = next;
        next = next->next;
        if (instruction->op == IR_BARRIER)
            gate->barrier = instruction;
        else
            ir_block_append(block, instruction);
    }
}

static void leave_by_gate(Gate *gate, IrEdge *edge)
{
    IrBuilder *builder = gate->builder;
    void **setter = map_place(builder->module->scratch, &gate->setters, (uintptr_t)edge->target);
    if (!*setter) {
        LIST_PUSH(builder->module->scratch, gate->targets, edge->target);
        *setter = builder->block = ir_new_block(builder);
        ir_set(builder, gate->way_out, ir_word(builder, gate->targets.count));
        ir_jump(builder, gate->block, 0, NULL);
    }
    edge->target = *setter;
}

static void finish_gate(Gate *gate, const Loop *loop)
{
    IrBuilder *builder = gate->builder;
    builder->block = loop->header;
    ir_set(builder, gate->way_out, ir_word(builder, 0));
    loop->latch->exit.edges[0].target = builder->block = gate->block;
    if (gate->targets.count) {
        IrBlock *again = ir_new_block(builder);
        IrBlock *after = ir_new_block(builder);
        ir_branch(builder, ir_icmp_with(builder, IR_EQ, ir_get(builder, gate->way_out), 0), again, after);
        builder->block = after;
        dispatch_on(builder, gate->way_out, gate->targets);
        builder->block = again;
    }
    ir_emit_again(builder, gate->barrier);
    ir_jump(builder, loop->header, 0, NULL);
}

static void add_gate(IrBuilder *builder, const Forest *forest, const Loop *loop, IrBlockList members)
{
    Gate gate = {.builder = builder, .block = ir_new_block(builder)};
    gate.way_out = ir_variable_create(builder->module, builder->module->i32, "way_out");
    for (uint32_t i = 0; i < members.count; i++) {
        IrBlock *block = members.items[i];
        if (has_barrier(block))
            take_barrier(&gate, block);
        for (uint32_t j = 0; j < block->exit.edge_count; j++) {
            if (!loop_contains(forest, loop, block->exit.edges[j].target))
                leave_by_gate(&gate, &block->exit.edges[j]);
        }
    }
    finish_gate(&gate, loop);
}

/* The loops inside a phased one have no barriers, so a block is in at most one. */
static const Loop *phased_loop_of(const Forest *forest, const IrBlock *block)
{
    const Loop *loop = forest->innermost[block->index];
    while (loop && !loop->is_phased)
        loop = loop->parent;
    return loop;
}

bool gather_barriers(Program *program, const Forest *forest)
{
    if (!program->entry->has_barrier)
        return false;
    Arena *scratch = program->module->scratch;
    const IrBlockList *blocks = &program->function->blocks;
    IrBlockList *members = NEW_ARRAY(scratch, IrBlockList, forest->loop_count);
    LIST(const Loop *) loops = {0};
    IR_EACH_BLOCK (block, *blocks) {
        const Loop *loop = phased_loop_of(forest, block);
        if (!loop)
            continue;
        LIST_PUSH(scratch, members[loop->id], block);
        if (loop->header == block)
            LIST_PUSH(scratch, loops, loop);
    }
    IrBuilder builder = {.module = program->module, .function = program->function};
    for (uint32_t i = 0; i < loops.count; i++)
        add_gate(&builder, forest, loops.items[i], members[loops.items[i]->id]);
    return loops.count > 0;
}
