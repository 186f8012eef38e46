#include "entry/texture.h"

#include "entry/named_options.h"
#include "entry/shader.h"

static const TextureTarget targets[] = {
    [1] = {TEXTURE_1D, false, false},         [2] = {TEXTURE_2D, false, false},
    [3] = {TEXTURE_3D, false, false},         [4] = {TEXTURE_CUBE, false, false},
    [5] = {TEXTURE_2D, false, true},          [6] = {TEXTURE_1D, true, false},
    [7] = {TEXTURE_2D, true, false},          [8] = {TEXTURE_2D, true, true},
    [9] = {TEXTURE_1D_ARRAY, false, false},   [10] = {TEXTURE_2D_ARRAY, false, false},
    [11] = {TEXTURE_1D_ARRAY, true, false},   [12] = {TEXTURE_2D_ARRAY, true, false},
    [13] = {TEXTURE_CUBE, true, false},       [16] = {TEXTURE_CUBE_ARRAY, false, false},
    [17] = {TEXTURE_CUBE_ARRAY, true, false},
};

TextureTarget texture_target(uint32_t number)
{
    return number < COUNT_OF(targets) ? targets[number] : (TextureTarget){.shape = TEXTURE_NONE};
}

static void decode_offsets(const Entry *entry, const IrValue *call, TextureAccess *access)
{
    for (uint32_t i = 0; i < access->dimensions; i++) {
        int32_t halves = (int32_t)call->operands[1 + i]->bits;
        if (halves < -16 || halves > 15 || (halves && texture_is_cube(access->shape)) ||
            (halves % 2 && access->operation == TEXTURE_FETCH))
            fail_at(entry->module->context, call->position,
                    "an offset of %d half texels is not supported: it must be from -16 to 15, even in a "
                    "fetch, and 0 on a cube",
                    halves);
        access->offsets[i] = (float)halves / 2;
    }
}

/* coordinate, three offsets, resource, sampler, four coordinate types */
static void decode_untargeted(const Entry *entry, const IrValue *call, TextureAccess *access)
{
    access->texture = shader_argument_below(entry, call, 4, TEXTURE_COUNT, "the texture");
    TextureShape shape = options_shape_of_unit(entry, access->texture);
    access->shape = shape ? shape : TEXTURE_2D;
    for (uint32_t i = 0; i < COUNT_OF(access->is_in_texels); i++)
        access->is_in_texels[i] = !call->operands[6 + i]->bits;
}

/* ..., resource, sampler, target */
static void decode_targeted(const Entry *entry, const IrValue *call, TextureAccess *access)
{
    uint32_t count = call->operand_count - 1;
    uint32_t number = shader_argument_below(entry, call, count - 1, COUNT_OF(targets), "the texture target");
    if (targets[number].shape == TEXTURE_NONE)
        fail_at(entry->module->context, call->position,
                "buffer and multisample textures (target %u) are not supported", number);
    access->texture = shader_argument_below(entry, call, count - 3, TEXTURE_COUNT, "the texture");
    access->shape = targets[number].shape;
    access->compares = targets[number].compares;
    access->is_in_texels[0] = access->is_in_texels[1] = targets[number].is_rectangle;
}

TextureAccess texture_decode_r600(const Entry *entry, const Builtin *builtin, const IrValue *call)
{
    /* LLVM loads the second gradient as the horizontal one. */
    TextureAccess access = {.operation = builtin->variant,
                            .compares = builtin->compares,
                            .least_level_lane = -1,
                            .offsets_lane = -1,
                            .gradients = {{2, 0}, {1, 0}}};
    uint32_t count = call->operand_count - 1;
    bool has_target = count != 10;
    (has_target ? decode_targeted : decode_untargeted)(entry, call, &access);

    bool has_level = access.operation != TEXTURE_SAMPLE && access.operation != TEXTURE_GRADIENT;
    bool reads_texel = access.operation == TEXTURE_FETCH || access.operation == TEXTURE_SIZE;
    access.dimensions = (uint8_t)texture_dimensions(access.shape);
    access.layer_lane = texture_is_array(access.shape) || texture_is_cube(access.shape) ? 2 : -1;
    if (access.shape == TEXTURE_1D_ARRAY && (has_target || (access.compares && has_level)))
        access.layer_lane = 1;
    access.level_lane = (int8_t)(access.operation == TEXTURE_SIZE ? 0 : has_level ? 3 : -1);
    bool has_free_z = access.dimensions < 3 && access.layer_lane != 2;
    access.reference_lane = (int8_t)(!access.compares || reads_texel           ? -1
                                     : has_free_z && (has_target || has_level) ? 2
                                                                               : 3);
    if (count >= 7)
        decode_offsets(entry, call, &access);

    if ((access.compares && access.shape == TEXTURE_3D) || (access.reference_lane == 3 && has_level) ||
        (texture_is_cube(access.shape) &&
         (access.operation == TEXTURE_FETCH || access.operation == TEXTURE_GRADIENT)))
        fail_at(entry->module->context, call->position, "this operation is not supported on a %s%s texture",
                access.compares ? "depth " : "", interface_shape_words[access.shape]);
    return access;
}

/* Returns the first of the next `count` lanes, or -1 for none. */
static int8_t take_lanes(uint32_t *taken, uint32_t count)
{
    *taken += count;
    return (int8_t)(count ? (int)(*taken - count) : -1);
}

static uint32_t lay_out_address(TextureAccess *access, const HandleUse *use)
{
    TextureOperation operation = access->operation;
    uint32_t taken = 0;
    access->offsets_lane = take_lanes(&taken, use->has_offsets);
    access->level_lane = take_lanes(&taken, operation == TEXTURE_BIAS || operation == TEXTURE_SIZE);
    access->reference_lane = take_lanes(&taken, access->compares);
    for (size_t i = 0; operation == TEXTURE_GRADIENT && i < COUNT_OF(access->gradients); i++)
        access->gradients[i] =
            (TextureGradient){IMAGE_ADDRESS, (uint8_t)take_lanes(&taken, access->dimensions)};
    if (operation == TEXTURE_SIZE)
        return taken;
    access->first_lane = take_lanes(&taken, access->dimensions);
    access->layer_lane =
        take_lanes(&taken, texture_is_array(access->shape) || texture_is_cube(access->shape));
    if (operation == TEXTURE_FETCH || (operation == TEXTURE_LEVEL && !use->is_level_zero))
        access->level_lane = take_lanes(&taken, 1);
    access->least_level_lane = take_lanes(&taken, use->has_clamp);
    return taken;
}

TextureAccess texture_decode_image(const Entry *entry, const IrValue *call, const Resource *image)
{
    const HandleUse *use = handle_use_of(call);
    TextureAccess access = {.operation =
                                use->builtin.id == BUILTIN_IMAGE ? use->builtin.variant : TEXTURE_FETCH,
                            .shape = image->shape,
                            .compares = use->builtin.compares,
                            .gathers = use->gathers,
                            .channel = use->channel,
                            .dimensions = (uint8_t)texture_dimensions(image->shape),
                            .is_in_texels = {use->is_in_texels, use->is_in_texels, use->is_in_texels}};
    uint32_t length = lay_out_address(&access, use);
    bool has_no_neighbours = access.operation == TEXTURE_SAMPLE && entry->interface.stage != STAGE_FRAGMENT;
    bool gathers_level = access.gathers && ((!has_no_neighbours && !use->is_level_zero) || use->has_clamp);
    if (length > call->operands[IMAGE_ADDRESS]->type->count || (access.gathers && access.dimensions != 2) ||
        (texture_is_cube(access.shape) && (use->has_offsets || gathers_level)))
        fail_at(entry->module->context, call->position, "this operation is not supported on a %s texture",
                interface_shape_words[access.shape]);
    return access;
}
