/* How an operation's flags are spelt, in the passes' listings and in the text of the embedded routines. */
#ifndef LL2SPV_IR_FLAG_WORDS_H
#define LL2SPV_IR_FLAG_WORDS_H

#include "ir/ir.h"
#include "support/text.h"

/* Prints a space and a word for each flag. The words are LLVM's, but for `ordered`, and with `exact` for the
 * one promise that an operation can make, such as `disjoint`. The reader takes that on any operation. */
void ir_print_flags(Text *text, uint16_t flags);

#endif
