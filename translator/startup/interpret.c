#include "startup/interpret.h"

#include "construct/fold.h"
#include "support/number.h"

enum { BYTES_PER_STEP = 16, NEWTON_STEPS = 7, WIDEST_SCALING = 2200 };

typedef struct Interpreter {
    IrBuilder builder; /* What does not fold goes to a block that nothing reaches. */
    Store *store;
    IrValue **values; /* By id. */
    uint64_t *steps_left;
} Interpreter;

void spend_steps(IrModule *module, uint64_t *steps_left, uint64_t count, Position position)
{
    bool is_exhausted = count > *steps_left;
    *steps_left -= MINIMUM(count, *steps_left);
    if (is_exhausted)
        fail_at(module->context, position, "constructors pass the limit of %d steps",
                LIMIT_CONSTRUCTOR_STEPS);
}

/* The translator does without libm, which its applications would then have to link. */
static double rounded(IrOp op, double x)
{
    if (!(x > -0x1p52 && x < 0x1p52) || x == 0)
        return x;
    double toward_zero = (double)(int64_t)x;
    double lift = x < 0 ? -0x1p52 : 0x1p52;
    double whole = op == IR_RINT ? x + lift - lift
                                 : toward_zero + (op == IR_CEIL && x > toward_zero) -
                                       (op == IR_FLOOR && x < toward_zero);
    return whole == 0 ? x * 0 : whole;
}

static long double scaled(long double x, int64_t exponent)
{
    for (int64_t i = 0; i < MINIMUM(MAXIMUM(exponent, -exponent), WIDEST_SCALING); i++)
        x *= exponent < 0 ? 0.5L : 2;
    return x;
}

static double square_root(double x)
{
    if (!(x > 0) || x == 2 * x)
        return x < 0 ? float_decode(float_format(64).quiet_nan, 64) : x;
    if (x < 0x1p-1000)
        return square_root(x * 0x1p200) * 0x1p-100;
    long double root = scaled(1, ((int64_t)(float_encode(x, 64) >> 52) - float_format(64).bias) / 2);
    for (int i = 0; i < NEWTON_STEPS; i++)
        root = (root + x / root) / 2;
    return (double)root;
}

/* What the folder leaves to the device, for one lane of constants. */
static IrValue *evaluate_real(IrBuilder *builder, const IrValue *instruction)
{
    IrValue *const *operands = instruction->operands;
    double x = float_decode(operands[0]->bits, instruction->type->bits);
    switch (instruction->op) {
    case IR_FMULADD: return ir_fadd(builder, ir_fmul(builder, operands[0], operands[1]), operands[2]);
    case IR_SQRT: x = square_root(x); break;
    case IR_RSQRT: x = 1 / square_root(x); break;
    case IR_LDEXP:
        x = (double)scaled(x, sign_extend(operands[1]->bits, MINIMUM(operands[1]->type->bits, 32)));
        break;
    case IR_FLOOR:
    case IR_CEIL:
    case IR_FTRUNC:
    case IR_RINT: x = rounded(instruction->op, x); break;
    default: return NULL;
    }
    return ir_float_constant(builder->module, instruction->type, x);
}

/* A right angle is taken in three parts, so that the first two products are exact.
 * That suffices up to 2^24. */
static IrValue *reduce_angle(IrBuilder *builder, const IrValue *instruction)
{
    static const double right_angle[] = {0x1.921fb54p0, 0x1.10b4611p-30, 0x1.4c4c6628b80dcp-59};
    double rest = float_decode(instruction->operands[0]->bits, 32);
    if (!(rest < 0x1p24))
        return NULL;
    double count = rounded(IR_RINT, rest / (right_angle[0] + right_angle[1]));
    for (size_t i = 0; i < COUNT_OF(right_angle); i++)
        rest -= count * right_angle[i];
    return ir_compose(
        builder, instruction->type,
        (IrValue *[]){ir_word(builder, (int64_t)float_encode(rest, 32)), ir_word(builder, (int64_t)count)});
}

static IrObject *address_in(const IrValue *value, int64_t *offset)
{
    return ir_constant_address(value->op == IR_PTRTOINT ? value->operands[0] : value, offset);
}

/* Keeps each pointer one step from its object, however it was reached. */
static IrValue *evaluate_address(IrBuilder *builder, const IrValue *instruction)
{
    int64_t offset = 0;
    int64_t other = 0;
    IrValue *first = instruction->operands[0];
    IrObject *object = address_in(first, &offset);
    if (object && instruction->op == IR_PTROFFSET)
        return ir_word(builder, offset);
    if (object && instruction->op == IR_SUB && address_in(instruction->operands[1], &other) == object)
        return ir_signed_constant(builder->module, instruction->type,
                                  (int64_t)((uint64_t)offset - (uint64_t)other));
    if (object && instruction->op == IR_ADDRSPACECAST)
        return ir_offset(builder, ir_object_address(builder->module, object, instruction->type), offset);
    return NULL;
}

static IrValue *evaluate(IrBuilder *builder, const IrValue *instruction)
{
    if (!instruction->operand_count || instruction->op == IR_COMPOSE)
        return NULL;
    if (instruction->type->kind == TYPE_VECTOR && ir_has(instruction, OP_LANEWISE))
        return ir_by_members(builder, instruction);
    bool are_constant = true;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        are_constant &= instruction->operands[i]->op == IR_CONSTANT;
    if (are_constant && instruction->op == IR_REDUCE_ANGLE)
        return reduce_angle(builder, instruction);
    if (are_constant && instruction->type->kind == TYPE_FLOAT && !instruction->variant)
        return evaluate_real(builder, instruction);
    return evaluate_address(builder, instruction);
}

static IrValue *value_of(const Interpreter *interpreter, IrValue *value)
{
    return value->block ? interpreter->values[value->id] : value;
}

static uint64_t number_of(const Interpreter *interpreter, const IrValue *value)
{
    if (value->op != IR_CONSTANT)
        store_refuse_value(&interpreter->builder, value);
    return value->bits;
}

static void move_block(Interpreter *interpreter, IrOp op, IrValue **operands)
{
    IrBuilder *builder = &interpreter->builder;
    uint64_t size = number_of(interpreter, operands[2]);
    spend_steps(builder->module, interpreter->steps_left, size / BYTES_PER_STEP, builder->position);
    if (size && op == IR_COPY)
        store_copy(interpreter->store, builder, operands[0], operands[1], size);
    else if (size)
        store_fill(interpreter->store, builder, operands[0], (uint8_t)number_of(interpreter, operands[1]),
                   size);
}

static IrValue *execute(Interpreter *interpreter, const IrValue *instruction)
{
    IrBuilder *builder = &interpreter->builder;
    IrValue shape = *instruction;
    shape.operands = ir_values(builder, shape.operand_count);
    for (uint32_t i = 0; i < shape.operand_count; i++)
        shape.operands[i] = value_of(interpreter, instruction->operands[i]);
    switch (shape.op) {
    case IR_LOAD: return store_read(interpreter->store, builder, shape.operands[0], shape.type);
    case IR_STORE:
        store_write(interpreter->store, builder, shape.operands[0], shape.operands[1]);
        return NULL;
    case IR_COPY:
    case IR_FILL: move_block(interpreter, shape.op, shape.operands); return NULL;
    case IR_CMPXCHG: { /* A guard is set so. */
        IrValue *old = store_read(interpreter->store, builder, shape.operands[0], shape.type);
        if (number_of(interpreter, ir_icmp(builder, IR_EQ, old, shape.operands[1])))
            store_write(interpreter->store, builder, shape.operands[0], shape.operands[2]);
        return old;
    }
    case IR_FENCE: return NULL;
    case IR_UNSUPPORTED: fail_at(builder->module->context, shape.position, "%s", shape.text);
    default:
        if (ir_has(&shape, OP_EFFECT))
            store_refuse_value(builder, &shape);
        return ir_emit(builder, shape);
    }
}

/* Returns NULL at the function's end. */
static const IrBlock *leave(Interpreter *interpreter, const IrExit *exit)
{
    if (!exit->edge_count)
        return NULL;
    IrValue *operand = exit->operand ? value_of(interpreter, exit->operand) : NULL;
    const IrEdge *edge = exit->kind == EXIT_JUMP ? exit->edges : ir_taken_edge(exit, operand);
    if (!edge)
        store_refuse_value(&interpreter->builder, operand);
    IrValue **arguments = ir_values(&interpreter->builder, edge->arguments.count);
    for (uint32_t i = 0; i < edge->arguments.count; i++)
        arguments[i] = value_of(interpreter, edge->arguments.items[i]);
    for (uint32_t i = 0; i < edge->arguments.count; i++)
        interpreter->values[edge->target->parameters.items[i]->id] = arguments[i];
    return edge->target;
}

void interpret(Store *store, const IrFunction *function, uint64_t *steps_left)
{
    IrModule *module = store->module;
    Interpreter interpreter = {
        .builder = {.module = module, .function = NEW(module->arena, IrFunction), .lower = evaluate},
        .store = store,
        .values = NEW_ARRAY(module->arena, IrValue *, module->value_count),
        .steps_left = steps_left};
    IrBuilder *builder = &interpreter.builder;
    builder->block = ir_new_block(builder);
    for (const IrBlock *block = function->blocks.items[0]; block; block = leave(&interpreter, &block->exit)) {
        IR_EACH_INSTRUCTION (instruction, block) {
            builder->position = instruction->position;
            spend_steps(module, steps_left, 1 + instruction->type->scalar_count / BYTES_PER_STEP,
                        builder->position);
            interpreter.values[instruction->id] = execute(&interpreter, instruction);
        }
        spend_steps(module, steps_left, 1 + block->parameters.count + block->exit.case_count / BYTES_PER_STEP,
                    builder->position);
    }
}
