/* Translates entries of a module that has been read, and leaves that module as it is. */
#ifndef LL2SPV_TRANSLATE_H
#define LL2SPV_TRANSLATE_H

#include "ir/ir.h"
#include "ll2spv.h"

/* Returns NULL only when out of memory. */
ll2spv_result *translate_module(const IrModule *source, const ll2spv_options *options);

#endif
