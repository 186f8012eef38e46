/* SPIR-V puts decorations before types, and types before their uses, so one pass finds everything but the
 * local size, which an execution mode can name ahead of its definition. */
#include "declarations.h"

#include <stdlib.h>

typedef struct Id {
    const uint32_t *definition; /* Only for types, constants and pointers. */
    uint32_t binding, descriptor_set, specialization;
    bool has_binding, has_specialization, is_buffer_block;
} Id;

typedef struct Scan {
    Declarations *declarations;
    uint32_t descriptor_set;
    Id *ids;
    uint32_t id_bound;
    uint32_t entry_count;
    const uint32_t *local_size_mode;
    uint32_t local_size_builtin; /* Overrides the mode. */
    ll2spv_error *error;
} Scan;

/* An id out of range gives entry 0, which no valid module reads. */
static Id *operand_id(const Scan *scan, const uint32_t *instruction, uint32_t index)
{
    uint32_t id = words_operand(instruction, index);
    return &scan->ids[id < scan->id_bound ? id : 0];
}

static void note_decoration(Scan *scan, const uint32_t *instruction)
{
    Id *target = operand_id(scan, instruction, 1);
    uint32_t value = words_operand(instruction, 3);
    switch (words_operand(instruction, 2)) {
    case SpvDecorationBinding:
        target->has_binding = true;
        target->binding = value;
        break;
    case SpvDecorationSpecId:
        target->has_specialization = true;
        target->specialization = value;
        break;
    case SpvDecorationDescriptorSet: target->descriptor_set = value; break;
    case SpvDecorationBufferBlock: target->is_buffer_block = true; break;
    case SpvDecorationBuiltIn:
        if (value == SpvBuiltInWorkgroupSize)
            scan->local_size_builtin = (uint32_t)(target - scan->ids);
        break;
    default: break;
    }
}

static void note_pointer_type(Scan *scan, const uint32_t *instruction)
{
    const uint32_t *pointee = operand_id(scan, instruction, 3)->definition;
    if (words_operand(instruction, 2) == SpvStorageClassWorkgroup && words_opcode(pointee) == SpvOpTypeInt &&
        words_operand(pointee, 2) == 64)
        scan->declarations->has_shared_int64 = true;
    operand_id(scan, instruction, 1)->definition = instruction;
}

static void note_float_atomic(Scan *scan, const uint32_t *atomic)
{
    const uint32_t *pointer_type = operand_id(scan, operand_id(scan, atomic, 3)->definition, 1)->definition;
    scan->declarations->float_atomics |= words_operand(pointer_type, 2) == SpvStorageClassWorkgroup
                                             ? LL2SPV_FEATURE_SHADER_SHARED_FLOAT32_ATOMIC_ADD
                                             : LL2SPV_FEATURE_SHADER_BUFFER_FLOAT32_ATOMIC_ADD;
}

static Descriptor descriptor_of_variable(const Scan *scan, const uint32_t *variable)
{
    const Id *pointee = operand_id(scan, operand_id(scan, variable, 1)->definition, 3);
    if (words_opcode(pointee->definition) == SpvOpTypeSampledImage)
        return DESCRIPTOR_TEXTURE;
    if (words_opcode(pointee->definition) == SpvOpTypeSampler)
        return DESCRIPTOR_SAMPLER;
    if (words_opcode(pointee->definition) == SpvOpTypeImage)
        return descriptor_of_image(words_operand(pointee->definition, 3) == SpvDimBuffer,
                                   words_operand(pointee->definition, 7) == 2);
    if (words_opcode(pointee->definition) != SpvOpTypeStruct)
        return DESCRIPTOR_NONE;
    /* Before SPIR-V 1.3, a storage buffer was a Uniform variable whose type is a BufferBlock. */
    bool is_storage = words_operand(variable, 3) == SpvStorageClassStorageBuffer || pointee->is_buffer_block;
    return is_storage ? DESCRIPTOR_STORAGE : DESCRIPTOR_UNIFORM;
}

static ll2spv_status note_variable(Scan *scan, const uint32_t *instruction)
{
    if (words_operand(instruction, 3) == SpvStorageClassPushConstant)
        scan->declarations->has_push_constants = true;
    const Id *variable = operand_id(scan, instruction, 2);
    if (!variable->has_binding)
        return LL2SPV_OK;
    if (variable->descriptor_set != scan->descriptor_set || variable->binding >= BINDING_COUNT)
        return FAIL(scan->error, LL2SPV_ERROR_MODULE,
                    "the module declares binding %u of set %u, which is not in the interface",
                    variable->binding, variable->descriptor_set);

    Descriptor descriptor = descriptor_of_variable(scan, instruction);
    Descriptor *declared = &scan->declarations->bindings[variable->binding];
    if (descriptor == DESCRIPTOR_NONE || (*declared != DESCRIPTOR_NONE && *declared != descriptor))
        return FAIL(scan->error, LL2SPV_ERROR_MODULE,
                    "the module's binding %u is not one buffer, image or sampler", variable->binding);
    *declared = descriptor;
    return LL2SPV_OK;
}

static ll2spv_status note_instruction(Scan *scan, const uint32_t *instruction)
{
    switch (words_opcode(instruction)) {
    case SpvOpEntryPoint:
        scan->entry_count++;
        scan->declarations->is_compute = words_operand(instruction, 1) == SpvExecutionModelGLCompute;
        scan->declarations->entry_name = words_string(instruction, 3);
        break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        if (words_operand(instruction, 2) == SpvExecutionModeLocalSize ||
            words_operand(instruction, 2) == SpvExecutionModeLocalSizeId)
            scan->local_size_mode = instruction;
        break;
    case SpvOpDecorate: note_decoration(scan, instruction); break;
    case SpvOpTypeInt:
    case SpvOpTypeStruct:
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage: operand_id(scan, instruction, 1)->definition = instruction; break;
    case SpvOpTypePointer: note_pointer_type(scan, instruction); break;
    case SpvOpAtomicFAddEXT: note_float_atomic(scan, instruction); break;
    case SpvOpAccessChain:
    case SpvOpConstant:
    case SpvOpConstantComposite:
    case SpvOpSpecConstant:
    case SpvOpSpecConstantComposite: operand_id(scan, instruction, 2)->definition = instruction; break;
    case SpvOpVariable: return note_variable(scan, instruction);
    default: break;
    }
    return LL2SPV_OK;
}

/* Each of the three ways to give the size has its x, y and z in operands 3 to 5. */
static ll2spv_status resolve_local_size(Scan *scan)
{
    const uint32_t *source =
        scan->local_size_builtin ? scan->ids[scan->local_size_builtin].definition : scan->local_size_mode;
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t size = words_operand(source, 3 + axis);
        if (words_opcode(source) != SpvOpExecutionMode) {
            const Id *constant = operand_id(scan, source, 3 + axis);
            if (constant->has_specialization && constant->specialization == SPECIALIZATION_LOCAL_SIZE + axis)
                continue;
            size = constant->has_specialization ? 0 : words_operand(constant->definition, 3);
        }
        if (size == 0)
            return FAIL(scan->error, LL2SPV_ERROR_MODULE,
                        "the module's local size is neither fixed nor specialisation constants 0, 1 and 2");
        scan->declarations->local_size[axis] = size;
    }
    return LL2SPV_OK;
}

static ll2spv_status scan_module(Scan *scan, Words words)
{
    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at))
        TRY(note_instruction(scan, at));
    if (scan->entry_count != 1 || !scan->declarations->entry_name)
        return FAIL(scan->error, LL2SPV_ERROR_MODULE, "the module must have exactly one named entry point");
    return scan->declarations->is_compute ? resolve_local_size(scan) : LL2SPV_OK;
}

ll2spv_status declarations_read(Words words, uint32_t descriptor_set, Declarations *declarations,
                                ll2spv_error *error)
{
    uint32_t id_bound = words.begin[HEADER_ID_BOUND];
    Id *ids = calloc(id_bound, sizeof(Id));
    if (!ids)
        return FAIL_OUT_OF_MEMORY(error);
    Scan scan = {.declarations = declarations,
                 .descriptor_set = descriptor_set,
                 .ids = ids,
                 .id_bound = id_bound,
                 .error = error};
    ll2spv_status status = scan_module(&scan, words);
    free(ids);
    return status;
}
