#include "expand/call_graph.h"

#include "expand/routines.h"
#include "ir/graphics.h"
#include "ir/meeting.h"

enum {
    /* In instructions. Below the first, a call costs about as much as a copy. Below the second, what each
     * copy gains from knowing its own arguments counts for more. */
    SMALLEST_KEPT = 40,
    LEAST_SAVING = 1500,
    CALL_SIZE = 4,
    INDEXED_WORD_SIZE = 8,      /* What a word costs more at an unknown index than at a known one. */
    EXACT_OPERATION_SIZE = 60,  /* An fma or fmod, which is done in integers. */
    OWN_FUNCTION_SIZE = 40,     /* A sine. */
    COMPOUND_SIZE = 100,        /* A special or complex function, without the routines that it calls. */
    MOST_SIGNATURE_WORDS = 128, /* SPIR-V allows 255 parameters. */
    MOST_ADDRESS_STEPS = 4,
    LARGEST_COUNT = 1 << 24, /* Sizes and copies saturate here. */
};

/* A node during the search for cycles. */
typedef struct Visit {
    CallNode node;
    uint32_t number, lowest, edges_seen;
    bool is_on_stack;
} Visit;

typedef LIST(Visit *) VisitList;

CallGraph *call_graph_create(const Entry *entry)
{
    CallGraph *graph = NEW(entry->module->arena, CallGraph);
    graph->entry = entry;
    graph->tracer.arena = entry->module->arena;
    graph->targets = (TargetFinder){.entry = entry, .tracer = &graph->tracer};
    return graph;
}

static Visit *visit_of(CallGraph *graph, const IrSymbol *symbol)
{
    Arena *arena = graph->entry->module->arena;
    void **place = map_place(arena, &graph->nodes, symbol->id);
    if (!*place)
        *place = arena_copy(arena, &(Visit){.node.symbol = symbol}, sizeof(Visit));
    return *place;
}

/* The structurizer must see in one function all the places where invocations meet or wait for each other. */
static bool involves_others(const IrValue *instruction, Builtin builtin)
{
    static const bool builtins[BUILTIN_COUNT] = {[BUILTIN_FENCE] = true,
                                                 [BUILTIN_ATOMIC] = true,
                                                 [BUILTIN_ATOMIC_LOAD] = true,
                                                 [BUILTIN_ATOMIC_STORE] = true,
                                                 [BUILTIN_ATOMIC_COMPARE_EXCHANGE] = true,
                                                 [BUILTIN_IMAGE_ATOMIC] = true,
                                                 [BUILTIN_TEXTURE] = true,
                                                 [BUILTIN_DERIVATIVE] = true};
    IrOp op = instruction->op;
    bool may_differentiate = builtin.id == BUILTIN_IMAGE && builtin.variant <= TEXTURE_BIAS;
    return builtin.party || builtins[builtin.id] || may_differentiate || op == IR_ATOMIC ||
           op == IR_CMPXCHG || op == IR_FENCE || instruction->flags & FLAG_ATOMIC;
}

/* Older code waits for other invocations with volatile loads, but not from its own local variables. */
static bool may_poll(CallGraph *graph, const CallNode *node, const IrValue *instruction)
{
    if (instruction->op != IR_LOAD || !(instruction->flags & FLAG_VOLATILE))
        return false;
    IrValueList bases =
        trace_value(&graph->tracer, node->symbol->function, instruction->operands[0], TRACE_BASES);
    for (uint32_t i = 0; i < bases.count; i++) {
        if (bases.items[i]->op != IR_ALLOCA)
            return true;
    }
    return false;
}

/* Promotion will remove a local variable and its accesses. */
static uint64_t size_of(const CallGraph *graph, const IrValue *instruction, BuiltinId builtin)
{
    bool has_fma = target_has(graph->entry->module->target, FEATURE_FUSED_FMA);
    if ((builtin == BUILTIN_FMA && !has_fma) || builtin == BUILTIN_FMOD || instruction->op == IR_FREM)
        return (uint64_t)EXACT_OPERATION_SIZE * ir_lane_count(instruction->type);
    if (builtin == BUILTIN_SPECIAL || builtin == BUILTIN_COMPLEX)
        return COMPOUND_SIZE;
    bool is_variable = instruction->op == IR_ALLOCA ||
                       (ir_has(instruction, OP_ACCESSES) && instruction->operands[0]->op == IR_ALLOCA);
    return !is_variable && builtin != BUILTIN_NOTHING;
}

static void add_edge(CallGraph *graph, CallNode *caller, const IrSymbol *callee, uint32_t count)
{
    CallEdge edge = {&visit_of(graph, callee)->node, count};
    LIST_PUSH(graph->entry->module->arena, caller->edges, edge);
}

static void survey_call(CallGraph *graph, CallNode *node, const IrValue *call, const IrSymbol *callee)
{
    if (ir_is_defined(callee)) {
        add_edge(graph, node, callee, 1);
        return;
    }
    Builtin builtin = builtin_find(callee->name, call, NULL);
    node->size += size_of(graph, call, builtin.id);
    node->must_merge |= involves_others(call, builtin);
    const IrSymbol *routines[MOST_ROUTINES];
    uint32_t count = routines_for_call(graph, call, &builtin, routines);
    for (uint32_t i = 0; i < count; i++)
        add_edge(graph, node, routines[i], builtin.id == BUILTIN_COMPLEX ? 1 : ir_lane_count(builtin.type));
    if (builtin.id == BUILTIN_MATH && routine_is_replaced(builtin.variant, builtin.type) &&
        !routine_is_spared(graph->entry, &builtin, call))
        node->size += (uint64_t)OWN_FUNCTION_SIZE * ir_lane_count(builtin.type);
}

static void survey_instruction(CallGraph *graph, CallNode *node, const IrValue *instruction)
{
    if (instruction->op != IR_CALL) {
        node->size += size_of(graph, instruction, BUILTIN_NONE);
        node->must_merge |= involves_others(instruction, (Builtin){0}) ||
                            may_poll(graph, node, instruction) ||
                            (graph->entry->runs_in_step && ir_is_volatile_transfer(instruction));
    } else if (ir_direct_callee(instruction)) {
        survey_call(graph, node, instruction, ir_direct_callee(instruction));
    } else {
        IrSymbolList targets = find_targets(&graph->targets, node->symbol, instruction);
        for (uint32_t i = 0; i < targets.count; i++)
            survey_call(graph, node, instruction, targets.items[i]);
    }
}

static bool has_long_signature(const IrType *signature)
{
    uint64_t words = 0;
    for (uint64_t i = 0; i <= signature->count && words <= MOST_SIGNATURE_WORDS; i++) {
        const IrType *type = i < signature->count ? signature->members[i] : signature->element;
        words += MINIMUM(MAXIMUM(type->scalar_count, type->size / sizeof(uint32_t)), LARGEST_COUNT);
    }
    return words > MOST_SIGNATURE_WORDS;
}

static void survey_function(CallGraph *graph, CallNode *node)
{
    const IrFunction *function = node->symbol->function;
    node->must_merge = has_long_signature(function->type);
    node->size = function->blocks.count;
    IR_EACH_BLOCK (block, function->blocks) {
        IR_EACH_INSTRUCTION (instruction, block)
            survey_instruction(graph, node, instruction);
    }
}

/* Pops the functions that may call each other, of which `root` was met first. */
static void close_component(CallGraph *graph, VisitList *stack, Visit *root)
{
    uint32_t first = graph->order.count;
    bool is_cycle = false;
    bool must_merge = false;
    for (Visit *member = NULL; member != root;) {
        member = LIST_POP(*stack);
        LIST_PUSH(graph->entry->module->arena, graph->order, &member->node);
        member->is_on_stack = false;
        must_merge |= member->node.must_merge;
        for (uint32_t i = 0; i < member->node.edges.count; i++) {
            is_cycle |= member->node.edges.items[i].callee == &root->node;
            must_merge |= member->node.edges.items[i].callee->must_merge;
        }
    }
    for (uint32_t i = first; i < graph->order.count; i++) {
        graph->order.items[i]->cycle = is_cycle ? &root->node : NULL;
        graph->order.items[i]->is_kept = is_cycle;
        graph->order.items[i]->must_merge = must_merge;
    }
    graph->keeps_any |= is_cycle;
}

/* Tarjan, "Depth-First Search and Linear Graph Algorithms" (1972). */
static void find_cycles(CallGraph *graph)
{
    Arena *scratch = graph->entry->module->scratch;
    VisitList path = {0};
    VisitList stack = {0};
    uint32_t count = 0;
    for (Visit *next = visit_of(graph, graph->entry->symbol); next || path.count;) {
        if (next) {
            next->number = next->lowest = ++count;
            next->is_on_stack = true;
            survey_function(graph, &next->node);
            LIST_PUSH(scratch, path, next);
            LIST_PUSH(scratch, stack, next);
            next = NULL;
        }
        Visit *visit = LIST_LAST(path);
        if (visit->edges_seen < visit->node.edges.count) {
            Visit *callee = (Visit *)visit->node.edges.items[visit->edges_seen++].callee;
            if (!callee->number)
                next = callee;
            else if (callee->is_on_stack)
                visit->lowest = MINIMUM(visit->lowest, callee->number);
            continue;
        }
        if (--path.count)
            LIST_LAST(path)->lowest = MINIMUM(LIST_LAST(path)->lowest, visit->lowest);
        if (visit->lowest == visit->number)
            close_component(graph, &stack, visit);
    }
}

static void count_copies(CallNode *node)
{
    node->copies = MAXIMUM(node->copies, 1);
    for (uint32_t i = 0; i < node->edges.count; i++) {
        const CallEdge *edge = &node->edges.items[i];
        if (!node->cycle || edge->callee->cycle != node->cycle)
            edge->callee->copies = MINIMUM(edge->callee->copies + node->copies * edge->count, LARGEST_COUNT);
    }
}

/* A quick guess. Unoptimised code loads each parameter from a variable. */
static bool is_through_parameter(const IrFunction *function, const IrValue *access)
{
    const IrValue *base = access->operands[0];
    for (int steps = 0; steps < MOST_ADDRESS_STEPS && (base->op == IR_GEP || base->op == IR_BITCAST); steps++)
        base = base->operands[0];
    return is_function_parameter(function, base) ||
           (base->op == IR_LOAD && base->operands[0]->op == IR_ALLOCA);
}

/* Inlined, an access through a pointer parameter is often to a known place, and promotion removes it. Kept,
 * it indexes an array, and pins the caller's object there too. */
static uint64_t cost_of_keeping(const IrFunction *function)
{
    uint64_t words = 0;
    IR_EACH_BLOCK (block, function->blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (ir_has(instruction, OP_ACCESSES) && is_through_parameter(function, instruction))
                words += MINIMUM((ir_accessed_type(instruction)->store_size + 3) / 4, LARGEST_COUNT);
        }
    }
    return words * INDEXED_WORD_SIZE;
}

static void decide(CallNode *node)
{
    for (uint32_t i = 0; i < node->edges.count; i++) {
        const CallEdge *edge = &node->edges.items[i];
        bool stays_a_call = edge->callee->is_kept;
        node->size = MINIMUM(node->size + edge->count * (stays_a_call ? CALL_SIZE : edge->callee->size),
                             LARGEST_COUNT);
    }
    uint64_t saving = (node->copies - 1) * node->size;
    if (node->size >= SMALLEST_KEPT && saving >= LEAST_SAVING && !node->must_merge)
        node->is_kept |= saving - LEAST_SAVING >= cost_of_keeping(node->symbol->function);
}

bool find_recursion(Program *program)
{
    find_cycles(program->calls);
    return program->calls->keeps_any;
}

bool plan_calls(Program *program)
{
    CallGraph *graph = program->calls;
    for (uint32_t i = graph->order.count; i-- > 0;)
        count_copies(graph->order.items[i]);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        decide(graph->order.items[i]);
        graph->keeps_any |= graph->order.items[i]->is_kept;
    }
    return graph->keeps_any;
}

void print_recursion(Text *text, const Program *program)
{
    for (uint32_t i = program->calls->order.count; i-- > 0;) {
        const CallNode *node = program->calls->order.items[i];
        text_print(text, "%s: %s%s\n", node->symbol->name, node->cycle ? "in the cycle of " : "not recursive",
                   node->cycle ? node->cycle->symbol->name : "");
    }
}

void print_call_plan(Text *text, const Program *program)
{
    for (uint32_t i = program->calls->order.count; i-- > 0;) {
        const CallNode *node = program->calls->order.items[i];
        const char *decision = node->cycle ? "recursive" : node->is_kept ? "kept" : "inlined";
        text_print(text, "%s: %s, size %u, copies %u%s\n", node->symbol->name, decision, (unsigned)node->size,
                   (unsigned)node->copies, node->must_merge ? ", must merge" : "");
    }
}
