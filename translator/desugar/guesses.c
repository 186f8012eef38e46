#include "desugar/guesses.h"

#include "ir/image.h"

enum { LONGEST_CHAIN = 16 }; /* Unreachable code may use its own result. */

/* Two accesses have the same one if they are of one size, at one constant offset from one pointer. */
static uint64_t key_of_place(const IrValue *pointer, const IrType *type)
{
    uint64_t offset = 0;
    for (int i = 0; i < LONGEST_CHAIN; i++, pointer = pointer->operands[0]) {
        int64_t step = 0;
        bool is_cast = pointer->op == IR_BITCAST || pointer->op == IR_ADDRSPACECAST;
        if (!is_cast && !(pointer->op == IR_GEP && ir_gep_constant_offset(pointer, &step)))
            break;
        offset += (uint64_t)step;
    }
    return hash_mix(hash_mix(pointer->id, offset), type->store_size);
}

static void make_atomic_if_guess(IrValue *load, const Map *exchanges)
{
    const IrType *type = load->type;
    if (!ir_is_composite(type) && map_get(exchanges, key_of_place(load->operands[0], type)) &&
        ir_alignment(load, type->alignment) >= type->store_size)
        load->flags |= FLAG_ATOMIC;
}

void make_first_guesses_atomic(IrModule *module, const IrFunction *function)
{
    Map exchanges = {0};
    if (!ir_is_for(module, "nvptx") && !ir_is_for(module, "amdgcn"))
        return;
    IR_EACH_BLOCK (block, function->blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->op == IR_CMPXCHG)
                *map_place(module->scratch, &exchanges,
                           key_of_place(instruction->operands[0], instruction->operands[1]->type)) =
                    instruction;
        }
    }
    IR_EACH_BLOCK (block, function->blocks) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->op == IR_LOAD)
                make_atomic_if_guess(instruction, &exchanges);
        }
    }
}
