/* The passes that work on the calls of kept functions. */
#ifndef LL2SPV_CALLS_CALLS_H
#define LL2SPV_CALLS_CALLS_H

#include "passes/program.h"

/* Makes a function that has only one call a part of its caller. */
bool merge_functions(Program *program);

/* Gives a function the values that its pointer parameters point at, and has it return those that it writes.
 * Only for a target that avoids large arrays: any other runs shared calls faster with pointers. */
bool pass_by_value(Program *program);

/* Gives each private object of a function its place: one copy, or in a recursive function one for
 * each level. */
bool is_local_address(const IrValue *value);
bool place_locals(Program *program);

/* Turns each cycle of recursive functions into one function, with loops and a stack. Needs a program without
 * pointers, whose scratch memory can still grow. */
bool is_call_depth(const IrValue *value);
bool remove_recursion(Program *program);

/* Sends many calls of a large function through one, so that a driver which inlines every call makes
 * one copy. */
bool share_calls(Program *program);

/* Moves each function's blocks to an IrFunction of its own, and makes its calls instructions. */
bool separate_functions(Program *program);

#endif
