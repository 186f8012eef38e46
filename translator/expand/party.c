#include "expand/party.h"

/* NULL unless the party is one of IR_WARP's. */
static IrValue *mask_of(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    if (expansion->builtin.party != PARTY_NAMED)
        return expansion->builtin.party == PARTY_WARP ? ir_word(builder, -1) : NULL;
    if (party_width(expansion) > 32)
        return expand_refusal(expansion->expander, builder->module->i32,
                              "a mask of 32 bits cannot name the lanes of a wider warp");
    IrValue *named = expansion->arguments[collective_mask_position(&expansion->builtin)];
    return ir_or(builder, named, ir_bit_range(builder, named->type, party_width(expansion), 32));
}

IrValue *party_meet(const Expansion *expansion, IrMeeting meeting, IrValue *value, IrValue *lane)
{
    IrBuilder *builder = expansion->builder;
    IrValue *mask = mask_of(expansion);
    IrValue *given[] = {value, lane, mask};
    IrValue shape = {.op = party_is_group(expansion->builtin.party) ? IR_GROUP
                           : mask                                   ? IR_WARP
                                                                    : IR_LOCKSTEP,
                     .variant = meeting,
                     .type = value ? builder->module->i32 : NULL,
                     .operands = ir_values(builder, COUNT_OF(given))};
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        if (given[i])
            shape.operands[shape.operand_count++] = given[i];
    }
    return ir_emit(builder, shape);
}

IrValue *party_read(const Expansion *expansion, IrMeeting meeting, IrValue *value, IrValue *lane)
{
    IrBuilder *builder = expansion->builder;
    uint32_t count = ir_limb_count(ir_total_bits(value->type));
    IrPiece *words = NEW_ARRAY(builder->module->scratch, IrPiece, count);
    for (uint32_t i = 0; i < count; i++) {
        int64_t start = 32 * (int64_t)i;
        IrValue *word = ir_gather(builder, &(IrPiece){value, 0}, 1, start, builder->module->i32);
        words[i] = (IrPiece){party_meet(expansion, meeting, word, lane), start};
    }
    return ir_gather(builder, words, count, 0, value->type);
}

IrValue *party_ballot(const Expansion *expansion, IrValue *vote)
{
    IrBuilder *builder = expansion->builder;
    IrPiece words[2] = {{party_meet(expansion, MEET_BALLOT_LOW, vote, NULL), 0}};
    if (party_width(expansion) <= 32)
        return words[0].value;
    words[1] = (IrPiece){party_meet(expansion, MEET_BALLOT_HIGH, vote, NULL), 32};
    return ir_gather(builder, words, COUNT_OF(words), 0, builder->module->i64);
}

/* OpenCL requires every lane to come to an operation of the whole warp, so none has ended. */
IrValue *party_members(const Expansion *expansion)
{
    IrBuilder *builder = expansion->builder;
    if (expansion->builtin.party == PARTY_WARP)
        return ir_warp_members(builder, party_width(expansion));
    return party_ballot(expansion, ir_constant(builder->module, builder->module->i1, 1));
}

IrValue *party_lowest(IrBuilder *builder, IrValue *mask)
{
    return ir_unary(builder, IR_HIGHEST_BIT, ir_and(builder, mask, ir_negate(builder, mask)));
}

IrValue *party_result(const Expansion *expansion, IrValue *number)
{
    if (expansion->result->kind == TYPE_VECTOR)
        return ir_gather(expansion->builder, &(IrPiece){number, 0}, 1, 0, expansion->result);
    return ir_resize(expansion->builder, number, expansion->result->bits, false);
}
