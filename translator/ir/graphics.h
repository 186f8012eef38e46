/* The details of the operations on images, and of those that only shaders have. */
#ifndef LL2SPV_IR_GRAPHICS_H
#define LL2SPV_IR_GRAPHICS_H

#include <stdbool.h>

#include "interface/interface.h"
#include "ir/ir.h"

/* The `bits` of IR_STAGE_INPUT and IR_STAGE_OUTPUT are a Location, or one of these. */
typedef enum IrStageSlot {
    SLOT_POSITION = 1024,
    SLOT_POINT_SIZE,
    SLOT_DEPTH,
    SLOT_FACING,
    SLOT_UNKNOWN, /* An input that is refused if anything uses it. */
    SLOT_END
} IrStageSlot;

/* The `variant` of IR_STAGE_INPUT. */
enum { INTERPOLATE_FLAT = 1, INTERPOLATE_LINEARLY = 2, INTERPOLATE_AT_CENTROID = 4 };

/* IR_TEXTURE has all of these, with zero for what its operation lacks. They are as Vulkan wants them. */
typedef enum IrTextureOperand {
    TEXTURE_COORDINATE,
    TEXTURE_REFERENCE,
    TEXTURE_LOD,
    TEXTURE_GRADIENT_X,
    TEXTURE_GRADIENT_Y,
    TEXTURE_OFFSET,
    TEXTURE_SAMPLER, /* A constant: the binding of the sampler, for an image that has none of its own. */
    TEXTURE_OPERAND_COUNT
} IrTextureOperand;

/* Its `variant` is one of these, and its `detail` is the Resource. */
typedef enum TextureOperation {
    TEXTURE_SAMPLE,
    TEXTURE_BIAS,
    TEXTURE_LEVEL,
    TEXTURE_GRADIENT,
    TEXTURE_FETCH,
    TEXTURE_SIZE,
    /* No builtin has the rest as its own. */
    TEXTURE_LEVEL_COUNT,
    TEXTURE_DETAIL, /* The implicit level of detail, in the second of two lanes. */
    TEXTURE_GATHER, /* From level 0. The channel stands in for the level. */
    TEXTURE_GATHER_COMPARISONS,
} TextureOperation;

/* The `variant` of IR_TEXEL_WRITE is an IrAtomic or one of these. It takes the coordinate, a value, and for
 * the second what is to replace that. */
enum { TEXEL_STORE = ATOMIC_COUNT, TEXEL_COMPARE_EXCHANGE };

/* The Resource that an instruction reads, writes or measures without a view, or NULL. */
static inline const Resource *ir_resource_of(const IrValue *instruction)
{
    IrOp op = instruction->op;
    return op == IR_TEXTURE || op == IR_TEXEL_WRITE || op == IR_MEASURE ? instruction->detail : NULL;
}

#endif
