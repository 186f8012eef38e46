/* Between a direction and AMD's coordinates on a cube. */
#include "expand/maths.h"
#include "expand/texture.h"

/* The largest magnitude picks the face. Ties prefer z, then y. */
static IrValue *expand_cube(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    IrValue *v[3];
    IrValue *size[3];
    for (uint32_t i = 0; i < 3; i++) {
        v[i] = ir_lane(builder, expansion->arguments[expansion->count == 1 ? 0 : i], i);
        size[i] = ir_unary(builder, IR_FABS, v[i]);
    }
    IrValue *is_z =
        ir_and(builder, ir_fcmp(builder, IR_GE, size[2], size[0]), ir_fcmp(builder, IR_GE, size[2], size[1]));
    IrValue *is_y = ir_and(builder, ir_not(builder, is_z), ir_fcmp(builder, IR_GE, size[1], size[0]));
    IrValue *major = ir_select(builder, is_z, v[2], ir_select(builder, is_y, v[1], v[0]));
    IrValue *is_back = ir_fcmp_with(builder, IR_LT, major, 0);
    IrValue *axis = ir_select(builder, is_z, ir_word(builder, 4),
                              ir_select(builder, is_y, ir_word(builder, 2), ir_word(builder, 0)));
    IrValue *lanes[] = {
        ir_select(builder, is_y, expand_negated_if(builder, is_back, v[2]), ir_unary(builder, IR_FNEG, v[1])),
        ir_select(builder, is_y, v[0],
                  expand_negated_if(builder, is_back,
                                    ir_select(builder, is_z, v[0], ir_unary(builder, IR_FNEG, v[2])))),
        ir_with_real(builder, IR_FMUL, major, 2),
        ir_cast(builder, IR_UITOFP, ir_add(builder, axis, ir_resize(builder, is_back, 32, false)),
                major->type),
    };
    return expansion->count == 1 ? ir_compose(builder, expansion->result, lanes)
                                 : lanes[expansion->builtin.variant];
}
EXPANDER(CUBE, expand_cube);

/* A direction that is not a number crashes lavapipe 22. */
static IrValue *from_middle(IrBuilder *builder, IrValue *coordinate)
{
    IrValue *distance = ir_with_real(builder, IR_FSUB, coordinate, 1.5);
    IrValue *is_number = ir_fcmp_with(builder, IR_LT, ir_unary(builder, IR_FABS, distance), 0x1p24);
    return ir_select(builder, is_number, distance, ir_real_like(builder, distance, 0));
}

/* Undoes expand_cube() and the shader's scaling. */
void cube_to_direction(IrBuilder *builder, IrValue **lanes)
{
    IrValue *across = from_middle(builder, lanes[0]);
    IrValue *down = from_middle(builder, lanes[1]);
    IrValue *up = ir_unary(builder, IR_FNEG, down);
    IrValue *code = ir_cast(builder, IR_FPTOSI, ir_unary(builder, IR_RINT, lanes[2]), builder->module->i32);
    IrValue *face = ir_with(builder, IR_UMIN, ir_with(builder, IR_AND, code, 7), 5);
    IrValue *is_back = ir_resize(builder, face, 1, false);
    IrValue *is_x = ir_icmp_with(builder, IR_LT, face, 2);
    IrValue *is_z = ir_icmp_with(builder, IR_GE, face, 4);
    IrValue *major = expand_negated_if(builder, is_back, ir_real_like(builder, across, 0.5));
    IrValue *mirrored = expand_negated_if(builder, is_back, across);
    lanes[0] = ir_select(builder, is_x, major, ir_select(builder, is_z, mirrored, across));
    lanes[1] = ir_select(builder, ir_or(builder, is_x, is_z), up, major);
    lanes[2] = ir_select(builder, is_z, major,
                         ir_select(builder, is_x, ir_unary(builder, IR_FNEG, mirrored),
                                   expand_negated_if(builder, is_back, down)));
    lanes[3] = ir_cast(builder, IR_SITOFP, ir_with(builder, IR_ASHR, code, 3), across->type);
}
