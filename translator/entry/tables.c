/* What an entry reads from its tables besides the handles that it uses. It gets a table that is made for it,
 * so plain data has to be copied there, and a descriptor that is only measured has to be made. */
#include "entry/finder.h"

typedef void AccessVisitor(Finder *finder, const IrValue *user, uint32_t operand, uint32_t parameter,
                           Distance place);

static bool accesses_through(const IrValue *instruction, uint32_t operand)
{
    if (instruction->op != IR_CALL || instruction->operands[operand]->type->kind != TYPE_POINTER)
        return ir_has(instruction, OP_ACCESSES) && !operand;
    BuiltinId id = builtin_of(instruction).id;
    return id != BUILTIN_NONE && id != BUILTIN_NOTHING && id != BUILTIN_IDENTITY &&
           operand + 1 < instruction->operand_count;
}

/* Those through a parameter that is no copy. With no visitor it only asks. */
static void visit_accesses(Finder *finder, AccessVisitor *visit)
{
    for (uint32_t i = 0; i < finder->instructions.count; i++) {
        const IrValue *instruction = finder->instructions.items[i];
        for (uint32_t j = 0; j < instruction->operand_count; j++) {
            const OriginList *origins = accesses_through(instruction, j)
                                            ? origins_of(finder->origins, instruction->operands[j], 0)
                                            : NULL;
            for (uint32_t k = 0; visit && origins && k < origins->count; k++) {
                Origin origin = origins->items[k];
                uint32_t parameter = origin.kind == ORIGIN_VALUE
                                         ? entry_parameter_number(finder->entry, origin.base)
                                         : NO_NUMBER;
                if (parameter != NO_NUMBER && !origin_copied_type(finder->entry, parameter))
                    visit(finder, instruction, j, parameter, origin.distance);
            }
        }
    }
}

void finder_ask_accesses(Finder *finder)
{
    visit_accesses(finder, NULL);
}

static bool is_table(const Finder *finder, uint32_t parameter)
{
    return finder_handle_over(finder, parameter, true, 0, 2 * (uint64_t)LARGEST_TABLE) != NULL;
}

static bool is_words(const IrType *type, uint64_t count)
{
    return type->kind == TYPE_VECTOR && type->count == count && type->element->kind == TYPE_INTEGER &&
           type->element->bits == 32;
}

/* As a mask. Any use but the extraction of one lane counts for all. */
static uint32_t lanes_used(const Finder *finder, const IrValue *vector)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < finder->instructions.count; i++) {
        const IrValue *user = finder->instructions.items[i];
        uint64_t lane = 0;
        for (uint32_t j = 0; j < user->operand_count; j++) {
            if (user->operands[j] == vector)
                lanes |= user->op == IR_EXTRACT_ELEMENT && ir_get_constant(user->operands[1], &lane) &&
                                 lane < IMAGE_WORDS
                             ? 1U << lane
                             : UINT32_MAX;
        }
    }
    return lanes;
}

/* Such a descriptor is known by its type, and by its address being left alone. Where nothing else shows that
 * the parameter is a table, it must have the 32 bits of one. */
static void place_measured(Finder *finder, const IrValue *load, uint32_t operand, uint32_t parameter,
                           Distance place)
{
    const IrType *pointer = finder->entry->function->type->members[parameter];
    bool is_image = is_words(load->type, IMAGE_WORDS);
    if (operand || load->op != IR_LOAD || (!is_image && !is_words(load->type, BUFFER_WORDS)) ||
        place.first < 0 || place.first > LARGEST_TABLE ||
        finder_handle_over(finder, parameter, true, place.first, load->type->store_size) ||
        (!is_table(finder, parameter) && pointer->address_space != ADDRESS_SPACE_NARROW_CONSTANT))
        return;
    uint32_t lanes = lanes_used(finder, load);
    if (is_image ? !lanes || lanes & 1 : lanes != 1U << SIZE_WORD)
        return;
    Handle handle = {.parameter = parameter,
                     .offset = (uint32_t)place.first,
                     .size = (uint32_t)load->type->store_size,
                     .is_behind = true,
                     .is_descriptor = true,
                     .facts = resource_create(is_image ? RESOURCE_IMAGE : RESOURCE_BUFFER, NULL, NO_NUMBER),
                     .position = load->position};
    handle.facts.is_bounded = !is_image;
    handle.facts.has_levels = is_image;
    finder_place_all(finder, handle, place.stride, NULL);
}

/* The bytes that it reads through that operand, or 0 if it may do anything else. */
static uint64_t bytes_read(const IrValue *user, uint32_t operand)
{
    uint64_t size = 0;
    if (builtin_of(user).id == BUILTIN_MEMCPY && operand == 1)
        ir_get_constant(user->operands[2], &size);
    return user->op == IR_LOAD ? user->type->store_size : size;
}

static void note_plain_data(Finder *finder, const IrValue *user, uint32_t operand, uint32_t parameter,
                            Distance place)
{
    if (!is_table(finder, parameter))
        return;
    uint64_t size = bytes_read(user, operand);
    const Handle *handle = finder_handle_over(finder, parameter, true, place.first, size);
    if (handle && handle->is_assumed && !place.stride)
        finder_refuse_assumption(finder, handle);
    if (size && handle && handle->offset <= place.first &&
        place.first + (int64_t)size <= handle->offset + handle->size &&
        (!place.stride || (handle->array_stride && place.stride % handle->array_stride == 0)))
        return;
    if (!size || place.stride || place.first < 0 || size > LARGEST_TABLE || place.first > LARGEST_TABLE ||
        finder->entry->function->type->members[parameter]->kind != TYPE_POINTER)
        fail_at(finder->entry->module->context, user->position,
                "what lies beside images or descriptors behind a pointer can only be loaded, and from fixed "
                "places; pass the rest through another pointer");
    LIST_PUSH(finder->entry->module->arena, finder->handles.pieces,
              ((Piece){parameter, (uint32_t)place.first, (uint32_t)size}));
}

/* Earlier chips only test the second word for zero. */
static bool reads_split_width(const IrValue *instruction)
{
    bool reads = false;
    for (uint32_t i = 0;
         instruction->op != IR_ICMP && instruction->op != IR_INSERT_ELEMENT && i < instruction->operand_count;
         i++) {
        const IrValue *word = instruction->operands[i];
        reads |= word->op == IR_EXTRACT_ELEMENT && is_words(word->operands[0]->type, IMAGE_WORDS) &&
                 ir_is_constant(word->operands[1], 1);
    }
    return reads;
}

void finder_survey_tables(Finder *finder)
{
    if (finder->entry->is_shader)
        visit_accesses(finder, place_measured);
    visit_accesses(finder, note_plain_data);
    for (uint32_t i = 0; i < finder->instructions.count; i++)
        finder->handles.has_split_width |= reads_split_width(finder->instructions.items[i]);
}
