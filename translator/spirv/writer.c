#include "spirv/writer.h"

#include <limits.h>
#include <string.h>

#include "ir/flow.h"
#include "ir/legal.h"
#include "support/text.h"

enum { LONGEST_NAME = 1024 };

typedef struct Declaration {
    uint32_t op, type, tag, id;
    size_t count;
    const uint32_t *operands;
    const IrBlock *block; /* If it is in the function. */
} Declaration;

void spirv_fail_at_limit(const Writer *writer, const char *subject, int limit, const char *unit)
{
    fail_at(writer->module->context, writer->program->entry->symbol->position,
            "%s passes SPIR-V's limit of %d %s", subject, limit, unit);
}

/* Returns the instruction's new words, which are zero. */
static uint32_t *lengthen(Writer *writer, Section section, size_t count)
{
    WordStream *stream = &writer->sections[section];
    if ((*stream->instruction >> SpvWordCountShift) + count > LONGEST_INSTRUCTION)
        spirv_fail_at_limit(writer, "an instruction", LONGEST_INSTRUCTION, "words");
    *stream->instruction += (uint32_t)count << SpvWordCountShift;
    return words_extend(writer->arena, stream, count);
}

void spirv_extend(Writer *writer, Section section, const uint32_t *operands, size_t count)
{
    uint32_t *words = lengthen(writer, section, count);
    for (size_t i = 0; i < count; i++)
        words[i] = operands[i];
}

static void append_text(Writer *writer, Section section, const char *text, size_t length)
{
    uint32_t *words = lengthen(writer, section, length / 4 + 1);
    uint32_t word = 0;
    for (size_t i = 0, valid_end = 0; i < length; i++) {
        uint8_t byte = (uint8_t)text[i];
        if (byte > SCHAR_MAX && i >= valid_end) {
            valid_end = i + text_character_length(text + i);
            byte = valid_end > i ? byte : '?';
        }
        words[i / 4] = word = (i % 4 ? word : 0) | (uint32_t)byte << 8 * (i % 4);
    }
}

void spirv_write_text(Writer *writer, Section section, SpvOp op, const uint32_t *operands, size_t count,
                      const char *text)
{
    spirv_write(writer, section, op, operands, count);
    append_text(writer, section, text, strlen(text));
}

uint32_t spirv_compute(Writer *writer, SpvOp op, uint32_t type, const uint32_t *operands, size_t count)
{
    uint32_t id = spirv_new_id(writer);
    spirv_write(writer, SECTION_CODE, op, WORDS(type, id));
    spirv_extend(writer, SECTION_CODE, operands, count);
    return id;
}

void spirv_decorate(Writer *writer, const uint32_t *operands, size_t count)
{
    spirv_write(writer, SECTION_DECORATIONS, SpvOpDecorate, operands, count);
}

bool spirv_keeps_names(const Writer *writer)
{
    return !(writer->program->entry->options.flags & LL2SPV_STRIP_NAMES);
}

void spirv_name(Writer *writer, uint32_t id, const char *name)
{
    if (!name || !spirv_keeps_names(writer))
        return;
    size_t length = 0;
    bool is_only_a_number = true;
    for (; name[length]; length++)
        is_only_a_number &= name[length] >= '0' && name[length] <= '9';
    if (is_only_a_number || length > LONGEST_NAME)
        return;
    spirv_write(writer, SECTION_NAMES, SpvOpName, &id, 1);
    append_text(writer, SECTION_NAMES, name, length);
}

static bool has_word(const Words *words, uint32_t word)
{
    for (uint32_t i = 0; i < words->count; i++) {
        if (words->items[i] == word)
            return true;
    }
    return false;
}

/* The capabilities that come from an extension, and the first target whose SPIR-V has them without it. */
static const struct Extension {
    const char *name;
    SpvCapability capability;
    unsigned core_target;
} extensions[] = {
    {"SPV_KHR_8bit_storage", SpvCapabilityStorageBuffer8BitAccess, LL2SPV_TARGET_VULKAN_1_2},
    {"SPV_KHR_float_controls", SpvCapabilitySignedZeroInfNanPreserve, LL2SPV_TARGET_VULKAN_1_2},
    {"SPV_KHR_float_controls", SpvCapabilityRoundingModeRTE, LL2SPV_TARGET_VULKAN_1_2},
    {"SPV_KHR_physical_storage_buffer", SpvCapabilityPhysicalStorageBufferAddresses,
     LL2SPV_TARGET_VULKAN_1_2},
    {"SPV_KHR_integer_dot_product", SpvCapabilityDotProduct, LL2SPV_TARGET_VULKAN_1_3},
    {"SPV_KHR_shader_clock", SpvCapabilityShaderClockKHR, UINT_MAX},
    {"SPV_EXT_shader_atomic_float_add", SpvCapabilityAtomicFloat32AddEXT, UINT_MAX},
#ifdef LL2SPV_HAS_FLOAT_CONTROLS2
    {"SPV_KHR_float_controls2", SpvCapabilityFloatControls2, UINT_MAX},
#endif
};

static bool is_declared(const Writer *writer, SpvCapability capability)
{
    return has_word(&writer->capabilities, capability);
}

static void declare_extension(Writer *writer, SpvCapability capability)
{
    const struct Extension *end = extensions + COUNT_OF(extensions);
    const struct Extension *needed = extensions;
    while (needed < end && needed->capability != capability)
        needed++;
    if (needed == end || (unsigned)writer->version >= needed->core_target)
        return;
    for (const struct Extension *other = extensions; other < end; other++) {
        if (strcmp(other->name, needed->name) == 0 && is_declared(writer, other->capability))
            return;
    }
    spirv_write_text(writer, SECTION_EXTENSIONS, SpvOpExtension, NULL, 0, needed->name);
}

void spirv_require(Writer *writer, SpvCapability capability)
{
    if (!has_word(&writer->entry.capabilities, capability))
        LIST_PUSH(writer->scratch, writer->entry.capabilities, capability);
    if (is_declared(writer, capability))
        return;
    declare_extension(writer, capability);
    LIST_PUSH(writer->arena, writer->capabilities, capability);
    spirv_write(writer, SECTION_CAPABILITIES, SpvOpCapability, WORDS(capability));
}

static bool same_declaration(const void *item, const void *key)
{
    const Declaration *a = item;
    const Declaration *b = key;
    return a->op == b->op && a->type == b->type && a->tag == b->tag && a->count == b->count &&
           (!a->count || memcmp(a->operands, b->operands, a->count * sizeof *a->operands) == 0);
}

/* A new one has no id. */
static Declaration *find_declaration(Arena *arena, Table *table, Declaration key)
{
    uint64_t hash = hash_mix((uint64_t)key.op << 32 | key.type, (uint64_t)key.tag << 16);
    for (size_t i = 0; i < key.count; i++)
        hash = hash_mix(hash, key.operands[i]);
    void **place = table_place(arena, table, hash, same_declaration, &key);
    if (!*place) {
        key.operands = arena_copy(arena, key.operands, key.count * sizeof *key.operands);
        *place = arena_copy(arena, &key, sizeof key);
    }
    return *place;
}

uint32_t spirv_compute_once(Writer *writer, SpvOp op, uint32_t type, const uint32_t *operands, size_t count)
{
    Declaration *known =
        find_declaration(writer->scratch, &writer->function.computations,
                         (Declaration){.op = op, .type = type, .count = count, .operands = operands});
    if (!known->id || !ir_dominates(known->block, writer->function.block)) {
        known->id = spirv_compute(writer, op, type, operands, count);
        known->block = writer->function.block;
    }
    return known->id;
}

uint32_t spirv_declare(Writer *writer, SpvOp op, uint32_t type, uint32_t tag, bool *is_new,
                       const uint32_t *operands, size_t count)
{
    Declaration *known = find_declaration(
        writer->arena, &writer->declarations,
        (Declaration){.op = op, .type = type, .tag = tag, .count = count, .operands = operands});
    if (is_new)
        *is_new = !known->id;
    if (known->id)
        return known->id;
    known->id = spirv_new_id(writer);
    spirv_write(writer, SECTION_GLOBALS, op, (const uint32_t[]){type, known->id} + !type, type ? 2 : 1);
    spirv_extend(writer, SECTION_GLOBALS, operands, count);
    return known->id;
}

uint32_t *spirv_remembered(Writer *writer, uint64_t key)
{
    void **place = map_place(writer->scratch, &writer->entry.ids, key);
    if (!*place)
        *place = NEW(writer->scratch, uint32_t);
    return *place;
}

uint32_t spirv_function(Writer *writer, const IrFunction *function)
{
    uint32_t *id = spirv_remembered(writer, (uintptr_t)function);
    if (!*id)
        *id = spirv_new_id(writer);
    return *id;
}

/* A struct, or a function's type, which lists its result first. */
static uint32_t declare_list_type(Writer *writer, const IrType *type)
{
    Words members = {0};
    if (type->kind == TYPE_FUNCTION)
        LIST_PUSH(writer->scratch, members, spirv_type(writer, type->element));
    for (uint64_t i = 0; i < type->count; i++)
        LIST_PUSH(writer->scratch, members, spirv_type(writer, type->members[i]));
    return spirv_declare(writer, type->kind == TYPE_FUNCTION ? SpvOpTypeFunction : SpvOpTypeStruct, 0, 0,
                         NULL, members.items, members.count);
}

static uint32_t declare_type(Writer *writer, const IrType *type)
{
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_FUNCTION)
        return declare_list_type(writer, type);
    if (type->kind == TYPE_VECTOR)
        return spirv_declare(writer, SpvOpTypeVector, 0, 0, NULL,
                             WORDS(spirv_type(writer, type->element), (uint32_t)type->count));
    if (type->kind == TYPE_VOID || type->bits == 1)
        return spirv_declare(writer, type->kind == TYPE_VOID ? SpvOpTypeVoid : SpvOpTypeBool, 0, 0, NULL,
                             NULL, 0);
    if (type->bits == 64)
        spirv_require(writer, type->kind == TYPE_FLOAT ? SpvCapabilityFloat64 : SpvCapabilityInt64);
    /* Otherwise it is only a buffer's element, which has a capability of its own. */
    if (type->bits < 32 && ir_is_native_scalar(writer->module->target, type))
        spirv_require(writer, type->kind == TYPE_FLOAT ? SpvCapabilityFloat16
                              : type->bits == 16       ? SpvCapabilityInt16
                                                       : SpvCapabilityInt8);
    if (type->kind == TYPE_FLOAT)
        writer->entry.float_widths |= type->bits;
    if (type->kind == TYPE_FLOAT)
        return spirv_declare(writer, SpvOpTypeFloat, 0, 0, NULL, WORDS(type->bits));
    return spirv_declare(writer, SpvOpTypeInt, 0, 0, NULL, WORDS(type->bits, 0));
}

uint32_t spirv_declare_type(Writer *writer, const IrType *type)
{
    uint32_t id = declare_type(writer, type);
    LIST_RESERVE(writer->scratch, writer->entry.type_ids, type->id + 1);
    return writer->entry.type_ids.items[type->id] = id;
}

uint32_t spirv_pointer_type(Writer *writer, SpvStorageClass storage, uint32_t pointee)
{
    return spirv_declare(writer, SpvOpTypePointer, 0, 0, NULL, WORDS(storage, pointee));
}

uint32_t spirv_word(Writer *writer, uint32_t value)
{
    return spirv_declare(writer, SpvOpConstant, spirv_type(writer, writer->module->i32), 0, NULL, &value, 1);
}

uint32_t spirv_declare_constant(Writer *writer, const IrValue *constant)
{
    uint32_t type = spirv_type(writer, constant->type);
    if (constant->type->bits == 1)
        return spirv_declare(writer, constant->bits ? SpvOpConstantTrue : SpvOpConstantFalse, type, 0, NULL,
                             NULL, 0);
    if (constant->op == IR_CONSTANT)
        return spirv_declare(writer, SpvOpConstant, type, 0, NULL,
                             (const uint32_t[]){(uint32_t)constant->bits, (uint32_t)(constant->bits >> 32)},
                             constant->type->bits == 64 ? 2 : 1);
    uint32_t *words = NEW_ARRAY(writer->scratch, uint32_t, constant->operand_count);
    for (uint32_t i = 0; i < constant->operand_count; i++)
        words[i] = spirv_value(writer, constant->operands[i]);
    return spirv_declare(writer, SpvOpConstantComposite, type, 0, NULL, words, constant->operand_count);
}

uint32_t spirv_variable(Writer *writer, SpvStorageClass storage, uint32_t pointee, uint32_t initializer,
                        const char *name)
{
    uint32_t operands[] = {spirv_pointer_type(writer, storage, pointee), spirv_new_id(writer), storage,
                           initializer};
    bool is_local = storage == SpvStorageClassFunction;
    spirv_write(writer, is_local ? SECTION_LOCALS : SECTION_GLOBALS, SpvOpVariable, operands,
                initializer ? 4 : 3);
    spirv_name(writer, operands[1], name);
    if (is_local ? ++writer->function.variable_count > LIMIT_LOCAL_VARIABLES
                 : ++writer->variable_count > LIMIT_VARIABLES)
        fail_at(writer->module->context, writer->program->entry->symbol->position,
                "the module passes SPIR-V's limit on variables");
    /* Before SPIR-V 1.4 an entry point lists only its inputs and outputs. */
    bool is_stage_interface = storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
    if (is_stage_interface || (!is_local && writer->version != LL2SPV_TARGET_VULKAN_1_1))
        LIST_PUSH(writer->scratch, writer->entry.variables, operands[1]);
    return operands[1];
}

void spirv_bind(Writer *writer, uint32_t variable, const Resource *resource)
{
    spirv_decorate(writer, WORDS(variable, SpvDecorationDescriptorSet, writer->interface->descriptor_set));
    spirv_decorate(writer, WORDS(variable, SpvDecorationBinding, resource->binding));
}
