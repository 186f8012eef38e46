/* What a program finds in place of an image, a sampler or a buffer: its handle, and in AMD's descriptors the
 * sizes too, in the bits where the hardware has them. */
#ifndef LL2SPV_ENTRY_DESCRIPTORS_H
#define LL2SPV_ENTRY_DESCRIPTORS_H

#include "desugar/source.h"
#include "entry/handles.h"

/* Builds the source for handle number `number`: a vector of words. */
IrValue *descriptor_build(IrBuilder *builder, const Entry *entry, const Handles *handles, uint32_t number);

#endif
