/* Tells the user when a module pays heavily for what its target lacks, or is limited by that. */
#ifndef LL2SPV_ADVICE_H
#define LL2SPV_ADVICE_H

#include "passes/program.h"
#include "support/text.h"

/* Over all the entries of a module. Start with zeros. */
typedef struct Advice {
    uint32_t features;
    uint64_t instructions;       /* About as many as those would save. */
    const char *rejecting_entry; /* The name of one that must be given no device address... */
    uint32_t rejecting_count;    /* ...and how many such there are. */
} Advice;

/* Takes a finished entry into account. */
void advice_add(Advice *advice, const Program *program);

/* Writes a line for each piece of advice. `list` is the user's own list of features, or NULL. */
void advice_write(Text *text, Advice advice, const char *list);

#endif
