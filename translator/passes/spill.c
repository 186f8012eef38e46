#include "passes/spill.h"

#include "ir/flow.h"

typedef struct Spill {
    IrVariable *variable;
    IrValue *base;        /* Of a sum with a constant, as it was before any repair. */
    IrValue *latest_copy; /* What stands for the value in the last block that needed it. */
} Spill;

struct Spiller {
    IrBuilder builder;
    Spill *spills; /* By id. */
    Slots slots;
};

Spiller *spiller_create(Program *program)
{
    IrModule *module = program->module;
    Spiller *spiller = NEW(module->scratch, Spiller);
    spiller->builder = (IrBuilder){.module = module, .function = program->function};
    spiller->spills = NEW_ARRAY(module->scratch, Spill, module->value_count);
    return spiller;
}

IrVariable *spill_value(Spiller *spiller, IrValue *value)
{
    Spill *spill = &spiller->spills[value->id];
    if (!spill->variable) {
        IrVariable *slot = value->id < spiller->slots.count ? spiller->slots.by_id[value->id] : NULL;
        spill->variable = slot ? slot : ir_variable_create(spiller->builder.module, value->type, value->name);
        spiller->builder.block = value->block;
        ir_set(&spiller->builder, spill->variable, value);
    }
    return spill->variable;
}

void spill_use(Spiller *spiller, IrValue **use, IrBlock *block)
{
    IrVariable *variable = spill_value(spiller, *use);
    IrValue **get = &spiller->spills[(*use)->id].latest_copy;
    if (!*get || (*get)->block != block) {
        *get = ir_value_create(spiller->builder.module,
                               &(IrValue){.op = IR_GET, .type = variable->type, .variable = variable});
        ir_block_prepend(block, *get);
    }
    *use = *get;
}

/* The fields of an object are many offsets from one base. Adding each again leaves only the base to keep. */
static void add_again(Spiller *spiller, IrValue **use, IrBlock *block)
{
    Spill *spill = &spiller->spills[(*use)->id];
    if (!spill->latest_copy || spill->latest_copy->block != block) {
        IrValue *sum = spill->latest_copy = ir_value_create(spiller->builder.module, *use);
        sum->operands[0] = spill->base;
        if (ir_dominates(spill->base->block, block)) {
            ir_block_prepend(block, sum);
        } else {
            spill_use(spiller, &sum->operands[0], block);
            ir_insert_after(sum->operands[0], sum);
        }
    }
    *use = spill->latest_copy;
}

static bool is_broken(const IrValue *use, const IrBlock *block)
{
    return use->block && !ir_dominates(use->block, block);
}

static void note_broken(void *state, IrValue **use, IrBlock *block)
{
    *(bool *)state |= is_broken(*use, block);
}

static bool needs_repair(const IrFunction *function)
{
    bool needs = false;
    for (uint32_t i = 0; !needs && i < function->blocks.count; i++)
        ir_visit_uses(function->blocks.items[i], note_broken, &needs);
    return needs;
}

static void repair_use(void *state, IrValue **use, IrBlock *block)
{
    Spiller *spiller = state;
    if (is_broken(*use, block))
        (spiller->spills[(*use)->id].base ? add_again : spill_use)(spiller, use, block);
}

static void note_bases(Spiller *spiller, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        if (is_constant_offset(instruction))
            spiller->spills[instruction->id].base = instruction->operands[0];
    }
}

void repair_dominance(Program *program, Slots slots)
{
    if (!needs_repair(program->function))
        return;
    Spiller *spiller = spiller_create(program);
    spiller->slots = slots;
    for (uint32_t i = 0; i < program->function->blocks.count; i++)
        note_bases(spiller, program->function->blocks.items[i]);
    for (uint32_t i = 0; i < program->function->blocks.count; i++)
        ir_visit_uses(program->function->blocks.items[i], repair_use, spiller);
}
