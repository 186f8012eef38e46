/* Reads LLVM's bitcode, of any version from 3.7 on. Opening a file declares its symbols; the body of a
 * function and the initialiser of a variable wait until something reaches them. */
#ifndef LL2SPV_BITCODE_BITCODE_H
#define LL2SPV_BITCODE_BITCODE_H

#include "reader/input.h"

/* Whether the bytes start as bitcode does, bare or in its wrapper. */
bool is_bitcode(const char *bytes, size_t size);

/* Copies the bytes. Each symbol that the file defines is left `unread`. */
Input *bitcode_open(IrModule *module, const char *name, const char *bytes, size_t size);

#endif
