/* Casts, and the builtins that convert. */
#include <float.h>
#include <math.h>

#include "reference/actions.h"
#include "reference/address.h"
#include "reference/wide.h"

enum { DOUBLE_DIGITS = 53 };

typedef struct Conversion {
    IrTypeKind from, to; /* A pointer counts as an integer. */
    bool is_signed, has_signed_result, saturates;
    IrRounding rounding;
} Conversion;

/* Truncates. An infinity stands for a number that fits no type. */
static Wide integer_of(double value)
{
    if (isinf(value))
        return wide_shift_left(wide_of(value < 0 ? -1 : 1), LIMIT_INTEGER_BITS + 1);
    if (!(fabs(value) >= 0x1p62))
        return wide_of(isnan(value) ? 0 : (int64_t)value);
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return wide_shift_left(wide_of((int64_t)ldexp(fraction, DOUBLE_DIGITS)),
                           (unsigned)(exponent - DOUBLE_DIGITS));
}

void conversion_to_integer(const Arithmetic *arithmetic, Real real, bool is_signed, bool saturates,
                           unsigned bits, Cell *result)
{
    double whole = trunc(real.value);
    if (bits >= 32 && whole >= (is_signed ? INT32_MIN : 0) && whole <= INT32_MAX && bits <= 64 &&
        !real.may_be_nan && trunc(real.low) == trunc(real.high)) {
        *result = cell_if(!real.is_undefined, (uint64_t)(int64_t)whole, bits);
        return;
    }
    Wide value = wide_saturate(integer_of(real.value), bits, is_signed);
    bool is_certain = true;
    bool fits = saturates || !real.may_be_nan;
    double ends[] = {real.low, real.high};
    for (size_t i = 0; i < COUNT_OF(ends) && real.low <= real.high; i++) {
        Wide end = integer_of(ends[i]);
        fits &= saturates || wide_fits(end, bits, is_signed);
        is_certain &= wide_compare(wide_saturate(end, bits, is_signed), value) == 0;
    }
    is_certain &= !real.may_be_nan || wide_is_zero(value);
    *arithmetic->has_doubt |= !is_certain;
    wide_write_if(result, bits, value, fits && is_certain && !real.is_undefined);
}

static double round_to_integer(double value, IrRounding rounding)
{
    switch (rounding) {
    case ROUND_NEAREST: return rint(value);
    case ROUND_UP: return ceil(value);
    case ROUND_DOWN: return floor(value);
    default: return value;
    }
}

static bool rounds_toward_zero(IrRounding rounding, bool is_negative)
{
    return rounding == ROUND_ZERO || rounding == (is_negative ? ROUND_UP : ROUND_DOWN);
}

/* Encodings are in the order of magnitudes, so a neighbour is one more or less. */
double conversion_round(double value, unsigned bits, IrRounding rounding)
{
    uint64_t encoding = float_encode(value, bits);
    double nearest = float_decode(encoding, bits);
    if (ir_rounds_to_nearest(rounding))
        return nearest;
    if (rounding == ROUND_ODD && nearest != value && !isnan(value))
        return float_decode((encoding - (fabs(nearest) > fabs(value))) | 1, bits);
    if (rounds_toward_zero(rounding, value < 0))
        return float_decode(encoding - (fabs(nearest) > fabs(value)), bits);
    return float_decode(encoding + (fabs(nearest) < fabs(value)), bits);
}

/* Rounding the integer to the format's digits first keeps it from being rounded twice. */
static double float_of(Wide value, unsigned bits, IrRounding rounding)
{
    bool is_negative = wide_is_negative(value);
    Wide magnitude = wide_magnitude(value);
    unsigned digits = float_format(bits).fraction_bits + 1;
    unsigned dropped = wide_length(magnitude) > digits ? wide_length(magnitude) - digits : 0;
    uint64_t kept = wide_low_bits(wide_shift_right(magnitude, dropped));
    unsigned zeros = wide_trailing_zeros(magnitude, 0);
    if (zeros < dropped && ir_rounds_to_nearest(rounding))
        kept += wide_bit(&magnitude, dropped - 1) && (zeros + 1 < dropped || kept % 2);
    else if (zeros < dropped && rounding == ROUND_ODD)
        kept |= 1;
    else if (zeros < dropped)
        kept += !rounds_toward_zero(rounding, is_negative);
    double result = ldexp((double)kept, (int)dropped);
    return conversion_round(is_negative ? -result : result, bits, rounding);
}

Cell conversion_between_floats(Machine *machine, const Cell *cell, unsigned from_bits, unsigned to_bits,
                               IrRounding rounding)
{
    Arithmetic arithmetic = machine_arithmetic(machine, from_bits);
    Real real = real_read(&arithmetic, cell);
    real.value = conversion_round(real.value, to_bits, rounding);
    real.low = conversion_round(real.low, to_bits, rounding);
    real.high = conversion_round(real.high, to_bits, rounding);
    arithmetic.bits = to_bits;
    return real_write(&arithmetic, real_round(&arithmetic, real, EXACT));
}

static bool breaks_promise(const Step *step, const Cell *cells)
{
    unsigned from = step->operands->bits;
    unsigned to = step->result.bits;
    return (step->flags & FLAG_EXACT && wide_is_negative(wide_read(cells, from, true))) ||
           (step->flags & FLAG_NO_SIGNED_WRAP && !wide_fits(wide_read(cells, from, true), to, true)) ||
           (step->flags & FLAG_NO_UNSIGNED_WRAP && !wide_fits(wide_read(cells, from, false), to, false));
}

static void convert_integer(const Step *step, const Conversion *conversion, const Cell *cells, Cell *result)
{
    unsigned from = step->operands->bits;
    unsigned to = step->result.bits;
    Wide value = wide_read(cells, from, conversion->is_signed);
    bool is_poison = breaks_promise(step, cells);
    bool is_defined = cells_are_defined(cells, from) && !is_poison;
    if (conversion->to == TYPE_FLOAT)
        *result = cell_if(is_defined, float_encode(float_of(value, to, conversion->rounding), to), to);
    else if (conversion->saturates)
        wide_write_if(result, to, wide_saturate(value, to, conversion->has_signed_result), is_defined);
    else if (!address_resize(cells, from, to, result))
        wide_write(result, to, value,
                   is_poison ? wide_of(-1) : wide_read_undefined(cells, from, conversion->is_signed));
}

static void convert_float(Machine *machine, const Step *step, const Conversion *conversion, const Cell *cell,
                          Cell *result)
{
    unsigned from = step->operands->bits;
    if (conversion->to == TYPE_FLOAT) {
        *result = conversion_between_floats(machine, cell, from, step->result.bits, conversion->rounding);
        return;
    }
    Arithmetic arithmetic = machine_arithmetic(machine, from);
    Real real = real_read(&arithmetic, cell);
    real.value = round_to_integer(real.value, conversion->rounding);
    real.low = round_to_integer(real.low, conversion->rounding);
    real.high = round_to_integer(real.high, conversion->rounding);
    if (step->builtin.nan_sets_top_bit)
        real =
            real_replace_nan(real, ldexp(conversion->has_signed_result ? -1 : 1, (int)step->result.bits - 1));
    conversion_to_integer(&arithmetic, real, conversion->has_signed_result, conversion->saturates,
                          step->result.bits, result);
}

static void convert(Machine *machine, const Step *step)
{
    const Conversion *conversion = step->detail;
    for (uint32_t i = 0; i < step->lanes; i++) {
        const Cell *cells = operand_lane(machine, step, 0, i);
        if (conversion->from == TYPE_FLOAT)
            convert_float(machine, step, conversion, cells, result_lane(machine, step, i));
        else
            convert_integer(step, conversion, cells, result_lane(machine, step, i));
    }
}

/* The plain case of a cast between scalar integers of up to 64 bits. */
static void resize(Machine *machine, const Step *step)
{
    const Cell *cell = cells_of(machine, step->operands);
    uint64_t extended = (uint64_t)sign_extend(cell->bits, step->operands->bits);
    uint64_t bits = (step->op == IR_SEXT ? extended : cell->bits) & low_mask(step->result.bits);
    bool keeps_promises = !step->flags || (bits == extended && bits < sign_bit(step->result.bits));
    if (cell->undefined || !keeps_promises)
        convert(machine, step);
    else
        cell_set(cells_of(machine, &step->result), bits);
}

/* The plain case of sitofp and uitofp: a double holds the integer exactly, so it is rounded only once. */
static void convert_word_to_float(Machine *machine, const Step *step)
{
    const Cell *cell = cells_of(machine, step->operands);
    int64_t as_signed = sign_extend(cell->bits, step->operands->bits);
    double value = step->op == IR_SITOFP ? (double)as_signed : (double)cell->bits;
    bool is_defined = !cell->undefined && !(step->flags & FLAG_EXACT && as_signed < 0);
    *cells_of(machine, &step->result) =
        cell_if(is_defined, float_encode(value, step->result.bits), step->result.bits);
}

/* In its own address space, a pointer into a constant buffer is a plain offset. */
static void cast_address_space(Machine *machine, const Step *step)
{
    int buffer = ir_constant_buffer_of(ir_scalar_type(step->operands->type));
    Object *object = buffer < 0 ? NULL : machine->bound[BINDING_CONSTANTS + buffer];
    convert(machine, step);
    for (uint32_t i = 0; i < step->lanes; i++) {
        Cell *result = result_lane(machine, step, i);
        if (object && !result->undefined)
            *result = address_of(object, result->bits, step->result.bits);
        if (address_is_in(result))
            result->note.address_bits = (uint8_t)step->result.bits;
    }
}

static uint64_t start_of(const Layout *layout, uint32_t index)
{
    return layout->items[index].offset_bits;
}

/* A cell that keeps its place and width keeps its note. */
static void reinterpret(Machine *machine, const Step *step)
{
    const Layout *from = layout_of(&machine->layouts, step->operands->type);
    const Layout *to = layout_of(&machine->layouts, step->result.type);
    const Cell *source = cells_of(machine, step->operands);
    Cell *result = cells_of(machine, &step->result);
    for (uint32_t i = 0, j = 0; i < to->count; i++) {
        unsigned width = to->items[i].bits;
        result[i] = cell_of(0);
        for (unsigned done = 0; done < width && j < from->count;) {
            unsigned skipped = (unsigned)(start_of(to, i) + done - start_of(from, j));
            unsigned count = MINIMUM(width - done, from->items[j].bits - skipped);
            result[i].bits |= (source[j].bits >> skipped & low_mask(count)) << done;
            result[i].undefined |= (source[j].undefined >> skipped & low_mask(count)) << done;
            if (count == width && count == from->items[j].bits)
                result[i].note = source[j].note;
            done += count;
            j += skipped + count == from->items[j].bits;
        }
    }
}
MEANING(REINTERPRET, .action = reinterpret);

static void pack_halves(Machine *machine, const Step *step)
{
    Cell halves[2];
    for (uint32_t i = 0; i < COUNT_OF(halves); i++)
        halves[i] = conversion_between_floats(machine, operand_lane(machine, step, i, 0), 32, 16, ROUND_ZERO);
    Cell *result = cells_of(machine, &step->result);
    if (step->result.bits == 16) {
        copy_cells(result, halves, COUNT_OF(halves));
        return;
    }
    Cell word = {.bits = halves[0].bits | halves[1].bits << 16,
                 .undefined = halves[0].undefined | halves[1].undefined << 16};
    uint64_t mask = low_mask(step->result.bits);
    for (uint32_t i = 0, shift = 0; i < step->lanes; i++, shift += step->result.bits)
        result[i] = (Cell){.bits = word.bits >> shift & mask, .undefined = word.undefined >> shift & mask};
}
MEANING(PACK_HALVES, .action = pack_halves);

/* A bfloat has the exponents of a float, and 8 digits. */
static uint64_t bfloat_bits(double value, IrRounding rounding)
{
    enum { FRACTION_DIGITS = 7 };
    if (isfinite(value) && value != 0) {
        int last_place = MAXIMUM(ilogb(value), FLT_MIN_EXP - 1) - FRACTION_DIGITS;
        double digits = ldexp(value, -last_place);
        digits = ir_rounds_to_nearest(rounding) ? rint(digits) : trunc(round_to_integer(digits, rounding));
        value = ldexp(digits, last_place);
    }
    return float_encode(value, 32) >> 16;
}

static void to_bfloat_bits(Machine *machine, const Step *step)
{
    Arithmetic arithmetic = machine_arithmetic(machine, 32);
    IrRounding rounding = step->builtin.rounding;
    for (uint32_t i = 0; i < step->lanes; i++) {
        Real real = real_read(&arithmetic, operand_lane(machine, step, 0, i));
        bool is_unknown = real.is_undefined || (real.may_be_nan && arithmetic.is_bounded);
        Cell cell = cell_if(!is_unknown, bfloat_bits(real.value, rounding), 16);
        if (arithmetic.is_bounded && !is_unknown) /* Numbers share the bits that the two ends start with. */
            cell.undefined =
                low_mask(bit_length(bfloat_bits(real.low, rounding) ^ bfloat_bits(real.high, rounding)));
        *arithmetic.has_doubt |= cell.undefined && !real.is_undefined;
        *result_lane(machine, step, i) = cell;
    }
}
MEANING(TO_BFLOAT_BITS, .action = to_bfloat_bits);

static Conversion describe_conversion(const Step *step)
{
    const Builtin *builtin = &step->builtin;
    bool is_between_floats = builtin->id == BUILTIN_TO_HALF_BITS || builtin->id == BUILTIN_FROM_HALF_BITS;
    bool is_from_float = is_between_floats || ir_scalar_kind(step->operands->type) == TYPE_FLOAT;
    bool is_to_float = is_between_floats || ir_scalar_kind(step->result.type) == TYPE_FLOAT;
    return (Conversion){.from = is_from_float ? TYPE_FLOAT : TYPE_INTEGER,
                        .to = is_to_float ? TYPE_FLOAT : TYPE_INTEGER,
                        .is_signed = builtin->is_signed || step->op == IR_SEXT || step->op == IR_SITOFP,
                        .has_signed_result = builtin->has_signed_result || step->op == IR_FPTOSI,
                        .saturates = builtin->saturates,
                        .rounding = builtin->rounding};
}

static Action *cast_action(Machine *machine, Step *step)
{
    Conversion conversion = describe_conversion(step);
    step->detail = arena_copy(&machine->arena, &conversion, sizeof conversion);
    if (step->op == IR_ADDRSPACECAST)
        return cast_address_space;
    if ((step->op == IR_SITOFP || step->op == IR_UITOFP) && step->lanes == 1 &&
        step->operands->bits <= DOUBLE_DIGITS)
        return convert_word_to_float;
    bool is_resize = step->op == IR_TRUNC || step->op == IR_ZEXT || step->op == IR_SEXT;
    return is_resize && step->operands->cell_count == 1 && step->result.cell_count == 1 ? resize : convert;
}
MEANING(CONVERT, .finder = cast_action);
MEANING(TO_HALF_BITS, .finder = cast_action);
MEANING(FROM_HALF_BITS, .finder = cast_action);

Action *conversion_action(Machine *machine, Step *step)
{
    if (step->op == IR_BITCAST)
        return reinterpret;
    return ir_has(step->source, OP_CAST) ? cast_action(machine, step) : NULL;
}
