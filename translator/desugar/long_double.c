/* Unoptimised code passes its constants through variables and small functions, so those are followed too. */
#include "desugar/long_double.h"

#include "desugar/quad.h"
#include "support/number.h"
#include "support/text.h"

enum { MOST_STEPS = 500 }; /* For one value. It also ends any recursion. */

/* A change that waits until nothing more has to be evaluated. With no result, the instruction is removed. */
typedef struct Change {
    IrValue *instruction;
    IrValue *result;
    IrValue *scaled, *scale; /* Or it becomes their product. */
} Change;

typedef struct Evaluator {
    IrModule *module;
    Map variables; /* By the id of an alloca, its Variable. */
    Map surveyed;  /* By function. */
    unsigned steps;
    LIST(Change) changes;
} Evaluator;

typedef struct Variable {
    const IrValue *store;
    uint32_t other_uses; /* Besides loads, one store and marks of its lifetime. */
} Variable;

typedef struct Frame {
    const IrFunction *function;
    const struct Frame *caller;
    const IrValue *call;
} Frame;

static bool is_hint(const IrValue *instruction)
{
    const IrSymbol *callee = instruction->op == IR_CALL ? ir_direct_callee(instruction) : NULL;
    return callee && (text_after(callee->name, "llvm.lifetime.") || text_after(callee->name, "llvm.dbg."));
}

/* Typed pointers are cast before their lifetime is marked. */
static Variable *variable_at(Evaluator *evaluator, const IrValue *pointer)
{
    pointer = pointer->op == IR_BITCAST ? pointer->operands[0] : pointer;
    if (pointer->op != IR_ALLOCA)
        return NULL;
    void **place = map_place(evaluator->module->scratch, &evaluator->variables, pointer->id);
    if (!*place)
        *place = NEW(evaluator->module->scratch, Variable);
    return *place;
}

static void note_use(void *state, IrValue **use, IrBlock *block)
{
    (void)block;
    Variable *variable = variable_at(state, *use);
    if (variable)
        variable->other_uses++;
}

static void excuse_plain_uses(Evaluator *evaluator, const IrValue *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        Variable *variable = variable_at(evaluator, instruction->operands[i]);
        if (!variable)
            continue;
        bool is_first_store = instruction->op == IR_STORE && !i && !variable->store;
        bool is_cast = instruction->op == IR_BITCAST && instruction->operands[i]->op == IR_ALLOCA;
        variable->other_uses -=
            is_first_store || is_cast || instruction->op == IR_LOAD || is_hint(instruction);
        variable->store = is_first_store ? instruction : variable->store;
    }
}

static void survey_variables(Evaluator *evaluator, const IrFunction *function)
{
    void **place = map_place(evaluator->module->scratch, &evaluator->surveyed, (uintptr_t)function);
    if (*place)
        return;
    *place = evaluator;
    IR_EACH_BLOCK (block, function->blocks) {
        ir_visit_uses(block, note_use, evaluator);
        IR_EACH_INSTRUCTION (instruction, block)
            excuse_plain_uses(evaluator, instruction);
    }
}

/* All that can ever be at `pointer`, or NULL. */
static const IrValue *only_contents(Evaluator *evaluator, const Frame *frame, const IrValue *pointer)
{
    if (pointer->op == IR_SYMBOL) {
        const IrSymbol *symbol = pointer->symbol->definition;
        return symbol->is_constant && !symbol->is_set_by_host ? symbol->initializer : NULL;
    }
    survey_variables(evaluator, frame->function);
    const Variable *variable = variable_at(evaluator, pointer);
    return variable && variable->store && !variable->other_uses ? variable->store->operands[1] : NULL;
}

static bool is_small(const IrType *type, IrTypeKind kind)
{
    return type->kind == kind && type->bits <= 64;
}

/* An integer counts as unsigned. A literal long double holds its bits, or else a double. */
static bool evaluate_constant(const IrValue *value, Quad *result)
{
    const IrValue *literal = value->op == IR_UNSUPPORTED && value->operand_count ? value->operands[0] : value;
    if (literal->op == IR_ZERO)
        *result = 0;
    else if (literal->op != IR_CONSTANT)
        return false;
    else if (literal->type->bits > 64)
        *result = quad_decode(value->type, literal);
    else
        *result = literal->type->kind == TYPE_FLOAT ? (Quad)float_decode(literal->bits, literal->type->bits)
                                                    : (Quad)literal->bits;
    return true;
}

static bool evaluate(Evaluator *evaluator, const Frame *frame, const IrValue *value, Quad *result);

/* Whether leaving out a call of it changes nothing but its result. */
static bool is_plain(Evaluator *evaluator, const Frame *frame)
{
    IR_EACH_INSTRUCTION (instruction, frame->function->blocks.items[0]) {
        Quad ignored = 0;
        bool has_effect = ir_has(instruction, OP_EFFECT) &&
                          !(instruction->op == IR_STORE && variable_at(evaluator, instruction->operands[0]));
        if (has_effect || (instruction->op == IR_CALL && !is_hint(instruction) &&
                           !evaluate(evaluator, frame, instruction, &ignored)))
            return false;
    }
    return true;
}

static bool evaluate_call(Evaluator *evaluator, const Frame *frame, const IrValue *call, Quad *result)
{
    const IrSymbol *callee = ir_direct_callee(call);
    if (!callee)
        return false;
    if (ir_is_defined(callee)) {
        Frame inner = {callee->function, frame, call};
        const IrExit *exit = &callee->function->blocks.items[0]->exit;
        return exit->kind == EXIT_RETURN && exit->operand && exit->operand->type == call->type &&
               evaluate(evaluator, &inner, exit->operand, result) && is_plain(evaluator, &inner);
    }
    Quad x[3];
    uint32_t count = call->operand_count - 1;
    for (uint32_t i = 0; i < count; i++) {
        if (i == COUNT_OF(x) || call->operands[i]->type != call->type ||
            !evaluate(evaluator, frame, call->operands[i], &x[i]))
            return false;
    }
    if (!quad_has_type(call->type))
        return false;
    if (count != 3 || !text_after(callee->name, "llvm.fmuladd."))
        return count == 1 && quad_apply(call->type, callee->name, x[0], result);
    *result = quad_operate(call->type, IR_FADD, quad_operate(call->type, IR_FMUL, x[0], x[1]), x[2]);
    return true;
}

static bool evaluate_argument(Evaluator *evaluator, const Frame *frame, const IrValue *parameter,
                              Quad *result)
{
    if (!frame->call || parameter->block != frame->function->blocks.items[0] ||
        parameter->parameter_index + 1 >= frame->call->operand_count)
        return false;
    const IrValue *argument = frame->call->operands[parameter->parameter_index];
    return argument->type == parameter->type && evaluate(evaluator, frame->caller, argument, result);
}

static bool convert_to_integer(const IrValue *cast, Quad x, Quad *result)
{
    Quad range = (Quad)low_mask(cast->type->bits) + 1;
    Quad least = cast->op == IR_FPTOSI ? -range / 2 : 0;
    if (!is_small(cast->type, TYPE_INTEGER) || !(x > least - 1 && x < least + range))
        return false;
    *result = (Quad)((x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x) & low_mask(cast->type->bits));
    return true;
}

static bool convert_to_float(const IrType *type, Quad x, Quad *result)
{
    *result = type->bits == 32 ? (Quad)(float)x : type->bits == 64 ? (Quad)(double)x : quad_round(type, x);
    return quad_has_type(type) || (type->kind == TYPE_FLOAT && type->bits >= 32);
}

static bool evaluate_operation(const IrValue *operation, const Quad *x, Quad *result)
{
    const IrType *from = operation->operands[0]->type;
    switch (operation->op) {
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV: *result = quad_operate(from, operation->op, x[0], x[1]); return quad_has_type(from);
    case IR_FNEG: *result = -x[0]; return true;
    case IR_FCMP:
        *result = (operation->variant & (x[0] < x[1]    ? IR_LT
                                         : x[0] > x[1]  ? IR_GT
                                         : x[0] == x[1] ? IR_EQ
                                                        : IR_UNORDERED)) != 0;
        return true;
    case IR_ZEXT: *result = x[0]; return true;
    case IR_FPTOSI:
    case IR_FPTOUI: return convert_to_integer(operation, x[0], result);
    case IR_SITOFP:
        return from->kind == TYPE_INTEGER &&
               convert_to_float(operation->type, (Quad)sign_extend((uint64_t)x[0], from->bits), result);
    case IR_UITOFP:
    case IR_FPEXT:
    case IR_FPTRUNC: return convert_to_float(operation->type, x[0], result);
    default: return false;
    }
}

static bool evaluate(Evaluator *evaluator, const Frame *frame, const IrValue *value, Quad *result)
{
    bool is_number = quad_has_type(value->type) || is_small(value->type, TYPE_INTEGER) ||
                     is_small(value->type, TYPE_FLOAT);
    if (!is_number || ++evaluator->steps > MOST_STEPS)
        return false;
    if (value->op == IR_PARAMETER)
        return evaluate_argument(evaluator, frame, value, result);
    if (value->op == IR_CALL)
        return evaluate_call(evaluator, frame, value, result);
    if (value->op == IR_LOAD) {
        const IrValue *contents = only_contents(evaluator, frame, value->operands[0]);
        return contents && contents->type == value->type && evaluate(evaluator, frame, contents, result);
    }
    if (!ir_has(value, OP_LANEWISE))
        return evaluate_constant(value, result);
    Quad x[2] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (i == COUNT_OF(x) || !evaluate(evaluator, frame, value->operands[i], &x[i]))
            return false;
    }
    return evaluate_operation(value, x, result);
}

static bool evaluate_afresh(Evaluator *evaluator, const Frame *frame, const IrValue *value, Quad *result)
{
    evaluator->steps = 0;
    return evaluate(evaluator, frame, value, result);
}

static void plan(Evaluator *evaluator, Change change)
{
    LIST_PUSH(evaluator->module->scratch, evaluator->changes, change);
}

/* Whatever still uses a long double is refused, so it can stand for any. */
static void plan_constant(Evaluator *evaluator, IrValue *instruction, Quad value)
{
    IrModule *module = evaluator->module;
    IrType *type = instruction->type;
    IrValue *result = type->kind == TYPE_INTEGER ? ir_constant(module, type, (uint64_t)value)
                      : type->kind == TYPE_FLOAT ? ir_float_constant(module, type, (double)value)
                                                 : ir_undefined(module, type);
    plan(evaluator, (Change){.instruction = instruction, .result = result});
}

/* `x *= 0x1p32L` is exact in x's own type. C++'s random numbers are scaled so. */
static void plan_scaling(Evaluator *evaluator, const Frame *frame, IrValue *narrowing)
{
    IrValue *product = narrowing->operands[0];
    for (int side = 0; narrowing->op == IR_FPTRUNC && narrowing->type->kind == TYPE_FLOAT &&
                       product->op == IR_FMUL && product->block && side < 2;
         side++) {
        IrValue *widened = product->operands[side];
        Quad scale = 0;
        if (widened->op != IR_FPEXT || !widened->block || widened->operands[0]->type != narrowing->type ||
            !evaluate_afresh(evaluator, frame, product->operands[!side], &scale))
            continue;
        uint32_t bits = narrowing->type->bits;
        IrValue *constant = ir_float_constant(evaluator->module, narrowing->type, (double)scale);
        if ((Quad)float_decode(constant->bits, bits) != scale ||
            constant->bits & low_mask(float_format(bits).fraction_bits))
            continue;
        plan(evaluator,
             (Change){.instruction = narrowing, .scaled = widened->operands[0], .scale = constant});
        plan_constant(evaluator, product, 0);
        plan_constant(evaluator, widened, 0);
        return;
    }
}

static void plan_instruction(Evaluator *evaluator, const Frame *frame, IrValue *instruction)
{
    Quad value = 0;
    if (instruction->op == IR_STORE && quad_has_type(instruction->operands[1]->type)) {
        const IrValue *pointer = instruction->operands[0];
        if (pointer->op == IR_ALLOCA && only_contents(evaluator, frame, pointer) &&
            evaluate_afresh(evaluator, frame, instruction->operands[1], &value))
            plan(evaluator, (Change){.instruction = instruction});
    } else if (quad_has_type(instruction->type) ||
               (instruction->operand_count && quad_has_type(instruction->operands[0]->type))) {
        if (evaluate_afresh(evaluator, frame, instruction, &value))
            plan_constant(evaluator, instruction, value);
        else if (instruction->operand_count)
            plan_scaling(evaluator, frame, instruction);
    }
}

static void drop_replaced(IrBlock *block)
{
    IrValue *next = ir_block_empty(block);
    while (next) {
        IrValue *instruction = next;
        next = next->next;
        if (!instruction->replacement)
            ir_block_append(block, instruction);
    }
    ir_resolve_uses(block);
}

static void make_change(IrModule *module, const Change *change)
{
    IrValue *instruction = change->instruction;
    if (!change->scaled) {
        instruction->replacement = change->result ? change->result : ir_zero(module, module->i1);
        return;
    }
    instruction->op = IR_FMUL;
    instruction->operand_count = 2;
    instruction->operands =
        arena_copy(module->arena, (IrValue *[]){change->scaled, change->scale}, 2 * sizeof(IrValue *));
}

static bool has_long_doubles(const IrModule *module)
{
    for (uint32_t i = 0; i < module->types.count; i++) {
        if (quad_has_type(module->types.items[i]))
            return true;
    }
    return false;
}

void evaluate_long_doubles(IrModule *module)
{
    Evaluator evaluator = {.module = module};
    IrBlockList blocks = {0};
    bool has_any = has_long_doubles(module);
    for (uint32_t i = 0; has_any && i < module->symbols.count; i++) {
        Frame frame = {.function = module->symbols.items[i]->function};
        for (uint32_t j = 0; frame.function && j < frame.function->blocks.count; j++) {
            LIST_PUSH(module->scratch, blocks, frame.function->blocks.items[j]);
            IR_EACH_INSTRUCTION (instruction, frame.function->blocks.items[j])
                plan_instruction(&evaluator, &frame, instruction);
        }
    }
    for (uint32_t i = 0; i < evaluator.changes.count; i++)
        make_change(module, &evaluator.changes.items[i]);
    for (uint32_t i = 0; evaluator.changes.count && i < blocks.count; i++)
        drop_replaced(blocks.items[i]);
    arena_reset(module->scratch);
}
