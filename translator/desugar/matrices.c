/* PTX leaves it open which lane holds which element. Here a matrix is seen as *lines*: the rows of A and of
 * the accumulator, and the columns of B. Each of the warp's eight quads has every eighth line. Along a line
 * the quad's four lanes take turns, with one *piece* each: a register of A or B, or two elements of the
 * accumulator. A lane's pieces go across its lines first, and repeat if the fragment has room for more. */
#include "desugar/matrices.h"

#include <string.h>

#include "desugar/bfloat.h"
#include "support/text.h"

#define PREFIX "llvm.nvvm.wmma."

enum { QUAD = 4, QUADS = 8, LAST_LANE = 31, MOST_SUMS = 8, MOST_ELEMENTS = 16, TF32_SPARE_BITS = 13 };

typedef enum Kind { KIND_FLOAT, KIND_BFLOAT, KIND_TF32, KIND_SIGNED, KIND_UNSIGNED } Kind;

typedef struct Format {
    const char *name;
    Kind kind;
    uint32_t bits;
    const char *accumulator; /* Of a product of such elements. */
} Format;

static const Format formats[] = {{"f16", KIND_FLOAT, 16, "f32"},  {"bf16", KIND_BFLOAT, 16, "f32"},
                                 {"tf32", KIND_TF32, 32, "f32"},  {"f32", KIND_FLOAT, 32, NULL},
                                 {"f64", KIND_FLOAT, 64, "f64"},  {"s8", KIND_SIGNED, 8, "s32"},
                                 {"u8", KIND_UNSIGNED, 8, "s32"}, {"s32", KIND_SIGNED, 32, NULL}};

typedef struct Shape {
    const char *name;
    uint32_t rows, columns, depth;
} Shape;

static const Shape shapes[] = {{"m16n16k16", 16, 16, 16},
                               {"m32n8k16", 32, 8, 16},
                               {"m8n32k16", 8, 32, 16},
                               {"m16n16k8", 16, 16, 8},
                               {"m8n8k4", 8, 8, 4}};

typedef enum Matrix { MATRIX_A, MATRIX_B, MATRIX_ACCUMULATOR } Matrix;

typedef struct Fragment {
    const Format *format;
    uint32_t lines, length; /* Of the whole matrix. */
    uint32_t piece_length;
    uint32_t element_count; /* Those of one lane, without repeats. */
    uint32_t register_count, register_bits;
} Fragment;

typedef struct Operation {
    IrBuilder *builder;
    IrSymbol *symbol;
    IrValue **arguments;
    const char *rest; /* Of the intrinsic's name. */
    uint32_t arguments_taken;
    const Shape *shape;
    IrValue *quad, *turn; /* This lane's quad, and its place in that. */

    /* Of a product. */
    const Format *factors;
    IrFunction *step;
} Operation;

static void require(const Operation *operation, bool holds)
{
    if (!holds)
        fail_at(operation->builder->module->context, operation->builder->position, "it is not understood");
}

static bool take(Operation *operation, const char *word)
{
    const char *rest = text_after(operation->rest, word);
    if (!rest || (*rest && *rest != '.'))
        return false;
    operation->rest = rest + (*rest == '.');
    return true;
}

static const Format *element_format(const char *name)
{
    const Format *format = formats;
    while (strcmp(format->name, name) != 0)
        format++;
    return format;
}

/* NULL if the next word is none. */
static const Format *take_format(Operation *operation)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (take(operation, formats[i].name))
            return &formats[i];
    }
    return NULL;
}

static bool take_is_by_rows(Operation *operation)
{
    bool is_by_rows = take(operation, "row");
    require(operation, is_by_rows || take(operation, "col"));
    return is_by_rows;
}

static IrValue *take_argument(Operation *operation)
{
    require(operation, operation->arguments_taken < operation->symbol->function->type->count);
    return operation->arguments[operation->arguments_taken++];
}

static IrValue *call_intrinsic(Operation *operation, const char *name, IrType *result, uint32_t count,
                               IrValue *const *arguments)
{
    IrValue *value = source_intrinsic(operation->builder, name, result, count, arguments);
    require(operation, value);
    return value;
}

static Fragment fragment_of(const Operation *operation, Matrix matrix, const Format *format)
{
    const Shape *shape = operation->shape;
    bool is_factor = matrix != MATRIX_ACCUMULATOR;
    require(operation, format && (is_factor ? format->accumulator != NULL : format->bits >= 16));
    Fragment fragment = {.format = format,
                         .lines = matrix == MATRIX_B ? shape->columns : shape->rows,
                         .length = is_factor ? shape->depth : shape->columns,
                         .register_bits = MAXIMUM(format->bits, 32)};
    fragment.piece_length = is_factor ? fragment.register_bits / format->bits : 2;
    fragment.element_count = fragment.lines * fragment.length / (QUAD * QUADS);
    fragment.register_count = fragment.element_count * format->bits / fragment.register_bits;
    if (is_factor && format == element_format("f16"))
        fragment.register_count = 8;
    require(operation, fragment.length % (QUAD * fragment.piece_length) == 0 &&
                           (!is_factor || fragment.length <= 2 * QUAD * fragment.piece_length));
    return fragment;
}

static IrType *element_type(const Operation *operation, const Format *format)
{
    IrModule *module = operation->builder->module;
    bool is_float = format->kind == KIND_FLOAT || format->kind == KIND_TF32;
    return is_float ? ir_float_type(module, format->bits) : ir_integer_type(module, format->bits);
}

static IrType *register_type(const Operation *operation, const Fragment *fragment)
{
    IrType *element = element_type(operation, fragment->format);
    uint32_t count = fragment->register_bits / fragment->format->bits;
    return count > 1 ? ir_vector_type(operation->builder->module, element, count) : element;
}

static IrValue *take_register(Operation *operation, const Fragment *fragment)
{
    IrValue *value = take_argument(operation);
    require(operation,
            !ir_is_aggregate(value->type) && ir_total_bits(value->type) == fragment->register_bits);
    return source_reinterpret(operation->builder, value, register_type(operation, fragment));
}

static void take_elements(Operation *operation, const Fragment *fragment, IrValue **elements)
{
    for (uint32_t i = 0; i < fragment->register_count; i++) {
        IrValue *value = take_register(operation, fragment);
        for (uint32_t j = 0; j < ir_lane_count(value->type); j++)
            *elements++ = source_member(operation->builder, value, j);
    }
}

static IrValue *result_from(Operation *operation, const Fragment *fragment, IrValue *const *elements)
{
    IrBuilder *builder = operation->builder;
    IrType *result = operation->symbol->function->type->element;
    bool is_struct = result->kind == TYPE_STRUCT;
    require(operation, (is_struct ? result->count : 1) == fragment->register_count);
    IrType *type = register_type(operation, fragment);
    IrValue **registers = ir_values(builder, fragment->register_count);
    for (uint32_t i = 0; i < fragment->register_count; i++) {
        IrType *wanted = is_struct ? ir_member_type(result, i) : result;
        require(operation, !ir_is_aggregate(wanted) && ir_total_bits(wanted) == fragment->register_bits);
        IrValue *value =
            source_compose(builder, type, elements + i * ir_lane_count(type) % fragment->element_count);
        registers[i] = source_reinterpret(builder, value, wanted);
    }
    return is_struct ? source_compose(builder, result, registers) : registers[0];
}

/* A matrix in memory. */
typedef struct Storage {
    Fragment fragment;
    bool is_by_lines, has_stride;
    IrValue *start;
} Storage;

static Storage take_storage(Operation *operation, Matrix matrix)
{
    Storage storage = {.is_by_lines = take_is_by_rows(operation) != (matrix == MATRIX_B)};
    storage.has_stride = take(operation, "stride");
    storage.fragment = fragment_of(operation, matrix, take_format(operation));
    storage.start = take_argument(operation);
    require(operation, storage.start->type->kind == TYPE_POINTER);
    return storage;
}

static void locate_elements(Operation *operation, const Storage *storage, IrValue **addresses)
{
    IrBuilder *builder = operation->builder;
    const Fragment *fragment = &storage->fragment;
    IrValue *stride = storage->has_stride
                          ? take_argument(operation)
                          : ir_word(builder, storage->is_by_lines ? fragment->length : fragment->lines);
    IrValue *first = ir_with(builder, IR_MUL, operation->turn, fragment->piece_length);
    uint32_t own_lines = fragment->lines / QUADS;
    for (uint32_t i = 0; i < fragment->element_count; i++) {
        uint32_t piece = i / fragment->piece_length;
        uint32_t across = piece % own_lines * QUADS;
        uint32_t along = piece / own_lines * QUAD * fragment->piece_length + i % fragment->piece_length;
        IrValue *place[] = {ir_with(builder, IR_ADD, operation->quad, across),
                            ir_with(builder, IR_ADD, first, along)};
        IrValue *index = ir_add(builder, ir_mul(builder, place[!storage->is_by_lines], stride),
                                place[storage->is_by_lines]);
        addresses[i] = source_offset(builder, storage->start,
                                     ir_with(builder, IR_MUL, index, fragment->format->bits / 8));
    }
}

/* A program cannot know which lane moves what, so a load or store is ordered with what any of them does. */
static void wait_for_warp(Operation *operation)
{
    call_intrinsic(operation, "llvm.nvvm.bar.warp.sync", operation->builder->module->void_type, 1,
                   (IrValue *[]){ir_word(operation->builder, -1)});
}

static IrValue *load(Operation *operation)
{
    Matrix matrix = take(operation, "a") ? MATRIX_A : take(operation, "b") ? MATRIX_B : MATRIX_ACCUMULATOR;
    require(operation, matrix != MATRIX_ACCUMULATOR || take(operation, "c"));
    Storage storage = take_storage(operation, matrix);
    const Format *format = storage.fragment.format;
    IrValue *elements[MOST_ELEMENTS] = {0};
    locate_elements(operation, &storage, elements);
    wait_for_warp(operation);
    for (uint32_t i = 0; i < storage.fragment.element_count; i++)
        elements[i] =
            ir_load(operation->builder, element_type(operation, format), elements[i], format->bits / 8);
    wait_for_warp(operation);
    return result_from(operation, &storage.fragment, elements);
}

static IrValue *store(Operation *operation)
{
    require(operation, take(operation, "d") && operation->symbol->function->type->element->kind == TYPE_VOID);
    Storage storage = take_storage(operation, MATRIX_ACCUMULATOR);
    IrValue *elements[MOST_SUMS] = {0};
    IrValue *addresses[MOST_SUMS] = {0};
    take_elements(operation, &storage.fragment, elements);
    locate_elements(operation, &storage, addresses);
    wait_for_warp(operation);
    for (uint32_t i = 0; i < storage.fragment.element_count; i++)
        ir_store(operation->builder, addresses[i], elements[i], storage.fragment.format->bits / 8);
    wait_for_warp(operation);
    return NULL;
}

/* As the type that sums are kept in. */
static IrValue *widen(IrBuilder *builder, const Format *format, IrValue *number)
{
    switch (format->kind) {
    case KIND_FLOAT: return ir_resize_float(builder, number, MAXIMUM(format->bits, 32));
    case KIND_BFLOAT: return bfloat_to_float(builder, number);
    case KIND_TF32:
        return ir_from_bits(builder,
                            ir_with(builder, IR_AND, ir_to_bits(builder, number), -(1 << TF32_SPARE_BITS)),
                            number->type);
    default: return ir_resize(builder, number, 32, format->kind == KIND_SIGNED);
    }
}

static IrValue *read_from_lane(Operation *operation, IrValue *value, IrValue *lane)
{
    IrBuilder *builder = operation->builder;
    IrType *word = builder->module->i32;
    uint32_t count = ir_total_bits(value->type) / 32;
    IrValue *words =
        source_reinterpret(builder, value, count > 1 ? ir_vector_type(builder->module, word, count) : word);
    IrValue **parts = ir_values(builder, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = call_intrinsic(operation, "llvm.nvvm.shfl.sync.idx.i32", word, 4,
                                  (IrValue *[]){ir_word(builder, -1), source_member(builder, words, i), lane,
                                                ir_word(builder, LAST_LANE)});
    return source_reinterpret(builder, source_compose(builder, words->type, parts), value->type);
}

/* A or B. */
typedef struct Factor {
    Fragment fragment;
    IrValue **registers;
} Factor;

static Factor take_factor(Operation *operation, Matrix matrix, const Format *format)
{
    Factor factor = {.fragment = fragment_of(operation, matrix, format)};
    factor.registers = ir_values(operation->builder, factor.fragment.register_count);
    for (uint32_t i = 0; i < factor.fragment.register_count; i++)
        factor.registers[i] = take_register(operation, &factor.fragment);
    return factor;
}

/* Piece number `step` of one of the lines that `quad` has. */
static IrValue *fetch(Operation *operation, const Factor *factor, IrValue *quad, uint32_t line, IrValue *step)
{
    IrBuilder *builder = operation->builder;
    const Fragment *fragment = &factor->fragment;
    IrValue *piece = factor->registers[line];
    if (fragment->length > QUAD * fragment->piece_length)
        piece = ir_select(builder, ir_icmp_with(builder, IR_LT, step, QUAD), piece,
                          factor->registers[fragment->lines / QUADS + line]);
    IrValue *lane =
        ir_add(builder, ir_with(builder, IR_MUL, quad, QUAD), ir_with(builder, IR_AND, step, QUAD - 1));
    return read_from_lane(operation, piece, lane);
}

/* Only a product of doubles is inexact. */
static IrValue *add_products(Operation *operation, IrValue *sum, IrValue *left, IrValue *right)
{
    IrBuilder *builder = operation->builder;
    for (uint32_t i = 0; i < ir_lane_count(left->type); i++) {
        IrValue *terms[] = {source_member(builder, left, i), source_member(builder, right, i), sum};
        if (sum->type->kind == TYPE_INTEGER)
            sum = ir_add(builder, sum, ir_mul(builder, terms[0], terms[1]));
        else if (sum->type->bits == 64)
            sum = call_intrinsic(operation, "llvm.fma", sum->type, 3, terms);
        else
            sum = ir_fadd(builder, sum, ir_fmul(builder, terms[0], terms[1]));
    }
    return sum;
}

/* A step takes the lane's sums, a piece of each of their rows, and one of each of their columns. It is a
 * function of its own so that it can stay one, where whatever shuffles is inlined. */
static void define_step(Operation *operation)
{
    IrBuilder *builder = operation->builder;
    IrValue **sums = source_begin_function(builder, operation->step);
    IrType *result = operation->step->type->element;
    uint32_t row_count = operation->shape->rows / QUADS;
    IrValue **pieces = ir_values(builder, operation->step->type->count);
    for (uint32_t i = result->count; i < operation->step->type->count; i++)
        pieces[i - result->count] = widen(builder, operation->factors, sums[i]);
    IrValue *totals[MOST_SUMS] = {0};
    for (uint32_t i = 0; i < result->count; i++) {
        uint32_t column = i / 2 / row_count * 2 + i % 2;
        totals[i] = add_products(operation, sums[i], pieces[i / 2 % row_count], pieces[row_count + column]);
    }
    source_return(builder, source_compose(builder, result, totals));
}

/* Adds the lane's part of A times B to `sums`, which has room for the loop's counter after them. */
static void accumulate(Operation *operation, const Factor *a, const Factor *b, IrValue **sums, uint32_t count)
{
    IrBuilder *builder = operation->builder;
    Arena *scratch = builder->module->scratch;
    sums[count] = ir_word(builder, 0);
    IrLoop loop = ir_begin_loop(builder, count + 1, sums);
    IrValue *step = loop.variables[count];
    ir_loop_while(builder, &loop,
                  ir_icmp_with(builder, IR_LT, step, a->fragment.length / a->fragment.piece_length));
    IrValueList arguments = {0};
    for (uint32_t i = 0; i < count; i++)
        LIST_PUSH(scratch, arguments, loop.variables[i]);
    for (uint32_t row = 0; row < a->fragment.lines / QUADS; row++) {
        IrValue *piece = fetch(operation, a, operation->quad, row, step);
        LIST_PUSH(scratch, arguments, piece);
    }
    for (uint32_t column = 0; column < 2 * b->fragment.lines / QUADS; column++) {
        IrValue *quad = ir_with(builder, IR_ADD, ir_with(builder, IR_MUL, operation->turn, 2), column % 2);
        IrValue *piece = fetch(operation, b, quad, column / 2, step);
        LIST_PUSH(scratch, arguments, piece);
    }
    IrType *type =
        ir_type(builder->module, (IrType){.kind = TYPE_ARRAY, .element = sums[0]->type, .count = count});
    IrValue *totals = source_call_new(builder, "wmma.step", type, arguments, &operation->step);
    for (uint32_t i = 0; i < count; i++)
        sums[i] = source_member(builder, totals, i);
    sums[count] = ir_with(builder, IR_ADD, step, 1);
    ir_end_loop(builder, &loop, sums);
    memcpy(sums, loop.variables, count * sizeof(IrValue *));
}

static bool is_sum_of_halves(const Format *format)
{
    return format->kind == KIND_FLOAT && format->bits <= 32;
}

/* The name has the type of A and B, unless that is f16: then it has those of the result and the addend. */
static IrValue *multiply(Operation *operation)
{
    IrBuilder *builder = operation->builder;
    take_is_by_rows(operation);
    take_is_by_rows(operation);
    take(operation, "rn");
    const Format *first = take_format(operation);
    const Format *second = take_format(operation);
    require(operation, !second || (is_sum_of_halves(first) && is_sum_of_halves(second)));
    const Format *factors = operation->factors = second ? element_format("f16") : first;
    Factor a = take_factor(operation, MATRIX_A, factors);
    Factor b = take_factor(operation, MATRIX_B, factors);
    const Format *usual = element_format(factors->accumulator);
    Fragment addend = fragment_of(operation, MATRIX_ACCUMULATOR, second ? second : usual);
    Fragment result = fragment_of(operation, MATRIX_ACCUMULATOR, second ? first : usual);
    bool saturates = usual->kind == KIND_SIGNED && take(operation, "satfinite");
    require(operation, !*operation->rest);

    IrValue **addends = ir_values(builder, MOST_SUMS);
    IrValue *sums[MOST_SUMS + 1] = {0};
    take_elements(operation, &addend, addends);
    for (uint32_t i = 0; i < addend.element_count; i++)
        sums[i] = saturates ? ir_word(builder, 0) : widen(builder, addend.format, addends[i]);
    accumulate(operation, &a, &b, sums, addend.element_count);
    for (uint32_t i = 0; i < result.element_count; i++) {
        if (saturates)
            sums[i] = call_intrinsic(operation, "llvm.sadd.sat", sums[i]->type, 2,
                                     (IrValue *[]){addends[i], sums[i]});
        else if (result.format->kind == KIND_FLOAT)
            sums[i] = ir_resize_float(builder, sums[i], result.format->bits);
    }
    return result_from(operation, &result, sums);
}

static void define(void *state)
{
    Operation *operation = state;
    IrBuilder *builder = operation->builder;
    for (size_t i = 0; i < COUNT_OF(shapes) && !operation->shape; i++)
        operation->shape = take(operation, shapes[i].name) ? &shapes[i] : NULL;
    require(operation, operation->shape);
    operation->arguments = source_begin_function(builder, operation->symbol->function);
    IrValue *lane =
        call_intrinsic(operation, "llvm.nvvm.read.ptx.sreg.laneid", builder->module->i32, 0, NULL);
    operation->quad = ir_with(builder, IR_LSHR, lane, 2);
    operation->turn = ir_with(builder, IR_AND, lane, QUAD - 1);
    bool loads = take(operation, "load");
    bool stores = !loads && take(operation, "store");
    require(operation, loads || stores || take(operation, "mma"));
    source_return(builder, (loads ? load : stores ? store : multiply)(operation));
    require(operation, operation->arguments_taken == operation->symbol->function->type->count);
    if (operation->step)
        define_step(operation);
}

void define_matrix_operation(IrBuilder *builder, IrSymbol *symbol)
{
    Context *context = builder->module->context;
    Operation operation = {builder, symbol, .rest = text_after(symbol->name, PREFIX)};
    if (!operation.rest || !symbol->function || symbol->definition != symbol || ir_is_defined(symbol))
        return;
    builder->position = symbol->position;
    if (context_try(context, define, &operation)) {
        symbol->linkage = LINKAGE_INTERNAL;
        symbol->is_in_library = true;
        symbol->multiplies_matrices = operation.step != NULL;
        return;
    }
    if (context->is_fatal)
        fail_at(context, context->failure_position, "%s",
                text_format(builder->module->arena, "%s", context->failure));
    symbol->function->blocks.count = 0;
    if (operation.step)
        operation.step->blocks.count = 0;
}
