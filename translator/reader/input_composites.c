/* Constant arrays, structs and vectors, a member at a time. An array is gathered as bytes for as long as its
 * members are numbers. */
#include "ir/bytes.h"
#include "reader/input.h"

InputComposite input_begin_composite(const Input *input, IrType *type)
{
    return (InputComposite){.type = type,
                            .base = input->stack.count,
                            .first_byte = input->bytes.count,
                            .takes_numbers = ir_fits_bytes(type)};
}

void input_add_number(Input *input, const InputComposite *composite, uint64_t bits)
{
    uint32_t stride = ir_bytes_stride(composite->type);
    LIST_RESERVE(input->module->arena, input->bytes, (size_t)input->bytes.count + stride);
    char *bytes = input->bytes.items + input->bytes.count;
    for (uint32_t i = 0; i < stride; i++)
        bytes[i] = (char)(bits >> 8 * i);
    input->bytes.count += stride;
}

/* Makes operands of the numbers so far. */
static void give_up_bytes(Input *input, InputComposite *composite)
{
    IrType *type = composite->type;
    for (uint32_t at = composite->first_byte; at < input->bytes.count; at += ir_bytes_stride(type)) {
        IrValue rest = {.op = IR_BYTES, .type = type, .text = input->bytes.items + at};
        input_push(input, ir_constant(input->module, type->element, ir_bytes_element(&rest, 0)));
    }
    input->bytes.count = composite->first_byte;
    composite->takes_numbers = false;
}

void input_add_member(Input *input, InputComposite *composite, IrValue *member)
{
    if (composite->takes_numbers && member->op != IR_CONSTANT)
        give_up_bytes(input, composite);
    if (composite->takes_numbers)
        input_add_number(input, composite, member->bits);
    else
        input_push(input, member);
}

IrValue *input_finish_composite(Input *input, const InputComposite *composite, Position position)
{
    if (!composite->takes_numbers)
        return input_finish_value(input,
                                  (IrValue){.op = IR_COMPOSE, .type = composite->type, .position = position},
                                  composite->base);
    const char *text = arena_string(input->module->arena, input->bytes.items + composite->first_byte,
                                    input->bytes.count - composite->first_byte);
    input->bytes.count = composite->first_byte;
    return ir_value_create(input->module, &(IrValue){.op = IR_BYTES, .type = composite->type, .text = text});
}
