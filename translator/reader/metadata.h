/* Metadata is never parsed as a whole. The reader notes where each node's text is, and the few facts that
 * matter are picked from that text on demand. None of this allocates or fails. */
#ifndef LL2SPV_READER_METADATA_H
#define LL2SPV_READER_METADATA_H

#include "support/context.h"

/* A place in the program that the IR was compiled from. */
typedef struct OriginalLine {
    const char *file; /* Not terminated. */
    uint32_t file_length;
    uint32_t line, column;
} OriginalLine;

/* Returns false if the instruction at `position` has no debug location. */
bool metadata_original_line(const Context *context, Position position, OriginalLine *original);

#endif
