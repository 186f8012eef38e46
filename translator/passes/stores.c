/* Four bytes of constants that are stored one after another to a private object become one word. Code that
 * wipes a secret does that, through a volatile pointer, so that LLVM leaves it as it is. Each such byte would
 * cost a load and a store in an array of words, and would make promotion cut the words of the object into
 * bytes. */
#include "passes/passes.h"

enum { WORD_BYTES = 4 };

/* Stores that so far cover the start of one word. */
typedef struct Run {
    const IrObject *object;
    int64_t start;
    uint32_t size, bits;
    IrValue *stores[WORD_BYTES];
    uint32_t count;
} Run;

bool is_narrow_constant_store(const IrValue *value)
{
    if (value->op != IR_STORE || value->flags & FLAG_ATOMIC || value->operands[1]->op != IR_CONSTANT)
        return false;
    const IrType *type = value->operands[1]->type;
    return type->kind == TYPE_INTEGER && (type->bits == 8 || type->bits == 16);
}

/* Adds the store to the run, or else begins another with it. Returns false if it can do neither. */
static bool extend(Run *run, IrValue *store)
{
    int64_t offset = 0;
    const IrObject *object = ir_constant_address(store->operands[0], &offset);
    if (!object || object->storage != STORAGE_PRIVATE || offset < 0 || offset >= object->size)
        return false;
    if (object != run->object || offset != run->start + run->size)
        *run = (Run){.object = object, .start = offset};
    run->bits |= (uint32_t)store->operands[1]->bits << 8 * run->size;
    run->size += (uint32_t)store->operands[1]->type->store_size;
    run->stores[run->count++] = store;
    return run->start % WORD_BYTES == 0 && run->size <= WORD_BYTES;
}

/* The first store takes the whole word, and the others are marked for removal. */
static void merge(IrModule *module, const Run *run, bool *is_merged)
{
    run->stores[0]->operands[1] = ir_constant(module, module->i32, run->bits);
    run->stores[0]->alignment_code = ir_alignment_code(WORD_BYTES);
    for (uint32_t i = 1; i < run->count; i++)
        is_merged[run->stores[i]->id] = true;
}

static bool merge_in_block(IrModule *module, const IrBlock *block, bool *is_merged)
{
    bool changed = false;
    Run run = {0};
    IR_EACH_INSTRUCTION (instruction, block) {
        if (ir_has(instruction, OP_PURE))
            continue;
        if (!is_narrow_constant_store(instruction) || !extend(&run, instruction)) {
            run = (Run){0};
        } else if (run.size == WORD_BYTES) {
            merge(module, &run, is_merged);
            run = (Run){0};
            changed = true;
        }
    }
    return changed;
}

static IrValue *drop_merged(IrBuilder *builder, const IrValue *instruction)
{
    const bool *is_merged = builder->state;
    return instruction->op == IR_STORE && instruction->block && is_merged[instruction->id]
               ? ir_nothing(builder)
               : NULL;
}

bool merge_stores(Program *program)
{
    IrModule *module = program->module;
    bool *is_merged = NEW_ARRAY(module->scratch, bool, module->value_count);
    bool changed = false;
    IR_EACH_BLOCK (block, program->function->blocks)
        changed |= merge_in_block(module, block, is_merged);
    if (changed)
        ir_rewrite(module, program->function, &(IrRewrite){.state = is_merged, .lower = drop_merged});
    return changed;
}
