/* Entries share only types and constants. The functions of each run from its entry point's to the next entry
 * point's, and its records from its module record to the next. A type goes too if it needs a capability that
 * the entry's records do not list, and with it every type and constant that is made from it. */
#define SPV_ENABLE_UTILITY_CODE
#include "entries.h"

#include "records.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The header's definition is an inline one, and this makes it this file's own. */
extern void SpvHasResultAndType(SpvOp opcode, bool *has_result, bool *has_type); /* NOLINT */

enum {
    ENTRY_FUNCTION = 2,
    ENTRY_NAME = 3,
    FUNCTION_RESULT = 2,
    IMAGE_DIMENSION = 3,
    IMAGE_IS_ARRAY = 5,
    IMAGE_USE = 7,
    IMAGE_FORMAT = 8
};
enum { MOST_CAPABILITIES = 64 };

static const struct {
    SpvOp opcode;
    uint32_t width;
    SpvCapability capability;
} optional_scalars[] = {
    {SpvOpTypeInt, 8, SpvCapabilityStorageBuffer8BitAccess},
    {SpvOpTypeInt, 16, SpvCapabilityStorageBuffer16BitAccess},
    {SpvOpTypeInt, 64, SpvCapabilityInt64},
    {SpvOpTypeFloat, 64, SpvCapabilityFloat64},
};

static const struct {
    const char *name;
    SpvCapability capability;
} extensions[] = {
    {"SPV_KHR_8bit_storage", SpvCapabilityStorageBuffer8BitAccess},
    {"SPV_KHR_float_controls", SpvCapabilitySignedZeroInfNanPreserve},
    {"SPV_KHR_physical_storage_buffer", SpvCapabilityPhysicalStorageBufferAddresses},
};

typedef struct Id {
    bool is_entry;
    bool is_dropped;
} Id;

typedef struct Cutter {
    Id *ids;
    uint32_t id_bound;
    uint32_t function; /* That of the entry to keep. */
    const char *name;
    uint32_t capabilities[MOST_CAPABILITIES], capability_count;
    bool is_in_functions, is_in_other_function, is_in_other_records;
} Cutter;

static Id *operand_id(const Cutter *cutter, const uint32_t *instruction, uint32_t index)
{
    uint32_t id = words_operand(instruction, index);
    return &cutter->ids[id < cutter->id_bound ? id : 0];
}

static void follow_functions(Cutter *cutter, const uint32_t *instruction)
{
    if (words_opcode(instruction) != SpvOpFunction)
        return;
    cutter->is_in_functions = true;
    if (operand_id(cutter, instruction, FUNCTION_RESULT)->is_entry)
        cutter->is_in_other_function = instruction[FUNCTION_RESULT] != cutter->function;
}

static void follow_records(Cutter *cutter, const uint32_t *instruction)
{
    const char *entry = records_entry_name(instruction);
    if (entry)
        cutter->is_in_other_records = strcmp(entry, cutter->name) != 0;
}

static void note_capability(Cutter *cutter, const uint32_t *instruction)
{
    follow_records(cutter, instruction);
    if (!cutter->is_in_other_records && cutter->capability_count < MOST_CAPABILITIES)
        cutter->capability_count +=
            records_capability(instruction, &cutter->capabilities[cutter->capability_count]);
}

static bool has_capability(const Cutter *cutter, uint32_t capability)
{
    for (uint32_t i = 0; i < cutter->capability_count; i++) {
        if (cutter->capabilities[i] == capability)
            return true;
    }
    return false;
}

static bool keeps_extension(const Cutter *cutter, const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(extensions); i++) {
        if (strcmp(name, extensions[i].name) == 0)
            return has_capability(cutter, extensions[i].capability);
    }
    return true;
}

static bool is_extended_format(uint32_t format)
{
    return format > SpvImageFormatRgba8Snorm &&
           (format < SpvImageFormatRgba32i || format > SpvImageFormatR32i) &&
           (format < SpvImageFormatRgba32ui || format > SpvImageFormatR32ui);
}

static bool lacks_image_capability(const Cutter *cutter, const uint32_t *type)
{
    static const struct {
        SpvDim dimension;
        SpvCapability sampled, storage;
    } shapes[] = {{SpvDim1D, SpvCapabilitySampled1D, SpvCapabilityImage1D},
                  {SpvDimBuffer, SpvCapabilitySampledBuffer, SpvCapabilityImageBuffer},
                  {SpvDimCube, SpvCapabilitySampledCubeArray, SpvCapabilityImageCubeArray}};
    uint32_t dimension = words_operand(type, IMAGE_DIMENSION);
    bool is_storage = words_operand(type, IMAGE_USE) == 2;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (dimension == shapes[i].dimension &&
            (dimension != SpvDimCube || words_operand(type, IMAGE_IS_ARRAY)) &&
            !has_capability(cutter, is_storage ? shapes[i].storage : shapes[i].sampled))
            return true;
    }
    return is_extended_format(words_operand(type, IMAGE_FORMAT)) &&
           !has_capability(cutter, SpvCapabilityStorageImageExtendedFormats);
}

static SpvCapability capability_of_type(const uint32_t *type)
{
    for (size_t i = 0; i < COUNT_OF(optional_scalars); i++) {
        if (words_opcode(type) == optional_scalars[i].opcode &&
            words_operand(type, 2) == optional_scalars[i].width)
            return optional_scalars[i].capability;
    }
    return SpvCapabilityShader;
}

static bool is_dropped_type(const Cutter *cutter, const uint32_t *type)
{
    switch (words_opcode(type)) {
    case SpvOpTypeVector:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeSampledImage: return operand_id(cutter, type, 2)->is_dropped;
    case SpvOpTypeImage: return lacks_image_capability(cutter, type);
    case SpvOpTypePointer:
        return operand_id(cutter, type, 3)->is_dropped ||
               (words_operand(type, 2) == SpvStorageClassPhysicalStorageBuffer &&
                !has_capability(cutter, SpvCapabilityPhysicalStorageBufferAddresses));
    case SpvOpTypeStruct:
    case SpvOpTypeFunction:
        for (uint32_t i = 2; i < words_length(type); i++) {
            if (operand_id(cutter, type, i)->is_dropped)
                return true;
        }
        return false;
    default:
        return capability_of_type(type) != SpvCapabilityShader &&
               !has_capability(cutter, capability_of_type(type));
    }
}

/* The id that the instruction defines, or NULL. */
static Id *result_of(const Cutter *cutter, const uint32_t *instruction, bool *has_type)
{
    bool has_result = false;
    SpvHasResultAndType(words_opcode(instruction), &has_result, has_type);
    return has_result ? operand_id(cutter, instruction, 1 + *has_type) : NULL;
}

/* A global variable is dropped until the entry's own code is seen to use it. */
static void mark_dropped(Cutter *cutter, const uint32_t *instruction)
{
    SpvOp opcode = words_opcode(instruction);
    bool has_type = false;
    Id *result = result_of(cutter, instruction, &has_type);
    follow_functions(cutter, instruction);
    if (opcode == SpvOpEntryPoint)
        operand_id(cutter, instruction, ENTRY_FUNCTION)->is_entry = true;
    if (result && cutter->is_in_functions)
        result->is_dropped = cutter->is_in_other_function;
    else if (result)
        result->is_dropped =
            opcode == SpvOpVariable || (has_type ? operand_id(cutter, instruction, 1)->is_dropped
                                                 : is_dropped_type(cutter, instruction));
    bool uses_variable = opcode == SpvOpAccessChain || opcode == SpvOpLoad || opcode == SpvOpStore ||
                         opcode == SpvOpArrayLength || opcode == SpvOpImageTexelPointer;
    if (uses_variable && !cutter->is_in_other_function)
        operand_id(cutter, instruction, opcode == SpvOpStore ? 1 : 3)->is_dropped = false;
}

static bool is_kept(Cutter *cutter, const uint32_t *instruction)
{
    bool has_type = false;
    const Id *result = result_of(cutter, instruction, &has_type);
    follow_records(cutter, instruction);
    follow_functions(cutter, instruction);
    switch (words_opcode(instruction)) {
    case SpvOpCapability: return has_capability(cutter, words_operand(instruction, 1));
    case SpvOpExtension: return keeps_extension(cutter, words_string(instruction, 1));
    case SpvOpString: return !cutter->is_in_other_records || !records_is_record(instruction);
    case SpvOpExecutionMode:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpMemberDecorate: return !operand_id(cutter, instruction, 1)->is_dropped;
    case SpvOpEntryPoint: return !operand_id(cutter, instruction, ENTRY_FUNCTION)->is_dropped;
    default: return !cutter->is_in_other_function && !(result && result->is_dropped);
    }
}

static ll2spv_status cut_others(Words *words, uint32_t function, const char *name, ll2spv_error *error)
{
    Cutter cutter = {.id_bound = words->begin[HEADER_ID_BOUND], .function = function, .name = name};
    cutter.ids = calloc(cutter.id_bound, sizeof(Id));
    if (!cutter.ids)
        return FAIL_OUT_OF_MEMORY(error);
    for (const uint32_t *at = words_next(*words, NULL); at; at = words_next(*words, at)) {
        note_capability(&cutter, at);
        mark_dropped(&cutter, at);
    }
    cutter.is_in_other_function = false;
    uint32_t *end = (uint32_t *)words->begin + HEADER_WORDS;
    for (const uint32_t *at = words_next(*words, NULL), *next = NULL; at; at = next) {
        uint32_t length = words_length(at);
        next = words_next(*words, at);
        if (words_opcode(at) == SpvOpMemoryModel && length > 1 &&
            !has_capability(&cutter, SpvCapabilityPhysicalStorageBufferAddresses))
            ((uint32_t *)at)[1] = SpvAddressingModelLogical;
        if (is_kept(&cutter, at))
            end = (uint32_t *)memmove(end, at, length * sizeof *at) + length;
    }
    words->end = end;
    free(cutter.ids);
    return LL2SPV_OK;
}

/* Returns its function, or 0. */
static uint32_t find_entry_point(Words words, const char *name)
{
    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at)) {
        const char *own = words_opcode(at) == SpvOpEntryPoint ? words_string(at, ENTRY_NAME) : NULL;
        if (own && strcmp(own, name) == 0)
            return words_operand(at, ENTRY_FUNCTION);
    }
    return 0;
}

static void visit_entries(Words words, void (*visit)(const char *name, void *context), void *context)
{
    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at)) {
        if (records_entry_name(at))
            visit(records_entry_name(at), context);
    }
}

typedef struct Census {
    const char *wanted;
    bool has_wanted;
    uint32_t count;
    ll2spv_error names;
} Census;

static void count_entry(const char *name, void *context)
{
    Census *census = context;
    size_t length = strlen(census->names.message);
    snprintf(census->names.message + length, sizeof census->names.message - length, "%s%s",
             census->count++ ? ", " : "", name);
    census->has_wanted |= census->wanted && strcmp(name, census->wanted) == 0;
}

ll2spv_status entries_keep_one(Words *words, const char *name, ll2spv_error *error)
{
    Census census = {.wanted = name};
    visit_entries(*words, count_entry, &census);
    if (name && census.count && !census.has_wanted)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the module has no entry '%s', only %s", name,
                    census.names.message);
    if (census.count <= 1)
        return LL2SPV_OK;
    if (!name)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the module has %u entries, so one must be named: %s",
                    census.count, census.names.message);
    uint32_t function = find_entry_point(*words, name);
    return function ? cut_others(words, function, name, error)
                    : FAIL_DAMAGED(error, "'%s' has no entry point", name);
}

ll2spv_status ll2spv_module_list_entries(const uint32_t *words, size_t word_count,
                                         void (*visit)(const char *name, void *context), void *context,
                                         ll2spv_error *error)
{
    Words all = {words, word_count ? words + word_count : words};
    TRY(words_check(all, error));
    visit_entries(all, visit, context);
    return LL2SPV_OK;
}
