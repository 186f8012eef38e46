/* Each invocation's part of the `scratch` buffer. The host may run the dispatch in slices, boxes of groups
 * that use one buffer in turn. */
#ifndef LL2SPV_MEMORY_SCRATCH_H
#define LL2SPV_MEMORY_SCRATCH_H

#include "memory/access.h"
#include "passes/program.h"

/* A part's size is a multiple of this many bytes. */
enum { SCRATCH_UNIT = 16 };

/* Whether written private memory of this size, with this many accesses, belongs in the scratch buffer. */
bool scratch_is_better(const Program *program, uint64_t size, uint64_t access_count);

/* Where this invocation's part starts, in units. */
IrValue *scratch_part(IrBuilder *builder);

/* The bytes of one part. */
uint32_t scratch_stride(const Program *program);

/* The pass that computes each scratch_part(). After it the scratch region must not grow. */
bool place_scratch(Program *program);

#endif
