/* Turns a source position into what a person reads. */
#ifndef LL2SPV_SUPPORT_DIAGNOSTIC_H
#define LL2SPV_SUPPORT_DIAGNOSTIC_H

#include "support/context.h"

enum { DIAGNOSTIC_CAPACITY = 2 * MESSAGE_CAPACITY };

/* Writes "file:line:column: severity: message", the line, a caret, and the original source line if the IR has
 * debug information. In bitcode the place is "file:@function:instruction", and there is no line to show.
 * Allocates nothing, so it can report that memory ran out. */
void diagnostic_format(const Context *context, Position position, const char *severity, const char *message,
                       char output[DIAGNOSTIC_CAPACITY]);

/* The line and column of a position other than 0, from an index that is built on first use. In
 * bitcode it gives a listing of the function: see BitcodePlace. */
const Source *diagnostic_locate(Context *context, Position position, uint32_t *line, uint32_t *column);

#endif
