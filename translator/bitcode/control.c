/* Phis, exits and calls. In the records, an operand with a star may have its type after it. */
#include <string.h>

#include "bitcode/decoder.h"

/* The bits beside a calling convention. */
enum { INVOKE_STATES_TYPE = 1 << 13, CALL_STATES_TYPE = 1 << 15, CALL_HAS_FLAGS = 1 << 17 };

/* [type, pairs of a signed distance and a block, flags?] */
Operand read_phi(Decoder *decoder, Record *record)
{
    const FileType *written = take_type(decoder, record);
    input_check_member_type(&decoder->input, written->type, decoder_position(decoder));
    IrValue *phi = body_add_phi(&decoder->body, written->type, decoder_position(decoder));
    while (record->count >= 2) {
        IrValue *value = take_phi_operand(decoder, record, phi->type);
        body_add_phi_entry(&decoder->body, value, take_block(decoder, record), phi->position);
    }
    record_skip(record, 1);
    return (Operand){phi, written};
}

/* [value*?] */
Operand read_return(Decoder *decoder, Record *record)
{
    body_set_return(&decoder->body, record->count ? take_typed_operand(decoder, record).value : NULL);
    return (Operand){0};
}

/* [target], or [if true, if false, condition] */
Operand read_branch(Decoder *decoder, Record *record)
{
    IrBlock *if_true = take_block(decoder, record);
    bool is_conditional = record->count;
    IrBlock *if_false = is_conditional ? take_block(decoder, record) : if_true;
    IrValue *condition = is_conditional ? take_operand(decoder, record, decoder->module->i1) : NULL;
    body_set_branch(&decoder->body, condition, if_true, if_false);
    return (Operand){0};
}

/* [type, selector, default, pairs of a constant's own number and a block] */
Operand read_switch(Decoder *decoder, Record *record)
{
    Body *body = &decoder->body;
    IrType *type = take_type(decoder, record)->type;
    Switch choice = body_begin_switch(body, take_operand(decoder, record, type));
    body_add_successor(body, &choice, take_block(decoder, record));
    while (record->count) {
        IrValue *value = constant_numbered(decoder, record_take(record));
        body_add_case(body, &choice, value, take_block(decoder, record), decoder_position(decoder));
    }
    body_set_switch(body, &choice);
    return (Operand){0};
}

Operand read_unreachable(Decoder *decoder, Record *record)
{
    (void)record;
    ir_block_set_exit(decoder->module, decoder->body.block, EXIT_UNREACHABLE, NULL, 0);
    return (Operand){0};
}

/* Metadata and labels are numbered apart from values, and mean nothing as arguments. */
static IrValue *take_argument(Decoder *decoder, Record *record, IrType *type)
{
    if (type->kind != TYPE_FOREIGN ||
        (strcmp(type->name, "metadata") != 0 && strcmp(type->name, "label") != 0))
        return take_operand(decoder, record, type);
    record_take(record);
    return ir_undefined(decoder->module, type);
}

/* Returns the least alignment that the pointers among the arguments claim. */
static uint32_t push_arguments(Decoder *decoder, Record *record, const IrType *signature, uint32_t attributes)
{
    uint32_t alignment = UINT32_MAX;
    for (uint32_t i = 0; i < signature->count || (signature->is_variadic && record->count); i++) {
        IrValue *argument = i < signature->count ? take_argument(decoder, record, signature->members[i])
                                                 : take_typed_operand(decoder, record).value;
        input_push(&decoder->input, argument);
        if (argument->type->kind != TYPE_POINTER)
            continue;
        uint32_t claimed = attributes_at(decoder, attributes, PLACE_OF_FIRST_PARAMETER + i).alignment;
        alignment = MINIMUM(alignment, MAXIMUM(claimed, 1));
    }
    return alignment;
}

const FileType *take_signature(Decoder *decoder, Record *record)
{
    const FileType *signature = take_type(decoder, record);
    if (signature->type->kind != TYPE_FUNCTION)
        decoder_fail(decoder, "a call has the type of something else");
    return signature;
}

/* [type, callee*, arguments, variadic arguments*] */
static Operand finish_call(Decoder *decoder, Record *record, uint32_t attributes, uint16_t flags)
{
    const FileType *signature = take_signature(decoder, record);
    IrValue *callee = take_callee(decoder, record).value;
    IrValue shape = {.op = IR_CALL, .flags = flags, .type = signature->type->element};
    shape.alignment_code = ir_alignment_code(push_arguments(decoder, record, signature->type, attributes));
    input_push(&decoder->input, callee);
    return finish_instruction(decoder, shape, type_part(decoder, signature, 0));
}

/* [attributes, convention, flags?, ...] */
Operand read_call(Decoder *decoder, Record *record)
{
    uint32_t attributes = take_attribute_list(decoder, record);
    uint64_t convention = record_take(record);
    if (!(convention & CALL_STATES_TYPE))
        decoder_fail_as_old(decoder);
    return finish_call(decoder, record, attributes,
                       convention & CALL_HAS_FLAGS ? float_flags(record_take(record)) : 0);
}

/* [attributes, convention, normal, unwind, ...] */
Operand read_invoke(Decoder *decoder, Record *record)
{
    uint32_t attributes = take_attribute_list(decoder, record);
    if (!(record_take(record) & INVOKE_STATES_TYPE))
        decoder_fail_as_old(decoder);
    IrBlock *normal = take_block(decoder, record);
    body_set_invoke(&decoder->body, normal, take_block(decoder, record));
    return finish_call(decoder, record, attributes, 0);
}
