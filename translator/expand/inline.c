/* Copies a function's reachable blocks in place of a call. A branch on a constant copies only the
 * side taken. */
#include "expand/expander.h"
#include "ir/bytes.h"
#include "ir/legal.h"
#include "support/demangle.h"
#include "support/text.h"

enum { MOST_CALLERS_LISTED = 12, MOST_UNKNOWN_SCALARS = 16 };

typedef struct Return {
    IrBlock *block;
    IrValue *value;
} Return;

typedef struct Inlining {
    Expander *expander;
    IrBuilder *builder;
    IrBlock **copies; /* By the original's index. */
    IrBlockList waiting;
    LIST(Return) returns;
} Inlining;

IrValue *expand_stand_in(Expander *expander, IrType *type)
{
    return expand_is_copied(type) ? ir_zero(expander->module, type) : ir_nothing(&expander->builder);
}

static void print_chain(Text *text, const Frame *frame, int room)
{
    bool has_caller = frame->caller && !frame->caller->symbol->is_wrapper;
    if (has_caller && room)
        print_chain(text, frame->caller, room - 1);
    text_print(text, "%s%.80s",
               !has_caller ? ""
               : room      ? " -> "
                           : "... -> ",
               demangle(text->arena, frame->symbol->name, false));
}

/* A constant would fold away the code that depends on it, and with that any further obstacles. */
static IrValue *unknown_value(Expander *expander, IrType *type)
{
    IrBuilder *builder = &expander->builder;
    if (!expand_is_copied(type) || type->scalar_count > MOST_UNKNOWN_SCALARS || !type->scalar_count)
        return expand_stand_in(expander, type);
    if (!ir_is_composite(type)) {
        IrValue *word = ir_specialized(builder, NEW(expander->module->arena, IrSpecialization));
        return ir_from_bits(builder, ir_resize(builder, word, type->bits, true), type);
    }
    IrValue **members = ir_values(builder, type->count);
    for (uint64_t i = 0; i < type->count; i++)
        members[i] = unknown_value(expander, ir_member_type(type, i));
    return ir_compose(builder, type, members);
}

IrValue *expand_refusal(Expander *expander, IrType *type, const char *reason)
{
    Text text = {.arena = expander->module->arena};
    text_print(&text, "%s", reason);
    if (expander->frame) {
        text_print(&text, CALL_CHAIN_START);
        print_chain(&text, expander->frame, MOST_CALLERS_LISTED);
        text_print(&text, ")");
    }
    IrValue *refusal =
        ir_emit(&expander->builder, (IrValue){.op = IR_UNSUPPORTED, .text = text_string(&text)});
    if (!expander->first_refusal)
        expander->first_refusal = refusal;
    return unknown_value(expander, type);
}

static void record_copy(Expander *expander, const IrValue *original, IrValue *copy)
{
    LIST_RESERVE(expander->module->scratch, expander->copies, original->id + 1);
    expander->copies.items[original->id] = copy;
    if (copy->block && !copy->name && !expander->frame->symbol->is_in_library)
        copy->name = original->name;
}

static IrValue *expand_bytes(Expander *expander, const IrValue *bytes)
{
    IrValue **members = ir_values(&expander->builder, bytes->type->count);
    for (uint64_t i = 0; i < bytes->type->count; i++)
        members[i] = ir_constant(expander->module, bytes->type->element, ir_bytes_element(bytes, i));
    return ir_compose(&expander->builder, bytes->type, members);
}

static IrValue *expand_symbol(Expander *expander, const IrValue *reference)
{
    IrSymbol *symbol = reference->symbol->definition;
    if (symbol->aliasee)
        return ir_cast(&expander->builder, IR_ADDRSPACECAST, expand_value(expander, symbol->aliasee),
                       reference->type);
    if (ir_constant_buffer_of(reference->type) >= 0)
        return expand_refusal(expander, reference->type,
                              "a global variable in a constant buffer's address space is not supported");
    if (!symbol->function && !symbol->initializer && symbol->address_space == ADDRESS_SPACE_WORKGROUP)
        ir_set_symbol_object(expander->module, symbol,
                             expand_resource(expander, entry_dynamic_shared(expander->entry))->object);
    return ir_object_address(expander->module, ir_symbol_object(expander->module, symbol), reference->type);
}

static IrValue *expand_instruction(Expander *expander, const IrValue *original)
{
    if (original->op == IR_UNSUPPORTED)
        return expand_refusal(expander, original->type, original->text);
    if (original->op == IR_CALL)
        return expand_call(expander, original);
    if (expand_takes_drafts(original))
        return expand_with_drafts(expander, original);
    const IrType *unsupported = original->type->unsupported_part;
    IrValue *few[4];
    IrValue **operands = original->operand_count <= COUNT_OF(few)
                             ? few
                             : ir_values(&expander->builder, original->operand_count);
    for (uint32_t i = 0; i < original->operand_count; i++) {
        unsupported = unsupported ? unsupported : original->operands[i]->type->unsupported_part;
        operands[i] = expand_value(expander, original->operands[i]);
    }
    if (unsupported)
        return expand_refusal(expander, original->type,
                              ir_type_refusal(expander->module->scratch, unsupported));
    return expand_operation(expander, original, operands);
}

IrValue *expand_value(Expander *expander, IrValue *value)
{
    if (value->block)
        return expander->copies.items[value->id];
    if (!expand_is_copied(value->type))
        return ir_nothing(&expander->builder);
    switch (value->op) {
    case IR_CONSTANT: return value;
    case IR_UNDEF:
    case IR_ZERO: return ir_zero(expander->module, value->type);
    case IR_BYTES: return expand_bytes(expander, value);
    case IR_SYMBOL: return expand_symbol(expander, value);
    default: return expand_instruction(expander, value);
    }
}

static void expand_edge(Inlining *inlining, const IrEdge *original, IrEdge *edge)
{
    Expander *expander = inlining->expander;
    IrBlock *target = original->target;
    IrBlock **copy = &inlining->copies[target->index];
    if (!*copy) {
        *copy = ir_new_block(inlining->builder);
        (*copy)->name = target->name;
        LIST_PUSH(expander->module->scratch, inlining->waiting, target);
    }
    edge->target = *copy;
    LIST_RESERVE(expander->module->arena, edge->arguments, original->arguments.count);
    for (uint32_t i = 0; i < original->arguments.count; i++) {
        if (expand_is_copied(original->arguments.items[i]->type))
            ir_pass(inlining->builder, edge, expand_value(expander, original->arguments.items[i]));
    }
}

/* SPIR-V switches on 32 or 64 bits and has a limit on cases. Any other switch picks an edge's
 * number first. */
static void expand_cases(IrBuilder *builder, const IrExit *original, IrExit *exit)
{
    uint32_t bits = exit->operand->type->bits;
    bool is_direct =
        bits <= ir_widest_integer(builder->module->target) && original->case_count <= LIMIT_SWITCH_CASES;
    IrValue *selector =
        is_direct ? ir_resize(builder, exit->operand, ir_holding_width(bits), false) : ir_word(builder, 0);
    for (uint32_t i = 0; !is_direct && i < original->case_count; i++) {
        const IrCase *entry = &original->cases[i];
        selector = ir_select(builder, ir_icmp(builder, IR_EQ, exit->operand, entry->value),
                             ir_word(builder, entry->edge), selector);
    }
    exit->operand = selector;
    exit->case_count = is_direct ? original->case_count : original->edge_count - 1;
    exit->cases = NEW_ARRAY(builder->module->arena, IrCase, exit->case_count);
    for (uint32_t i = 0; i < exit->case_count; i++) {
        exit->cases[i].value =
            ir_constant(builder->module, selector->type, is_direct ? original->cases[i].value->bits : i + 1);
        exit->cases[i].edge = is_direct ? original->cases[i].edge : i + 1;
    }
}

static void expand_branch(Inlining *inlining, const IrExit *original, IrValue *operand)
{
    IrBuilder *builder = inlining->builder;
    const IrEdge *taken = ir_taken_edge(original, operand);
    IrExit *exit = ir_block_set_exit(builder->module, builder->block, taken ? EXIT_JUMP : original->kind,
                                     taken ? NULL : operand, taken ? 1 : original->edge_count);
    if (exit->kind == EXIT_SWITCH)
        expand_cases(builder, original, exit);
    for (uint32_t i = 0; i < exit->edge_count; i++)
        expand_edge(inlining, taken ? taken : &original->edges[i], &exit->edges[i]);
}

static void expand_exit(Inlining *inlining, const IrExit *original)
{
    Expander *expander = inlining->expander;
    IrBuilder *builder = inlining->builder;
    IrValue *operand = original->operand ? expand_value(expander, original->operand) : ir_nothing(builder);
    builder->block->exit.position = builder->position;
    if (original->kind == EXIT_RETURN) {
        LIST_PUSH(expander->module->scratch, inlining->returns, ((Return){builder->block, operand}));
    } else if (original->kind == EXIT_UNREACHABLE) {
        ir_jump(builder, expander->end, 0, NULL);
    } else {
        if (original->operand && !expand_is_copied(original->operand->type))
            operand = expand_refusal(expander, expander->module->i32,
                                     ir_type_refusal(expander->module->scratch, original->operand->type));
        expand_branch(inlining, original, operand);
    }
}

static void count_work(Expander *expander)
{
    if (++expander->work <= LIMIT_INLINED_INSTRUCTIONS)
        return;
    const IrValue *refusal = expander->first_refusal; /* Inlining mutual recursion gets here too. */
    if (refusal)
        fail_at(expander->module->context, refusal->position, "%s", refusal->text);
    fail_at(expander->module->context, expander->builder.position,
            "inlining makes the program grow past the limit of %d instructions", LIMIT_INLINED_INSTRUCTIONS);
}

/* Code from the maths library keeps the position of its call, and is never relaxed. */
static void take_context(Expander *expander, Position position, uint16_t flags)
{
    bool is_library = expander->frame->symbol->is_in_library;
    bool is_fast = !is_library && expander->entry->options.flags & LL2SPV_FAST_MATH;
    if (!is_library)
        expander->builder.position = position;
    expander->builder.float_flags = is_fast ? FLAGS_FAST : flags & FLAGS_FAST;
    if (expander->entry->has_arithmetic_fence)
        expander->builder.float_flags &= ~FLAG_REASSOCIATE;
    count_work(expander);
}

static void expand_parameters(Expander *expander, const IrBlock *original, IrBlock *copy)
{
    for (uint32_t i = 0; i < original->parameters.count; i++) {
        const IrValue *phi = original->parameters.items[i];
        record_copy(expander, phi,
                    expand_is_copied(phi->type) ? ir_block_add_parameter(expander->module, copy, phi->type)
                                                : ir_nothing(&expander->builder));
    }
}

static void expand_block(Inlining *inlining, const IrBlock *original)
{
    Expander *expander = inlining->expander;
    inlining->builder->block = inlining->copies[original->index];
    if (original->index)
        expand_parameters(expander, original, inlining->builder->block);
    IR_EACH_INSTRUCTION (instruction, original) {
        take_context(expander, instruction->position, instruction->flags);
        record_copy(expander, instruction, expand_instruction(expander, instruction));
    }
    take_context(expander, original->exit.position, 0);
    expand_exit(inlining, &original->exit);
}

static IrValue *join_returns(Inlining *inlining, IrType *type)
{
    IrBuilder *builder = inlining->builder;
    if (inlining->returns.count == 1) {
        builder->block = inlining->returns.items[0].block;
        return inlining->returns.items[0].value;
    }
    IrBlock *join = ir_new_block(builder);
    for (uint32_t i = 0; i < inlining->returns.count; i++) {
        builder->block = inlining->returns.items[i].block;
        ir_jump(builder, join, expand_is_copied(type), &inlining->returns.items[i].value);
    }
    builder->block = join;
    return expand_is_copied(type) ? ir_block_add_parameter(builder->module, join, type) : ir_nothing(builder);
}

/* The callee's own copy of what a `byval` pointer points at. */
static IrValue *receive_argument(Expander *expander, const IrArgument *facts, IrValue *argument)
{
    IrBuilder *builder = &expander->builder;
    IrType *copied = facts->by_value;
    if (!copied || argument->type->kind != TYPE_POINTER || ir_constant_buffer_of(argument->type) >= 0)
        return argument;
    IrValue *copy = expand_private_object(expander, NULL, copied, 1, copied->alignment);
    expand_copy(builder, copy, argument, ir_word(builder, (int64_t)copied->size), 1, false);
    return ir_cast(builder, IR_ADDRSPACECAST, copy, argument->type);
}

IrValue *expand_function(Expander *expander, const IrSymbol *symbol, IrValue **arguments,
                         const Origin *origins)
{
    IrBuilder *builder = &expander->builder;
    const IrFunction *function = symbol->function;
    const IrBlock *entry = function->blocks.items[0];
    /* An instance is expanded later, and its messages need the frames that led to it. */
    Frame *frame = NEW(expander->module->scratch, Frame);
    *frame = (Frame){expander->frame, symbol, origins, expander->frame ? expander->frame->depth + 1 : 0};
    if (frame->depth > LIMIT_CALL_DEPTH)
        fail_at(expander->module->context, builder->position, "calls are nested past the limit of %d",
                LIMIT_CALL_DEPTH);
    Position position = builder->position;
    uint16_t float_flags = builder->float_flags;
    expander->frame = frame;
    bool is_from_host = !frame->caller && !expander->instance; /* Then the arguments are copies already. */
    for (uint32_t i = 0; i < entry->parameters.count; i++)
        record_copy(expander, entry->parameters.items[i],
                    is_from_host ? arguments[i]
                                 : receive_argument(expander, &function->arguments[i], arguments[i]));

    Inlining inlining = {.expander = expander, .builder = builder};
    inlining.copies = NEW_ARRAY(expander->module->scratch, IrBlock *, function->blocks.count);
    inlining.copies[0] = builder->block;
    /* A block waits until a predecessor has been copied, by which time its dominators all have. */
    expand_block(&inlining, entry);
    IR_EACH_BLOCK (block, inlining.waiting)
        expand_block(&inlining, block);

    expander->frame = frame->caller;
    builder->position = position;
    builder->float_flags = float_flags;
    return join_returns(&inlining, function->type->element);
}
