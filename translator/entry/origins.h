/* Finds where a word of a value comes from, anywhere in the functions that an entry reaches. It looks through
 * casts, vectors, aggregates, phis, calls, constant steps and the program's own memory. It does not tell one
 * call of a function from another, nor one store from a later one, so it may find too many origins but never
 * too few. */
#ifndef LL2SPV_ENTRY_ORIGINS_H
#define LL2SPV_ENTRY_ORIGINS_H

#include "entry/distance.h"
#include "entry/entry.h"

typedef enum OriginKind {
    ORIGIN_UNKNOWN,
    ORIGIN_VALUE,    /* The word at byte `part` of `base`, plus `distance`. */
    ORIGIN_CONTENTS, /* What the host has put that far past `base`, which is a parameter. */
} OriginKind;

/* Zero and undef have none. */
typedef struct Origin {
    OriginKind kind;
    const IrValue *base; /* A parameter of the entry, an alloca or a variable. */
    uint32_t part;
    Distance distance;
} Origin;

typedef LIST(Origin) OriginList;
typedef struct Origins Origins;

/* All that it finds is in the module's scratch arena. */
Origins *origins_create(const Entry *entry);

/* Asks about the word at byte `part` of the value. The answer is complete after the next origins_solve(). */
const OriginList *origins_of(Origins *origins, const IrValue *value, uint32_t part);
void origins_solve(Origins *origins);

/* What the entry gets a copy of through that parameter, or NULL. Old shaders mark their tables `byval` only
 * to have the pointer in scalar registers. */
IrType *origin_copied_type(const Entry *entry, uint32_t parameter);

#endif
