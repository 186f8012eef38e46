#include "entry/shader.h"

#include <stdlib.h>
#include <string.h>

#include "ir/image.h"
#include "support/text.h"

enum {
    SI_DEPTH = 8,
    SI_NULL = 9,
    SI_POSITION = 12,
    SI_POSITION_END = 17,
    SI_PARAMETER = 32,
    SI_TARGET_END = 64,
    DESCRIPTOR_BYTES = 16,
    STREAM_RECORD_WORDS = 512
};

static uint32_t argument_below(const Entry *entry, const IrValue *call, uint32_t index, uint32_t limit,
                               const char *what)
{
    uint64_t value = call->operands[index]->bits;
    if (value >= limit)
        fail_at(entry->module->context, call->position, "%s %d is not supported; it must be below %u", what,
                (int)value, limit);
    return (uint32_t)value;
}

bool shader_is_r600_only(const Builtin *builtin)
{
    static const bool ids[BUILTIN_COUNT] = {
        [BUILTIN_INPUT] = true,           [BUILTIN_INPUT_VECTOR] = true, [BUILTIN_EXPORT_R600] = true,
        [BUILTIN_EXPORT_REGISTER] = true, [BUILTIN_EXPORT_DEPTH] = true, [BUILTIN_EXPORT_STREAM] = true,
        [BUILTIN_TEXTURE] = true,
    };
    return ids[builtin->id];
}

bool shader_is_register(const IrModule *module, const IrType *type, bool is_r600)
{
    bool is_four_words = type->kind == TYPE_VECTOR && type->count == 4 && type->element == module->i32;
    return type == module->vec4 || (is_r600 && is_four_words);
}

uint32_t shader_decode_input(const Entry *entry, const Builtin *builtin, const IrValue *call)
{
    if (builtin->id == BUILTIN_INPUT)
        return argument_below(entry, call, 0, 4 * REGISTER_COUNT, "the input");
    if (builtin->id == BUILTIN_INPUT_VECTOR)
        return 4 * argument_below(entry, call, 0, REGISTER_COUNT, "the attribute") + builtin->variant;
    uint32_t channel = argument_below(entry, call, builtin->variant, 4, "the channel");
    return 4 * argument_below(entry, call, builtin->variant + 1U, REGISTER_COUNT, "the attribute") + channel;
}

static const IrValue *strip_offsets(const IrValue *value, int64_t *offset)
{
    for (int64_t step = 0;; value = value->operands[0], step = 0) {
        if (value->op != IR_BITCAST && value->op != IR_ADDRSPACECAST &&
            !(value->op == IR_GEP && ir_gep_constant_offset(value, &step)))
            return value;
        *offset = (int64_t)((uint64_t)*offset + (uint64_t)step);
    }
}

/* Entry n of a table that a parameter points at is buffer n, and so is the n-th descriptor parameter. */
uint32_t shader_decode_descriptor(const Entry *entry, const IrValue *call)
{
    const IrBlock *start = entry->function->blocks.items[0];
    int64_t offset = 0;
    const IrValue *source = strip_offsets(call->operands[0], &offset);
    if (source->op == IR_UNDEF || source->op == IR_ZERO)
        return 0;
    if (source->op == IR_LOAD) {
        source = strip_offsets(source->operands[0], &offset);
    } else {
        for (uint32_t i = 0; i < start->parameters.count && start->parameters.items[i] != source; i++)
            offset += start->parameters.items[i]->type == source->type ? DESCRIPTOR_BYTES : 0;
    }
    bool is_known = source->op == IR_UNDEF || (source->op == IR_PARAMETER && source->block == start);
    if (!is_known || offset % DESCRIPTOR_BYTES ||
        (uint64_t)offset / DESCRIPTOR_BYTES >= CONSTANT_BUFFER_COUNT)
        fail_at(entry->module->context, call->position,
                "this descriptor is not supported: it must be undef, a parameter of the entry, or loaded "
                "from one of "
                "the first %d places of a table that a parameter points at",
                CONSTANT_BUFFER_COUNT);
    return (uint32_t)(offset / DESCRIPTOR_BYTES);
}

/* Southern Islands numbers all targets in one range. They are given R600's kinds and indices. */
static void decode_si_export(const Entry *entry, const IrValue *call, bool is_old, Export *export)
{
    uint32_t target = argument_below(entry, call, is_old ? 3 : 0, SI_TARGET_END, "the export target");
    export->mask = target == SI_NULL ? 0 : call->operands[is_old ? 0 : 1]->bits & 15;
    export->is_compressed = is_old ? call->operands[4]->bits != 0 : call->operand_count == 7;
    if (target >= SI_PARAMETER)
        export->target = (ExportTarget){EXPORT_PARAMETER, target - SI_PARAMETER};
    else if (target >= SI_POSITION && target < SI_POSITION_END)
        export->target = (ExportTarget){EXPORT_POSITION, target - SI_POSITION + EXPORT_FIRST_POSITION};
    else if (target <= SI_NULL)
        export->target = (ExportTarget){EXPORT_PIXEL, target == SI_DEPTH ? EXPORT_DEPTH_INDEX : target};
    else
        fail_at(entry->module->context, call->position, "the export target %u is not supported", target);

    uint8_t first = is_old ? 5 : 2;
    for (uint8_t i = 0; i < 4; i++)
        export->lanes[i] =
            export->is_compressed ? (ExportLane){first + i / 2, i % 2} : (ExportLane){first + i, 0};
    if (export->is_compressed)
        export->mask = (export->mask & 3 ? 3 : 0) | (export->mask & 12 ? 12 : 0);
}

bool shader_decode_export(const Entry *entry, const Builtin *builtin, const IrValue *call, Export *export)
{
    static const ExportKind r600_kinds[] = {EXPORT_PIXEL, EXPORT_POSITION, EXPORT_PARAMETER};
    *export = (Export){.stream = -1, .mask = 15};
    for (uint8_t i = 0; i < 4 && (builtin->id == BUILTIN_EXPORT_R600 || builtin->id == BUILTIN_EXPORT_STREAM);
         i++)
        export->lanes[i].part = i;
    switch (builtin->id) {
    case BUILTIN_EXPORT_R600:
        export->target.kind =
            r600_kinds[argument_below(entry, call, 2, COUNT_OF(r600_kinds), "the export type")];
        export->target.index = argument_below(entry, call, 1, REGISTER_COUNT, "the export base");
        return true;
    case BUILTIN_EXPORT_REGISTER:
        export->target = (ExportTarget){EXPORT_REGISTER,
                                        argument_below(entry, call, 1, 4 * REGISTER_COUNT, "the output") / 4};
        export->mask = 1U << call->operands[1]->bits % 4;
        return true;
    case BUILTIN_EXPORT_DEPTH:
        export->target = (ExportTarget){EXPORT_PIXEL, EXPORT_DEPTH_INDEX};
        export->mask = 1U << builtin->variant;
        return true;
    case BUILTIN_EXPORT_STREAM:
        export->offset = 4 * argument_below(entry, call, 1, STREAM_RECORD_WORDS, "the stream offset");
        export->stream = (int)argument_below(entry, call, 2, STREAM_COUNT, "the stream");
        export->mask = call->operands[3]->bits & 15;
        return true;
    case BUILTIN_EXPORT_SI:
    case BUILTIN_EXPORT_AMDGCN:
        decode_si_export(entry, call, builtin->id == BUILTIN_EXPORT_SI, export);
        return true;
    default: return false;
    }
}

/* The targets of the AMDGPU.tex family, which are TGSI's. Buffers and multisampled images have no shape here.
 */
static const struct TextureTarget {
    TextureShape shape;
    bool compares;
    bool is_rectangle;
} targets[] = {
    [1] = {TEXTURE_1D, false, false},         [2] = {TEXTURE_2D, false, false},
    [3] = {TEXTURE_3D, false, false},         [4] = {TEXTURE_CUBE, false, false},
    [5] = {TEXTURE_2D, false, true},          [6] = {TEXTURE_1D, true, false},
    [7] = {TEXTURE_2D, true, false},          [8] = {TEXTURE_2D, true, true},
    [9] = {TEXTURE_1D_ARRAY, false, false},   [10] = {TEXTURE_2D_ARRAY, false, false},
    [11] = {TEXTURE_1D_ARRAY, true, false},   [12] = {TEXTURE_2D_ARRAY, true, false},
    [13] = {TEXTURE_CUBE, true, false},       [16] = {TEXTURE_CUBE_ARRAY, false, false},
    [17] = {TEXTURE_CUBE_ARRAY, true, false},
};

static const struct ShapeLanes {
    uint8_t dimensions;
    int8_t layer_lane;
} shape_lanes[] = {
    [TEXTURE_1D] = {1, -1},        [TEXTURE_2D] = {2, -1},      [TEXTURE_3D] = {3, -1},
    [TEXTURE_CUBE] = {2, 2},       [TEXTURE_1D_ARRAY] = {1, 2}, [TEXTURE_2D_ARRAY] = {2, 2},
    [TEXTURE_CUBE_ARRAY] = {2, 2},
};

/* Reads "tex0=cube,tex3=2d-array". */
static TextureShape shape_from_options(const Entry *entry, uint32_t texture)
{
    TextureShape chosen = TEXTURE_2D;
    for (const char *item = entry->options.texture_shapes; item && *item; item += *item == ',') {
        char *word = (char *)text_after(item, "tex");
        unsigned long number = word ? strtoul(word, &word, 10) : 0;
        const char *end = NULL;
        TextureShape shape = 0;
        for (; word && *word == '=' && interface_shape_words[shape]; shape++) {
            end = text_after(word + 1, interface_shape_words[shape]);
            if (shape != TEXTURE_NONE && end && (!*end || *end == ','))
                break;
            end = NULL;
        }
        if (!end)
            fail_at(entry->module->context, 0, "expected a texture shape such as tex0=cube, found '%.40s'",
                    item);
        chosen = number == texture ? shape : chosen;
        item = end;
    }
    return chosen;
}

static void decode_offsets(const Entry *entry, const IrValue *call, TextureAccess *access)
{
    bool is_cube = access->shape == TEXTURE_CUBE || access->shape == TEXTURE_CUBE_ARRAY;
    for (uint32_t i = 0; i < access->dimensions; i++) {
        int32_t halves = (int32_t)call->operands[1 + i]->bits;
        if (halves % 2 || halves < -16 || halves > 14 || (halves && is_cube))
            fail_at(entry->module->context, call->position,
                    "an offset of %d half texels is not supported: Vulkan has whole ones from -8 to 7, and "
                    "none on cubes",
                    halves);
        access->offsets[i] = halves / 2;
    }
}

/* coordinate, three offsets, resource, sampler, four coordinate types */
static void decode_untargeted(const Entry *entry, const IrValue *call, TextureAccess *access)
{
    access->texture = argument_below(entry, call, 4, TEXTURE_COUNT, "the texture");
    access->shape = shape_from_options(entry, access->texture);
    for (uint32_t i = 0; i < COUNT_OF(access->is_in_texels); i++)
        access->is_in_texels[i] = !call->operands[6 + i]->bits;
}

/* ..., resource, sampler, target */
static void decode_targeted(const Entry *entry, const IrValue *call, TextureAccess *access)
{
    uint32_t count = call->operand_count - 1;
    uint32_t number = argument_below(entry, call, count - 1, COUNT_OF(targets), "the texture target");
    if (targets[number].shape == TEXTURE_NONE)
        fail_at(entry->module->context, call->position,
                "buffer and multisample textures (target %u) are not supported", number);
    access->texture = argument_below(entry, call, count - 3, TEXTURE_COUNT, "the texture");
    access->shape = targets[number].shape;
    access->compares = targets[number].compares;
    access->is_in_texels[0] = access->is_in_texels[1] = targets[number].is_rectangle;
}

TextureAccess shader_decode_texture(const Entry *entry, const Builtin *builtin, const IrValue *call)
{
    /* LLVM loads the second gradient as the horizontal one. */
    TextureAccess access = {
        .operation = builtin->variant, .compares = builtin->compares, .gradient_x = 2, .gradient_y = 1};
    uint32_t count = call->operand_count - 1;
    bool has_target = count != 10;
    (has_target ? decode_targeted : decode_untargeted)(entry, call, &access);

    bool has_level = access.operation != TEXTURE_SAMPLE && access.operation != TEXTURE_GRADIENT;
    bool reads_texel = access.operation == TEXTURE_FETCH || access.operation == TEXTURE_SIZE;
    access.dimensions = shape_lanes[access.shape].dimensions;
    access.layer_lane = shape_lanes[access.shape].layer_lane;
    if (access.shape == TEXTURE_1D_ARRAY && (has_target || (access.compares && has_level)))
        access.layer_lane = 1;
    access.level_lane = (int8_t)(access.operation == TEXTURE_SIZE ? 0 : has_level ? 3 : -1);
    bool has_free_z = access.dimensions < 3 && access.layer_lane != 2;
    access.reference_lane = (int8_t)(!access.compares || reads_texel           ? -1
                                     : has_free_z && (has_target || has_level) ? 2
                                                                               : 3);
    if (count >= 7)
        decode_offsets(entry, call, &access);

    bool is_cube = access.shape == TEXTURE_CUBE || access.shape == TEXTURE_CUBE_ARRAY;
    if ((access.compares && access.shape == TEXTURE_3D) || (access.reference_lane == 3 && has_level) ||
        (is_cube && (access.operation == TEXTURE_FETCH || access.operation == TEXTURE_GRADIENT)))
        fail_at(entry->module->context, call->position, "this operation is not supported on a %s%s texture",
                access.compares ? "depth " : "", interface_shape_words[access.shape]);
    return access;
}
