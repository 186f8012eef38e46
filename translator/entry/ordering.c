/* An invocation can rely on another's ordering only after it has seen what the other did. And the host can
 * tell the order from what is left in memory only if the operations do not commute. So there is no need for
 * any if they are all of one kind, such as a histogram's additions, and none has its result used. */
#include "entry/ordering.h"

#include "builtins/builtins.h"
#include "ir/atomic.h"

typedef struct Finding {
    IrAtomic update; /* What the atomic operations so far all do. An exchange stands for none. */
    bool can_matter;
} Finding;

/* A volatile access counts, since older code synchronises with those. */
static bool is_atomic(const IrValue *value)
{
    return value->op == IR_ATOMIC || value->op == IR_CMPXCHG ||
           value->flags & (FLAG_ATOMIC | FLAG_VOLATILE) || builtin_is_atomic(builtin_of(value).id);
}

/* Only the plain operations are trusted to. Of the others, some commute only for certain operands. */
static bool always_commutes(IrAtomic update)
{
    return ir_atomics[update].commutes && ir_atomics[update].plain_operation;
}

static void note_atomic(Finding *finding, const IrValue *instruction)
{
    Builtin builtin = builtin_of(instruction);
    IrAtomic update = instruction->op == IR_ATOMIC   ? instruction->variant
                      : builtin.id == BUILTIN_ATOMIC ? builtin.variant
                                                     : ATOMIC_EXCHANGE;
    finding->can_matter |=
        !always_commutes(update) || (finding->update != ATOMIC_EXCHANGE && finding->update != update);
    finding->update = update;
}

static void note_use(void *state, IrValue **use, IrBlock *block)
{
    (void)block;
    ((Finding *)state)->can_matter |= is_atomic(*use);
}

static void survey_function(Finding *finding, const IrBlockList *blocks)
{
    bool has_atomics = false;
    IR_EACH_BLOCK (block, *blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (!is_atomic(instruction))
                continue;
            note_atomic(finding, instruction);
            has_atomics = true;
        }
    }
    for (uint32_t i = 0; has_atomics && i < blocks->count; i++)
        ir_visit_uses(blocks->items[i], note_use, finding);
}

bool ordering_can_matter(const Entry *entry)
{
    Finding finding = {.update = ATOMIC_EXCHANGE, .can_matter = entry->has_indirect_atomics};
    for (uint32_t i = 0; i < entry->functions.count && !finding.can_matter; i++)
        survey_function(&finding, &entry->functions.items[i]->function->blocks);
    return finding.can_matter;
}
