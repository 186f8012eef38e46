#include "ir/ir.h"

#include <string.h>

#include "support/number.h"
#include "support/text.h"

#define NATIVE (OP_PURE | OP_LANEWISE | OP_VECTORS)
#define INTEGER_BINARY (NATIVE | OP_IN_LLVM | OP_INTEGER_BINARY)
#define FLOAT_BINARY (OP_PURE | OP_LANEWISE | OP_IN_LLVM | OP_FLOAT_BINARY | OP_ROUNDS)
#define CAST (NATIVE | OP_IN_LLVM | OP_CAST)

const IrOpInfo ir_ops[IR_OP_COUNT] = {
#define OP(id, text, properties, ...) {text, properties},
#include "ir/ops.def"
#undef OP
};

IrModule *ir_module_create(Context *context)
{
    IrModule *module = NEW(&context->arena, IrModule);
    module->context = context;
    module->arena = &context->arena;
    module->scratch = &context->scratch;
    module->void_type = ir_type(module, (IrType){.kind = TYPE_VOID});
    module->i1 = ir_integer_type(module, 1);
    module->i8 = ir_integer_type(module, 8);
    module->i32 = ir_integer_type(module, 32);
    module->i64 = ir_integer_type(module, 64);
    module->f32 = ir_float_type(module, 32);
    module->vec4 = ir_vector_type(module, module->f32, 4);
    return module;
}

IrModule *ir_module_fork(Context *context, const IrModule *parent, Target target)
{
    Arena *arena = &context->arena;
    IrModule *module = arena_copy(arena, parent, sizeof *parent);
    context_borrow_sources(context, parent->context);
    module->context = context;
    module->arena = arena;
    module->scratch = &context->scratch;
    module->target = target;
    module->native.traits = target.traits | FEATURE_INT64;
    LIST_DETACH(arena, module->symbols);
    LIST_DETACH(arena, module->types);
    module->type_table = table_copy(arena, &parent->type_table);
    module->constant_table = table_copy(arena, &parent->constant_table);
    return module;
}

IrSymbol *ir_symbol_create(IrModule *module, const char *name, Position position)
{
    IrSymbol *symbol = NEW(module->arena, IrSymbol);
    *symbol =
        (IrSymbol){.name = name, .position = position, .id = module->symbols.count, .definition = symbol};
    LIST_PUSH(module->arena, module->symbols, symbol);
    return symbol;
}

IrBlock *ir_block_create(IrModule *module, IrFunction *function)
{
    IrBlock *block = NEW(module->arena, IrBlock);
    block->index = function->blocks.count;
    function->is_analyzed = false;
    LIST_PUSH(module->arena, function->blocks, block);
    return block;
}

IrValue *ir_block_add_parameter(IrModule *module, IrBlock *block, IrType *type)
{
    IrValue *parameter = ir_value_create(module, &(IrValue){.op = IR_PARAMETER,
                                                            .type = type,
                                                            .block = block,
                                                            .parameter_index = block->parameters.count});
    LIST_PUSH(module->arena, block->parameters, parameter);
    return parameter;
}

void ir_block_prepend(IrBlock *block, IrValue *instruction)
{
    instruction->block = block;
    instruction->next = block->first;
    block->first = instruction;
    block->last = block->last ? block->last : instruction;
}

void ir_insert_after(IrValue *before, IrValue *instruction)
{
    IrBlock *block = instruction->block = before->block;
    instruction->next = before->next;
    before->next = instruction;
    block->last = block->last == before ? instruction : block->last;
}

IrBlock *ir_block_split(IrModule *module, IrFunction *function, IrBlock *block, IrValue *last)
{
    IrBlock *rest = ir_block_create(module, function);
    rest->exit = block->exit;
    if (last == block->last)
        return rest;
    rest->first = last->next;
    rest->last = block->last;
    block->last = last;
    last->next = NULL;
    IR_EACH_INSTRUCTION (instruction, rest)
        instruction->block = rest;
    return rest;
}

bool ir_is_for(const IrModule *module, const char *architecture)
{
    return module->triple && text_after(module->triple, architecture);
}

void ir_block_splice(IrBlock *block, const IrBlock *other)
{
    if (!other->first)
        return;
    *(block->last ? &block->last->next : &block->first) = other->first;
    block->last = other->last;
}

IrExit *ir_block_set_exit(IrModule *module, IrBlock *block, IrExitKind kind, IrValue *operand,
                          uint32_t edge_count)
{
    block->exit = (IrExit){.kind = kind,
                           .position = block->exit.position,
                           .operand = operand,
                           .edges = NEW_ARRAY(module->arena, IrEdge, edge_count),
                           .edge_count = edge_count};
    return &block->exit;
}

IrValue *ir_value_create(IrModule *module, const IrValue *shape)
{
    if (shape->position)
        module->context->reached = shape->position;
    IrValue *value =
        arena_allocate(module->arena, 1, sizeof *value + shape->operand_count * sizeof(IrValue *));
    *value = *shape;
    value->id = module->value_count++;
    value->operands = (IrValue **)(value + 1);
    for (uint32_t i = 0; i < shape->operand_count; i++)
        value->operands[i] = shape->operands[i];
    return value;
}

bool ir_values_match(const IrValue *a, const IrValue *b)
{
    if (a->op != b->op || a->type != b->type || a->variant != b->variant || a->bits != b->bits ||
        a->operand_count != b->operand_count)
        return false;
    if (b->operand_count == 2 && ir_has(a, OP_COMMUTES) && a->operands[0] == b->operands[1] &&
        a->operands[1] == b->operands[0])
        return true;
    for (uint32_t i = 0; i < b->operand_count; i++) {
        if (a->operands[i] != b->operands[i])
            return false;
    }
    return true;
}

uint64_t ir_value_hash(const IrValue *value)
{
    uint64_t hash =
        hash_mix((uint64_t)value->type->id << 48 | (uint64_t)value->op << 40, value->bits + value->variant);
    if (value->operand_count == 2 && ir_has(value, OP_COMMUTES))
        return hash_mix(hash, hash_mix(0, value->operands[0]->id) + hash_mix(0, value->operands[1]->id));
    for (uint32_t i = 0; i < value->operand_count; i++)
        hash = hash_mix(hash, value->operands[i]->id);
    return hash;
}

static bool is_wide_constant(const IrValue *value)
{
    return value->op == IR_CONSTANT && value->type->kind == TYPE_INTEGER && value->type->bits > 64;
}

static size_t limb_bytes(const IrType *type)
{
    return ir_limb_count(type->bits) * sizeof(uint32_t);
}

static bool same_constant(const void *item, const void *key)
{
    const IrValue *a = item;
    const IrValue *b = key;
    if (is_wide_constant(a) && is_wide_constant(b))
        return a->type == b->type && memcmp(a->limbs, b->limbs, limb_bytes(a->type)) == 0;
    return ir_values_match(a, b);
}

IrValue *ir_intern(IrModule *module, const IrValue *shape)
{
    bool is_wide = is_wide_constant(shape);
    uint64_t hash =
        is_wide ? hash_bytes((const char *)shape->limbs, limb_bytes(shape->type)) : ir_value_hash(shape);
    void **place = table_place(module->arena, &module->constant_table, hash, same_constant, shape);
    if (!*place) {
        IrValue *constant = ir_value_create(module, shape);
        constant->block = NULL;
        constant->name = NULL;
        if (is_wide)
            constant->limbs = arena_copy(module->arena, shape->limbs, limb_bytes(shape->type));
        *place = constant;
    }
    return *place;
}

IrValue *ir_wide_constant(IrModule *module, IrType *type, const uint32_t *limbs)
{
    uint32_t masked[IR_MOST_LIMBS];
    uint32_t count = ir_limb_count(type->bits);
    memcpy(masked, limbs, limb_bytes(type));
    masked[count - 1] &= (uint32_t)low_mask(type->bits - 32 * (count - 1));
    return ir_intern(module, &(IrValue){.op = IR_CONSTANT, .type = type, .limbs = masked});
}

static IrValue *extended_constant(IrModule *module, IrType *type, uint64_t bits, bool is_negative)
{
    if (ir_is_composite(type)) {
        IrValue **members = NEW_ARRAY(module->scratch, IrValue *, type->count);
        for (uint64_t i = 0; i < type->count; i++) {
            bool repeats = i && type->kind != TYPE_STRUCT;
            members[i] =
                repeats ? members[0] : extended_constant(module, ir_member_type(type, i), bits, is_negative);
        }
        IrValue shape = {.op = IR_COMPOSE, .type = type, .operands = members, .operand_count = type->count};
        return ir_intern(module, &shape);
    }
    if (type->kind == TYPE_INTEGER && type->bits > 64) {
        uint32_t limbs[IR_MOST_LIMBS];
        memset(limbs, is_negative ? 0xFF : 0, sizeof limbs);
        limbs[0] = (uint32_t)bits;
        limbs[1] = (uint32_t)(bits >> 32);
        return ir_wide_constant(module, type, limbs);
    }
    return ir_intern(module,
                     &(IrValue){.op = IR_CONSTANT, .type = type, .bits = bits & low_mask(type->bits)});
}

IrValue *ir_constant(IrModule *module, IrType *type, uint64_t bits)
{
    return extended_constant(module, type, bits, false);
}

IrValue *ir_signed_constant(IrModule *module, IrType *type, int64_t value)
{
    return extended_constant(module, type, (uint64_t)value, value < 0);
}

IrValue *ir_float_constant(IrModule *module, IrType *type, double value)
{
    return ir_constant(module, type, float_encode(value, ir_scalar_bits(type)));
}

IrValue *ir_zero(IrModule *module, IrType *type)
{
    return ir_constant(module, type, 0);
}

IrValue *ir_undefined(IrModule *module, IrType *type)
{
    return ir_intern(module, &(IrValue){.op = IR_UNDEF, .type = type});
}

uint32_t ir_constant_limb(const IrValue *constant, uint32_t index)
{
    if (index >= ir_limb_count(constant->type->bits))
        return 0;
    if (is_wide_constant(constant))
        return constant->limbs[index];
    return index < 2 ? (uint32_t)(constant->bits >> 32 * index) : 0;
}

const IrValue *ir_repeated_lane(const IrValue *value)
{
    if (value->op != IR_COMPOSE || value->block || value->type->kind != TYPE_VECTOR)
        return value;
    for (uint32_t i = 1; i < value->operand_count; i++) {
        if (value->operands[i] != value->operands[0])
            return value;
    }
    return value->operands[0];
}

IrType *ir_accessed_type(const IrValue *access)
{
    return access->op == IR_LOAD ? access->type : access->operands[1]->type;
}

uint32_t ir_alignment(const IrValue *instruction, uint32_t otherwise)
{
    return instruction->alignment_code ? (uint32_t)1 << (instruction->alignment_code - 1) : otherwise;
}

uint8_t ir_alignment_code(uint64_t alignment)
{
    return (uint8_t)bit_length(MINIMUM(alignment, 1U << 30));
}

IrSymbol *ir_direct_callee(const IrValue *call)
{
    const IrValue *callee = call->operands[call->operand_count - 1];
    while (!callee->block && ir_has(callee, OP_CAST) && callee->operands[0]->type->kind == TYPE_POINTER)
        callee = callee->operands[0];
    return callee->op == IR_SYMBOL && callee->symbol->definition->function ? callee->symbol->definition
                                                                           : NULL;
}

static void resolve_use(void *state, IrValue **use, IrBlock *block)
{
    (void)state;
    (void)block;
    *use = ir_resolve(*use);
}

void ir_resolve_uses(IrBlock *block)
{
    ir_visit_uses(block, resolve_use, NULL);
}

IrEdge *ir_taken_edge(const IrExit *exit, const IrValue *operand)
{
    if (exit->edge_count <= 1)
        return exit->edge_count ? exit->edges : NULL;
    if (operand->op != IR_CONSTANT)
        return NULL;
    if (exit->kind == EXIT_BRANCH)
        return &exit->edges[!operand->bits];
    for (uint32_t i = 0; i < exit->case_count; i++) {
        if (exit->cases[i].value == operand)
            return &exit->edges[exit->cases[i].edge];
    }
    return exit->edges;
}
