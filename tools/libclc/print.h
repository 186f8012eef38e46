/* Writes IR as it was read in the text that library_open() takes. It covers what maths routines are made of,
 * and fails on anything else. */
#ifndef LL2SPV_LIBCLC_PRINT_H
#define LL2SPV_LIBCLC_PRINT_H

#include "ir/ir.h"
#include "support/text.h"

/* Verifies and prints `roots`, and all that they refer to. */
void print_library(Text *text, IrModule *module, IrSymbolList roots);

#endif
