/* The __spirv_BuiltIn variables. Each becomes a private variable, which a function fills in before it reads
 * it. It fills in only the lanes that it may read, since the axes that an entry asks for decide the shape of
 * the dispatch that checks it. */
#include "builtins/spirv.h"
#include "ir/image.h"
#include "supply/supply.h"

enum { ALL_LANES = 7, LONGEST_PATH = 8 };

typedef struct Variable {
    IrModule *module;
    const IrSymbol *declared;
    const IrType *element;
    uint32_t lane_count;
    IrSymbol *fillers[3];
} Variable;

/* Whether `value` is the variable's address plus a constant, which is then added to `offset`. */
static bool points_into(const Variable *variable, const IrValue *value, int64_t *offset)
{
    for (int steps = 0; steps < LONGEST_PATH && value->op != IR_SYMBOL; steps++, value = value->operands[0]) {
        int64_t step = 0;
        bool is_cast = value->op == IR_BITCAST || value->op == IR_ADDRSPACECAST;
        if (value->type->kind != TYPE_POINTER ||
            (!is_cast && !(value->op == IR_GEP && ir_gep_constant_offset(value, &step))))
            return false;
        *offset = (int64_t)((uint64_t)*offset + (uint64_t)step);
    }
    return value->op == IR_SYMBOL && value->symbol->definition == variable->declared;
}

static bool is_whole_load(const Variable *variable, const IrValue *value)
{
    int64_t offset = 0;
    return value->op == IR_LOAD && value->type == variable->declared->type &&
           value->type->kind == TYPE_VECTOR && points_into(variable, value->operands[0], &offset) &&
           offset == 0;
}

static bool mentions(const Variable *variable, const IrValue *value)
{
    bool does = points_into(variable, value, &(int64_t){0}) || is_whole_load(variable, value);
    for (uint32_t i = 0; !does && !value->block && i < value->operand_count; i++)
        does = mentions(variable, value->operands[i]);
    return does;
}

/* An address or a whole vector counts only where it is used. */
static unsigned lanes_read_by(const Variable *variable, const IrValue *instruction)
{
    if (mentions(variable, instruction))
        return 0;
    int64_t offset = 0;
    uint64_t lane = ALL_LANES;
    uint64_t size = variable->element->size;
    if (instruction->op == IR_EXTRACT_ELEMENT && is_whole_load(variable, instruction->operands[0]))
        ir_get_constant(instruction->operands[1], &lane);
    else if (instruction->op == IR_LOAD && points_into(variable, instruction->operands[0], &offset) &&
             (uint64_t)offset % size + instruction->type->store_size <= size)
        lane = (uint64_t)offset / size;
    if (lane < variable->lane_count)
        return 1U << lane;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (mentions(variable, instruction->operands[i]))
            return ALL_LANES;
    }
    return 0;
}

static bool passes_on(const Variable *variable, const IrExit *exit)
{
    bool does = exit->operand && mentions(variable, exit->operand);
    for (uint32_t i = 0; i < exit->edge_count; i++) {
        for (uint32_t j = 0; j < exit->edges[i].arguments.count; j++)
            does |= mentions(variable, exit->edges[i].arguments.items[j]);
    }
    return does;
}

static void fill_at_start(const Variable *variable, const IrSymbol *user)
{
    IrModule *module = variable->module;
    const IrBlockList *blocks = &user->function->blocks;
    unsigned lanes = 0;
    IR_EACH_BLOCK (block, *blocks) {
        IR_EACH_INSTRUCTION (instruction, block)
            lanes |= lanes_read_by(variable, instruction);
        lanes |= passes_on(variable, &block->exit) ? ALL_LANES : 0;
    }
    for (uint32_t lane = 0; lane < variable->lane_count; lane++) {
        if (!(lanes >> lane & 1))
            continue;
        IrValue *filler = ir_intern(module, &(IrValue){.op = IR_SYMBOL,
                                                       .type = ir_pointer_type(module, 0),
                                                       .symbol = variable->fillers[lane]});
        IrValue call = {.op = IR_CALL,
                        .type = module->void_type,
                        .position = user->position,
                        .operands = &filler,
                        .operand_count = 1};
        ir_block_prepend(blocks->items[0], ir_value_create(module, &call));
    }
}

/* Its address could then reach a function that has not filled it in. LLVM's own lists are never read. */
static bool is_in_an_initializer(const Variable *variable)
{
    const IrSymbolList *symbols = &variable->module->symbols;
    for (uint32_t i = 0; i < symbols->count; i++) {
        const IrSymbol *symbol = symbols->items[i];
        const IrValue *value = symbol->initializer ? symbol->initializer : symbol->aliasee;
        if (value && !text_after(symbol->name, "llvm.") && mentions(variable, value))
            return true;
    }
    return false;
}

static IrSymbol *define(Variable *variable, const SpirvValue *value)
{
    IrModule *module = variable->module;
    const char *name = variable->declared->name;
    uint32_t bits = variable->element->bits;
    Text text = {.arena = module->arena};
    text_print(&text, "@%s = internal global [4 x i%u] undef, align 32\n", name, bits);
    text_print(&text, "declare i%u @%s(%s)\n", bits, value->function, value->has_axes ? "i32" : "");
    for (uint32_t lane = 0; lane < variable->lane_count; lane++) {
        text_print(&text, "define internal void @fill%u() {\n  %%value = call i%u @%s(%s)\n", lane, bits,
                   value->function, value->has_axes ? text_format(module->scratch, "i32 %u", lane) : "");
        text_print(&text, "  store i%u %%value, ptr getelementptr (i%u, ptr @%s, i32 %u)\n  ret void\n}\n",
                   bits, bits, name, lane);
    }
    Library *library = supply_open(module, &text);
    for (uint32_t lane = 0; lane < variable->lane_count; lane++)
        variable->fillers[lane] = library_load(library, text_format(module->scratch, "fill%u", lane));
    return library_load(library, name);
}

IrSymbol *supply_spirv_variable(IrModule *module, const IrSymbol *declared)
{
    const SpirvValue *value = declared->type ? spirv_variable_named(declared->name) : NULL;
    if (!value)
        return NULL;
    Variable variable = {.module = module,
                         .declared = declared,
                         .element = declared->type->element ? declared->type->element : declared->type,
                         .lane_count = value->has_axes ? 3 : 1};
    bool is_number = variable.element->kind == TYPE_INTEGER &&
                     (variable.element->bits == 32 || variable.element->bits == 64);
    if (!is_number || is_in_an_initializer(&variable))
        return NULL;
    uint32_t count = module->symbols.count;
    IrSymbol *definition = define(&variable, value);
    for (uint32_t i = 0; i < count; i++) {
        if (module->symbols.items[i]->function)
            fill_at_start(&variable, module->symbols.items[i]);
    }
    return definition;
}
