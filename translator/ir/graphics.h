/* The details of the operations that only shaders have. */
#ifndef LL2SPV_IR_GRAPHICS_H
#define LL2SPV_IR_GRAPHICS_H

#include <stdbool.h>

#include "interface/interface.h"

/* The `bits` of IR_STAGE_INPUT and IR_STAGE_OUTPUT are a Location, or one of these. */
typedef enum IrStageSlot { SLOT_POSITION = 1024, SLOT_POINT_SIZE, SLOT_DEPTH, SLOT_END } IrStageSlot;

/* IR_TEXTURE has all of these, with zero for what its operation lacks. They are as Vulkan wants them. */
typedef enum IrTextureOperand {
    TEXTURE_COORDINATE,
    TEXTURE_REFERENCE,
    TEXTURE_LOD,
    TEXTURE_GRADIENT_X,
    TEXTURE_GRADIENT_Y,
    TEXTURE_OFFSET,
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
    TEXTURE_LEVEL_COUNT /* No builtin asks for this alone: it is a part of TEXTURE_SIZE's result. */
} TextureOperation;

static inline bool ir_texture_is_query(TextureOperation operation)
{
    return operation == TEXTURE_SIZE || operation == TEXTURE_LEVEL_COUNT;
}

#endif
