/* Each question is a node, whose answer is computed from those of the nodes that it asks in turn. All are
 * computed again until no answer grows. */
#include "entry/origins.h"

#include "builtins/handles.h"
#include "ir/bytes.h"
#include "ir/image.h"
#include "ir/memory.h"
#include "ir/steps.h"
#include "support/number.h"
#include "support/text.h"

enum { MOST_ORIGINS = 256, MOST_PLACES = 8, LONGEST_SUM = 16 };

/* About a value, or about the memory that it points at. */
typedef struct Node {
    const IrValue *value;
    bool is_memory;
    Distance part;
    OriginList answer;
} Node;

struct Origins {
    const Entry *entry;
    Arena *arena;
    Map inflows;        /* By the id of a phi, a parameter or a call: the values that it may be. */
    IrValueList writes; /* Stores and copies. */
    Table known;
    LIST(Node *) nodes;
    bool has_grown;
};

IrType *origin_copied_type(const Entry *entry, uint32_t parameter)
{
    bool is_table = entry->is_shader && entry->function->type->members[parameter]->address_space;
    return is_table ? NULL : entry->function->arguments[parameter].by_value;
}

static void add_inflow(Origins *origins, const IrValue *to, IrValue *from)
{
    void **list = map_place(origins->arena, &origins->inflows, to->id);
    *list = *list ? *list : NEW(origins->arena, IrValueList);
    LIST_PUSH(origins->arena, *(IrValueList *)*list, from);
}

static void link_call(Origins *origins, const IrValue *call, const IrSymbol *callee)
{
    const IrBlockList *blocks = &callee->function->blocks;
    if (!blocks->count || blocks->items[0]->parameters.count >= call->operand_count)
        return;
    for (uint32_t i = 0; i < blocks->items[0]->parameters.count; i++)
        add_inflow(origins, blocks->items[0]->parameters.items[i], call->operands[i]);
    for (uint32_t i = 0; call->type->kind != TYPE_VOID && i < blocks->count; i++) {
        if (blocks->items[i]->exit.kind == EXIT_RETURN && blocks->items[i]->exit.operand)
            add_inflow(origins, call, blocks->items[i]->exit.operand);
    }
}

static void index_instruction(Origins *origins, IrValue *instruction)
{
    BuiltinId builtin = builtin_of(instruction).id;
    if (instruction->op == IR_STORE || builtin == BUILTIN_MEMCPY || builtin == BUILTIN_MEMMOVE)
        LIST_PUSH(origins->arena, origins->writes, instruction);
    if (instruction->op != IR_CALL)
        return;
    const IrSymbol *callee = ir_direct_callee(instruction);
    if (callee)
        link_call(origins, instruction, callee);
    for (uint32_t i = 0; !callee && i < origins->entry->call_targets.count; i++)
        link_call(origins, instruction, origins->entry->call_targets.items[i]);
    bool is_copy =
        builtin == BUILTIN_IDENTITY || (callee && (text_after(callee->name, "llvm.amdgcn.readfirstlane") ||
                                                   text_after(callee->name, "llvm.amdgcn.readlane")));
    if (is_copy)
        add_inflow(origins, instruction, instruction->operands[0]);
}

static void index_block(Origins *origins, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block)
        index_instruction(origins, instruction);
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrEdge *edge = &block->exit.edges[i];
        for (uint32_t j = 0; j < edge->arguments.count; j++)
            add_inflow(origins, edge->target->parameters.items[j], edge->arguments.items[j]);
    }
}

Origins *origins_create(const Entry *entry)
{
    Origins *origins = NEW(entry->module->scratch, Origins);
    *origins = (Origins){.entry = entry, .arena = entry->module->scratch};
    for (uint32_t i = 0; i < entry->functions.count; i++) {
        const IrBlockList *blocks = &entry->functions.items[i]->function->blocks;
        for (uint32_t j = 0; j < blocks->count; j++)
            index_block(origins, blocks->items[j]);
    }
    return origins;
}

static bool is_same_node(const void *item, const void *key)
{
    const Node *a = item;
    const Node *b = key;
    return a->value == b->value && a->is_memory == b->is_memory && a->part.first == b->part.first &&
           a->part.stride == b->part.stride;
}

static const OriginList *ask(Origins *origins, Node question)
{
    uint64_t hash =
        hash_mix(hash_mix(question.value->id, (uint64_t)question.part.first), question.part.stride);
    void **place = table_place(origins->arena, &origins->known, hash, is_same_node, &question);
    if (!*place) {
        *place = arena_copy(origins->arena, &question, sizeof question);
        LIST_PUSH(origins->arena, origins->nodes, (Node *)*place);
    }
    return &((Node *)*place)->answer;
}

const OriginList *origins_of(Origins *origins, const IrValue *value, uint32_t part)
{
    return ask(origins, (Node){.value = value, .part.first = part});
}

/* The values that an index may have. */
static Distance distance_of(const Origins *origins, const IrValue *index, int depth)
{
    uint64_t constant = 0;
    if (ir_get_constant(index, &constant))
        return (Distance){(int32_t)(uint32_t)sign_extend(constant, ir_scalar_bits(index->type)), 0};
    const IrValueList *copied = index->op == IR_CALL ? map_get(&origins->inflows, index->id) : NULL;
    if (depth && copied && copied->count == 1)
        return distance_of(origins, copied->items[0], depth - 1);
    if (depth && (index->op == IR_ZEXT || index->op == IR_SEXT || index->op == IR_TRUNC))
        return distance_of(origins, index->operands[0], depth - 1);
    if (!depth || !ir_has(index, OP_INTEGER_BINARY) || !ir_get_constant(index->operands[1], &constant))
        return (Distance){0, 1};
    Distance left = distance_of(origins, index->operands[0], depth - 1);
    uint64_t zeros = (uint64_t)left.first | left.stride;
    if (index->op == IR_MUL || (index->op == IR_SHL && constant < 32))
        return distance_times(left, index->op == IR_MUL ? constant : (uint64_t)1 << constant);
    if (index->op == IR_ADD || (index->op == IR_OR && constant < (zeros & (0 - zeros))))
        return distance_sum(left, distance_of(origins, index->operands[1], 0));
    return (Distance){0,
                      index->op == IR_AND && (uint32_t)constant ? (uint32_t)(constant & (0 - constant)) : 1};
}

static Distance distance_of_steps(const Origins *origins, const IrValue *gep)
{
    Distance sum = {0};
    const IrType *type = NULL;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        const IrValue *index = gep->operands[i];
        IrStep step = ir_step(gep, type, index);
        Distance count = step.is_member ? (Distance){1, 0} : distance_of(origins, index, LONGEST_SUM);
        sum = distance_sum(sum, distance_times(count, step.bytes));
        type = step.type;
    }
    return sum;
}

/* A pointer that a loop moves would have places without end, so after a few they become one with a stride. */
static void add_origin(Origins *origins, Node *node, Origin origin)
{
    uint32_t places = 0;
    Distance all = origin.distance;
    if (node->answer.count >= MOST_ORIGINS)
        origin = (Origin){.kind = ORIGIN_UNKNOWN};
    for (uint32_t i = 0; i < node->answer.count; i++) {
        const Origin *known = &node->answer.items[i];
        if (known->kind != origin.kind || known->base != origin.base || known->part != origin.part)
            continue;
        if (distance_covers(known->distance, origin.distance))
            return;
        int64_t gap = known->distance.first - all.first;
        all.stride = distance_common_stride(distance_common_stride(all.stride, known->distance.stride),
                                            (uint64_t)MAXIMUM(gap, -gap));
        all.first = MINIMUM(all.first, known->distance.first);
        places++;
    }
    if (origin.kind == ORIGIN_VALUE && places >= MOST_PLACES)
        origin.distance = distance_sum(all, (Distance){0});
    LIST_PUSH(origins->arena, node->answer, origin);
    origins->has_grown = true;
}

static void add_unknown(Origins *origins, Node *node)
{
    add_origin(origins, node, (Origin){.kind = ORIGIN_UNKNOWN});
}

static void add_all(Origins *origins, Node *node, const OriginList *list, Distance step)
{
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        Origin origin = list->items[i];
        if (origin.kind == ORIGIN_VALUE)
            origin.distance = distance_sum(origin.distance, step);
        else if (step.first || step.stride)
            origin = (Origin){.kind = ORIGIN_UNKNOWN};
        add_origin(origins, node, origin);
    }
}

static void add_copy(Origins *origins, Node *node, const IrValue *value, int64_t part)
{
    if (part >= 0 && (uint64_t)part < value->type->store_size)
        add_all(origins, node, origins_of(origins, value, (uint32_t)part), (Distance){0});
}

/* What lies that far past a pointer. */
static void add_contents(Origins *origins, Node *node, const IrValue *pointer, Distance place)
{
    const OriginList *addresses = origins_of(origins, pointer, 0);
    for (uint32_t i = 0; i < addresses->count; i++) {
        Origin address = addresses->items[i];
        if (address.kind != ORIGIN_VALUE || address.part)
            add_unknown(origins, node);
        else
            add_all(origins, node,
                    ask(origins, (Node){.value = address.base,
                                        .is_memory = true,
                                        .part = distance_sum(address.distance, place)}),
                    (Distance){0});
    }
}

/* `place` counts from the start of what is written. */
static void add_written(Origins *origins, Node *node, const IrValue *write, Distance place)
{
    uint64_t size = INT32_MAX;
    if (write->op == IR_STORE)
        size = write->operands[1]->type->store_size;
    else
        ir_get_constant(write->operands[2], &size);
    place.first = distance_within_stride(place.first, place.stride);
    if (place.first < 0 || (uint64_t)place.first >= MINIMUM(size, LIMIT_OBJECT_BYTES))
        return;
    if (write->op != IR_STORE) {
        add_contents(origins, node, write->operands[1],
                     (uint64_t)place.first + place.stride < size ? place : (Distance){place.first, 0});
        return;
    }
    for (int64_t part = place.first; (uint64_t)part < size;
         part += place.stride ? place.stride : (int64_t)size)
        add_copy(origins, node, write->operands[1], part);
}

static void evaluate_memory(Origins *origins, Node *node)
{
    const IrValue *base = node->value;
    if (base->op == IR_PARAMETER)
        add_origin(origins, node, (Origin){ORIGIN_CONTENTS, base, 0, node->part});
    else if (base->op == IR_SYMBOL &&
             (ir_is_host_variable(base->symbol->definition) || !ir_starts_blank(base->symbol->definition)))
        add_unknown(origins, node);
    for (uint32_t i = 0; i < origins->writes.count; i++) {
        const IrValue *write = origins->writes.items[i];
        const OriginList *targets = origins_of(origins, write->operands[0], 0);
        for (uint32_t j = 0; j < targets->count; j++) {
            Origin target = targets->items[j];
            if (target.kind == ORIGIN_VALUE && target.base == base)
                add_written(origins, node, write,
                            (Distance){node->part.first - target.distance.first,
                                       distance_common_stride(node->part.stride, target.distance.stride)});
        }
    }
}

/* Where the member that the operands from `first` on select lies in `type`. It has no size if one is not
 * constant. */
typedef struct Member {
    int64_t start, size;
} Member;

static Member member_of(const IrType *type, const IrValue *instruction, uint32_t first)
{
    Member member = {0};
    for (uint32_t i = first; i < instruction->operand_count; i++) {
        uint64_t index = 0;
        if (!ir_get_constant(instruction->operands[i], &index) || index >= type->count)
            return (Member){0};
        member.start += (int64_t)ir_member_offset(type, index);
        type = ir_member_type(type, index);
    }
    return (Member){member.start, (int64_t)type->store_size};
}

static void evaluate_extraction(Origins *origins, Node *node)
{
    Member member = member_of(node->value->operands[0]->type, node->value, 1);
    if (member.size)
        add_copy(origins, node, node->value->operands[0], member.start + node->part.first);
    else
        add_unknown(origins, node);
}

static void evaluate_insertion(Origins *origins, Node *node)
{
    Member member = member_of(node->value->type, node->value, 2);
    int64_t inside = node->part.first - member.start;
    if (!member.size)
        add_unknown(origins, node);
    else if (inside >= 0 && inside < member.size)
        add_copy(origins, node, node->value->operands[1], inside);
    else
        add_copy(origins, node, node->value->operands[0], node->part.first);
}

static void evaluate_composition(Origins *origins, Node *node)
{
    const IrValue *value = node->value;
    for (uint32_t i = 0; i < value->operand_count; i++)
        add_copy(origins, node, value->operands[i],
                 node->part.first - (int64_t)ir_member_offset(value->type, i));
}

static void evaluate_shuffle(Origins *origins, Node *node)
{
    const IrValue *shuffle = node->value;
    uint64_t size = shuffle->type->element->store_size;
    uint64_t count = shuffle->operands[0]->type->count;
    const IrValue *mask = shuffle->operands[2];
    const IrValue *choice = mask->op == IR_COMPOSE ? mask->operands[(uint64_t)node->part.first / size] : mask;
    uint64_t lane = choice->op == IR_CONSTANT ? choice->bits : 0;
    if (choice->op != IR_UNDEF)
        add_copy(origins, node, shuffle->operands[lane >= count],
                 (int64_t)((lane < count ? lane : lane - count) * size + (uint64_t)node->part.first % size));
}

static void evaluate_cast(Origins *origins, Node *node)
{
    const IrValue *source = node->value->operands[0];
    bool moves_lanes =
        node->value->op != IR_BITCAST && node->value->op != IR_FREEZE && source->type->kind == TYPE_VECTOR;
    if (moves_lanes)
        add_unknown(origins, node);
    else
        add_copy(origins, node, source, node->part.first);
}

static void evaluate_select(Origins *origins, Node *node)
{
    add_copy(origins, node, node->value->operands[1], node->part.first);
    add_copy(origins, node, node->value->operands[2], node->part.first);
}

static void evaluate_step(Origins *origins, Node *node)
{
    const IrValue *value = node->value;
    if (node->part.first || value->type->kind == TYPE_VECTOR) {
        add_unknown(origins, node);
        return;
    }
    if (value->op == IR_GEP) {
        add_all(origins, node, origins_of(origins, value->operands[0], 0), distance_of_steps(origins, value));
        return;
    }
    /* An index is a constant or a multiple of something, and an address is not. */
    Distance distances[] = {distance_of(origins, value->operands[0], LONGEST_SUM),
                            distance_of(origins, value->operands[1], LONGEST_SUM)};
    bool is_swapped = distances[0].stride != 1 && distances[1].stride == 1;
    add_all(origins, node, origins_of(origins, value->operands[is_swapped], 0), distances[!is_swapped]);
}

/* A sampler's other bits are often masked, and a 64-bit handle put together from its halves. */
static void evaluate_bits(Origins *origins, Node *node)
{
    const IrValue *value = node->value;
    uint64_t constant = 0;
    bool is_constant = ir_get_constant(value->operands[1], &constant);
    uint64_t kept = value->op == IR_AND ? constant : ~constant;
    if (node->part.first || (value->op == IR_SHL ? constant < 32 : is_constant && ~kept & HANDLE_MASK) ||
        (value->op == IR_AND && !is_constant))
        add_unknown(origins, node);
    else if (value->op != IR_SHL)
        add_copy(origins, node, value->operands[0], 0);
    if (value->op == IR_OR && !is_constant)
        add_copy(origins, node, value->operands[1], 0);
}

static void evaluate_load(Origins *origins, Node *node)
{
    add_contents(origins, node, node->value->operands[0], node->part);
}

static void evaluate_base(Origins *origins, Node *node)
{
    add_origin(origins, node, (Origin){ORIGIN_VALUE, node->value, (uint32_t)node->part.first, {0}});
}

static void evaluate_inflows(Origins *origins, Node *node)
{
    const IrValueList *inflows = map_get(&origins->inflows, node->value->id);
    if (entry_parameter_number(origins->entry, node->value) != NO_NUMBER)
        evaluate_base(origins, node);
    else if (!inflows && node->value->op == IR_CALL)
        add_unknown(origins, node);
    for (uint32_t i = 0; inflows && i < inflows->count; i++)
        add_copy(origins, node, inflows->items[i], node->part.first);
}

static void evaluate_constant(Origins *origins, Node *node)
{
    if (node->value->op == IR_CONSTANT && !ir_is_constant(node->value, 0))
        add_unknown(origins, node);
}

static void evaluate_bytes(Origins *origins, Node *node)
{
    const IrType *type = node->value->type;
    uint64_t index = (uint64_t)node->part.first / type->element->size;
    if (index < type->count && ir_bytes_element(node->value, index))
        add_unknown(origins, node);
}

static void (*const evaluators[IR_OP_COUNT])(Origins *, Node *) = {
    [IR_CONSTANT] = evaluate_constant,
    [IR_UNDEF] = evaluate_constant,
    [IR_ZERO] = evaluate_constant,
    [IR_UNSUPPORTED] = evaluate_constant,
    [IR_BYTES] = evaluate_bytes,
    [IR_SYMBOL] = evaluate_base,
    [IR_ALLOCA] = evaluate_base,
    [IR_PARAMETER] = evaluate_inflows,
    [IR_CALL] = evaluate_inflows,
    [IR_BITCAST] = evaluate_cast,
    [IR_ADDRSPACECAST] = evaluate_cast,
    [IR_FREEZE] = evaluate_cast,
    [IR_PTRTOINT] = evaluate_cast,
    [IR_INTTOPTR] = evaluate_cast,
    [IR_ZEXT] = evaluate_cast,
    [IR_SEXT] = evaluate_cast,
    [IR_TRUNC] = evaluate_cast,
    [IR_EXTRACT_ELEMENT] = evaluate_extraction,
    [IR_EXTRACT_VALUE] = evaluate_extraction,
    [IR_INSERT_ELEMENT] = evaluate_insertion,
    [IR_INSERT_VALUE] = evaluate_insertion,
    [IR_COMPOSE] = evaluate_composition,
    [IR_SHUFFLE] = evaluate_shuffle,
    [IR_SELECT] = evaluate_select,
    [IR_GEP] = evaluate_step,
    [IR_ADD] = evaluate_step,
    [IR_AND] = evaluate_bits,
    [IR_OR] = evaluate_bits,
    [IR_SHL] = evaluate_bits,
    [IR_LOAD] = evaluate_load,
};

/* Later nodes are those that earlier ones ask, so going backwards carries an answer all the way in
 * one round. */
void origins_solve(Origins *origins)
{
    for (uint32_t seen = 0; origins->has_grown || seen < origins->nodes.count;) {
        origins->has_grown = false;
        bool has_new = seen < origins->nodes.count;
        uint32_t first = has_new ? seen : 0;
        seen = origins->nodes.count;
        for (uint32_t i = seen; i-- > first;) {
            Node *node = origins->nodes.items[i];
            void (*evaluate)(Origins *, Node *) =
                node->is_memory ? evaluate_memory : evaluators[node->value->op];
            (evaluate ? evaluate : add_unknown)(origins, node);
        }
        origins->has_grown |= has_new;
    }
}
