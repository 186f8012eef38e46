/* Drivers inline every call, so a function that is kept makes the module smaller but not the driver's work.
 * To leave the driver one copy, the calls in a stretch of the caller all go through one *hub*:
 *
 *     a = f(x);                   site = 0; argument = x; goto hub;
 *     b = f(a + 1);    =>  hub:   result = f(argument); goto back[site];
 *     use(b);              back0: site = 1; argument = result + 1; goto hub;
 *                          back1: use(result);
 *
 * That makes a loop, and keeps in variables what lives across a call, so it is done only for a
 * large saving. */
#include "calls/calls.h"
#include "calls/slots.h"
#include "calls/stretches.h"
#include "ir/flow.h"

/* In the instructions that the driver would compile. */
enum {
    ACCESS_SIZE = 8, /* With its test of bounds, and on a CPU its loop over the lanes. */
    LEAST_SAVING = 8000,
    LEAST_SAVING_IN_LOOPS = 64000, /* There the cost at run time is paid on every trip. */
};

typedef struct Facts {
    uint64_t size;   /* With its callees inlined. */
    bool is_in_loop; /* Some call that leads to it is. */
    StretchList stretches;
    IrBlockList calls; /* Of it, in the stretch at hand. */
} Facts;

typedef struct Sharer {
    Program *program;
    IrBuilder builder;
    Bodies bodies;
    Facts *facts; /* By body. */
    Slots slots;  /* Chosen just before the first hub is built. */
    bool changed;
} Sharer;

typedef struct Hub {
    IrBlock *block;
    IrVariable *callee_number, *site;
} Hub;

static Facts *facts_of(const Sharer *sharer, const Body *body)
{
    return &sharer->facts[body->id];
}

static void jump_to_hub(IrBuilder *builder, const Hub *hub, IrBlock *call, IrVariable **arguments)
{
    const IrValueList *given = &call->exit.edges->arguments;
    for (uint32_t i = 0; i < given->count; i++)
        ir_set(builder, arguments[i], given->items[i]);
    ir_jump(builder, hub->block, 0, NULL);
}

/* Makes `resume` return to each of the calls. The callee's old edges to them go at the next analysis. */
static void return_by_switch(IrBuilder *builder, const Hub *hub, IrBlock *resume, IrBlockList old_resumes)
{
    IrValueList results = {0};
    builder->block = resume;
    ir_switch(builder, ir_get(builder, hub->site), old_resumes);
    for (uint32_t i = 0; i < old_resumes.count; i++) {
        const IrValueList *taken = &old_resumes.items[i]->predecessors[0]->arguments;
        for (uint32_t j = 0; j < taken->count; j++) {
            uint32_t place = place_among_results(builder->module->arena, &results, taken->items[j]);
            if (place == resume->parameters.count)
                ir_block_add_parameter(builder->module, resume, taken->items[j]->type);
            ir_pass(builder, &resume->exit.edges[i], resume->parameters.items[place]);
        }
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a shared function has several calls. */
    IrEdge *back = old_resumes.items[0]->predecessors[0];
    back->target = resume;
    back->arguments = results;
}

/* Returns the block that makes the one call which stands for these. */
static IrBlock *share_callee(IrBuilder *builder, const Hub *hub, uint32_t number, IrBlockList calls)
{
    IrModule *module = builder->module;
    IrBlock *start = calls.items[0]->exit.edges->target;
    IrVariable **arguments = NEW_ARRAY(module->scratch, IrVariable *, start->parameters.count);
    for (uint32_t i = 0; i < start->parameters.count; i++)
        arguments[i] =
            ir_variable_create(module, start->parameters.items[i]->type, start->parameters.items[i]->name);
    IrBlockList resumes = {0};
    for (uint32_t i = 0; i < calls.count; i++) {
        builder->block = calls.items[i];
        builder->position = calls.items[i]->exit.position;
        LIST_PUSH(module->scratch, resumes, calls.items[i]->exit.resume);
        if (hub->callee_number)
            ir_set(builder, hub->callee_number, ir_word(builder, number));
        ir_set(builder, hub->site, ir_word(builder, i));
        jump_to_hub(builder, hub, calls.items[i], arguments);
    }
    IrBlock *call = builder->block = ir_new_block(builder);
    ir_jump(builder, start, 0, NULL);
    for (uint32_t i = 0; i < start->parameters.count; i++)
        ir_pass(builder, call->exit.edges, ir_get(builder, arguments[i]));
    call->exit.kind = EXIT_CALL;
    call->exit.resume = ir_new_block(builder);
    return_by_switch(builder, hub, call->exit.resume, resumes);
    return call;
}

static void build_hub(Sharer *sharer, BodyList callees)
{
    IrBuilder *builder = &sharer->builder;
    IrModule *module = builder->module;
    if (!sharer->changed)
        sharer->slots = assign_slots(sharer->program, &sharer->bodies);
    Hub hub = {.block = ir_new_block(builder), .site = ir_variable_create(module, module->i32, "site")};
    hub.block->name = "hub";
    hub.callee_number = callees.count > 1 ? ir_variable_create(module, module->i32, "callee") : NULL;
    IrBlockList calls = {0};
    for (uint32_t i = 0; i < callees.count; i++)
        LIST_PUSH(module->scratch, calls,
                  share_callee(builder, &hub, i, facts_of(sharer, callees.items[i])->calls));
    builder->block = hub.block;
    ir_switch(builder, hub.callee_number ? ir_get(builder, hub.callee_number) : NULL, calls);
    sharer->changed = true;
}

/* Returns the size of the callees that the driver is left to inline. */
static uint64_t share_stretch(Sharer *sharer, const Stretch *stretch, bool is_in_loop)
{
    Arena *scratch = sharer->program->module->scratch;
    BodyList repeated = {0};
    uint64_t size = 0;
    uint64_t saving = 0;
    for (uint32_t i = 0; i < stretch->calls.count; i++)
        facts_of(sharer, body_called_by(&sharer->bodies, stretch->calls.items[i]))->calls.count = 0;
    for (uint32_t i = 0; i < stretch->calls.count; i++) {
        Body *callee = body_called_by(&sharer->bodies, stretch->calls.items[i]);
        Facts *facts = facts_of(sharer, callee);
        size += facts->size;
        if (!callee->leave || facts->calls.count == LIMIT_SWITCH_CASES)
            continue;
        saving += facts->calls.count ? facts->size : 0;
        LIST_PUSH(scratch, facts->calls, stretch->calls.items[i]);
        if (facts->calls.count == 2)
            LIST_PUSH(scratch, repeated, callee);
    }
    /* A driver that limits loop passes counts each shared call as one, and a loop could use them all up. */
    bool is_counted = is_in_loop && target_has(sharer->program->module->target, AVOID_LOOP_PASSES);
    if (is_counted || saving < (is_in_loop ? LEAST_SAVING_IN_LOOPS : LEAST_SAVING))
        return size;
    build_hub(sharer, repeated);
    return size - saving;
}

static void share_body(Sharer *sharer, const Body *body)
{
    Facts *facts = facts_of(sharer, body);
    IR_EACH_BLOCK (block, body->blocks) {
        IR_EACH_INSTRUCTION (instruction, block)
            facts->size += ir_view_access(instruction) ? ACCESS_SIZE : 1;
    }
    for (uint32_t i = 0; i < facts->stretches.count; i++) {
        const Stretch *stretch = facts->stretches.items[i];
        facts->size += share_stretch(sharer, stretch, facts->is_in_loop || stretch->is_in_loop);
    }
    if (body->calls.count && facts->size > LIMIT_INLINED_INSTRUCTIONS)
        fail_at(sharer->program->module->context, body->calls.items[0]->exit.position,
                "the driver's inlining would make the program grow past the limit of %d instructions",
                LIMIT_INLINED_INSTRUCTIONS);
}

static void survey_body(Sharer *sharer, const Body *body)
{
    Facts *facts = facts_of(sharer, body);
    facts->stretches = find_stretches(sharer->program, body);
    for (uint32_t i = 0; i < facts->stretches.count; i++) {
        const Stretch *stretch = facts->stretches.items[i];
        for (uint32_t j = 0; j < stretch->calls.count; j++)
            facts_of(sharer, body_called_by(&sharer->bodies, stretch->calls.items[j]))->is_in_loop |=
                facts->is_in_loop || stretch->is_in_loop;
    }
}

bool share_calls(Program *program)
{
    IrModule *module = program->module;
    Sharer sharer = {.program = program,
                     .builder = {.module = module, .function = program->function},
                     .bodies = find_bodies(program)};
    sharer.facts = NEW_ARRAY(module->scratch, Facts, sharer.bodies.all.count);
    BodyList order = bodies_callers_first(program, &sharer.bodies);
    for (uint32_t i = 0; i < order.count; i++)
        survey_body(&sharer, order.items[i]);
    for (uint32_t i = order.count; i-- > 0;)
        share_body(&sharer, order.items[i]);
    if (sharer.changed) {
        ir_analyze_flow(module, program->function);
        repair_dominance(program, sharer.slots);
    }
    return sharer.changed;
}
