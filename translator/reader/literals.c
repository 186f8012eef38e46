/* Integer and floating-point literals. */
#include <string.h>

#include "reader/parser.h"
#include "support/limits.h"
#include "support/number.h"
#include "support/text.h"

enum { LIMB_COUNT = LIMIT_INTEGER_BITS / 32 };

/* Reads digits modulo 2^(32 * count). Returns false if there are none, or something else among them. */
static bool read_digits(const char *text, const char *end, unsigned base, uint32_t *limbs, uint32_t count)
{
    memset(limbs, 0, count * sizeof *limbs);
    for (const char *at = text; at < end; at++) {
        uint64_t carry = (uint64_t)lexer_digit(*at);
        if (carry >= base)
            return false;
        for (uint32_t i = 0; i < count; i++) {
            carry += (uint64_t)limbs[i] * base;
            limbs[i] = (uint32_t)carry;
            carry >>= 32;
        }
    }
    return text < end;
}

static void negate(uint32_t *limbs, uint32_t count)
{
    bool carry = true;
    for (uint32_t i = 0; i < count; i++) {
        limbs[i] = ~limbs[i] + carry;
        carry &= limbs[i] == 0;
    }
}

/* Decimal, or hexadecimal after u0x or s0x. As in LLVM, a number too large for its type wraps. */
static bool read_limbs(const char *text, const char *end, uint32_t *limbs, uint32_t count)
{
    bool is_hexadecimal = *text == 'u' || *text == 's';
    if (!read_digits(text + (is_hexadecimal ? 3 : *text == '-'), end, is_hexadecimal ? 16 : 10, limbs, count))
        return false;
    if (*text == '-')
        negate(limbs, count);
    return true;
}

static IrValue *read_wide_integer(Parser *parser, IrType *type, const char *text, const char *end)
{
    uint32_t limbs[LIMB_COUNT];
    return *text != 's' && read_limbs(text, end, limbs, ir_limb_count(type->bits))
               ? ir_wide_constant(parser->module, type, limbs)
               : NULL;
}

static bool read_integer(const char *text, const char *end, uint64_t *bits)
{
    uint32_t limbs[2];
    if (!read_limbs(text, end, limbs, COUNT_OF(limbs)))
        return false;
    *bits = limbs[0] | (uint64_t)limbs[1] << 32;
    if (*text == 's') /* Its highest set bit is its sign. */
        *bits = (uint64_t)sign_extend(*bits, bit_length(*bits));
    return true;
}

static bool read_hexadecimal(const char *text, const char *end, uint64_t *bits)
{
    uint32_t limbs[2];
    if (end - text > 16 || !read_digits(text, end, 16, limbs, 2))
        return false;
    *bits = limbs[0] | (uint64_t)limbs[1] << 32;
    return true;
}

/* LLVM 23's +inf, -qnan, +nan(0x1) and +snan(0x1). */
static bool read_special(Lexer *lexer, FloatFormat format, uint64_t *bits)
{
    const char *word = lexer->token.start + 1;
    uint64_t payload = 0;
    bool is_signalling = text_after(word, "snan(0x");
    if (is_signalling || text_after(word, "nan(0x")) {
        const char *digits = lexer->cursor + strlen("(0x");
        const char *end = digits + strcspn(digits, ")");
        if (!*end || !read_hexadecimal(digits, end, &payload))
            return false;
        lexer->cursor = end + 1;
    } else if (!text_after(word, "inf") && !text_after(word, "qnan")) {
        return false;
    }
    *bits = (*word == 'i' || is_signalling ? format.infinity : format.quiet_nan) |
            (payload & low_mask(format.fraction_bits)) | (word[-1] == '-' ? format.sign : 0);
    return true;
}

static bool read_float(Parser *parser, uint32_t width, const char *text, const char *end, uint64_t *bits)
{
    double value = 0;
    bool has_own_bits = text_after(text, "f0x") || (text_after(text, "0xH") && width == 16);
    if (has_own_bits ? read_hexadecimal(text + 3, end, bits)
                     : read_special(parser->lexer, float_format(width), bits))
        return true;
    if (text_after(text, "0x") && read_hexadecimal(text + 2, end, bits))
        value = float_decode(*bits, 64); /* A double's bits, whatever the type. */
    else if (!text_read_real(parser->module->scratch, text, end, &value))
        return false;
    *bits = float_encode(value, width);
    return true;
}

/* Its bits, or else a number of which a float has them as its upper half. */
static bool read_bfloat(Parser *parser, const char *text, const char *end, uint64_t *bits)
{
    FloatFormat format = {
        .bits = 16, .fraction_bits = 7, .sign = 0x8000, .infinity = 0x7F80, .quiet_nan = 0x7FC0};
    if (text_after(text, "f0x") || text_after(text, "0xR") ? read_hexadecimal(text + 3, end, bits)
                                                           : read_special(parser->lexer, format, bits))
        return true;
    uint64_t single = 0;
    if (!read_float(parser, 32, text, end, &single))
        return false;
    *bits = (single + 0x7FFF + (single >> 16 & 1)) >> 16;
    return true;
}

/* The bits as an i128, or a decimal that is a whole number as a double, or else NULL. 0xL has the low half
 * first. */
static IrValue *read_long_double(Parser *parser, const char *text, const char *end)
{
    IrModule *module = parser->module;
    uint32_t limbs[4];
    double value = 0;
    bool has_bits = text_after(text, "0xK") || text_after(text, "0xL") || text_after(text, "f0x");
    if (!has_bits) {
        bool is_short = end - text <= (ptrdiff_t)strlen("-1.000000e+00") &&
                        text_read_real(module->scratch, text, end, &value);
        bool is_whole = is_short && value > INT32_MIN && value < INT32_MAX && value == (int32_t)value;
        return is_whole ? ir_float_constant(module, ir_float_type(module, 64), value) : NULL;
    }
    if (!read_digits(text + 3, end, 16, limbs, COUNT_OF(limbs)))
        return NULL;
    const uint32_t swapped[] = {limbs[2], limbs[3], limbs[0], limbs[1]};
    return ir_wide_constant(module, ir_integer_type(module, 128), text[2] == 'L' ? swapped : limbs);
}

static _Noreturn void fail_on_number(Parser *parser, const IrType *type)
{
    Arena *scratch = parser->module->scratch;
    lexer_fail_expecting(parser->lexer,
                         text_format(scratch, "a value of type %s", ir_type_name(scratch, type)));
}

uint64_t parse_number_bits(Parser *parser, const IrType *type)
{
    const char *text = parser->lexer->token.start;
    const char *end = parser->lexer->cursor;
    uint64_t bits = 0;
    bool may_be_bfloat = parser->input.has_bfloat && type->bits == 16;
    bool is_read = type->kind == TYPE_FLOAT ? read_float(parser, type->bits, text, end, &bits)
                                            : read_integer(text, end, &bits) ||
                                                  (may_be_bfloat && read_bfloat(parser, text, end, &bits));
    if (!is_read)
        fail_on_number(parser, type);
    lexer_advance(parser->lexer);
    return bits;
}

IrValue *parse_number(Parser *parser, IrType *type)
{
    if (type->kind == TYPE_FLOAT || (type->kind == TYPE_INTEGER && type->bits <= 64))
        return ir_constant(parser->module, type, parse_number_bits(parser, type));
    Lexer *lexer = parser->lexer;
    IrValue *value = NULL;
    if (input_is_foreign_number(type)) {
        IrValue *literal =
            type->kind == TYPE_FOREIGN ? read_long_double(parser, lexer->token.start, lexer->cursor) : NULL;
        value = input_foreign_number(&parser->input, type, literal, lexer_position(lexer));
    } else if (type->kind == TYPE_INTEGER) {
        value = read_wide_integer(parser, type, lexer->token.start, lexer->cursor);
    }
    if (!value)
        fail_on_number(parser, type);
    lexer_advance(lexer);
    return value;
}
