/* One asm statement: its scopes, labels and guards. Each instruction is left to its row in a table. */
#include <string.h>

#include "ptx/instruction.h"
#include "support/number.h"
#include "support/text.h"

Ptx *ptx_create(IrBuilder *builder, bool passes_carries)
{
    Ptx *ptx = NEW(builder->module->arena, Ptx);
    *ptx = (Ptx){.builder = builder, .module = builder->module, .passes_carries = passes_carries};
    ptx->carry = (PtxRegister){.name = "carry", .bits = 1};
    return ptx;
}

void ptx_begin_function(Ptx *ptx)
{
    *ptx = (Ptx){.builder = ptx->builder,
                 .module = ptx->module,
                 .passes_carries = ptx->passes_carries,
                 .carry = ptx->carry,
                 .reserved_memory = ptx->reserved_memory};
}

/* A guard or a label may keep the first .cc from running. */
bool ptx_takes_carry(const char *text)
{
    static const char *const readers[] = {"addc.", "subc.", "madc."};
    const char *written = strpbrk(text, "@:") ? NULL : strstr(text, ".cc");
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        const char *read = strstr(text, readers[i]);
        if (read && (!written || read < written))
            return true;
    }
    return false;
}

static IrBlock *find_label(const Ptx *ptx, const char *name)
{
    for (uint32_t i = 0; i < ptx->labels.count; i++) {
        if (strcmp(ptx->labels.items[i].name, name) == 0)
            return ptx->labels.items[i].block;
    }
    return NULL;
}

static void create_labels(Ptx *ptx, PtxStatementList statements)
{
    ptx->labels.count = 0;
    for (uint32_t i = 0; i < statements.count; i++) {
        const PtxStatement *statement = &statements.items[i];
        if (statement->kind != PTX_LABEL)
            continue;
        if (find_label(ptx, statement->name))
            fail_at(ptx->module->context, ptx->builder->position, "the PTX label %s is defined twice",
                    statement->name);
        LIST_PUSH(ptx->module->scratch, ptx->labels,
                  ((PtxLabel){statement->name, ir_new_block(ptx->builder)}));
    }
}

static void branch(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    ptx_take(ptx, "uni");
    const PtxOperand *label = ptx_next(ptx);
    IrBlock *target = label->kind == PTX_NAME ? find_label(ptx, label->name) : NULL;
    if (!target)
        fail_at(ptx->module->context, ptx->builder->position,
                "a PTX branch must stay within its asm statement");
    ir_jump(ptx->builder, target, 0, NULL);
    ptx->builder->block = ir_new_block(ptx->builder);
}

static void leave_kernel(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    const IrFunction *function = ptx->builder->function;
    if (function->role != ROLE_KERNEL || function->type->element->kind != TYPE_VOID)
        fail_at(ptx->module->context, ptx->builder->position,
                "the PTX instruction exit is supported only in a kernel's own body");
    ir_end(ptx->builder, EXIT_RETURN);
    ptx->builder->block = ir_new_block(ptx->builder);
}

static void trap(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    if (!source_intrinsic(ptx->builder, "llvm.trap", ptx->module->void_type, 0, NULL))
        ptx_refuse(ptx);
}

static void ignore(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    ptx->statement->modifiers.count = 0;
    ptx->operands_taken = ptx->statement->operands.count;
}

/* Dispatches never overlap, so none has to wait for the one before. */
static const PtxRow control_rows[] = {
    {"bra", .handle = branch, .has_effect = true},
    {"exit", .handle = leave_kernel, .has_effect = true},
    {"trap", .handle = trap, .has_effect = true},
    {"brkpt", .handle = trap, .has_effect = true},
    {"nanosleep", .handle = ignore},
    {"pmevent", .handle = ignore},
    {"prefetch", .handle = ignore},
    {"prefetchu", .handle = ignore},
    {"applypriority", .handle = ignore},
    {"discard", .handle = ignore},
    {"setmaxnreg", .handle = ignore},
    {"griddepcontrol", .handle = ignore},
    {0},
};

static const PtxRow *find_row(const Ptx *ptx)
{
    static const PtxRow *const tables[] = {
        ptx_float_rows,  ptx_integer_rows, ptx_bit_rows,   ptx_comparison_rows, ptx_conversion_rows,
        ptx_memory_rows, ptx_warp_rows,    ptx_video_rows, ptx_image_rows,      control_rows};
    for (size_t i = !ptx_names_float_type(ptx->statement); i < COUNT_OF(tables); i++) {
        for (const PtxRow *row = tables[i]; row->name; row++) {
            if (strcmp(row->name, ptx->statement->name) == 0)
                return row;
        }
    }
    ptx_refuse(ptx);
}

static void require_understood(const Ptx *ptx)
{
    for (uint32_t i = 0; i < ptx->statement->modifiers.count; i++) {
        if (ptx->statement->modifiers.items[i])
            ptx_refuse(ptx);
    }
    if (ptx_has_next(ptx))
        ptx_refuse(ptx);
}

/* Results come out of the branch as parameters, and then the guard selects them like any others. */
static void handle_in_branch(Ptx *ptx, const PtxRow *row, IrValue *guard)
{
    IrBuilder *builder = ptx->builder;
    IrBlock *before = builder->block;
    IrBlock *join = ir_begin_if(builder, guard);
    row->handle(ptx, row);
    IrBlock *last = builder->block;
    ir_end_if(builder, join);
    for (uint32_t i = 0; i < ptx->writes.count; i++) {
        IrValue **value = &ptx->writes.items[i].value;
        ir_pass(builder, &last->exit.edges[0], *value);
        ir_pass(builder, &before->exit.edges[1], ir_undefined(builder->module, (*value)->type));
        *value = ir_block_add_parameter(ptx->module, join, (*value)->type);
    }
}

static void run_instruction(Ptx *ptx)
{
    const PtxRow *row = find_row(ptx);
    IrValue *guard = ptx->statement->guard ? ptx_read(ptx, ptx->statement->guard, PTX_PREDICATE) : NULL;
    ptx->operands_taken = ptx->writes.count = 0;
    if (guard && row->has_effect)
        handle_in_branch(ptx, row, guard);
    else
        row->handle(ptx, row);
    require_understood(ptx);
    for (uint32_t i = 0; i < ptx->writes.count; i++) {
        PtxWrite write = ptx->writes.items[i];
        if (ptx->labels.count && !write.target->is_in_memory)
            fail_at(ptx->module->context, ptx->builder->position,
                    "PTX with labels must not write to its inputs");
        if (guard && (write.target->value || write.target->is_in_memory))
            write.value =
                ir_select(ptx->builder, guard, write.value,
                          source_reinterpret(ptx->builder, ptx_get(ptx, write.target), write.value->type));
        ptx_set(ptx, write.target, write.value);
    }
}

static void declare(Ptx *ptx, bool is_in_memory)
{
    const PtxStatement *declaration = ptx->statement;
    if (!declaration->operands.count)
        return;
    if (declaration->modifiers.count != 1)
        ptx_refuse(ptx);
    PtxType type = ptx_take_type(ptx);
    for (uint32_t i = 0; i < declaration->operands.count; i++) {
        PtxRegister *declared = NEW(ptx->module->scratch, PtxRegister);
        *declared = (PtxRegister){.name = declaration->operands.items[i].name,
                                  .bits = type.bits * type.lanes,
                                  .depth = ptx->depth,
                                  .is_in_memory = is_in_memory};
        LIST_PUSH(ptx->module->scratch, ptx->registers, declared);
    }
}

static void close_scope(Ptx *ptx)
{
    ptx->depth -= ptx->depth > 0;
    while (ptx->registers.count && LIST_LAST(ptx->registers)->depth > ptx->depth)
        ptx->registers.count--;
    ptx->lasting_count = MINIMUM(ptx->lasting_count, ptx->registers.count);
}

/* By statement, whether its scope is still open at the end. Later asm statements can use what it declares. */
static bool *find_lasting(Ptx *ptx, PtxStatementList statements)
{
    bool *is_lasting = NEW_ARRAY(ptx->module->scratch, bool, statements.count);
    for (uint32_t i = statements.count, depth = 0; i-- > 0;) {
        depth += statements.items[i].kind == PTX_CLOSE;
        depth -= statements.items[i].kind == PTX_OPEN && depth;
        is_lasting[i] = !depth;
    }
    return is_lasting;
}

static void run_statements(Ptx *ptx, PtxStatementList statements)
{
    const bool *is_lasting = find_lasting(ptx, statements);
    for (uint32_t i = 0; i < statements.count; i++) {
        ptx->statement = &statements.items[i];
        switch (ptx->statement->kind) {
        case PTX_OPEN: ptx->depth++; break;
        case PTX_CLOSE: close_scope(ptx); break;
        case PTX_LABEL: ir_end_if(ptx->builder, find_label(ptx, ptx->statement->name)); break;
        case PTX_DECLARATION: declare(ptx, is_lasting[i] || ptx->labels.count); break;
        case PTX_INSTRUCTION: run_instruction(ptx); break;
        }
    }
}

/* The constraint says how wide the register is, and a narrower value is extended. Zero if there is no
 * register. */
static uint32_t width_of_binding(const PtxBinding *binding)
{
    static const uint8_t widths[128] = {
        ['c'] = 16, ['h'] = 16, ['r'] = 32, ['f'] = 32, ['l'] = 64, ['d'] = 64, ['N'] = 64};
    const IrType *type = binding->type || !binding->value ? binding->type : binding->value->type;
    if (binding->address || !type || type->unsupported_part || !ir_total_bits(type))
        return 0;
    return MAXIMUM(widths[binding->letter & 0x7F], ir_total_bits(type));
}

static void bind(Ptx *ptx, PtxRegister *bound, const PtxBinding *binding)
{
    IrValue *value = binding->value;
    *bound = (PtxRegister){.name = "operand", .bits = width_of_binding(binding)};
    /* An input stays as it is, so that a pointer is still one after a label. */
    bound->is_in_memory = ptx->labels.count && binding->type;
    if (!value || !bound->bits)
        return;
    uint32_t width = ir_total_bits(value->type);
    if (width != bound->bits)
        value = ir_resize(
            ptx->builder,
            source_reinterpret(ptx->builder, value, ir_integer_type(ptx->module, MAXIMUM(width, 1))),
            bound->bits, false);
    ptx_set(ptx, bound, value);
}

static PtxOperand operand_for(const PtxBinding *binding, uint32_t index)
{
    const IrValue *value = binding->value;
    uint32_t width = width_of_binding(binding);
    if ((binding->letter != 'n' && binding->letter != 'i') || binding->type || !value ||
        value->op != IR_CONSTANT || !width || width > 64)
        return (PtxOperand){.kind = PTX_BINDING, .bits = index};
    if (value->type->kind == TYPE_INTEGER)
        return (PtxOperand){.kind = PTX_INTEGER, .bits = (uint64_t)sign_extend(value->bits, width)};
    return (PtxOperand){.kind = PTX_REAL, .bits = value->bits, .width = width};
}

static PtxStatementList parse(Ptx *ptx, const char *text, const PtxBinding *bindings, uint32_t count)
{
    PtxOperandList operands = {0};
    for (uint32_t i = 0; i < count; i++)
        LIST_PUSH(ptx->module->scratch, operands, operand_for(&bindings[i], i));
    return ptx_parse(ptx->module->context, ptx->builder->position, text, operands);
}

void ptx_run(Ptx *ptx, const char *text, bool is_volatile, PtxBinding *bindings, uint32_t count)
{
    PtxStatementList statements = parse(ptx, text, bindings, count);
    create_labels(ptx, statements);
    ptx->registers.count = ptx->lasting_count;
    ptx->depth = ptx->lasting_depth;
    ptx->is_volatile = is_volatile;
    ptx->carry.is_in_memory = ptx->passes_carries || ptx->labels.count;
    ptx->carry.value = NULL;
    ptx->bindings = NEW_ARRAY(ptx->module->scratch, PtxRegister, count);
    ptx->binding_count = count;
    for (uint32_t i = 0; i < count; i++)
        bind(ptx, &ptx->bindings[i], &bindings[i]);
    run_statements(ptx, statements);
    ptx->lasting_count = ptx->registers.count;
    ptx->lasting_depth = ptx->depth;
    for (uint32_t i = 0; i < count; i++) {
        if (bindings[i].type && ptx->bindings[i].bits)
            bindings[i].value = ptx_get(ptx, &ptx->bindings[i]);
    }
}
