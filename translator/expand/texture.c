/* Reading images: their sizes and single texels. */
#include "expand/texture.h"

#include "support/text.h"

IrValue *texture_vector(IrBuilder *builder, IrValue **lanes, uint32_t count)
{
    return count == 1 ? lanes[0]
                      : ir_compose(builder, ir_vector_type(builder->module, lanes[0]->type, count), lanes);
}

IrValue *texture_address_lane(const Sampling *sampling, int lane, IrType *type)
{
    IrValue *address = sampling->expansion->arguments[IMAGE_ADDRESS];
    if (lane < 0)
        return ir_zero(sampling->builder->module, type);
    return ir_gather(sampling->builder, &(IrPiece){address, 0}, 1, 32 * (int64_t)lane, type);
}

IrValue *texture_measure(IrBuilder *builder, const Resource *resource, TextureOperation what, uint32_t lanes)
{
    IrModule *module = builder->module;
    if (what == TEXTURE_LEVEL_COUNT && (resource->is_storage || resource->shape == TEXTURE_BUFFER))
        return ir_word(builder, 1);
    return ir_emit(builder,
                   (IrValue){.op = IR_MEASURE,
                             .variant = (uint8_t)what,
                             .detail = resource,
                             .type = lanes == 1 ? module->i32 : ir_vector_type(module, module->i32, lanes)});
}

static uint32_t count_axes(const TextureAccess *access)
{
    return access->dimensions + texture_is_array(access->shape);
}

/* Lavapipe 22 answers for one invocation's level, so the size of a level is worked out from that of the
 * first. */
IrValue *texture_extent_of(const Sampling *sampling, uint32_t axis, IrValue *level)
{
    IrBuilder *builder = sampling->builder;
    IrValue *size = texture_measure(builder, sampling->image, TEXTURE_SIZE, count_axes(&sampling->access));
    IrValue *extent = ir_lane(builder, size, axis);
    if (axis == sampling->access.dimensions || ir_is_constant(level, 0))
        return extent;
    return ir_with(builder, IR_UMAX, ir_binary(builder, IR_LSHR, extent, level), 1);
}

IrValue *texture_host_word(Expander *expander, const Resource *resource)
{
    Program *program = expander->program;
    const Interface *interface = &expander->entry->interface;
    Arena *arena = expander->module->arena;
    if (!program->host_words)
        program->host_words = NEW_ARRAY(arena, IrSpecialization, interface->resource_count);
    IrSpecialization *word = &program->host_words[resource - interface->resources];
    bool is_format = resource->kind == RESOURCE_IMAGE;
    word->default_value = is_format ? format_code(format_default(resource->texel_type)) : DEFAULT_SAMPLER;
    word->name = word->name ? word->name
                            : text_format(arena, "%s_%s", resource->name, is_format ? "format" : "sampler");
    return ir_specialized(&expander->builder, word);
}

static IrType *result_type(const Sampling *sampling, TextureOperation operation)
{
    IrModule *module = sampling->builder->module;
    if (operation == TEXTURE_DETAIL)
        return ir_vector_type(module, module->f32, 2);
    if (sampling->access.reference_lane >= 0 && operation != TEXTURE_GATHER_COMPARISONS)
        return module->f32;
    return ir_vector_type(module, sampling->image->texel_type == TEXEL_FLOAT ? module->f32 : module->i32,
                          TEXEL_CHANNELS);
}

IrValue *texture_emit(const Sampling *sampling, TextureOperation operation, IrValue *const *operands)
{
    IrValue *all[TEXTURE_OPERAND_COUNT];
    for (uint32_t i = 0; i < TEXTURE_OPERAND_COUNT; i++)
        all[i] = operands[i] ? operands[i] : ir_word(sampling->builder, 0);
    if (sampling->sampler && sampling->sampler != sampling->image)
        all[TEXTURE_SAMPLER] = ir_word(sampling->builder, sampling->sampler->binding);
    return ir_emit(sampling->builder, (IrValue){.op = IR_TEXTURE,
                                                .variant = (uint8_t)operation,
                                                .type = result_type(sampling, operation),
                                                .detail = sampling->image,
                                                .operands = all,
                                                .operand_count = TEXTURE_OPERAND_COUNT});
}

static IrValue *read_size(const Sampling *sampling)
{
    IrBuilder *builder = sampling->builder;
    IrValue *level = texture_address_lane(sampling, sampling->access.level_lane, builder->module->i32);
    IrValue *zero = ir_word(builder, 0);
    IrValue *lanes[] = {zero, zero, zero, texture_measure(builder, sampling->image, TEXTURE_LEVEL_COUNT, 1)};
    for (uint32_t axis = 0; axis < count_axes(&sampling->access); axis++)
        lanes[axis] = texture_extent_of(sampling, axis, level);
    return texture_vector(builder, lanes, COUNT_OF(lanes));
}

IrValue *texture_texel_coordinate(const Sampling *sampling)
{
    const TextureAccess *access = &sampling->access;
    IrBuilder *builder = sampling->builder;
    IrValue **lanes = ir_values(builder, 3);
    for (int axis = 0; axis < access->dimensions; axis++)
        lanes[axis] = ir_with(builder, IR_ADD,
                              texture_address_lane(sampling, access->first_lane + axis, builder->module->i32),
                              (int64_t)access->offsets[axis]);
    if (access->layer_lane >= 0)
        lanes[access->dimensions] = texture_address_lane(sampling, access->layer_lane, builder->module->i32);
    return texture_vector(builder, lanes, count_axes(access));
}

IrValue *texture_read(const Sampling *sampling)
{
    if (sampling->access.operation == TEXTURE_SIZE)
        return read_size(sampling);
    if (sampling->access.operation != TEXTURE_FETCH)
        return texture_sample(sampling);
    IrValue *operands[TEXTURE_OPERAND_COUNT] = {[TEXTURE_COORDINATE] = texture_texel_coordinate(sampling)};
    operands[TEXTURE_LOD] =
        texture_address_lane(sampling, sampling->access.level_lane, sampling->builder->module->i32);
    return texture_emit(sampling, TEXTURE_FETCH, operands);
}

static IrValue *expand_texture(const Expansion *expansion)
{
    const Entry *entry = expansion->expander->entry;
    Sampling sampling = {.expansion = expansion,
                         .builder = expansion->builder,
                         .access = texture_decode_r600(entry, &expansion->builtin, expansion->call)};
    sampling.sampler = sampling.image =
        interface_at_binding(&entry->interface, BINDING_TEXTURES + sampling.access.texture);
    return ir_reinterpret(expansion->builder, texture_read(&sampling), expansion->result);
}
EXPANDER(TEXTURE, expand_texture);
