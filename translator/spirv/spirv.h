#ifndef LL2SPV_SPIRV_SPIRV_H
#define LL2SPV_SPIRV_SPIRV_H

#include "entry/entry.h"

typedef LIST(uint32_t) Words;

/* Writes the module for a structured function, and completes the entry's interface with what the code uses.
 */
Words spirv_emit(Entry *entry, const IrFunction *function);

/* The completed interface as JSON. */
const char *spirv_reflect(const Entry *entry);

#endif
