#include "resources/image.h"

IrValue *image_handle(IrBuilder *builder, IrValue *holder)
{
    IrModule *module = builder->module;
    if (holder->type->kind == TYPE_VECTOR) {
        IrType *words = ir_vector_type(module, module->i32, MAXIMUM(ir_total_bits(holder->type) / 32, 1));
        holder = source_member(builder, source_reinterpret(builder, holder, words), 0);
    }
    return ir_with(builder, IR_AND, ir_resize(builder, ir_to_bits(builder, holder), 32, false), HANDLE_MASK);
}

uint32_t image_axes(const Image *image)
{
    return texture_dimensions(image->use.shape) + texture_is_array(image->use.shape);
}

static IrValue *call(const Image *image, BuiltinId id, unsigned variant, IrType *result, uint32_t count,
                     IrValue *const *arguments)
{
    HandleUse *use = arena_copy(image->builder->module->arena, &image->use, sizeof image->use);
    use->builtin.id = (uint16_t)id;
    use->builtin.variant = (uint16_t)variant;
    IrValue *instruction = source_builtin(image->builder, use->builtin, result, count, arguments);
    if (!instruction)
        fail_at(image->builder->module->context, image->builder->position,
                "this image operation is not supported with these types");
    instruction->detail = use;
    return instruction;
}

IrValue *image_query(const Image *image, ResourceQuery query)
{
    IrModule *module = image->builder->module;
    IrType *result = query == QUERY_START ? ir_pointer_type(module, ADDRESS_SPACE_GLOBAL) : module->i32;
    return call(image, BUILTIN_RESOURCE, query, result, 1, &image->handle);
}

IrValue *image_format_field(const Image *image, unsigned shift)
{
    IrValue *code = image_query(image, QUERY_FORMAT);
    return ir_with(image->builder, IR_AND, ir_with(image->builder, IR_LSHR, code, shift), UINT8_MAX);
}

static IrValue *vector_of(IrBuilder *builder, IrValue *const *lanes, uint32_t count)
{
    return source_compose(builder, ir_vector_type(builder->module, lanes[0]->type, count), lanes);
}

static IrValue *read_image(const Image *image, TextureOperation operation, IrValue *address, IrValue *sampler,
                           IrType *channel)
{
    IrValue *zero = ir_word(image->builder, 0);
    return call(image, BUILTIN_IMAGE, operation,
                ir_vector_type(image->builder->module, channel, TEXEL_CHANNELS), IMAGE_ARGUMENTS,
                (IrValue *[]){address, zero, sampler ? sampler : zero, image->handle});
}

IrValue *image_size(const Image *image, IrValue *level)
{
    level = level ? level : ir_word(image->builder, 0);
    return read_image(image, TEXTURE_SIZE, vector_of(image->builder, &level, 1), NULL, level->type);
}

static IrValue *address_of(const Image *image, Texel texel)
{
    IrValue *lanes[] = {texel.at[0], texel.at[1], texel.at[2], NULL};
    uint32_t axes = image_axes(image);
    lanes[axes] = texel.level ? texel.level : ir_word(image->builder, 0);
    return vector_of(image->builder, lanes, axes + 1);
}

IrValue *image_is_inside(const Image *image, Texel texel)
{
    IrBuilder *builder = image->builder;
    IrValue *is_inside = NULL;
    if (texel.level) {
        is_inside = ir_icmp(builder, IR_LT, texel.level, source_member(builder, image_size(image, NULL), 3));
        texel.level = ir_select(builder, is_inside, texel.level, ir_word(builder, 0));
    }
    IrValue *size = image_size(image, texel.level);
    for (uint32_t axis = 0; axis < image_axes(image); axis++) {
        IrValue *fits = ir_icmp(builder, IR_LT, texel.at[axis], source_member(builder, size, axis));
        is_inside = is_inside ? ir_and(builder, is_inside, fits) : fits;
    }
    return is_inside;
}

IrValue *image_fetch_inside(const Image *image, Texel texel, IrType *channel)
{
    return read_image(image, TEXTURE_FETCH, address_of(image, texel), NULL, channel);
}

IrValue *image_fetch(const Image *image, Texel texel, IrType *channel)
{
    SourceGuard guard = source_begin_guard(image->builder, image_is_inside(image, texel));
    return source_end_guard(image->builder, guard, image_fetch_inside(image, texel, channel));
}

IrValue *image_sample(const Image *image, TextureOperation operation, IrValueList address, IrValue *sampler,
                      IrType *channel)
{
    return read_image(image, operation, vector_of(image->builder, address.items, address.count), sampler,
                      channel);
}

void image_store(const Image *image, Texel texel, IrValue *channels)
{
    IrBuilder *builder = image->builder;
    SourceGuard guard = source_begin_guard(builder, image_is_inside(image, texel));
    call(image, BUILTIN_IMAGE_STORE, 0, builder->module->void_type, IMAGE_ARGUMENTS,
         (IrValue *[]){address_of(image, texel), channels, ir_word(builder, 0), image->handle});
    source_end_guard(builder, guard, NULL);
}

IrValue *image_update(const Image *image, Texel texel, unsigned operation, IrValue *operand, IrValue *desired)
{
    IrBuilder *builder = image->builder;
    SourceGuard guard = source_begin_guard(builder, image_is_inside(image, texel));
    IrValue *old =
        call(image, BUILTIN_IMAGE_ATOMIC, operation, operand->type, IMAGE_ARGUMENTS,
             (IrValue *[]){address_of(image, texel), operand, desired ? desired : operand, image->handle});
    return source_end_guard(builder, guard, old);
}

IrValue *image_widen(IrBuilder *builder, IrValue *channel, IrValue *texel_type)
{
    IrModule *module = builder->module;
    if (channel->type->bits != 16)
        return source_reinterpret(builder, channel, module->f32);
    IrValue *bits = source_reinterpret(builder, channel, ir_integer_type(module, 16));
    IrValue *is_signed = ir_icmp_with(builder, IR_EQ, texel_type, TEXEL_INT);
    IrValue *integer = ir_select(builder, is_signed, ir_resize(builder, bits, 32, true),
                                 ir_resize(builder, bits, 32, false));
    IrValue *real =
        ir_resize_float(builder, source_reinterpret(builder, channel, ir_float_type(module, 16)), 32);
    return ir_select(builder, ir_icmp_with(builder, IR_EQ, texel_type, TEXEL_FLOAT), real,
                     source_reinterpret(builder, integer, module->f32));
}

IrValue *image_narrow(IrBuilder *builder, IrValue *channel, IrValue *texel_type, IrType *type)
{
    IrModule *module = builder->module;
    if (type->bits != 16)
        return source_reinterpret(builder, channel, type);
    IrValue *integer = ir_resize(builder, source_reinterpret(builder, channel, module->i32), 16, false);
    IrValue *real = ir_resize_float(builder, source_reinterpret(builder, channel, module->f32), 16);
    return ir_select(builder, ir_icmp_with(builder, IR_EQ, texel_type, TEXEL_FLOAT),
                     source_reinterpret(builder, real, type), source_reinterpret(builder, integer, type));
}

IrValue *image_quantize(IrBuilder *builder, IrValue *x, uint32_t bits, bool is_signed)
{
    IrValue *number = ir_select(builder, ir_fcmp(builder, IR_ORDERED, x, x), x, ir_real_like(builder, x, 0));
    IrValue *arguments[] = {number, ir_real_like(builder, x, is_signed ? -1 : 0),
                            ir_real_like(builder, x, 1)};
    IrValue *clamped = source_builtin(builder, (Builtin){.id = BUILTIN_FCLAMP}, x->type, 3, arguments);
    IrValue *steps = ir_with_real(builder, IR_FMUL, clamped, (1 << (bits - is_signed)) - 1);
    return ir_cast(builder, IR_FPTOSI, source_apply(builder, BUILTIN_RINT, steps), builder->module->i32);
}

IrValue *image_saturate(IrBuilder *builder, IrValue *word, IrType *type, bool is_signed)
{
    Builtin conversion = {
        .id = BUILTIN_CONVERT, .saturates = true, .is_signed = is_signed, .has_signed_result = is_signed};
    return source_builtin(builder, conversion, type, 1, &word);
}
