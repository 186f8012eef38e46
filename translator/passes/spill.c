#include "passes/spill.h"

#include "ir/flow.h"

typedef struct Spill {
    IrVariable *variable;
    IrValue *base;        /* Of a sum with a constant, as it was before any repair. */
    IrValue *latest_copy; /* What stands for the value in the last block that needed it. */
} Spill;

typedef struct Use {
    IrValue **place;
    IrBlock *block;
} Use;

struct Spiller {
    IrBuilder builder;
    Map spills; /* By id. */
    Slots slots;
    LIST(Use) undominated;
};

Spiller *spiller_create(Program *program)
{
    IrModule *module = program->module;
    Spiller *spiller = NEW(module->scratch, Spiller);
    spiller->builder = (IrBuilder){.module = module, .function = program->function};
    return spiller;
}

static Spill *spill_of(Spiller *spiller, const IrValue *value)
{
    Arena *scratch = spiller->builder.module->scratch;
    void **place = map_place(scratch, &spiller->spills, value->id);
    return *place = *place ? *place : NEW(scratch, Spill);
}

IrVariable *spill_value(Spiller *spiller, IrValue *value)
{
    Spill *spill = spill_of(spiller, value);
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
    IrValue **get = &spill_of(spiller, *use)->latest_copy;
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
    Spill *spill = spill_of(spiller, *use);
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

static void note_use(void *state, IrValue **use, IrBlock *block)
{
    Spiller *spiller = state;
    if (!(*use)->block || (*use)->block == block || ir_dominates((*use)->block, block))
        return;
    LIST_PUSH(spiller->builder.module->scratch, spiller->undominated, ((Use){use, block}));
    if (is_constant_offset(*use))
        spill_of(spiller, *use)->base = (*use)->operands[0];
}

void repair_dominance(Program *program, Slots slots)
{
    Spiller *spiller = spiller_create(program);
    spiller->slots = slots;
    IR_EACH_BLOCK (block, program->function->blocks)
        ir_visit_uses(block, note_use, spiller);
    for (uint32_t i = 0; i < spiller->undominated.count; i++) {
        Use use = spiller->undominated.items[i];
        (spill_of(spiller, *use.place)->base ? add_again : spill_use)(spiller, use.place, use.block);
    }
}
