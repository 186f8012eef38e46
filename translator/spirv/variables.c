/* The variables behind regions' views, and the argument block. */
#include "spirv/needs.h"
#include "spirv/writer.h"
#include "support/text.h"

/* Arrays in buffers state their stride, and the others must not. */
static uint32_t array_type(Writer *writer, const IrType *element, uint32_t length, bool has_stride)
{
    bool is_new = false;
    uint32_t operands[] = {spirv_type(writer, element), length};
    uint32_t type = spirv_declare(writer, length ? SpvOpTypeArray : SpvOpTypeRuntimeArray, 0, has_stride,
                                  &is_new, operands, length ? 2 : 1);
    if (is_new && has_stride)
        spirv_decorate(writer, WORDS(type, SpvDecorationArrayStride, (uint32_t)element->store_size));
    return type;
}

static void describe_member(Writer *writer, uint32_t block, uint32_t member, uint32_t offset,
                            const char *name, bool is_read_only)
{
    spirv_write(writer, SECTION_DECORATIONS, SpvOpMemberDecorate,
                WORDS(block, member, SpvDecorationOffset, offset));
    if (is_read_only)
        spirv_write(writer, SECTION_DECORATIONS, SpvOpMemberDecorate,
                    WORDS(block, member, SpvDecorationNonWritable));
    if (spirv_keeps_names(writer))
        spirv_write_text(writer, SECTION_NAMES, SpvOpMemberName, WORDS(block, member), name);
}

static uint32_t block_type(Writer *writer, const uint32_t *members, size_t count, const char *name)
{
    uint32_t block = spirv_declare(writer, SpvOpTypeStruct, 0, writer->last_id, NULL, members, count);
    spirv_decorate(writer, WORDS(block, SpvDecorationBlock));
    spirv_name(writer, block, name);
    return block;
}

const char *spirv_identifier(Writer *writer, const Resource *resource)
{
    bool is_numbered = *resource->name >= '0' && *resource->name <= '9';
    return text_format(writer->scratch, "%s%.1000s", is_numbered ? "argument" : "", resource->name);
}

static void require_element(Writer *writer, const IrType *element)
{
    if (element->store_size < 4)
        spirv_require(writer, element->bits == 8 ? SpvCapabilityStorageBuffer8BitAccess
                                                 : SpvCapabilityStorageBuffer16BitAccess);
}

static bool sees_others(const Writer *writer, const IrRegion *region)
{
    return region->is_written ? writer->entry.synchronizes : writer->entry.publishes;
}

static uint32_t declare_buffer(Writer *writer, const IrView *view)
{
    const IrRegion *region = view->region;
    const Resource *resource = interface_at_binding(writer->interface, region->resource->binding);
    bool is_uniform = region->space == SPACE_UNIFORM;
    uint32_t length = is_uniform ? spirv_word(writer, constants_reach(resource) / 16) : 0;
    require_element(writer, view->element);
    uint32_t array = array_type(writer, view->element, length, true);
    const char *name = spirv_identifier(writer, resource);
    if (view != region->views.items[0])
        name = text_format(writer->scratch, "%s_%c%ux%u", name,
                           ir_scalar_kind(view->element) == TYPE_FLOAT ? 'f' : 'u',
                           ir_scalar_bits(view->element), ir_lane_count(view->element));
    uint32_t block = block_type(writer, &array, 1, name);
    describe_member(writer, block, 0, 0, "data", !is_uniform && !(resource->access & ACCESS_WRITE));
    uint32_t variable = spirv_variable(
        writer, is_uniform ? SpvStorageClassUniform : SpvStorageClassStorageBuffer, block, 0, name);
    spirv_bind(writer, variable, resource);
    if (region->is_constant)
        return variable;
    /* Two views of one buffer alias, and so may two parameters that are given the same buffer. */
    spirv_decorate(writer,
                   WORDS(variable, region->views.count > 1 || !region->no_alias ? SpvDecorationAliased
                                                                                : SpvDecorationRestrict));
    if (sees_others(writer, region) && resource->kind != RESOURCE_SCRATCH)
        spirv_decorate(writer, WORDS(variable, SpvDecorationCoherent));
    return variable;
}

uint32_t spirv_words_of(Writer *writer, const Resource *buffer)
{
    uint32_t *variable = spirv_remembered(writer, (uintptr_t)buffer);
    if (*variable)
        return *variable;
    const char *name = text_format(writer->scratch, "%s_words", spirv_identifier(writer, buffer));
    uint32_t block = block_type(writer, WORDS(array_type(writer, writer->module->i32, 0, true)), name);
    describe_member(writer, block, 0, 0, "data", true);
    *variable = spirv_variable(writer, SpvStorageClassStorageBuffer, block, 0, name);
    spirv_bind(writer, *variable, buffer);
    return *variable;
}

/* Another entry may give the same specialisation constant another meaning, and set it to 0. */
static uint32_t at_least_one(Writer *writer, uint32_t length)
{
    uint32_t is_empty = spirv_declare(writer, SpvOpSpecConstantOp, spirv_type(writer, writer->module->i1), 0,
                                      NULL, WORDS(SpvOpIEqual, length, spirv_word(writer, 0)));
    return spirv_declare(writer, SpvOpSpecConstantOp, spirv_type(writer, writer->module->i32), 0, NULL,
                         WORDS(SpvOpSelect, is_empty, spirv_word(writer, 1), length));
}

static uint32_t specialize(Writer *writer, SpvOp op, uint32_t a, uint32_t b)
{
    return spirv_declare(writer, SpvOpSpecConstantOp, spirv_type(writer, writer->module->i32), 0, NULL,
                         WORDS(op, a, b));
}

static uint32_t length_for_group(Writer *writer, const IrRegion *region)
{
    uint32_t cell_size = (uint32_t)region->cell->store_size;
    uint32_t bytes = spirv_word(writer, region->stride);
    for (uint32_t axis = 0; axis < 3; axis++)
        bytes = specialize(writer, SpvOpIMul, bytes, writer->local_size[axis]);
    bytes = specialize(writer, SpvOpIAdd, bytes, spirv_word(writer, region->size));
    return specialize(writer, SpvOpUDiv, bytes, spirv_word(writer, cell_size));
}

static uint32_t array_length(Writer *writer, const IrRegion *region)
{
    uint32_t cell_size = (uint32_t)region->cell->store_size;
    if (region->stride)
        return length_for_group(writer, region);
    if (!region->resource)
        return spirv_word(writer, region->size / cell_size);
    const char *name = text_format(writer->scratch, "%s_bytes", spirv_identifier(writer, region->resource));
    uint32_t bytes = spirv_specialization(
        writer, &(IrSpecialization){region->resource->specialization, DEFAULT_LOCAL_BYTES, name});
    uint32_t length = specialize(writer, SpvOpUDiv, bytes, spirv_word(writer, cell_size));
    return writer->interface->version == FIRST_INTERFACE_VERSION ? length : at_least_one(writer, length);
}

static uint32_t declare_contents(Writer *writer, const IrRegion *region, uint32_t type)
{
    uint32_t cell_size = (uint32_t)region->cell->store_size;
    uint32_t cell_type = spirv_type(writer, region->cell);
    uint32_t *cells = NEW_ARRAY(writer->scratch, uint32_t, region->size / cell_size);
    for (uint32_t i = 0; i < region->size / cell_size; i++) {
        uint32_t words[2] = {0};
        for (uint32_t j = 0; j < cell_size; j++)
            words[j / 4] |= (uint32_t)region->contents[i * cell_size + j] << 8 * (j % 4);
        cells[i] = region->first_word
                       ? spirv_specialization(writer,
                                              &(IrSpecialization){region->first_word->id + i, words[0], NULL})
                       : spirv_declare(writer, SpvOpConstant, cell_type, 0, NULL, words, (cell_size + 3) / 4);
    }
    return spirv_declare(writer, region->first_word ? SpvOpSpecConstantComposite : SpvOpConstantComposite,
                         type, 0, NULL, cells, region->size / cell_size);
}

static uint32_t declare_array(Writer *writer, const IrRegion *region)
{
    uint32_t type = array_type(writer, region->cell, array_length(writer, region), false);
    if (region->space == SPACE_PRIVATE)
        return spirv_variable(writer, SpvStorageClassPrivate, type,
                              region->contents ? declare_contents(writer, region, type) : 0, region->name);
    return spirv_variable(writer, SpvStorageClassWorkgroup, type, 0, region->name);
}

static SpvStorageClass argument_storage(const Writer *writer)
{
    return writer->program->entry->interface.argument_bytes > PUSH_CONSTANT_BYTES
               ? SpvStorageClassStorageBuffer
               : SpvStorageClassPushConstant;
}

/* A value parameter is one word, or an array of them. */
static uint32_t member_type(Writer *writer, const Resource *value)
{
    const IrType *cell = value->element == ELEMENT_F32 ? writer->module->f32 : writer->module->i32;
    return value->size <= 4 ? spirv_type(writer, cell)
                            : array_type(writer, cell, spirv_word(writer, (value->size + 3) / 4), true);
}

static uint32_t argument_block(Writer *writer)
{
    static const char *const header_names[] = {"global_size_x", "global_size_y", "global_size_z",
                                               "dimensions"};
    if (writer->entry.argument_block)
        return writer->entry.argument_block;
    const Interface *interface = &writer->program->entry->interface;
    const Resource *buffer = interface_at_binding(interface, BINDING_ARGUMENTS);
    Words members = {0};
    for (size_t i = 0; i < COUNT_OF(header_names); i++)
        LIST_PUSH(writer->scratch, members, spirv_type(writer, writer->module->i32));
    for (const Resource *resource = interface->resources;
         resource < interface->resources + interface->resource_count; resource++) {
        if (resource->kind == RESOURCE_VALUE) {
            *spirv_remembered(writer, (uintptr_t)resource) = members.count;
            LIST_PUSH(writer->scratch, members, member_type(writer, resource));
        }
    }
    uint32_t block = block_type(writer, members.items, members.count, "Arguments");
    for (uint32_t i = 0; i < COUNT_OF(header_names); i++)
        describe_member(writer, block, i, 4 * i, header_names[i], buffer);
    for (const Resource *resource = interface->resources;
         resource < interface->resources + interface->resource_count; resource++) {
        if (resource->kind == RESOURCE_VALUE)
            describe_member(writer, block, *spirv_remembered(writer, (uintptr_t)resource), resource->offset,
                            spirv_identifier(writer, resource), buffer);
    }
    writer->entry.argument_block = spirv_variable(writer, argument_storage(writer), block, 0, "arguments");
    if (buffer)
        spirv_bind(writer, writer->entry.argument_block, buffer);
    return writer->entry.argument_block;
}

uint32_t spirv_header_pointer(Writer *writer, uint32_t word)
{
    uint32_t type =
        spirv_pointer_type(writer, argument_storage(writer), spirv_type(writer, writer->module->i32));
    return spirv_compute_once(writer, SpvOpAccessChain, type,
                              WORDS(argument_block(writer), spirv_word(writer, word)));
}

static bool is_block(const IrRegion *region)
{
    return region->space == SPACE_BUFFER || region->space == SPACE_UNIFORM;
}

static uint32_t variable_of(Writer *writer, const IrView *view)
{
    uint32_t *variable = spirv_remembered(writer, (uintptr_t)view);
    if (!*variable)
        *variable =
            is_block(view->region) ? declare_buffer(writer, view) : declare_array(writer, view->region);
    return *variable;
}

void spirv_clear_view(Writer *writer, const IrValue *clear)
{
    const IrRegion *region = clear->view->region;
    uint32_t type = array_type(writer, region->cell, array_length(writer, region), false);
    spirv_write(writer, SECTION_CODE, SpvOpStore,
                WORDS(variable_of(writer, clear->view),
                      spirv_declare(writer, SpvOpConstantNull, type, 0, NULL, NULL, 0)));
}

/* Device memory has no variable to decorate, so each element is a block with one member. */
static uint32_t declare_device_element(Writer *writer, const IrView *view)
{
    enum { ADDRESSING_MODEL = 1 };
    spirv_require(writer, SpvCapabilityPhysicalStorageBufferAddresses);
    writer->sections[SECTION_MEMORY_MODEL].instruction[ADDRESSING_MODEL] =
        SpvAddressingModelPhysicalStorageBuffer64;
    require_element(writer, view->element);
    uint32_t block = block_type(writer, WORDS(spirv_type(writer, view->element)), "Pointee");
    describe_member(writer, block, 0, 0, "value", false);
    if (sees_others(writer, view->region))
        spirv_write(writer, SECTION_DECORATIONS, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationCoherent));
    return spirv_pointer_type(writer, SpvStorageClassPhysicalStorageBuffer, block);
}

static uint32_t address_of(Writer *writer, const IrValue *access)
{
    uint32_t address = spirv_value(writer, access->operands[0]);
    if (!needs_varying_address(writer->program, access))
        return address;
    uint32_t type = spirv_type(writer, access->operands[0]->type);
    uint32_t zeros = spirv_compute_once(writer, SpvOpCompositeConstruct, type,
                                        WORDS(spirv_varying_zero(writer), spirv_word(writer, 0)));
    return spirv_compute(writer, SpvOpBitwiseOr, type, WORDS(address, zeros));
}

static uint32_t pointer_at_address(Writer *writer, const IrView *view, uint32_t address)
{
    uint32_t *block_pointer = spirv_remembered(writer, (uintptr_t)view);
    if (!*block_pointer)
        *block_pointer = declare_device_element(writer, view);
    /* The validator takes a bit cast to a pointer at a narrow element for arithmetic in that width. */
    bool is_narrow = view->element->store_size < sizeof(uint32_t);
    uint32_t cast =
        spirv_compute(writer, SpvOpBitcast,
                      is_narrow ? spirv_type(writer, writer->module->i64) : *block_pointer, &address, 1);
    uint32_t block = is_narrow ? spirv_compute(writer, SpvOpConvertUToPtr, *block_pointer, &cast, 1) : cast;
    uint32_t type =
        spirv_pointer_type(writer, SpvStorageClassPhysicalStorageBuffer, spirv_type(writer, view->element));
    return spirv_compute(writer, SpvOpAccessChain, type, WORDS(block, spirv_word(writer, 0)));
}

uint32_t spirv_element_pointer(Writer *writer, const IrValue *access)
{
    static const SpvStorageClass storages[] = {[SPACE_BUFFER] = SpvStorageClassStorageBuffer,
                                               [SPACE_UNIFORM] = SpvStorageClassUniform,
                                               [SPACE_WORKGROUP] = SpvStorageClassWorkgroup,
                                               [SPACE_PRIVATE] = SpvStorageClassPrivate};
    const IrView *view = access->view;
    const IrValue *index = access->operands[0];
    const IrRegion *region = view->region;
    if (region->is_device_memory)
        return pointer_at_address(writer, view, address_of(writer, access));
    SpvStorageClass storage =
        region->space == SPACE_ARGUMENT ? argument_storage(writer) : storages[region->space];
    uint32_t type = spirv_pointer_type(writer, storage, spirv_type(writer, view->element));
    if (region->space == SPACE_ARGUMENT) {
        uint32_t path[] = {argument_block(writer),
                           spirv_word(writer, *spirv_remembered(writer, (uintptr_t)region->resource)),
                           region->size > 4 ? spirv_value(writer, index) : 0};
        return spirv_compute_once(writer, SpvOpAccessChain, type, path, region->size > 4 ? 3 : 2);
    }
    uint32_t variable = variable_of(writer, view);
    if (is_block(region))
        return spirv_compute_once(writer, SpvOpAccessChain, type,
                                  WORDS(variable, spirv_word(writer, 0), spirv_value(writer, index)));
    return spirv_compute_once(writer, SpvOpAccessChain, type, WORDS(variable, spirv_value(writer, index)));
}
