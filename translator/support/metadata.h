/* Metadata is never parsed as a whole. The reader notes where each node's text is, and the few facts that
 * matter are picked from that text on demand. None of this allocates or fails. */
#ifndef LL2SPV_SUPPORT_METADATA_H
#define LL2SPV_SUPPORT_METADATA_H

#include "support/context.h"

/* Returns what follows `needle` on the rest of the line, or NULL. `text` may be NULL. */
const char *metadata_find(const char *text, const char *needle);

/* The text of the node whose number is at `digits`, or NULL. */
const char *metadata_node(const Source *source, const char *digits);

/* A place in the program that the IR was compiled from. */
typedef struct OriginalLine {
    const char *file; /* Not terminated. */
    uint32_t file_length;
    uint32_t line, column;
} OriginalLine;

/* Returns false if the instruction at `position` has no debug location. */
bool metadata_original_line(const Context *context, Position position, OriginalLine *original);

#endif
