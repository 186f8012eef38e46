/* CUDA's nvcuda::wmma, whose lanes each hold a fragment of a matrix, in terms of loads, stores
 * and shuffles. */
#ifndef LL2SPV_DESUGAR_MATRICES_H
#define LL2SPV_DESUGAR_MATRICES_H

#include "desugar/source.h"

/* Gives the symbol a body if it is one of those intrinsics. One that is not understood stays undefined. */
void define_matrix_operation(IrBuilder *builder, IrSymbol *symbol);

#endif
