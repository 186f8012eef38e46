/* Which bytes an access touches, while there are pointers, and whether two accesses can touch the same. */
#ifndef LL2SPV_PASSES_PLACES_H
#define LL2SPV_PASSES_PLACES_H

#include "ir/memory.h"

/* `size` bytes at a constant offset from `root`. */
typedef struct Place {
    IrValue *root;
    const IrObject *object; /* NULL unless it is plain which. */
    int64_t offset;
    uint64_t size;
} Place;

Place place_of(const IrValue *pointer, uint64_t size);

static inline Place place_accessed(const IrValue *access)
{
    return place_of(access->operands[0], ir_accessed_type(access)->store_size);
}

/* A step through a private object that is not constant. */
bool indexes_private_array(const IrValue *value);

/* Whether pointers into these objects can be equal. NULL is any object. */
bool objects_may_overlap(const IrObject *a, const IrObject *b);
bool places_may_overlap(Place a, Place b);

/* A load or store that no other invocation is meant to notice. */
static inline bool is_plain_access(const IrValue *instruction)
{
    return (instruction->op == IR_LOAD || instruction->op == IR_STORE) &&
           !(instruction->flags & (FLAG_ATOMIC | FLAG_VOLATILE));
}

/* Whether no access may move past it, as past a barrier, an atomic or a copy. */
static inline bool orders_memory(const IrValue *instruction)
{
    return ir_has(instruction, OP_EFFECT | OP_ACCESSES) && !is_plain_access(instruction);
}

#endif
