/* The operations on images, samplers and AMD's buffers, to which resources/ reduces every front end's.
 *
 * Their last argument is a *handle*: an i32 that numbers one of the entry's resources from 1. Programs pass
 * handles around in whatever stands for an image in their language, and entry/handles.h finds where each
 * comes from. A handle of 0 reads zeros and writes nothing. */
#ifndef LL2SPV_BUILTINS_HANDLES_H
#define LL2SPV_BUILTINS_HANDLES_H

#include "builtins/builtins.h"

enum { HANDLE_MASK = 0xFFFF };

/* AMD's descriptors, and the fields of a buffer's. */
enum {
    BUFFER_WORDS = 4,
    SAMPLER_WORDS = 4,
    IMAGE_WORDS = 8,
    DESCRIPTOR_BYTES = 4 * BUFFER_WORDS,
    IMAGE_DESCRIPTOR_BYTES = 4 * IMAGE_WORDS
};
enum { STRIDE_SHIFT = 16, STRIDE_MASK = 0x3FFF, SIZE_WORD = 2 };

/* The arguments of BUILTIN_IMAGE and the two that write. Those that an operation lacks are zero.
 *
 * The address is a vector in AMD's order, of floats for sampling and otherwise of i32: packed offsets, a
 * bias, a reference, the gradients along x and along y, the coordinates, a layer, and a level or its least
 * value. Each is there only if it is used, except that a fetch always has a level. Integer addresses must be
 * in the image. */
enum {
    IMAGE_ADDRESS,
    IMAGE_DATA,
    IMAGE_SAMPLER,
    IMAGE_DESIRED = IMAGE_SAMPLER,
    IMAGE_HANDLE,
    IMAGE_ARGUMENTS
};

/* The `variant` of BUILTIN_RESOURCE. */
typedef enum ResourceQuery {
    QUERY_START,      /* A pointer to a buffer. */
    QUERY_LENGTH,     /* Its bytes, in whole words. */
    QUERY_FORMAT,     /* Its format_code(). */
    QUERY_TEXEL_TYPE, /* A TexelType. */
    QUERY_SAMPLER,    /* The bits of a texture's own sampler. */
    /* Gives back its argument, which is no handle but the bits of one of OpenCL's samplers. A parameter that
     * gets here is therefore an i32, whatever its type says. */
    QUERY_OPENCL_SAMPLER,
} ResourceQuery;

/* How sure an operation is of a fact about its resource. The surest decides. */
typedef enum Certainty { CERTAINTY_NONE, CERTAINTY_GUESS, CERTAINTY_KNOWN } Certainty;

/* The `detail` of such a call. */
typedef struct HandleUse {
    Builtin builtin;
    ResourceKind kind;
    bool is_descriptor; /* The handle is the first word of one of AMD's. */

    TextureShape shape;
    TexelType texel_type;
    Certainty shape_certainty, type_certainty;
    TexelFormat raw_format; /* If it moves the bytes of texels as they are. */
    bool has_offsets, has_clamp, is_in_texels, gathers;
    bool is_level_zero; /* So that is not in the address. */
    uint8_t channel;    /* That is gathered. */
    bool reads_levels;

    bool is_indexed, is_formatted, is_constant_load; /* Of a buffer. */
} HandleUse;

static inline bool builtin_takes_handle(BuiltinId id)
{
    return id == BUILTIN_IMAGE || id == BUILTIN_IMAGE_STORE || id == BUILTIN_IMAGE_ATOMIC ||
           id == BUILTIN_RESOURCE;
}

static inline const HandleUse *handle_use_of(const IrValue *call)
{
    return call->detail;
}

static inline IrValue *handle_argument(const IrValue *call)
{
    return call->operands[call->operand_count - 2];
}

/* Whether IMAGE_SAMPLER is the handle of a sampler. */
static inline bool handle_use_has_sampler(const HandleUse *use)
{
    return use->builtin.id == BUILTIN_IMAGE && use->kind == RESOURCE_IMAGE &&
           use->builtin.variant < TEXTURE_FETCH;
}

#endif
