#include "array.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "reference/texel.h"
#include "support/number.h"
#include "support/text.h"

static bool is_float(ValueType type)
{
    return type.kind == 'f';
}

/* As NumPy spells it. */
static const char *type_name(Arena *arena, ValueType type)
{
    const char *kind = is_float(type) ? "float" : type.kind == 'u' ? "uint" : "int";
    return type.kind == 'b' ? "bool" : text_format(arena, "%s%u", kind, 8 * type.size);
}

static uint64_t item_bits(const Array *array, size_t index)
{
    return value_load(array->bytes + index * array->type.size, array->type.size);
}

/* Any item of any array, with no rounding. */
typedef struct Number {
    bool is_whole, is_negative;
    uint64_t magnitude; /* If it is whole. */
} Number;

static Number read_number(ValueType type, uint64_t bits)
{
    if (is_float(type)) {
        double value = float_decode(bits, 8 * type.size);
        bool is_whole = fabs(value) < 0x1p64 && value == trunc(value);
        return (Number){is_whole, value < 0, is_whole ? (uint64_t)fabs(value) : 0};
    }
    bool is_negative = type.kind == 'i' && bits & sign_bit(8 * type.size);
    return (Number){true, is_negative, is_negative ? 0 - (uint64_t)sign_extend(bits, 8 * type.size) : bits};
}

/* LLVM's integers have no sign, so either range will do. */
static bool to_integer(Number number, unsigned width, uint64_t *bits)
{
    *bits = number.is_negative ? 0 - number.magnitude : number.magnitude;
    return number.is_whole && number.magnitude <= (number.is_negative ? sign_bit(width) : low_mask(width));
}

static bool integer_to_float(Number number, unsigned width, uint64_t *bits)
{
    *bits = float_encode(number.is_negative ? -(double)number.magnitude : (double)number.magnitude, width);
    Number result = read_number((ValueType){'f', width / 8}, *bits);
    return result.is_whole && result.magnitude == number.magnitude;
}

/* Only a float may be rounded, as it would be if it were written on the command line. */
static bool convert_item(ValueType from, uint64_t given, ValueType to, uint64_t *bits)
{
    unsigned width = 8 * to.size;
    if (!is_float(to))
        return to_integer(read_number(from, given), width, bits);
    if (!is_float(from))
        return integer_to_float(read_number(from, given), width, bits);
    double value = float_decode(given, 8 * from.size);
    *bits = float_encode(value, width);
    return !isfinite(value) || isfinite(float_decode(*bits, width));
}

static _Noreturn void refuse_item(Arena *arena, const Array *array, size_t index, ValueType to,
                                  const char *name)
{
    char text[VALUE_TEXT_CAPACITY];
    value_format(array->type, item_bits(array, index), text);
    quit(LL2SPV_CHECK_REFUSED,
         "'%s' takes %s, which cannot hold the %s at index %zu of '%s'; save the array with .astype('%s') to "
         "convert it all the same, or with .view('uint8') to pass its bytes",
         name, type_name(arena, to), text, index, array->path, type_name(arena, to));
}

static void convert(Arena *arena, const Array *array, ValueType to, ll2spv_check_input *input)
{
    size_t count = array->size / array->type.size;
    uint8_t *bytes = arena_allocate(arena, count, to.size);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        if (!convert_item(array->type, item_bits(array, i), to, &bits))
            refuse_item(arena, array, i, to, input->name);
        memcpy(bytes + i * to.size, &bits, to.size);
    }
    input->bytes = bytes;
    input->size = count * to.size;
    fprintf(stderr, "note: the %s of '%s' is converted to the %s that '%s' takes\n",
            type_name(arena, array->type), array->path, type_name(arena, to), input->name);
}

/* Small integers would be subnormals and NaNs if they were taken for floats, which nobody means. */
static bool may_be_float_bits(const Array *array)
{
    uint64_t least_normal = (uint64_t)1 << float_format(8 * array->type.size).fraction_bits;
    for (size_t i = 0; i < array->size / array->type.size; i++) {
        if (read_number(array->type, item_bits(array, i)).magnitude >= least_normal)
            return true;
    }
    return false;
}

static bool is_meant_as_it_is(const Array *array, Use use)
{
    ValueType given = array->type;
    ValueType taken = value_type_of(use.element);
    if (use.evidence == EVIDENCE_NONE || !given.kind || (given.kind == 'u' && given.size == 1))
        return true;
    if (use.evidence == EVIDENCE_MIXED)
        return use.mixture & 1U << element_with_size(given.size, is_float(given));
    if (given.size == taken.size)
        return is_float(given) == is_float(taken) || use.evidence == EVIDENCE_REGISTERS;
    /* A front end may pass a small struct as an integer. */
    return !is_float(taken) && array->size == use.value_size;
}

static bool is_ambiguous(const Array *array, Use use)
{
    ValueType taken = value_type_of(use.element);
    return use.evidence == EVIDENCE_BITS ||
           (is_float(taken) && array->type.size == taken.size && may_be_float_bits(array));
}

static void warn(Arena *arena, const Array *array, const char *name, const char *taken, const char *remedy)
{
    fprintf(stderr,
            "warning: the %s of '%s' is not converted, and '%s' uses its bytes as %s; save it %s, or with "
            ".view('uint8') if its bytes are meant\n",
            type_name(arena, array->type), array->path, name, taken, remedy);
}

static uint64_t count_channels(const Array *array, Use use)
{
    return use.is_raw ? format_bytes(use.format) / MAXIMUM(array->type.size, 1)
                      : texel_formats[use.format].channels;
}

/* The shape is (..., height, width, channels), where one channel needs no axis. A flat array has only its
 * numbers. */
static void find_extent(const Array *array, Use use, ll2spv_check_input *input)
{
    uint32_t axes = array->axis_count;
    uint64_t channels = count_channels(array, use);
    bool has_channels = axes && array->shape[axes - 1] == channels;
    if (!has_channels && channels > 1 && axes > 1)
        fprintf(stderr, "warning: '%s' has %llu channels, so the shape of '%s' is ignored; see --format\n",
                input->name, (unsigned long long)channels, array->path);
    axes -= has_channels;
    for (uint32_t i = 0; (has_channels || channels == 1) && i < 2 && i < axes; i++)
        input->extent[i] = (uint32_t)array->shape[axes - 1 - i];
}

/* A picture without alpha is opaque. `input` has its three channels in the format's type. */
static void add_alpha(Arena *arena, TexelFormat format, ll2spv_check_input *input)
{
    size_t size = format_bytes(format);
    size_t given = size / TEXEL_CHANNELS * (TEXEL_CHANNELS - 1);
    size_t count = input->size / given;
    uint8_t *texels = arena_allocate(arena, count, size);
    for (size_t i = 0; i < count; i++) {
        texel_encode(format, (double[TEXEL_CHANNELS]){[TEXEL_CHANNELS - 1] = 1}, texels + i * size);
        memcpy(texels + i * size, (const uint8_t *)input->bytes + i * given, given);
    }
    input->bytes = texels;
    input->size = count * size;
}

/* Floats mean what a shader would read. */
static void quantize(Arena *arena, const Array *array, TexelFormat format, ll2spv_check_input *input)
{
    TexelFormat single = format_with(1, texel_formats[format].bits, texel_formats[format].kind);
    size_t count = array->size / array->type.size;
    uint8_t *bytes = arena_allocate(arena, count, format_bytes(single));
    for (size_t i = 0; i < count; i++)
        texel_encode(single,
                     (double[TEXEL_CHANNELS]){float_decode(item_bits(array, i), 8 * array->type.size)},
                     bytes + i * format_bytes(single));
    input->bytes = bytes;
    input->size = count * format_bytes(single);
    fprintf(stderr, "note: the %s of '%s' is rounded to the %s of '%s'\n", type_name(arena, array->type),
            array->path, format_words[format], input->name);
}

static void fit_channels(Arena *arena, const Array *array, Use use, ll2spv_check_input *input)
{
    ValueType taken = value_type_of(use.element);
    if (use.is_raw || (array->type.size == taken.size && is_float(array->type) == is_float(taken)))
        return;
    if (!array->type.kind || (is_float(taken) && !is_float(array->type)))
        quit(LL2SPV_CHECK_REFUSED,
             "'%s' must hold floats to be a texture of %s; divide 8-bit texels by 255, or give --format "
             "%s=rgba8",
             array->path, format_words[use.format], input->name);
    if (is_float(array->type) && !is_float(taken) && format_texel_type(use.format) == TEXEL_FLOAT)
        quantize(arena, array, use.format, input);
    else
        convert(arena, array, taken, input);
}

static void fit_image(Arena *arena, const Array *array, Use use, ll2spv_check_input *input)
{
    uint64_t channels = count_channels(array, use);
    uint64_t given = array->axis_count > 2 ? array->shape[array->axis_count - 1] : channels;
    bool lacks_alpha = !use.is_raw && channels == TEXEL_CHANNELS && given == TEXEL_CHANNELS - 1;
    if (given < channels && !lacks_alpha)
        quit(LL2SPV_CHECK_REFUSED, "'%s' has %llu channels, but '%s' has %llu; give it another --format",
             array->path, (unsigned long long)given, input->name, (unsigned long long)channels);
    fit_channels(arena, array, use, input);
    if (lacks_alpha) {
        add_alpha(arena, use.format, input);
        use.format = FORMAT_RGB32F;
    }
    find_extent(array, use, input);
}

void array_fit(Arena *arena, const Array *array, Use use, ll2spv_check_input *input)
{
    input->bytes = array->bytes;
    input->size = array->size;
    if (use.format) {
        fit_image(arena, array, use, input);
        return;
    }
    if (is_meant_as_it_is(array, use))
        return;
    ValueType taken = value_type_of(use.element);
    if (use.evidence == EVIDENCE_MIXED)
        warn(arena, array, input->name, "several other types", "as a structured array");
    else if (is_ambiguous(array, use))
        warn(arena, array, input->name, type_name(arena, taken), "with .astype() to convert it");
    else
        convert(arena, array, taken, input);
}
