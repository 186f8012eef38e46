/* A pointer has no type, so the accesses through it must tell. They are found in the entry once it is
 * expanded, by marking each value that derives from the buffer until no more marks spread. */
#include "use.h"

#include "check/values.h"
#include "ir/memory.h"
#include "pipeline.h"
#include "support/number.h"
#include "vulkan/module_interface.h"

enum {
    MARK_ADDRESS = 1 << 0, /* It points into the buffer. */
    MARK_INTEGER = 1 << 1, /* It is an integer that came from the buffer. */
    /* Unoptimised code keeps both in variables. A variable's address has the marks of its
     * contents, shifted. */
    CONTENTS_SHIFT = 2,
    OWN_MARKS = MARK_ADDRESS | MARK_INTEGER,
};

typedef struct Search {
    Context context;
    const ll2spv_check_job *job;
    const char *name;
    Use use;

    const Resource *buffer;
    uint8_t *marks; /* By the value's id. */
    bool has_spread;
    unsigned floats, integers; /* The sets of Elements that are accessed. */
    bool has_arithmetic;       /* On the integers. */
} Search;

static unsigned marks_of(const Search *search, IrValue *value)
{
    value = ir_resolve(value);
    bool is_buffer = value->op == IR_OBJECT && value->object->resource == search->buffer;
    return search->marks[value->id] | (is_buffer ? MARK_ADDRESS : 0);
}

static void mark(Search *search, IrValue *value, unsigned marks)
{
    uint8_t *known = &search->marks[ir_resolve(value)->id];
    search->has_spread |= (marks & ~*known) != 0;
    *known |= marks;
}

/* Whether it gives its integers the meaning of numbers, where a shift or a mask would not. */
static bool is_arithmetic(const IrValue *value)
{
    static const bool table[IR_OP_COUNT] = {
        [IR_ADD] = true,    [IR_SUB] = true,    [IR_MUL] = true,    [IR_UDIV] = true,   [IR_SDIV] = true,
        [IR_UREM] = true,   [IR_SREM] = true,   [IR_UMIN] = true,   [IR_UMAX] = true,   [IR_SMIN] = true,
        [IR_SMAX] = true,   [IR_ICMP] = true,   [IR_UITOFP] = true, [IR_SITOFP] = true, [IR_FPTOUI] = true,
        [IR_FPTOSI] = true, [IR_PTRADD] = true, [IR_ATOMIC] = true};
    return table[value->op];
}

/* Whether its result is the same number or address as an operand, or leads to the same object. */
static bool carries_marks(const IrValue *value)
{
    static const bool table[IR_OP_COUNT] = {
        [IR_SELECT] = true,  [IR_ZEXT] = true,   [IR_SEXT] = true,          [IR_COMPOSE] = true,
        [IR_EXTRACT] = true, [IR_INSERT] = true, [IR_ADDRSPACECAST] = true, [IR_EXTRACT_ELEMENT] = true,
        [IR_LOCAL] = true};
    return table[value->op];
}

static void note_type(Search *search, const IrType *type)
{
    for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        note_type(search, type->members[i]);
    if (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY)
        note_type(search, type->element);
    else if (type->kind == TYPE_FLOAT)
        search->floats |= 1U << element_with_size(type->store_size, true);
    else if (type->kind == TYPE_INTEGER && is_power_of_two(type->store_size) && type->bits <= 64)
        search->integers |= 1U << element_with_size(type->store_size, false);
    else if (type->kind != TYPE_STRUCT)
        search->integers |= 1U << ELEMENT_UNKNOWN;
}

static void follow_access(Search *search, IrValue *access)
{
    IrValue *address = access->operands[0];
    const IrType *type = ir_accessed_type(access);
    if (access->op == IR_STORE)
        mark(search, address, (marks_of(search, access->operands[1]) & OWN_MARKS) << CONTENTS_SHIFT);
    else
        mark(search, access, marks_of(search, address) >> CONTENTS_SHIFT);
    if (!(marks_of(search, address) & MARK_ADDRESS))
        return;
    note_type(search, type);
    /* A loop around cmpxchg compares bits, whatever they stand for. */
    if (ir_scalar_kind(type) != TYPE_INTEGER || access->op == IR_CMPXCHG)
        return;
    mark(search, access, MARK_INTEGER);
    search->has_arithmetic |=
        is_arithmetic(access->op == IR_STORE ? ir_resolve(access->operands[1]) : access);
}

static void follow_operation(Search *search, IrValue *instruction)
{
    unsigned marks = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        marks |= marks_of(search, instruction->operands[i]);
    search->has_arithmetic |= marks & MARK_INTEGER && is_arithmetic(instruction);
    if (instruction->op == IR_PTRADD)
        mark(search, instruction, marks_of(search, instruction->operands[0]));
    else if (carries_marks(instruction))
        mark(search, instruction, marks);
}

static void follow_block(Search *search, const IrBlock *block)
{
    IR_EACH_INSTRUCTION (instruction, block)
        (ir_has(instruction, OP_ACCESSES) ? follow_access : follow_operation)(search, instruction);
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        const IrEdge *edge = &block->exit.edges[i];
        for (uint32_t j = 0; j < edge->arguments.count; j++)
            mark(search, edge->target->parameters.items[j], marks_of(search, edge->arguments.items[j]));
    }
}

/* Compilers copy floats as integers, so among floats only integers with arithmetic count as a second type. */
static Use conclude(const Search *search)
{
    unsigned elements = search->floats | (search->floats && !search->has_arithmetic ? 0 : search->integers);
    if (!elements || elements & 1U << ELEMENT_UNKNOWN)
        return (Use){0};
    if (!is_power_of_two(elements))
        return (Use){.evidence = EVIDENCE_MIXED, .mixture = elements};
    return (Use){.evidence = search->floats || search->has_arithmetic ? EVIDENCE_NUMBERS : EVIDENCE_BITS,
                 .element = trailing_zeros(elements)};
}

static Use use_in_code(Search *search, Entry *entry)
{
    Program program = {.module = entry->module, .entry = entry};
    run_until_expanded(&program);
    const IrFunction *function = program.function;
    search->marks = NEW_ARRAY(entry->module->arena, uint8_t, entry->module->value_count);
    do {
        search->has_spread = false;
        for (uint32_t i = 0; i < function->blocks.count; i++)
            follow_block(search, function->blocks.items[i]);
    } while (search->has_spread);
    return conclude(search);
}

/* A surface's bytes may be anything, unless the job names a format. */
static Use use_of_image(Search *search, const Interface *interface, const Resource *image)
{
    TexelFormat format = check_format_of(&search->context, search->job, interface, image);
    bool is_raw = image->is_raw && format == image->format;
    return (Use){.evidence = is_raw ? EVIDENCE_NONE : EVIDENCE_NUMBERS,
                 .element = format_element(format),
                 .format = format,
                 .is_raw = is_raw};
}

static Use use_in_interface(Search *search, const Interface *interface)
{
    const Resource *resource = interface_find_contents(interface, search->name);
    if (resource && resource_has_texels(resource->kind))
        return use_of_image(search, interface, resource);
    if (!resource || resource->element == ELEMENT_UNKNOWN || resource->is_bounded)
        return (Use){0};
    Use use = {.evidence = EVIDENCE_NUMBERS, .element = resource->element};
    switch (resource->kind) {
    case RESOURCE_VALUE: use.value_size = resource->size; break;
    case RESOURCE_BUFFER:
        use.evidence = element_is_float(use.element) ? EVIDENCE_NUMBERS : EVIDENCE_BITS;
        break;
    case RESOURCE_VARIABLE:
    case RESOURCE_RETURN: break;
    default: use.evidence = use.element == ELEMENT_F32 ? EVIDENCE_REGISTERS : EVIDENCE_NUMBERS;
    }
    return use;
}

static void search_sources(void *state)
{
    Search *search = state;
    Entry *entry = check_read_entry(&search->context, search->job);
    const Resource *resource = interface_find(&entry->interface, search->name);
    search->buffer = resource && resource->kind == RESOURCE_BUFFER && !resource->is_bounded ? resource : NULL;
    search->use = search->buffer ? use_in_code(search, entry) : use_in_interface(search, &entry->interface);
}

static void search_module(void *state)
{
    Search *search = state;
    const ll2spv_check_job *job = search->job;
    const char *entry =
        check_entry_in_module(&search->context.arena, job->words, job->word_count, job->options->entry);
    ll2spv_module *module = NULL;
    if (ll2spv_module_load_entry(job->words, job->word_count, entry, &module, NULL) == LL2SPV_OK)
        search->use = use_in_interface(search, module_interface(module));
    ll2spv_module_destroy(module);
}

Use use_find(const ll2spv_check_job *job, const char *name)
{
    Search search = {.job = job, .name = name};
    context_initialize(&search.context, LIMIT_MEMORY_BYTES);
    context_try(&search.context, job->source_count ? search_sources : search_module, &search);
    context_release(&search.context);
    return search.use;
}
