/* Appends instructions to a block. Each one is first offered to the running pass and then folded, so a pass
 * may build what it would itself lower, and may leave constants and identities for the builder to
 * clean up. */
#ifndef LL2SPV_CONSTRUCT_BUILDER_H
#define LL2SPV_CONSTRUCT_BUILDER_H

#include "ir/memory.h"

typedef struct IrBuilder IrBuilder;

/* Returns what replaces `instruction`, or NULL to keep it. One that is being built has no block or id yet. */
typedef IrValue *IrLowering(IrBuilder *builder, const IrValue *instruction);

struct IrBuilder {
    IrModule *module;
    IrFunction *function;
    IrBlock *block;
    Position position;
    uint16_t float_flags; /* Given to everything that is built. */
    IrLowering *lower;
    void *state;
    Table *known_values; /* If set, a pure instruction is replaced by an equal one that dominates it. */
};

IrValue *ir_emit(IrBuilder *builder, IrValue shape);

/* The same for an instruction that already exists and is in no list. */
IrValue *ir_emit_again(IrBuilder *builder, IrValue *instruction);

/* A copy of the instruction, but for that operand. */
IrValue *ir_with_first_operand(IrBuilder *builder, const IrValue *instruction, IrValue *operand);

/* What a lowering returns for an instruction with no result. */
IrValue *ir_nothing(IrBuilder *builder);

/* The operands go through an initializer list, which gcc and clang both evaluate from left to right. They
 * differ on function arguments, and the order of instructions must not depend on the compiler. */
#define IR_OPERANDS(...)                                                                                     \
    .operands = (IrValue *[]){__VA_ARGS__},                                                                  \
    .operand_count = sizeof((IrValue *[]){__VA_ARGS__}) / sizeof(IrValue *)

/* An operation whose type follows from its operands. */
IrValue *ir_operate(IrBuilder *builder, IrOp op, unsigned variant, uint32_t count, IrValue **operands);

#define ir_unary(builder, op, x) ir_operate(builder, op, 0, 1, (IrValue *[]){x})
#define ir_binary(builder, op, x, y) ir_operate(builder, op, 0, 2, (IrValue *[]){x, y})
#define ir_ternary(builder, op, x, y, z) ir_operate(builder, op, 0, 3, (IrValue *[]){x, y, z})
#define ir_icmp(builder, predicate, x, y) ir_operate(builder, IR_ICMP, predicate, 2, (IrValue *[]){x, y})
#define ir_fcmp(builder, predicate, x, y) ir_operate(builder, IR_FCMP, predicate, 2, (IrValue *[]){x, y})
#define ir_select(builder, condition, x, y) ir_ternary(builder, IR_SELECT, condition, x, y)
#define ir_add(builder, x, y) ir_binary(builder, IR_ADD, x, y)
#define ir_sub(builder, x, y) ir_binary(builder, IR_SUB, x, y)
#define ir_mul(builder, x, y) ir_binary(builder, IR_MUL, x, y)
#define ir_and(builder, x, y) ir_binary(builder, IR_AND, x, y)
#define ir_or(builder, x, y) ir_binary(builder, IR_OR, x, y)
#define ir_xor(builder, x, y) ir_binary(builder, IR_XOR, x, y)
#define ir_fadd(builder, x, y) ir_binary(builder, IR_FADD, x, y)
#define ir_fsub(builder, x, y) ir_binary(builder, IR_FSUB, x, y)
#define ir_fmul(builder, x, y) ir_binary(builder, IR_FMUL, x, y)
#define ir_fdiv(builder, x, y) ir_binary(builder, IR_FDIV, x, y)

/* A constant of the type of `model`, integer or float. */
IrValue *ir_like(IrBuilder *builder, const IrValue *model, int64_t value);
IrValue *ir_real_like(IrBuilder *builder, const IrValue *model, double value);
IrValue *ir_word(IrBuilder *builder, int64_t value);

/* With a constant as the second operand. */
IrValue *ir_with(IrBuilder *builder, IrOp op, IrValue *x, int64_t constant);
IrValue *ir_with_real(IrBuilder *builder, IrOp op, IrValue *x, double constant);
IrValue *ir_icmp_with(IrBuilder *builder, unsigned predicate, IrValue *x, int64_t constant);
IrValue *ir_fcmp_with(IrBuilder *builder, unsigned predicate, IrValue *x, double constant);

IrValue *ir_not(IrBuilder *builder, IrValue *x);
IrValue *ir_negate(IrBuilder *builder, IrValue *x);

/* These keep the number of lanes, so `scalar` and `bits` describe one lane of the result. */
IrValue *ir_cast(IrBuilder *builder, IrOp op, IrValue *x, IrType *scalar);
IrValue *ir_resize(IrBuilder *builder, IrValue *x, uint32_t bits, bool is_signed);
IrValue *ir_resize_float(IrBuilder *builder, IrValue *x, uint32_t bits);
IrValue *ir_to_bits(IrBuilder *builder, IrValue *x);
IrValue *ir_from_bits(IrBuilder *builder, IrValue *bits, IrType *scalar);

IrValue *ir_extract(IrBuilder *builder, IrValue *composite, uint64_t index);
IrValue *ir_compose(IrBuilder *builder, IrType *type, IrValue **members);

/* These treat a scalar as a vector of one lane. */
IrValue *ir_lane(IrBuilder *builder, IrValue *x, uint32_t lane);
IrValue *ir_from_lanes(IrBuilder *builder, IrType *type, IrValue **lanes);
IrValue *ir_broadcast(IrBuilder *builder, IrValue *x, const IrType *shape);

/* An operation on vectors or aggregates as the same on each member. An operand that is neither serves all. */
IrValue *ir_by_members(IrBuilder *builder, const IrValue *operation);

/* The same bits as a scalar or vector with another number of lanes. Both types must be native. */
IrValue *ir_repack(IrBuilder *builder, IrValue *x, IrType *type);

/* Room for `count` operands, until the pass ends. */
IrValue **ir_values(IrBuilder *builder, size_t count);

IrValue *ir_offset(IrBuilder *builder, IrValue *pointer, int64_t bytes);
IrValue *ir_index(IrBuilder *builder, IrValue *pointer, IrValue *index, uint64_t stride);
IrValue *ir_load(IrBuilder *builder, IrType *type, IrValue *pointer, uint32_t alignment);
void ir_store(IrBuilder *builder, IrValue *pointer, IrValue *value, uint32_t alignment);
IrValue *ir_get(IrBuilder *builder, IrVariable *variable);
void ir_set(IrBuilder *builder, IrVariable *variable, IrValue *value);

IrValue *ir_system_value(IrBuilder *builder, IrSystemValue which, unsigned axis);
IrValue *ir_specialized(IrBuilder *builder, const IrSpecialization *constant);

/* x + width * (y + height * z), of the global or the local id. */
IrValue *ir_linear_id(IrBuilder *builder, IrSystemValue id);
IrValue *ir_group_size(IrBuilder *builder);

/* False for the invocations that only fill up the last group. */
IrValue *ir_is_in_dispatch(IrBuilder *builder);

/* Control flow. Ending a block leaves the builder on it, to be moved to another. */
IrBlock *ir_new_block(IrBuilder *builder);
void ir_end(IrBuilder *builder, IrExitKind kind);
void ir_jump(IrBuilder *builder, IrBlock *target, uint32_t count, IrValue **arguments);
void ir_branch(IrBuilder *builder, IrValue *condition, IrBlock *if_true, IrBlock *if_false);

/* Goes to target number `selector`, counting from 0. With one target it is a jump, and needs no selector. */
void ir_switch(IrBuilder *builder, IrValue *selector, IrBlockList targets);
void ir_pass(IrBuilder *builder, IrEdge *edge, IrValue *argument);

/* What is built between these two runs only if `condition` holds. */
IrBlock *ir_begin_if(IrBuilder *builder, IrValue *condition);
void ir_end_if(IrBuilder *builder, IrBlock *join);

/* Runs what `usual` builds if the condition holds, and otherwise what `rare` does, and gives its result. */
IrValue *ir_choose_path(IrBuilder *builder, IrValue *condition, const IrValue *instruction, IrLowering *usual,
                        IrLowering *rare);

/* A top-tested loop over `count` variables, which are `header`'s parameters inside and after it. */
typedef struct IrLoop {
    IrBlock *header, *after;
    IrValue **variables;
} IrLoop;

IrLoop ir_begin_loop(IrBuilder *builder, uint32_t count, IrValue **initial);
void ir_loop_while(IrBuilder *builder, const IrLoop *loop, IrValue *condition);
void ir_end_loop(IrBuilder *builder, const IrLoop *loop, IrValue **next);

#endif
