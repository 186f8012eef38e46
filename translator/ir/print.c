#include "ir/print.h"

#include <inttypes.h>
#include <string.h>

#include "ir/flag_words.h"
#include "ir/graphics.h"
#include "ir/meeting.h"
#include "ir/memory.h"
#include "support/number.h"

/* Values, objects and variables are numbered as they first appear, so that a listing does not depend on how
 * many were made and thrown away before it. */
typedef struct Printer {
    Text *text;
    Arena *scratch;
    Map numbers;
    uint32_t counts[128]; /* By sigil. */
} Printer;

static const char *const relation_names[] = {"false", "eq", "gt", "ge", "lt", "le", "ne", "true"};

static const char *const system_value_names[SYSTEM_VALUE_COUNT] = {
    [SYSTEM_GLOBAL_ID] = "global_id",         [SYSTEM_LOCAL_ID] = "local_id",
    [SYSTEM_GROUP_ID] = "group_id",           [SYSTEM_GLOBAL_SIZE] = "global_size",
    [SYSTEM_LOCAL_SIZE] = "local_size",       [SYSTEM_GROUP_COUNT] = "group_count",
    [SYSTEM_DIMENSIONS] = "dimensions",       [SYSTEM_VERTEX_ID] = "vertex_id",
    [SYSTEM_INSTANCE_ID] = "instance_id",     [SYSTEM_PIXEL] = "pixel",
    [SYSTEM_SUBGROUP_SIZE] = "subgroup_size", [SYSTEM_SUBGROUP_LANE] = "subgroup_lane",
    [SYSTEM_LOCAL_INDEX] = "local_index",
};

static const char *const exit_names[] = {
    [EXIT_NONE] = "none",       [EXIT_JUMP] = "jump",     [EXIT_BRANCH] = "branch",
    [EXIT_SWITCH] = "switch",   [EXIT_RETURN] = "return", [EXIT_UNREACHABLE] = "unreachable",
    [EXIT_DISCARD] = "discard", [EXIT_CALL] = "call",     [EXIT_LEAVE] = "leave",
};

static bool is_word(const char *name)
{
    return name && name[strspn(name, "0123456789")];
}

static void print_name(Printer *printer, char sigil, const void *thing, const char *name)
{
    void **number = map_place(printer->scratch, &printer->numbers, (uintptr_t)thing);
    if (!*number) {
        *number = arena_copy(printer->scratch, &printer->counts[(int)sigil], sizeof(uint32_t));
        printer->counts[(int)sigil]++;
    }
    text_print(printer->text, "%c%s%s%u", sigil, is_word(name) ? name : "", is_word(name) ? "." : "",
               *(uint32_t *)*number);
}

static void print_constant(Printer *printer, const IrValue *constant)
{
    const IrType *type = constant->type;
    if (type->kind == TYPE_FLOAT) {
        text_print(printer->text, "%.*g", type->bits == 64 ? 17 : 9,
                   float_decode(constant->bits, type->bits));
    } else if (type->bits == 1) {
        text_print(printer->text, constant->bits ? "true" : "false");
    } else if (type->bits <= 64) {
        text_print(printer->text, "%" PRId64, sign_extend(constant->bits, type->bits));
    } else {
        text_print(printer->text, "0x");
        for (uint32_t i = ir_limb_count(type->bits); i-- > 0;)
            text_print(printer->text, "%08" PRIx32, ir_constant_limb(constant, i));
    }
}

static void print_values(Printer *printer, const char *before, IrValue *const *values, uint32_t count,
                         const char *after);

static void print_value(Printer *printer, const IrValue *value)
{
    if (value->block)
        print_name(printer, '%', value, value->name);
    else if (value->op == IR_OBJECT)
        print_name(printer, '@', value->object, value->object->name);
    else if (value->op == IR_CONSTANT)
        print_constant(printer, value);
    else if (value->op == IR_COMPOSE)
        print_values(printer, "<", value->operands, value->operand_count, ">");
    else
        text_print(printer->text, "%s", ir_ops[value->op].text);
}

static void print_values(Printer *printer, const char *before, IrValue *const *values, uint32_t count,
                         const char *after)
{
    for (uint32_t i = 0; i < count; i++) {
        text_print(printer->text, "%s", i ? ", " : before);
        print_value(printer, values[i]);
    }
    text_print(printer->text, "%s", count ? after : "");
}

static void print_comparison(Printer *printer, const IrValue *compare)
{
    const char *prefix = compare->op == IR_FCMP ? (compare->variant & IR_UNORDERED ? "u" : "o")
                         : compare->variant == IR_EQ || compare->variant == IR_NE ? ""
                         : compare->variant & IR_SIGNED                           ? "s"
                                                                                  : "u";
    text_print(printer->text, " %s%s", prefix, relation_names[compare->variant & IR_ORDERED]);
}

static void print_system_value(Printer *printer, const IrValue *value)
{
    text_print(printer->text, " %s.%c", system_value_names[value->variant], "xyz"[value->bits]);
}

static void print_variant(Printer *printer, const IrValue *value)
{
    if (value->variant)
        text_print(printer->text, " variant=%u", value->variant);
}

static void print_number(Printer *printer, const IrValue *value)
{
    text_print(printer->text, value->op == IR_SWIZZLE ? " [0x%" PRIx64 "]" : " [%" PRIu64 "]", value->bits);
}

static void print_meeting(Printer *printer, const IrValue *meeting)
{
    static const char *const names[] = {[MEET_ORDERING] = "ordering",
                                        [MEET_TRIP] = "trip",
                                        [MEET_VOLATILE] = "volatile",
                                        [MEET_BALLOT_LOW] = "ballot.low",
                                        [MEET_BALLOT_HIGH] = "ballot.high",
                                        [MEET_COUNT] = "count",
                                        [MEET_READ] = "read",
                                        [MEET_READ_BELOW] = "read.below",
                                        [MEET_READ_ABOVE] = "read.above",
                                        [MEET_READ_XOR] = "read.xor"};
    text_print(printer->text, " %s", names[meeting->variant]);
    if (meeting->op == IR_LOCKSTEP)
        print_number(printer, meeting);
}

static void print_view(Printer *printer, const IrValue *access)
{
    print_variant(printer, access);
    text_print(printer->text, " ");
    print_name(printer, '#', access->view->region, access->view->region->name);
    text_print(printer->text, "[%s]", ir_type_name(printer->scratch, access->view->element));
}

static void print_variable(Printer *printer, const IrValue *access)
{
    text_print(printer->text, " ");
    print_name(printer, '$', access->variable, access->variable->name);
}

static void print_subject(Printer *printer, const IrValue *value)
{
    const char *name = value->op == IR_FUNCTION_CALL ? value->callee->name
                       : value->op == IR_SPECIALIZED ? ((const IrSpecialization *)value->detail)->name
                       : ir_resource_of(value)       ? ir_resource_of(value)->name
                                                     : value->text;
    print_variant(printer, value);
    text_print(printer->text, " \"%s\"", name);
}

/* What an operation holds besides its operands. */
static void (*const detail_printers[IR_OP_COUNT])(Printer *, const IrValue *) = {
    [IR_ICMP] = print_comparison,
    [IR_FCMP] = print_comparison,
    [IR_SYSTEM_VALUE] = print_system_value,
    [IR_EXTRACT] = print_number,
    [IR_SWIZZLE] = print_number,
    [IR_INSERT] = print_number,
    [IR_PTRADD] = print_number,
    [IR_HARDWARE_MATH] = print_number,
    [IR_STAGE_INPUT] = print_number,
    [IR_STAGE_OUTPUT] = print_number,
    [IR_GROUP] = print_meeting,
    [IR_WARP] = print_meeting,
    [IR_LOCKSTEP] = print_meeting,
    [IR_SUBGROUP] = print_meeting,
    [IR_VIEW_LOAD] = print_view,
    [IR_VIEW_CONSTANT] = print_view,
    [IR_VIEW_STORE] = print_view,
    [IR_VIEW_CLEAR] = print_view,
    [IR_VIEW_ATOMIC] = print_view,
    [IR_VIEW_CMPXCHG] = print_view,
    [IR_GET] = print_variable,
    [IR_SET] = print_variable,
    [IR_FUNCTION_CALL] = print_subject,
    [IR_SPECIALIZED] = print_subject,
    [IR_TEXTURE] = print_subject,
    [IR_TEXEL_WRITE] = print_subject,
    [IR_MEASURE] = print_subject,
    [IR_UNSUPPORTED] = print_subject,
};

static void print_definition(Printer *printer, const IrValue *value)
{
    print_value(printer, value);
    text_print(printer->text, ": %s", ir_type_name(printer->scratch, value->type));
}

static void print_instruction(Printer *printer, const IrValue *instruction)
{
    text_print(printer->text, "    ");
    if (instruction->type->kind != TYPE_VOID) {
        print_definition(printer, instruction);
        text_print(printer->text, " = ");
    }
    text_print(printer->text, "%s", ir_ops[instruction->op].text);
    ir_print_flags(printer->text, instruction->flags);
    (detail_printers[instruction->op] ? detail_printers[instruction->op] : print_variant)(printer,
                                                                                          instruction);
    print_values(printer, " ", instruction->operands, instruction->operand_count, "");
    if (instruction->alignment_code)
        text_print(printer->text, ", align %u", ir_alignment(instruction, 0));
    text_print(printer->text, "\n");
}

static void print_label(Printer *printer, const char *before, const IrBlock *block)
{
    if (block)
        text_print(printer->text, "%s%s.%u", before, is_word(block->name) ? block->name : "block",
                   block->index);
}

static void print_edge(Printer *printer, const char *before, const IrEdge *edge)
{
    print_label(printer, before, edge->target);
    print_values(printer, "(", edge->arguments.items, edge->arguments.count, ")");
}

static void print_exit(Printer *printer, const IrBlock *block)
{
    const IrExit *exit = &block->exit;
    text_print(printer->text, "    %s%s", exit_names[exit->kind], exit->is_recursive ? " recursive" : "");
    print_values(printer, " ", &exit->operand, exit->operand != NULL, exit->edge_count ? "," : "");
    for (uint32_t i = 0; i < (exit->kind == EXIT_SWITCH ? 1 : exit->edge_count); i++)
        print_edge(printer, i ? ", " : " ", &exit->edges[i]);
    for (uint32_t i = 0; i < exit->case_count; i++) {
        print_values(printer, ", ", &exit->cases[i].value, 1, ":");
        print_edge(printer, " ", &exit->edges[exit->cases[i].edge]);
    }
    print_label(printer, ", resume ", exit->resume);
    print_label(printer, ", merge ", block->merge);
    print_label(printer, ", continue ", block->continue_target);
    text_print(printer->text, "\n");
}

static void print_block(Printer *printer, const IrBlock *block)
{
    print_label(printer, !block->index || block == block->start ? "function " : "  ", block);
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        text_print(printer->text, i ? ", " : "(");
        print_definition(printer, block->parameters.items[i]);
    }
    text_print(printer->text, block->parameters.count ? "):\n" : ":\n");
    IR_EACH_INSTRUCTION (instruction, block)
        print_instruction(printer, instruction);
    print_exit(printer, block);
}

void ir_print(Text *text, IrModule *module, const IrFunction *function)
{
    Printer printer = {.text = text, .scratch = module->scratch};
    IR_EACH_BLOCK (block, function->blocks)
        print_block(&printer, block);
}
