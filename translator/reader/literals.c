/* Integer and floating-point literals. */
#include <stdlib.h>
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
static IrValue *read_integer(Parser *parser, IrType *type, const char *text, const char *end)
{
    uint32_t limbs[LIMB_COUNT];
    uint32_t count = MAXIMUM(ir_limb_count(type->bits), 2);
    bool is_hexadecimal = *text == 'u' || *text == 's';
    if (!read_digits(text + (is_hexadecimal ? 3 : *text == '-'), end, is_hexadecimal ? 16 : 10, limbs, count))
        return NULL;
    if (*text == '-')
        negate(limbs, count);
    if (type->bits > 64)
        return *text == 's' ? NULL : ir_wide_constant(parser->module, type, limbs);
    uint64_t bits = limbs[0] | (uint64_t)limbs[1] << 32;
    if (*text == 's') /* Its highest set bit is its sign. */
        bits = (uint64_t)sign_extend(bits, bit_length(bits));
    return ir_constant(parser->module, type, bits);
}

/* strtod() takes its decimal point from the program's locale, so the point is moved into the exponent. */
static bool read_real(Parser *parser, const char *text, const char *end, double *value)
{
    bool is_hexadecimal = text_after(text + (*text == '-' || *text == '+'), "0x");
    const char *marks = is_hexadecimal ? "pP" : "eE";
    const char *exponent = text;
    while (exponent < end && !strchr(marks, *exponent))
        exponent++;
    const char *point = memchr(text, '.', (size_t)(exponent - text));
    const char *fraction = point ? point + 1 : exponent;
    char *stop = (char *)end;
    long long power = exponent < end ? strtoll(exponent + 1, &stop, 10) : 0;
    if (stop != end || !point)
        return false;
    power = MAXIMUM(MINIMUM(power, INT32_MAX), INT32_MIN) - (exponent - fraction) * (is_hexadecimal ? 4 : 1);
    *value = strtod(text_format(parser->module->scratch, "%.*s%.*s%c%lld", (int)(point - text), text,
                                (int)(exponent - fraction), fraction, *marks, power),
                    &stop);
    return !*stop;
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

static IrValue *read_float(Parser *parser, IrType *type, const char *text, const char *end)
{
    uint64_t bits = 0;
    double value = 0;
    bool has_own_bits = text_after(text, "f0x") || (text_after(text, "0xH") && type->bits == 16);
    if (has_own_bits ? read_hexadecimal(text + 3, end, &bits)
                     : read_special(parser->lexer, float_format(type->bits), &bits))
        return ir_constant(parser->module, type, bits);
    if (text_after(text, "0x") &&
        read_hexadecimal(text + 2, end, &bits)) /* A double's bits, whatever the type. */
        return ir_float_constant(parser->module, type, float_decode(bits, 64));
    return read_real(parser, text, end, &value) ? ir_float_constant(parser->module, type, value) : NULL;
}

IrValue *parse_number(Parser *parser, IrType *type)
{
    Lexer *lexer = parser->lexer;
    IrValue *value = NULL;
    if (type->kind == TYPE_FOREIGN || (type->kind == TYPE_INTEGER && type->bits > LIMIT_INTEGER_BITS)) {
        const char *name = ir_type_name(parser->module->scratch, type);
        const char *reason = text_format(parser->module->arena, "the type %s is not supported", name);
        value = parser_unsupported(parser, type, lexer_position(lexer), reason);
    } else if (type->kind == TYPE_INTEGER) {
        value = read_integer(parser, type, lexer->token.start, lexer->cursor);
    } else if (type->kind == TYPE_FLOAT) {
        value = read_float(parser, type, lexer->token.start, lexer->cursor);
    }
    if (!value) {
        const char *name = ir_type_name(parser->module->scratch, type);
        lexer_fail_expecting(lexer, text_format(parser->module->scratch, "a value of type %s", name));
    }
    lexer_advance(lexer);
    return value;
}
