/* Lavapipe 22 and SwiftShader run a loop until the last lane of a vector has left it, and mask only the
 * writes of phis. Every other value is computed again for the lanes that left early, so it is wrong after the
 * loop. A phi in the merge block would keep it, but both drivers remove one whose sources are all the same.
 * So an uneven loop gets a *decoy*: an exit that is never taken, and that gives those phis another source.
 *
 *     header: negative = phi(INT32_MIN, negative >> 1)
 *             if (negative == 0) break;
 *             v = ...
 *             if (...) break;
 *     merge:  kept = phi(0, v)
 *
 * Drivers turn function variables and private arrays into values too, so the decoy also clears each that the
 * loop writes, itself or through a call.
 *
 * When tuning for a GPU, the test also asks whether subgroups are as narrow as a CPU's vectors. A GPU's
 * driver knows that they are not, and removes the decoy. */
#include "structure/exits.h"

#include "ir/flow.h"
#include "ir/writes.h"
#include "structure/uniformity.h"

enum { WIDEST_CPU_VECTOR = 16 };

typedef struct Protector {
    IrBuilder builder;
    Arena *scratch;
    const Nesting *nesting;
    bool asks_width;
    Map kept; /* A loop and a value in it -> the parameter of its merge block that holds the value. */
} Protector;

static IrValue *keep_at_exit(Protector *protector, const NestedLoop *loop, IrValue *value)
{
    void **kept = map_place(protector->scratch, &protector->kept, (uint64_t)loop->first << 32 | value->id);
    if (*kept)
        return *kept;
    IrBlock *merge = loop->header->merge;
    IrValue *parameter = *kept = ir_block_add_parameter(protector->builder.module, merge, value->type);
    parameter->name = value->name;
    for (uint32_t i = 0; i < merge->predecessor_count; i++)
        ir_pass(&protector->builder, merge->predecessors[i], value);
    return parameter;
}

/* A loop is left only through its merge block, so what dominates a use outside dominates that block too. */
static void route_use(void *state, IrValue **use, IrBlock *block)
{
    Protector *protector = state;
    const Nesting *nesting = protector->nesting;
    for (const NestedLoop *loop = (*use)->block ? nesting->innermost[(*use)->block->index] : NULL;
         loop && !nested_loop_contains(nesting, loop, block); loop = loop->parent) {
        if (loop->is_uneven)
            *use = keep_at_exit(protector, loop, *use);
    }
}

/* One for each variable or view. */
static IrValueList find_private_writes(Protector *protector, const NestedLoop *loop, IrBlockList order)
{
    IrWrites writes = {.arena = protector->scratch};
    for (uint32_t i = loop->first; i < loop->end; i++) {
        IR_EACH_INSTRUCTION (instruction, order.items[i]) {
            if (instruction->op == IR_SET)
                ir_note_write(&writes, instruction);
            ir_note_private_stores(&writes, instruction);
        }
    }
    return writes.list;
}

static void clear_target(IrBuilder *builder, const IrValue *write)
{
    if (write->op == IR_SET)
        ir_set(builder, write->variable, ir_zero(builder->module, write->variable->type));
    else
        ir_emit(builder, (IrValue){.op = IR_VIEW_CLEAR, .view = write->view});
}

static bool is_computed(const IrBlock *merge, uint32_t parameter)
{
    for (uint32_t i = 0; i < merge->predecessor_count; i++) {
        if (merge->predecessors[i]->arguments.items[parameter]->block)
            return true;
    }
    return false;
}

static bool receives_computed_value(const IrBlock *merge)
{
    for (uint32_t i = 0; i < merge->parameters.count; i++) {
        if (is_computed(merge, i))
            return true;
    }
    return false;
}

/* What the decoy passes. A constant cannot be lost, and stays one. */
static IrValue *other_source(IrBuilder *builder, const IrBlock *merge, uint32_t parameter)
{
    return merge->predecessor_count && !is_computed(merge, parameter)
               ? merge->predecessors[0]->arguments.items[parameter]
               : ir_zero(builder->module, merge->parameters.items[parameter]->type);
}

/* False on every trip, which takes more to prove than the drivers that need a decoy can do. */
static IrValue *build_never(IrBuilder *builder, IrBlock *header)
{
    builder->block = header;
    IrValue *negative = ir_block_add_parameter(builder->module, header, builder->module->i32);
    negative->name = "decoy";
    IrValue *next = ir_with(builder, IR_ASHR, negative, 1);
    for (uint32_t i = 0; i < header->predecessor_count; i++) {
        IrEdge *edge = header->predecessors[i];
        ir_pass(builder, edge, ir_is_retreating(edge) ? next : ir_word(builder, INT32_MIN));
    }
    return ir_icmp_with(builder, IR_EQ, negative, 0);
}

/* Puts the decoy between the header, which only jumps, and the body. Appends the new blocks to `order`. */
static void add_decoy(Protector *protector, IrBlock *header, IrValueList writes, IrBlockList *order)
{
    IrBuilder *builder = &protector->builder;
    IrValue *never = build_never(builder, header);
    if (protector->asks_width)
        never = ir_and(builder, never,
                       ir_icmp_with(builder, IR_LE, ir_system_value(builder, SYSTEM_SUBGROUP_SIZE, 0),
                                    WIDEST_CPU_VECTOR));
    IrBlock *body = header->exit.edges[0].target;
    IrBlock *test = builder->block = header->exit.edges[0].target = ir_new_block(builder);
    LIST_PUSH(protector->scratch, *order, test);
    ir_branch(builder, never, header->merge, body);
    if (writes.count) {
        test->merge = body;
        builder->block = test->exit.edges[0].target = ir_new_block(builder);
        LIST_PUSH(protector->scratch, *order, builder->block);
        for (uint32_t i = 0; i < writes.count; i++)
            clear_target(builder, writes.items[i]);
        ir_jump(builder, header->merge, 0, NULL);
    }
    for (uint32_t i = 0; i < header->merge->parameters.count; i++)
        ir_pass(builder, builder->block->exit.edges, other_source(builder, header->merge, i));
}

IrBlockList protect_loop_exits(Program *program, IrBlockList order)
{
    const Nesting *nesting = find_uneven_loops(program, order);
    Protector protector = {.builder = {.module = program->module, .function = program->function},
                           .scratch = program->module->scratch,
                           .nesting = nesting,
                           /* Only this stage surely has subgroups. */
                           .asks_width = target_has(program->module->target, TUNE_FOR_GPU) &&
                                         program->entry->options.stage == LL2SPV_STAGE_COMPUTE};
    IR_EACH_BLOCK (block, program->function->blocks)
        ir_visit_uses(block, route_use, &protector);

    IrBlockList extended = {0};
    IR_EACH_BLOCK (block, order) {
        LIST_PUSH(protector.scratch, extended, block);
        const NestedLoop *loop = block->continue_target ? nesting->innermost[block->index] : NULL;
        if (!loop || !loop->is_uneven)
            continue;
        IrValueList writes = find_private_writes(&protector, loop, order);
        if (writes.count || receives_computed_value(block->merge))
            add_decoy(&protector, block, writes, &extended);
    }
    if (!program->function->is_analyzed)
        ir_analyze_flow(program->module, program->function);
    return extended;
}
