/* PTX's instructions on bits, one bit at a time as its specification has them. */
#include "reference/actions.h"

enum { MOST_ARGUMENTS = 4 };

typedef struct Arguments {
    uint64_t a, b, c, d;
    unsigned bits;
    bool is_signed;
} Arguments;

typedef struct Definition {
    bool (*bit_of_result)(const Arguments *x, unsigned index);
    /* The leading arguments whose bits it only moves, so that undefined ones stay apart. */
    unsigned moved_count;
} Definition;

static bool bit(uint64_t value, uint64_t index)
{
    return value >> index & 1;
}

static uint64_t evaluate(const Definition *definition, const Step *step, const uint64_t *values)
{
    Arguments x = {values[0], values[1], values[2], values[3], step->result.bits, step->builtin.is_signed};
    uint64_t result = 0;
    for (unsigned i = 0; i < x.bits; i++)
        result |= (uint64_t)definition->bit_of_result(&x, i) << i;
    return result;
}

static void apply(Machine *machine, const Step *step)
{
    const Definition *definition = step->detail;
    uint64_t values[MOST_ARGUMENTS] = {0};
    uint64_t doubts[MOST_ARGUMENTS] = {0};
    uint64_t moved_doubt = 0;
    bool is_defined = true;
    for (uint32_t i = 0; i < MINIMUM(step->operand_count, MOST_ARGUMENTS); i++) {
        const Cell *cell = cells_of(machine, &step->operands[i]);
        bool is_moved = i < definition->moved_count;
        values[i] = cell->bits;
        doubts[i] = is_moved ? cell->undefined : cell->bits;
        moved_doubt |= is_moved ? cell->undefined : 0;
        is_defined &= is_moved || !cell->undefined;
    }
    Cell result = cell_if(is_defined, evaluate(definition, step, values), step->result.bits);
    if (moved_doubt)
        result.undefined |= evaluate(definition, step, doubts);
    *cells_of(machine, &step->result) = result;
}

#define DEFINITION(id, ...) MEANING(id, .action = apply, .detail = &(const Definition){__VA_ARGS__})

static bool permuted(const Arguments *x, unsigned index)
{
    uint64_t control = x->c >> 4 * (index / 8);
    return bit(x->b << 32 | x->a, 8 * (control & 7) + (control & 8 ? 7 : index % 8));
}
DEFINITION(PERMUTE_BYTES, permuted, 2);

static bool extracted(const Arguments *x, unsigned index)
{
    uint64_t start = x->b & 0xFF;
    uint64_t length = x->c & 0xFF;
    if (index < length && start + index < x->bits)
        return bit(x->a, start + index);
    return x->is_signed && length && bit(x->a, MINIMUM(start + length - 1, x->bits - 1));
}
DEFINITION(EXTRACT_BITS, extracted, 1);

static bool inserted(const Arguments *x, unsigned index)
{
    uint64_t start = x->c & 0xFF;
    return index >= start && index - start < (x->d & 0xFF) ? bit(x->a, index - start) : bit(x->b, index);
}
DEFINITION(INSERT_BITS, inserted, 2);

static bool looked_up(const Arguments *x, unsigned index)
{
    return bit(x->d, 4 * bit(x->a, index) + 2 * bit(x->b, index) + bit(x->c, index));
}
DEFINITION(LOOK_UP_BITS, looked_up, 0);

static int find_set_bit(uint64_t mask, int place, int64_t count)
{
    if (!count)
        return bit(mask, (uint64_t)place) ? place : -1;
    for (int step = count > 0 ? 1 : -1; place >= 0 && place < 32; place += step) {
        count -= bit(mask, (uint64_t)place) ? step : 0;
        if (!count)
            return place;
    }
    return -1;
}

static void nth_set(Machine *machine, const Step *step)
{
    const Cell *mask = cells_of(machine, &step->operands[0]);
    const Cell *start = cells_of(machine, &step->operands[1]);
    const Cell *count = cells_of(machine, &step->operands[2]);
    bool is_defined = !(mask->undefined | start->undefined | count->undefined) && start->bits < 32;
    int place = find_set_bit(mask->bits, (int)(start->bits % 32), sign_extend(count->bits, 32));
    *cells_of(machine, &step->result) = cell_if(is_defined, (uint64_t)place, 32);
}
MEANING(NTH_SET, .action = nth_set);
