/* Which pointers may have come from the host's memory, and whether any of the program's own go there.
 *
 * Pointer analysis lumps together all that is loaded or made from an integer. That is too coarse here: a
 * program that only keeps its own pointers in its own memory must not start to need device addresses. */
#ifndef LL2SPV_MEMORY_PROVENANCE_H
#define LL2SPV_MEMORY_PROVENANCE_H

#include "memory/pointers.h"

typedef struct Provenance {
    bool follows_host_pointers; /* It accesses memory through one of 64 bits. */
    bool shows_addresses; /* It gives the host a buffer's address, or compares that with one of the host's. */
    bool stores_own_pointers;     /* In the host's memory, from where it may load them again. */
    const IrValue *narrow_access; /* One through a pointer of the host's that cannot hold a device address. */
} Provenance;

/* The two differ where a pointer could have been moved in pieces, or chosen by arithmetic. Such a copy looks
 * just the same as one of an array that lies beside a pointer. */
typedef struct ProvenanceRange {
    Provenance likely, possible;
} ProvenanceRange;

ProvenanceRange trace_provenance(const Program *program, Pointers *pointers);

#endif
