/* AMD's instructions that are a few plain operations each, such as those that pack two numbers into
 * a word. */
#ifndef LL2SPV_DESUGAR_AMD_ARITHMETIC_H
#define LL2SPV_DESUGAR_AMD_ARITHMETIC_H

#include "desugar/source.h"

bool is_amd_arithmetic(const IrValue *instruction);
IrValue *restate_amd_arithmetic(IrBuilder *builder, const IrValue *call);

#endif
