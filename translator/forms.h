/* The forms that the IR passes through. Each keeps all that the one before it promises. */
#ifndef LL2SPV_FORMS_H
#define LL2SPV_FORMS_H

#include "passes/program.h"

typedef struct Form Form;

/* Nothing of the source is left: no builtin, symbol, undef or alloca, and only the operations that ops.def
 * does not reserve for the source. Each definition dominates its uses, and each edge fits its target's
 * parameters. */
extern const Form form_expanded;

/* No value is a pointer or an aggregate. Memory is reached through views, and there is no recursion. */
extern const Form form_without_pointers;

/* Every type is native, as ir/legal.h says, and SPIR-V has every operation with the meaning that it needs. */
extern const Form form_legal;

/* Each function stands alone. Every branch heads a construct or leaves one, and only loops have
 * back edges. */
extern const Form form_structured;

/* Fails unless the program has the form. Uses the scratch arena, and analyses what is not structured yet. */
void verify_form(Program *program, const Form *form);

#endif
