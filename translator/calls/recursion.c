/* SPIR-V forbids recursion, so the functions of a cycle become one. A recursive call pushes a frame and
 * jumps. The frame holds the call's number and the values that are used after it. A return pops one and
 * switches on that number:
 *
 *     f(n): if (n == 0) return 1;          f(n):  depth = 0;
 *           r = f(n - 1);                  top:   if (n == 0) { r = 1; goto done; }
 *           return n * r;                         stack[depth++] = {0, n}; n = n - 1; goto top;
 *                                          back0: n = stack[depth].n; r = n * r;
 *                                          done:  if (depth == 0) return r;
 *                                                 switch (stack[--depth].number) { case 0: goto back0; }
 *
 * Expansion has already put a test of the depth before each such call. */
#include "calls/calls.h"
#include "calls/liveness.h"
#include "construct/bits.h"
#include "ir/flow.h"
#include "memory/scratch.h"
#include "passes/spill.h"
#include "passes/ssa.h"
#include "support/number.h"

enum { WORD_BITS = 32, WORD_GRANULE = 2 };

typedef struct Remover {
    Program *program;
    IrBuilder builder;
    Bodies bodies;
    const IrValueList *saved; /* By the block that ends in the call. */
    bool *is_saved;           /* By id. */
    uint32_t first_new_value;
    Spiller *spiller;
    uint32_t variable_count;
    bool *is_in_cycle; /* By body. */
} Remover;

typedef struct Stack {
    IrVariable *depth;
    IrRegion *region;
    IrValue *scratch_part; /* If that is the region. */
    uint32_t start;        /* In bytes. */
    uint32_t frame_words;
} Stack;

bool is_call_depth(const IrValue *value)
{
    return value->op == IR_CALL_DEPTH;
}

static uint32_t words_of(const IrType *type)
{
    return ir_limb_count(ir_total_bits(type));
}

/* Stores `value` in a word of the frame at the current depth, or without one loads that word. */
static IrValue *access_word(IrBuilder *builder, const Stack *stack, uint32_t word, IrValue *value)
{
    Offset offset = {ir_with(builder, IR_MUL, ir_get(builder, stack->depth), stack->frame_words),
                     WORD_GRANULE, (int32_t)(stack->start + word * sizeof(uint32_t))};
    if (stack->scratch_part)
        offset = offset_add(builder, offset, stack->scratch_part, SCRATCH_UNIT);
    IrValue access = {
        .op = value ? IR_STORE : IR_LOAD, .type = builder->module->i32, IR_OPERANDS(NULL, value)};
    return access_region(builder, &access, stack->region, offset);
}

static void change_depth(IrBuilder *builder, const Stack *stack, int change)
{
    ir_set(builder, stack->depth, ir_with(builder, IR_ADD, ir_get(builder, stack->depth), change));
}

static void push_and_jump(Remover *remover, const Stack *stack, IrBlock *call, uint32_t number)
{
    IrBuilder *builder = &remover->builder;
    const IrValueList *saved = &remover->saved[call->index];
    builder->block = call;
    builder->position = call->exit.position;
    access_word(builder, stack, 0, ir_word(builder, number));
    for (uint32_t i = 0, word = 1; i < saved->count; i++) {
        IrPiece whole = {ir_get(builder, spill_value(remover->spiller, saved->items[i])), 0};
        for (uint32_t j = 0; j < words_of(whole.value->type); j++)
            access_word(builder, stack, word++,
                        ir_gather(builder, &whole, 1, (int64_t)WORD_BITS * j, builder->module->i32));
    }
    change_depth(builder, stack, 1);
    call->exit = (IrExit){
        .kind = EXIT_JUMP, .position = call->exit.position, .edges = call->exit.edges, .edge_count = 1};
}

/* Returns a block that takes back what the call saved, and then follows the edge of its return. */
static IrBlock *restore(Remover *remover, const Stack *stack, const IrEdge *back)
{
    IrBuilder *builder = &remover->builder;
    const IrValueList *saved = &remover->saved[back->target->call->index];
    IrBlock *block = builder->block = ir_new_block(builder);
    for (uint32_t i = 0, word = 1; i < saved->count; i++) {
        IrType *type = saved->items[i]->type;
        IrPiece *pieces = NEW_ARRAY(builder->module->scratch, IrPiece, words_of(type));
        for (uint32_t j = 0; j < words_of(type); j++)
            pieces[j] = (IrPiece){access_word(builder, stack, word++, NULL), (int64_t)WORD_BITS * j};
        ir_set(builder, spill_value(remover->spiller, saved->items[i]),
               ir_gather(builder, pieces, words_of(type), 0, type));
    }
    ir_jump(builder, back->target, back->arguments.count, back->arguments.items);
    return block;
}

/* Rewrites the function's return, and the recursive calls that it returns to. */
static void pop_and_switch(Remover *remover, const Stack *stack, IrBlock *leave)
{
    IrBuilder *builder = &remover->builder;
    IrExit outside = leave->exit;
    IrBlockList returns = {0};
    outside.edge_count = 0;
    for (uint32_t i = 0; i < leave->exit.edge_count; i++) {
        IrEdge back = leave->exit.edges[i];
        if (!back.target->call->exit.is_recursive) {
            outside.edges[outside.edge_count++] = back;
            continue;
        }
        push_and_jump(remover, stack, back.target->call, returns.count);
        LIST_PUSH(builder->module->scratch, returns, restore(remover, stack, &back));
    }
    if (!returns.count)
        return;
    builder->block = leave;
    if (outside.edge_count) {
        IrBlock *is_nested =
            ir_begin_if(builder, ir_icmp_with(builder, IR_EQ, ir_get(builder, stack->depth), 0));
        builder->block->exit = outside;
        builder->block = is_nested;
    }
    change_depth(builder, stack, -1);
    ir_switch(builder, access_word(builder, stack, 0, NULL), returns);
}

/* A new first block, which only the calls from outside the cycle come to. */
static void start_stack(Remover *remover, Stack *stack, IrBlock *top)
{
    IrBuilder *builder = &remover->builder;
    IrBlock *start = builder->block = ir_new_block(builder);
    start->name = top->name;
    for (uint32_t i = 0; i < top->parameters.count; i++)
        ir_block_add_parameter(builder->module, start, top->parameters.items[i]->type);
    for (uint32_t i = 0; i < top->predecessor_count; i++) {
        if (!top->predecessors[i]->source->exit.is_recursive)
            top->predecessors[i]->target = start;
    }
    ir_set(builder, stack->depth, ir_word(builder, 0));
    if (stack->region == remover->program->scratch)
        stack->scratch_part = scratch_part(builder);
    ir_jump(builder, top, start->parameters.count, start->parameters.items);
}

static void allocate_stack(Remover *remover, Stack *stack, IrBlockList calls, Position position)
{
    Program *program = remover->program;
    IrModule *module = program->module;
    uint64_t all_words = 0;
    for (uint32_t i = 0; i < calls.count; i++) {
        const IrValueList *saved = &remover->saved[calls.items[i]->index];
        uint32_t words = 1;
        for (uint32_t j = 0; j < saved->count; j++)
            words += words_of(saved->items[j]->type);
        stack->frame_words = MAXIMUM(stack->frame_words, words);
        all_words += words;
    }
    uint64_t size = sizeof(uint32_t) * stack->frame_words * (uint64_t)program->entry->options.stack_depth;
    stack->region = program->scratch;
    if (!scratch_is_better(program, size, 2 * all_words)) {
        stack->region = NEW(module->arena, IrRegion);
        *stack->region =
            (IrRegion){.space = SPACE_PRIVATE, .name = "stack", .cell = module->i32, .no_alias = true};
    }
    stack->start = (uint32_t)round_up(stack->region->size, sizeof(uint32_t));
    stack->region->size = ir_object_size(module, module->i8, stack->start + size, position);
    stack->region->is_written = true;
    stack->region->is_constant = false;
}

static void spill_if_saved(void *state, IrValue **use, IrBlock *block)
{
    Remover *remover = state;
    if ((*use)->id >= remover->first_new_value || !remover->is_saved[(*use)->id] || (*use)->block == block)
        return;
    IrVariable *variable = spill_value(remover->spiller, *use);
    variable->number = variable->number ? variable->number : ++remover->variable_count;
    spill_use(remover->spiller, use, block);
}

/* A value that is restored has several definitions, so it goes by way of a variable until SSA is rebuilt. */
static void use_variables(Remover *remover, const Stack *stack, const Body *body)
{
    for (uint32_t i = 0; i < body->calls.count; i++) {
        const IrValueList *saved = &remover->saved[body->calls.items[i]->index];
        for (uint32_t j = 0; j < saved->count; j++)
            remover->is_saved[saved->items[j]->id] = true;
    }
    IR_EACH_BLOCK (block, body->blocks) {
        ir_visit_uses(block, spill_if_saved, remover);
        IR_EACH_INSTRUCTION (instruction, block) {
            if (is_call_depth(instruction)) {
                instruction->op = IR_GET;
                instruction->variable = stack->depth;
            }
        }
    }
}

/* Returns the functions of the cycle that `head` leads into, and fills `calls` with their recursive calls. */
static BodyList find_cycle(Remover *remover, Body *head, IrBlockList *calls)
{
    Arena *scratch = remover->program->module->scratch;
    BodyList members = {0};
    LIST_PUSH(scratch, members, head);
    remover->is_in_cycle[head->id] = true;
    for (uint32_t i = 0; i < members.count; i++) {
        for (uint32_t j = 0; j < members.items[i]->calls.count; j++) {
            IrBlock *call = members.items[i]->calls.items[j];
            if (!call->exit.is_recursive)
                continue;
            Body *callee = body_called_by(&remover->bodies, call);
            LIST_PUSH(scratch, *calls, call);
            if (!remover->is_in_cycle[callee->id])
                LIST_PUSH(scratch, members, callee);
            remover->is_in_cycle[callee->id] = true;
        }
    }
    return members;
}

static void remove_cycle(Remover *remover, Body *head)
{
    IrBlockList calls = {0};
    BodyList members = find_cycle(remover, head, &calls);
    Stack stack = {.depth =
                       ir_variable_create(remover->program->module, remover->program->module->i32, "depth")};
    stack.depth->number = ++remover->variable_count;
    allocate_stack(remover, &stack, calls, head->blocks.items[0]->exit.position);
    for (uint32_t i = 0; i < members.count; i++)
        use_variables(remover, &stack, members.items[i]);
    start_stack(remover, &stack, head->blocks.items[0]);
    for (uint32_t i = 0; i < members.count; i++) {
        if (members.items[i]->leave)
            pop_and_switch(remover, &stack, members.items[i]->leave);
    }
    for (uint32_t i = 0; i < calls.count; i++) {
        if (calls.items[i]->exit.is_recursive) /* It never returns. */
            push_and_jump(remover, &stack, calls.items[i], 0);
    }
}

/* The addresses of an object's fields are many offsets from one base, and only that needs room in a frame. */
static void add_offset_at_use(void *module, IrValue **use, IrBlock *block)
{
    if ((*use)->block == block || !is_constant_offset(*use))
        return;
    *use = ir_value_create(module, *use);
    ir_block_prepend(block, *use);
}

static void shrink_frames(Program *program, const Bodies *bodies)
{
    for (uint32_t i = 0; i < program->function->blocks.count; i++) {
        if (bodies->by_block[i]->calls_recursively)
            ir_visit_uses(program->function->blocks.items[i], add_offset_at_use, program->module);
    }
}

static IrValue *lower_depth_outside_cycles(IrBuilder *builder, const IrValue *instruction)
{
    return is_call_depth(instruction) ? ir_word(builder, 0) : NULL;
}

bool remove_recursion(Program *program)
{
    IrModule *module = program->module;
    Bodies bodies = find_bodies(program);
    shrink_frames(program, &bodies);
    Remover remover = {.program = program,
                       .builder = {.module = module, .function = program->function},
                       .bodies = bodies,
                       .is_saved = NEW_ARRAY(module->scratch, bool, module->value_count),
                       .first_new_value = module->value_count,
                       .spiller = spiller_create(program)};
    remover.saved = find_values_across_recursion(program, &remover.bodies);
    remover.is_in_cycle = NEW_ARRAY(module->scratch, bool, remover.bodies.all.count);
    /* Functions are in the order in which they are first called, so a cycle's head comes before
     * its others. */
    for (uint32_t i = 0; i < remover.bodies.all.count; i++) {
        if (remover.bodies.all.items[i]->calls_recursively && !remover.is_in_cycle[i])
            remove_cycle(&remover, remover.bodies.all.items[i]);
    }
    ir_analyze_flow(module, program->function);
    build_ssa(program, remover.variable_count, false);
    ir_rewrite(module, program->function, &(IrRewrite){.lower = lower_depth_outside_cycles});
    return true;
}
