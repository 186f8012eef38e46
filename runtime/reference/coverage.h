/* What a run did at each place where inputs can make a difference. */
#ifndef LL2SPV_REFERENCE_COVERAGE_H
#define LL2SPV_REFERENCE_COVERAGE_H

#include "entry/entry.h"

typedef enum SiteKind {
    SITE_WAY_IN,     /* An edge, or the start of a function. */
    SITE_COMPARISON, /* It sees the IrPredicate bit of each relation that its operands have. */
    SITE_NUMBER,     /* A group's id, or a condition made of others. It sees IR_EQ for 0, and else IR_GT. */
} SiteKind;

/* What a way in sees. A loop is repeated once its back edge has been taken three times in a row. */
enum { SEEN_TAKEN = 1, SEEN_REPEATED = 2, REPEATED_TRIPS = 3 };

/* A comparison that has only ever been below, or only above, sees this many bits higher as well. Results such
 * as "is any of them?" show a fault only in such a run. */
enum { SEEN_ALWAYS_SHIFT = 4 };

typedef struct Site {
    SiteKind kind;
    const IrBlock *block;   /* The one that it is in, or leads to. */
    const IrValue *subject; /* The instruction, or what chooses the edge. May be NULL. */
    const IrValue *label;   /* A value of a switch's selector that chooses the edge. */
    uint32_t sample;        /* The site whose probe has the latest operands, or selector. */
} Site;

typedef struct Sites {
    LIST(Site) all;
    Map numbers; /* An instruction, an edge or a function -> its position in `all`. */
} Sites;

/* One run's record of one site. */
typedef struct Probe {
    uint8_t seen;
    bool has_operands;
    uint64_t operands[2];
} Probe;

/* Those of every function that the entry may call. */
const Sites *coverage_find_sites(Arena *arena, const Entry *entry);

#endif
