/* What the files behind handles_find() share. */
#ifndef LL2SPV_ENTRY_FINDER_H
#define LL2SPV_ENTRY_FINDER_H

#include "entry/handles.h"
#include "entry/origins.h"

enum { MOST_HANDLES = TEXTURE_COUNT, LARGEST_TABLE = 1 << 16 };

typedef struct Finder {
    Entry *entry;
    Arena *scratch;
    Origins *origins;
    Handles handles;
    IrValueList instructions; /* All that the entry reaches. */
} Finder;

typedef LIST(uint32_t) Offsets;

/* handles.c. The first returns a handle that overlaps those bytes, or NULL. The second adds one, or with a
 * stride its whole array, and joins each to any that is there. It adds their numbers to `choices`, unless
 * that is NULL. */
Handle *finder_handle_over(const Finder *finder, uint32_t parameter, bool is_behind, int64_t offset,
                           uint64_t size);
void finder_place_all(Finder *finder, Handle handle, uint32_t stride, HandleList *choices);

/* handle_arrays.c. The first gives the places that an index with that stride may choose, of which `handle` is
 * one, and notes in that whether they are assumed. The second is for an assumed element that meets something
 * else. */
Offsets finder_array_around(const Finder *finder, Handle *handle, uint32_t stride);
_Noreturn void finder_refuse_assumption(const Finder *finder, const Handle *element);

/* tables.c. The first asks where each access goes. Once that is solved and the calls' handles are placed, the
 * second finds what else is read from tables. */
void finder_ask_accesses(Finder *finder);
void finder_survey_tables(Finder *finder);

#endif
