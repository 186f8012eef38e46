/* What special.c and complex.c build their functions from. All of it is for a scalar float or double, and a
 * builder with no flags. */
#ifndef LL2SPV_EXPAND_MATHS_H
#define LL2SPV_EXPAND_MATHS_H

#include "expand/expander.h"

/* A function of math.def, within its bound. `y` is NULL if it takes one operand. Whoever calls this for a
 * builtin lists the function in routines.c. */
IrValue *expand_accurate(Expander *expander, MathFunction function, IrValue *x, IrValue *y);

/* One of two values, of which only the chosen one is computed:
 *
 *     Choice choice = expand_if(builder, condition);
 *     expand_else(&choice, ...the value if it holds...);
 *     result = expand_end_if(&choice, ...the other...); */
typedef struct Choice {
    IrBuilder *builder;
    IrBlock *otherwise, *join;
} Choice;

static inline Choice expand_if(IrBuilder *builder, IrValue *condition)
{
    IrBlock *otherwise = ir_begin_if(builder, condition);
    return (Choice){builder, otherwise, ir_new_block(builder)};
}

static inline void expand_else(const Choice *choice, IrValue *if_true)
{
    ir_jump(choice->builder, choice->join, 1, &if_true);
    choice->builder->block = choice->otherwise;
}

static inline IrValue *expand_end_if(const Choice *choice, IrValue *if_false)
{
    ir_jump(choice->builder, choice->join, 1, &if_false);
    choice->builder->block = choice->join;
    return ir_block_add_parameter(choice->builder->module, choice->join, if_false->type);
}

/* `constant` where the condition holds, and otherwise x. */
static inline IrValue *expand_real_if(IrBuilder *builder, IrValue *condition, double constant, IrValue *x)
{
    return ir_select(builder, condition, ir_real_like(builder, x, constant), x);
}

static inline IrValue *expand_negated_if(IrBuilder *builder, IrValue *condition, IrValue *x)
{
    return ir_select(builder, condition, ir_unary(builder, IR_FNEG, x), x);
}

/* constant - x, or constant / x. */
static inline IrValue *expand_from_real(IrBuilder *builder, IrOp op, double constant, IrValue *x)
{
    return ir_binary(builder, op, ir_real_like(builder, x, constant), x);
}

#endif
