/* Typed accesses to AMD's buffers. The same descriptor may serve untyped ones, at any stride and offset, so
 * it is bound as a storage buffer and the channels are converted here. The format is a constant once the
 * entry is known, and then all but one of these ways fold away. */
#include "resources/amd_buffer.h"

static const uint32_t channel_widths[] = {8, 16, 32};

typedef struct Layout {
    const Buffer *buffer;
    IrBuilder *builder;
    IrValue *channels, *bits, *kind;
    IrValue *texel_type;
} Layout;

static Layout layout_of(const Buffer *buffer)
{
    Layout layout = {.buffer = buffer, .builder = buffer->resource.builder};
    if (!buffer->resource.handle)
        fail_at(layout.builder->module->context, layout.builder->position,
                "a typed access is not supported through a descriptor that the program makes");
    layout.channels = image_format_field(&buffer->resource, FORMAT_CHANNELS_SHIFT);
    layout.bits = image_format_field(&buffer->resource, FORMAT_BITS_SHIFT);
    layout.kind = image_format_field(&buffer->resource, FORMAT_KIND_SHIFT);
    layout.texel_type = image_query(&buffer->resource, QUERY_TEXEL_TYPE);
    return layout;
}

static IrValue *is_kind(const Layout *layout, ChannelKind kind)
{
    return ir_icmp_with(layout->builder, IR_EQ, layout->kind, kind);
}

static IrValue *clamp_real(IrBuilder *builder, IrValue *x, double low)
{
    IrValue *arguments[] = {x, ir_real_like(builder, x, low), ir_real_like(builder, x, 1)};
    return source_builtin(builder, (Builtin){.id = BUILTIN_FCLAMP}, x->type, 3, arguments);
}

/* The product may miss the ends of the range, which must be exact. */
static IrValue *normalize(IrBuilder *builder, IrValue *integer, double largest)
{
    IrValue *real = ir_cast(builder, IR_SITOFP, integer, builder->module->f32);
    return clamp_real(builder, ir_with_real(builder, IR_FMUL, real, 1 / largest), -1);
}

/* From 8 or 16 bits to a float, which holds an integer's bits. */
static IrValue *decode(const Layout *layout, IrValue *stored)
{
    IrBuilder *builder = layout->builder;
    uint32_t bits = stored->type->bits;
    IrValue *signed_word = ir_resize(builder, stored, 32, true);
    IrValue *unsigned_word = ir_resize(builder, stored, 32, false);
    IrValue *result = source_reinterpret(
        builder, ir_select(builder, is_kind(layout, CHANNEL_INT), signed_word, unsigned_word),
        builder->module->f32);
    result = ir_select(builder, is_kind(layout, CHANNEL_UNORM),
                       normalize(builder, unsigned_word, (1 << bits) - 1), result);
    result = ir_select(builder, is_kind(layout, CHANNEL_SNORM),
                       normalize(builder, signed_word, (1 << (bits - 1)) - 1), result);
    if (bits != 16)
        return result;
    IrValue *half = source_reinterpret(builder, stored, ir_float_type(builder->module, 16));
    return ir_select(builder, is_kind(layout, CHANNEL_FLOAT), ir_resize_float(builder, half, 32), result);
}

static IrValue *encode(const Layout *layout, IrValue *channel, uint32_t bits)
{
    IrBuilder *builder = layout->builder;
    IrType *type = ir_integer_type(builder->module, bits);
    IrValue *word = source_reinterpret(builder, channel, builder->module->i32);
    IrValue *normalized =
        ir_select(builder, is_kind(layout, CHANNEL_UNORM), image_quantize(builder, channel, bits, false),
                  image_quantize(builder, channel, bits, true));
    IrValue *result = ir_resize(builder, normalized, bits, false);
    result =
        ir_select(builder, is_kind(layout, CHANNEL_UINT), image_saturate(builder, word, type, false), result);
    result =
        ir_select(builder, is_kind(layout, CHANNEL_INT), image_saturate(builder, word, type, true), result);
    if (bits != 16)
        return result;
    return ir_select(builder, is_kind(layout, CHANNEL_FLOAT),
                     source_reinterpret(builder, ir_resize_float(builder, channel, 16), type), result);
}

static SourceGuard guard_width(const Layout *layout, uint32_t channel, uint32_t bits)
{
    IrBuilder *builder = layout->builder;
    return source_begin_guard(builder, ir_and(builder, ir_icmp_with(builder, IR_EQ, layout->bits, bits),
                                              ir_icmp_with(builder, IR_GT, layout->channels, channel)));
}

/* An offset is taken to be a multiple of the channel's size. */
static Buffer aligned_for(const Layout *layout, uint32_t bits)
{
    Buffer buffer = *layout->buffer;
    buffer.alignment = bits / 8;
    buffer.offset = ir_with(layout->builder, IR_AND, buffer.offset, -(int64_t)buffer.alignment);
    return buffer;
}

/* A channel that the format lacks is 0, or 1 if it is alpha. */
static IrValue *missing_channel(const Layout *layout, uint32_t channel)
{
    IrBuilder *builder = layout->builder;
    IrValue *zero = ir_zero(builder->module, builder->module->f32);
    if (channel != TEXEL_CHANNELS - 1)
        return zero;
    return ir_select(builder, ir_icmp_with(builder, IR_EQ, layout->texel_type, TEXEL_FLOAT),
                     ir_real_like(builder, zero, 1), ir_constant(builder->module, zero->type, 1));
}

static IrValue *load_channel(const Layout *layout, uint32_t channel)
{
    IrBuilder *builder = layout->builder;
    IrValue *result = missing_channel(layout, channel);
    for (size_t i = 0; i < COUNT_OF(channel_widths); i++) {
        uint32_t bits = channel_widths[i];
        SourceGuard has_width = guard_width(layout, channel, bits);
        Buffer buffer = aligned_for(layout, bits);
        SourceGuard in_range = buffer_guard(&buffer, channel * bits / 8, bits / 8);
        IrValue *value = buffer_load_at(&buffer, channel * bits / 8,
                                        bits == 32 ? result->type : ir_integer_type(builder->module, bits));
        source_otherwise(builder, &has_width,
                         source_end_guard(builder, in_range, bits == 32 ? value : decode(layout, value)));
        result = source_end_guard(builder, has_width, result);
    }
    return result;
}

IrValue *buffer_load_formatted(const Buffer *buffer, IrType *type)
{
    Layout layout = layout_of(buffer);
    IrValue *lanes[TEXEL_CHANNELS] = {0};
    for (uint32_t i = 0; i < ir_lane_count(type); i++)
        lanes[i] =
            image_narrow(layout.builder, load_channel(&layout, i), layout.texel_type, ir_scalar_type(type));
    return source_compose(layout.builder, type, lanes);
}

static void store_channel(const Layout *layout, uint32_t channel, IrValue *value)
{
    for (size_t i = 0; i < COUNT_OF(channel_widths); i++) {
        uint32_t bits = channel_widths[i];
        SourceGuard has_width = guard_width(layout, channel, bits);
        Buffer buffer = aligned_for(layout, bits);
        SourceGuard in_range = buffer_guard(&buffer, channel * bits / 8, bits / 8);
        buffer_store_at(&buffer, channel * bits / 8, bits == 32 ? value : encode(layout, value, bits));
        source_end_guard(layout->builder, in_range, NULL);
        source_end_guard(layout->builder, has_width, NULL);
    }
}

void buffer_store_formatted(const Buffer *buffer, IrValue *value)
{
    Layout layout = layout_of(buffer);
    for (uint32_t i = 0; i < ir_lane_count(value->type); i++)
        store_channel(
            &layout, i,
            image_widen(layout.builder, source_member(layout.builder, value, i), layout.texel_type));
}
