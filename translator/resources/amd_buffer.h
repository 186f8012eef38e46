/* An access through one of AMD's buffer descriptors, by the "Vector Memory Operations" chapter of its
 * instruction sets. What lies past the buffer's end reads as zero and is not written, word by word. */
#ifndef LL2SPV_RESOURCES_AMD_BUFFER_H
#define LL2SPV_RESOURCES_AMD_BUFFER_H

#include "resources/image.h"

/* A descriptor's second word has the stride in these bits, and its third the number of records. */
typedef struct Buffer {
    Image resource; /* It has no handle if the program made the descriptor. */
    IrValue *start;
    IrValue *offset;
    IrValue *limit; /* The bytes that this access may reach. */
    uint32_t alignment;
    uint16_t flags;
} Buffer;

/* `descriptor` has at least four words. `base` is the pointer that it was made from, and `index` a record's
 * number; either may be NULL. */
Buffer buffer_open(IrBuilder *builder, IrValue *descriptor, IrValue *base, HandleUse use, IrValue *index,
                   IrValue *offset);

/* Starts what runs only if `size` bytes, `skipped` bytes on, are in range. */
SourceGuard buffer_guard(const Buffer *buffer, uint32_t skipped, uint64_t size);

/* These two need a guard. */
IrValue *buffer_load_at(const Buffer *buffer, uint32_t skipped, IrType *type);
void buffer_store_at(const Buffer *buffer, uint32_t skipped, IrValue *value);

IrValue *buffer_load(const Buffer *buffer, IrType *type);
void buffer_store(const Buffer *buffer, IrValue *value);

/* An atomicrmw or cmpxchg, whose first operand is left to be filled in. */
IrValue *buffer_update(const Buffer *buffer, IrValue atomic);

/* amd_formats.c: the same as an image's load and store do, with 16 or 32 bits in each lane. */
IrValue *buffer_load_formatted(const Buffer *buffer, IrType *type);
void buffer_store_formatted(const Buffer *buffer, IrValue *value);

#endif
