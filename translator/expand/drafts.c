/* Large aggregates that are built or taken apart a member at a time.
 *
 * Composing one anew at each `insertvalue` would make the cost of filling it quadratic. So its result is a
 * *draft*: the aggregate that the chain started from, and a binary tree of the members that differ. An
 * insertion copies one path of the tree and shares the rest, so the earlier drafts still hold. Only a draft
 * that some other kind of instruction uses is composed. */
#include "expand/expander.h"
#include "support/number.h"

enum { MOST_SCALARS_UNDRAFTED = 64 };

typedef struct Draft Draft;

/* The bits of an index, from the highest, lead to the draft of that member. NULL is for no change. */
typedef union Changes {
    const union Changes *halves[2];
    const Draft *member;
} Changes;

struct Draft {
    IrValue *base;
    const Changes *changes;
};

/* Of an instruction in the source that gives a draft. */
typedef struct Drafted {
    const Draft *draft; /* From its latest expansion. */
    int64_t whole_uses;
} Drafted;

static bool is_member_operation(const IrValue *value)
{
    return value->block && (value->op == IR_INSERT_VALUE || value->op == IR_EXTRACT_VALUE) &&
           expand_is_copied(value->operands[0]->type);
}

static bool gives_draft(const IrValue *value)
{
    return is_member_operation(value) && ir_is_aggregate(value->type) &&
           value->type->scalar_count > MOST_SCALARS_UNDRAFTED;
}

bool expand_takes_drafts(const IrValue *original)
{
    return is_member_operation(original) &&
           original->operands[0]->type->scalar_count > MOST_SCALARS_UNDRAFTED;
}

static Drafted *drafted(Expander *expander, const IrValue *original)
{
    void **place = map_place(expander->module->scratch, &expander->drafts, original->id);
    return *place = *place ? *place : NEW(expander->module->scratch, Drafted);
}

static void count_use(void *state, IrValue **use, IrBlock *block)
{
    (void)block;
    if (gives_draft(*use))
        drafted(state, *use)->whole_uses++;
}

static void excuse_member_uses(Expander *expander, const IrValue *instruction)
{
    for (uint32_t i = 0; expand_takes_drafts(instruction) && i < instruction->operand_count; i++) {
        if (gives_draft(instruction->operands[i]))
            drafted(expander, instruction->operands[i])->whole_uses--;
    }
}

static void count_whole_uses(Expander *expander, const IrFunction *function)
{
    void **place = map_place(expander->module->scratch, &expander->drafting_functions, (uintptr_t)function);
    if (*place)
        return;
    *place = expander;
    IR_EACH_BLOCK (block, function->blocks) {
        ir_visit_uses(block, count_use, expander);
        IR_EACH_INSTRUCTION (instruction, block)
            excuse_member_uses(expander, instruction);
    }
}

static const Draft *new_draft(Expander *expander, IrValue *base, const Changes *changes)
{
    return arena_copy(expander->module->scratch, &(Draft){base, changes}, sizeof(Draft));
}

static const Draft *draft_of(Expander *expander, IrValue *original)
{
    return gives_draft(original) ? drafted(expander, original)->draft
                                 : new_draft(expander, expand_value(expander, original), NULL);
}

static unsigned levels_of(const Draft *draft)
{
    return bit_length(draft->base->type->count - 1);
}

/* Returns NULL if the member is still that of the base. */
static const Draft *changed_member(const Draft *draft, uint64_t index)
{
    const Changes *changes = draft->changes;
    for (unsigned level = levels_of(draft); changes && level-- > 0;)
        changes = changes->halves[index >> level & 1];
    return changes ? changes->member : NULL;
}

static const Draft *member_of(Expander *expander, const Draft *draft, uint64_t index)
{
    const Draft *member = changed_member(draft, index);
    return member ? member : new_draft(expander, ir_extract(&expander->builder, draft->base, index), NULL);
}

static const Changes *with_change(Arena *arena, const Changes *old, unsigned levels, uint64_t index,
                                  const Draft *member)
{
    Changes *changes = old ? arena_copy(arena, old, sizeof *old) : NEW(arena, Changes);
    if (!levels) {
        changes->member = member;
        return changes;
    }
    const Changes **half = &changes->halves[index >> (levels - 1) & 1];
    *half = with_change(arena, *half, levels - 1, index, member);
    return changes;
}

static const Draft *with_member(Expander *expander, const Draft *whole, const Draft *member,
                                IrValue *const *path, uint32_t length)
{
    if (!length)
        return member;
    uint64_t index = path[0]->bits;
    if (length > 1)
        member = with_member(expander, member_of(expander, whole, index), member, path + 1, length - 1);
    return new_draft(expander, whole->base,
                     with_change(expander->module->scratch, whole->changes, levels_of(whole), index, member));
}

static IrValue *composed(IrBuilder *builder, const Draft *draft)
{
    if (!draft->changes)
        return draft->base;
    IrType *type = draft->base->type;
    IrValue **members = ir_values(builder, type->count);
    for (uint64_t i = 0; i < type->count; i++) {
        const Draft *member = changed_member(draft, i);
        members[i] = member ? composed(builder, member) : ir_extract(builder, draft->base, i);
    }
    return ir_compose(builder, type, members);
}

static const Draft *draft_result(Expander *expander, const IrValue *original)
{
    IrValue *const *operands = original->operands;
    const Draft *draft = draft_of(expander, operands[0]);
    if (original->op == IR_INSERT_VALUE)
        return with_member(expander, draft, draft_of(expander, operands[1]), operands + 2,
                           original->operand_count - 2);
    for (uint32_t i = 1; i < original->operand_count; i++)
        draft = member_of(expander, draft, operands[i]->bits);
    return draft;
}

IrValue *expand_with_drafts(Expander *expander, const IrValue *original)
{
    const Draft *draft = draft_result(expander, original);
    if (!gives_draft(original))
        return composed(&expander->builder, draft);
    count_whole_uses(expander, expander->frame->symbol->function);
    Drafted *result = drafted(expander, original);
    result->draft = draft;
    return result->whole_uses ? composed(&expander->builder, draft) : ir_nothing(&expander->builder);
}
