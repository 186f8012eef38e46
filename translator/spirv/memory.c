/* Loads, stores, atomic operations and barriers. */
#include "ir/meeting.h"
#include "spirv/writer.h"

const SpvOp spirv_atomic_opcodes[ATOMIC_COUNT] = {
    [ATOMIC_EXCHANGE] = SpvOpAtomicExchange,
    [ATOMIC_ADD] = SpvOpAtomicIAdd,
    [ATOMIC_SUB] = SpvOpAtomicISub,
    [ATOMIC_AND] = SpvOpAtomicAnd,
    [ATOMIC_OR] = SpvOpAtomicOr,
    [ATOMIC_XOR] = SpvOpAtomicXor,
    [ATOMIC_SMAX] = SpvOpAtomicSMax,
    [ATOMIC_SMIN] = SpvOpAtomicSMin,
    [ATOMIC_UMAX] = SpvOpAtomicUMax,
    [ATOMIC_UMIN] = SpvOpAtomicUMin,
    [ATOMIC_FADD] = SpvOpAtomicFAddEXT,
};

static bool synchronizes(const IrValue *instruction)
{
    return instruction->op == IR_BARRIER || instruction->op == IR_FENCE ||
           (instruction->op == IR_SUBGROUP && instruction->variant == MEET_ORDERING) ||
           instruction->flags & (FLAG_ORDERS | FLAG_VOLATILE);
}

/* Returns whether a buffer that may have other names has been written by the block's end. A callee is not
 * searched, and is taken to write any. */
static bool survey_block(EntryState *entry, const IrBlock *block, bool has_written)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        const IrRegion *region = ir_view_access(instruction) ? instruction->view->region : NULL;
        has_written |= instruction->op == IR_FUNCTION_CALL ||
                       (region && !region->no_alias &&
                        (ir_view_access(instruction) & ACCESS_WRITE || synchronizes(instruction)));
        entry->synchronizes |= synchronizes(instruction);
        entry->publishes |= has_written && synchronizes(instruction);
        entry->shares_images |= instruction->op == IR_TEXEL_WRITE;
        if (region && region->resource)
            entry->shares_buffers |= region->space == SPACE_BUFFER &&
                                     region->resource->kind != RESOURCE_SCRATCH && region->is_written;
    }
    return has_written;
}

static bool survey_blocks(EntryState *entry, const IrFunction *function, uint32_t first, uint32_t end,
                          bool has_written)
{
    for (uint32_t i = first; i < end; i++)
        has_written = survey_block(entry, ir_walk_to(&function->blocks, i), has_written);
    return has_written;
}

/* The blocks are in SPIR-V's order. So what can run after a block comes later, or is in a loop around it. */
static void survey_function(EntryState *entry, const IrFunction *function)
{
    bool has_written = false;
    for (uint32_t i = 0; i < function->blocks.count;) {
        const IrBlock *block = function->blocks.items[i];
        uint32_t end = block->continue_target ? block->merge->index : i + 1;
        bool had_written = has_written;
        has_written = survey_blocks(entry, function, i, end, had_written);
        if (block->continue_target && has_written != had_written)
            survey_blocks(entry, function, i, end, has_written);
        i = end;
    }
}

void spirv_survey_memory(Writer *writer)
{
    const IrFunctionList *functions = &writer->program->functions;
    for (uint32_t i = 0; i < functions->count; i++)
        survey_function(&writer->entry, functions->items[i]);
}

/* Vulkan forbids sequential consistency, so this is the strongest order there is. */
static uint32_t semantics(Writer *writer, SpvMemorySemanticsMask order)
{
    bool is_compute = writer->interface->stage == STAGE_COMPUTE;
    uint32_t memory =
        (is_compute ? SpvMemorySemanticsWorkgroupMemoryMask : 0) |
        (writer->entry.shares_buffers || !is_compute ? SpvMemorySemanticsUniformMemoryMask : 0) |
        (writer->entry.shares_images ? SpvMemorySemanticsImageMemoryMask : 0);
    return spirv_word(writer, order ? order | memory : 0);
}

static void atomic_access(Writer *writer, const IrValue *access, uint32_t pointer)
{
    bool orders = access->flags & FLAG_ORDERS;
    uint32_t scope = spirv_word(writer, access->view->region->space == SPACE_WORKGROUP ? SpvScopeWorkgroup
                                                                                       : SpvScopeDevice);
    SpvMemorySemanticsMask order = access->op == IR_VIEW_LOAD    ? SpvMemorySemanticsAcquireMask
                                   : access->op == IR_VIEW_STORE ? SpvMemorySemanticsReleaseMask
                                                                 : SpvMemorySemanticsAcquireReleaseMask;
    uint32_t strength = semantics(writer, orders ? order : 0);
    if (access->view->element->bits == 64)
        spirv_require(writer, SpvCapabilityInt64Atomics);
    if (access->view->element->kind == TYPE_FLOAT)
        spirv_require(writer, SpvCapabilityAtomicFloat32AddEXT);
    if (access->op == IR_VIEW_LOAD) {
        spirv_define(writer, access, SpvOpAtomicLoad, WORDS(pointer, scope, strength));
    } else if (access->op == IR_VIEW_STORE) {
        spirv_write(writer, SECTION_CODE, SpvOpAtomicStore,
                    WORDS(pointer, scope, strength, spirv_value(writer, access->operands[1])));
    } else if (access->op == IR_VIEW_ATOMIC) {
        spirv_define(writer, access, spirv_atomic_opcodes[access->variant],
                     WORDS(pointer, scope, strength, spirv_value(writer, access->operands[1])));
    } else {
        spirv_define(
            writer, access, SpvOpAtomicCompareExchange,
            WORDS(pointer, scope, strength, semantics(writer, orders ? SpvMemorySemanticsAcquireMask : 0),
                  spirv_value(writer, access->operands[2]), spirv_value(writer, access->operands[1])));
    }
}

/* Writes the memory operands of a load or store, and returns how many there are. */
static size_t describe_access(const IrValue *access, uint32_t operands[2])
{
    bool states_alignment = access->view->region->is_device_memory;
    operands[0] = (access->flags & FLAG_VOLATILE ? SpvMemoryAccessVolatileMask : 0) |
                  (states_alignment ? SpvMemoryAccessAlignedMask : 0);
    operands[1] = (uint32_t)access->view->element->store_size;
    return (size_t)(operands[0] != 0) + states_alignment;
}

void spirv_view_access(Writer *writer, const IrValue *access)
{
    const IrType *element = access->view->element;
    uint32_t operands[4] = {spirv_element_pointer(writer, access)};
    if (access->flags & FLAG_ATOMIC || ir_view_access(access) == ACCESS_READ_WRITE) {
        atomic_access(writer, access, operands[0]);
    } else if (access->op == IR_VIEW_STORE) {
        operands[1] = spirv_value(writer, access->operands[1]);
        if (element->store_size < 4)
            operands[1] = spirv_compute(writer, SpvOpUConvert, spirv_type(writer, element), &operands[1], 1);
        spirv_write(writer, SECTION_CODE, SpvOpStore, operands, 2 + describe_access(access, operands + 2));
    } else {
        size_t count = 1 + describe_access(access, operands + 1);
        if (element->store_size < 4)
            spirv_define(
                writer, access, SpvOpUConvert,
                WORDS(spirv_compute(writer, SpvOpLoad, spirv_type(writer, element), operands, count)));
        else
            spirv_define(writer, access, SpvOpLoad, operands, count);
    }
}

void spirv_synchronize(Writer *writer, const IrValue *instruction)
{
    uint32_t strength = semantics(writer, SpvMemorySemanticsAcquireReleaseMask);
    bool is_within_group = instruction->op == IR_BARRIER || instruction->variant;
    uint32_t scope = spirv_word(writer, instruction->op == IR_SUBGROUP ? SpvScopeSubgroup
                                        : is_within_group              ? SpvScopeWorkgroup
                                                                       : SpvScopeDevice);
    bool waits =
        instruction->op == IR_BARRIER ||
        (instruction->op == IR_SUBGROUP && !target_has(writer->module->target, AVOID_SUBGROUP_BARRIERS));
    if (waits)
        spirv_write(writer, SECTION_CODE, SpvOpControlBarrier, WORDS(scope, scope, strength));
    else
        spirv_write(writer, SECTION_CODE, SpvOpMemoryBarrier, WORDS(scope, strength));
}
