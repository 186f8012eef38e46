#ifndef LL2SPV_TOOLS_TRANSLATE_OUTPUT_H
#define LL2SPV_TOOLS_TRANSLATE_OUTPUT_H

#include "options.h"

/* Writes the module and its reflection as the options ask. Returns false after saying why it could not. */
bool write_outputs(const Options *options, const ll2spv_result *result);

#endif
