/* Built-in variables, and the inputs and outputs of graphics stages. */
#include "spirv/writer.h"
#include "support/text.h"

/* Keys for spirv_remembered(), below any address. */
enum { KEY_BUILT_IN = 1, KEY_INPUT = 2, KEY_OUTPUT = 3, KEY_KINDS = 4 };

static const struct BuiltIn {
    SpvBuiltIn built_in;
    bool is_word; /* Not a vector. */
    const char *name;
} system_values[SYSTEM_VALUE_COUNT] = {
    [SYSTEM_GLOBAL_ID] = {SpvBuiltInGlobalInvocationId, false, "gl_GlobalInvocationID"},
    [SYSTEM_LOCAL_ID] = {SpvBuiltInLocalInvocationId, false, "gl_LocalInvocationID"},
    [SYSTEM_GROUP_ID] = {SpvBuiltInWorkgroupId, false, "gl_WorkGroupID"},
    [SYSTEM_GROUP_COUNT] = {SpvBuiltInNumWorkgroups, false, "gl_NumWorkGroups"},
    [SYSTEM_LOCAL_INDEX] = {SpvBuiltInLocalInvocationIndex, true, "gl_LocalInvocationIndex"},
    [SYSTEM_SUBGROUP_SIZE] = {SpvBuiltInSubgroupSize, true, "gl_SubgroupSize"},
    [SYSTEM_SUBGROUP_LANE] = {SpvBuiltInSubgroupLocalInvocationId, true, "gl_SubgroupInvocationID"},
    [SYSTEM_VERTEX_ID] = {SpvBuiltInVertexIndex, true, "gl_VertexIndex"},
    [SYSTEM_INSTANCE_ID] = {SpvBuiltInInstanceIndex, true, "gl_InstanceIndex"},
    [SYSTEM_PIXEL] = {SpvBuiltInFragCoord, false, "gl_FragCoord"},
};

static const struct {
    IrStageSlot slot;
    struct BuiltIn variable;
} outputs[] = {{SLOT_POSITION, {SpvBuiltInPosition, false, "gl_Position"}},
               {SLOT_POINT_SIZE, {SpvBuiltInPointSize, false, "gl_PointSize"}},
               {SLOT_DEPTH, {SpvBuiltInFragDepth, false, "gl_FragDepth"}}};

uint32_t spirv_specialization(Writer *writer, const IrSpecialization *constant)
{
    bool is_new = false;
    uint32_t id = spirv_declare(writer, SpvOpSpecConstant, spirv_type(writer, writer->module->i32),
                                constant->id, &is_new, &constant->default_value, 1);
    if (is_new) {
        spirv_decorate(writer, WORDS(id, SpvDecorationSpecId, constant->id));
        spirv_name(writer, id, constant->name);
    }
    return id;
}

void spirv_specialized(Writer *writer, const IrValue *instruction)
{
    spirv_define(writer, instruction, SpvOpCopyObject,
                 WORDS(spirv_specialization(writer, instruction->detail)));
}

void spirv_declare_local_size(Writer *writer)
{
    static const IrSpecialization sizes[] = {{SPECIALIZATION_LOCAL_SIZE, DEFAULT_LOCAL_X, "local_size_x"},
                                             {SPECIALIZATION_LOCAL_SIZE + 1, 1, "local_size_y"},
                                             {SPECIALIZATION_LOCAL_SIZE + 2, 1, "local_size_z"}};
    IrModule *module = writer->module;
    for (uint32_t axis = 0; axis < 3; axis++)
        writer->local_size[axis] = spirv_specialization(writer, &sizes[axis]);
    uint32_t size = spirv_declare(writer, SpvOpSpecConstantComposite,
                                  spirv_type(writer, ir_vector_type(module, module->i32, 3)), 0, NULL,
                                  writer->local_size, 3);
    spirv_decorate(writer, WORDS(size, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize));
}

static uint32_t built_in_variable(Writer *writer, const struct BuiltIn *built_in, SpvStorageClass storage,
                                  uint32_t type)
{
    uint32_t *variable = spirv_remembered(writer, (uint64_t)built_in->built_in * KEY_KINDS + KEY_BUILT_IN);
    if (!*variable) {
        *variable = spirv_variable(writer, storage, type, 0, built_in->name);
        spirv_decorate(writer, WORDS(*variable, SpvDecorationBuiltIn, built_in->built_in));
    }
    return *variable;
}

/* The global size is below 2^31. */
uint32_t spirv_varying_zero(Writer *writer)
{
    uint32_t word = spirv_type(writer, writer->module->i32);
    spirv_require(writer, SpvCapabilityGroupNonUniform);
    uint32_t lane = spirv_compute_once(
        writer, SpvOpLoad, word,
        WORDS(built_in_variable(writer, &system_values[SYSTEM_SUBGROUP_LANE], SpvStorageClassInput, word)));
    uint32_t size = spirv_compute_once(writer, SpvOpLoad, word, WORDS(spirv_header_pointer(writer, 0)));
    uint32_t zero =
        spirv_compute_once(writer, SpvOpShiftRightLogical, word, WORDS(size, spirv_word(writer, 31)));
    return spirv_compute_once(writer, SpvOpBitwiseAnd, word, WORDS(lane, zero));
}

/* A global id counts from its operand, if it has one. */
static void define_from_lane(Writer *writer, const IrValue *instruction, uint32_t vector)
{
    uint32_t lane[] = {vector, (uint32_t)instruction->bits};
    if (!instruction->operand_count) {
        spirv_define(writer, instruction, SpvOpCompositeExtract, lane, COUNT_OF(lane));
        return;
    }
    uint32_t id = spirv_compute(writer, SpvOpCompositeExtract, spirv_type(writer, instruction->type), lane,
                                COUNT_OF(lane));
    spirv_define(writer, instruction, SpvOpIAdd, WORDS(id, spirv_value(writer, instruction->operands[0])));
}

void spirv_system_value(Writer *writer, const IrValue *instruction)
{
    IrModule *module = writer->module;
    IrSystemValue which = instruction->variant;
    uint32_t axis = (uint32_t)instruction->bits;
    if (which == SYSTEM_LOCAL_SIZE) {
        spirv_define(writer, instruction, SpvOpCopyObject, &writer->local_size[axis], 1);
    } else if (ir_is_in_argument_block(which)) {
        spirv_define(writer, instruction, SpvOpLoad,
                     WORDS(spirv_header_pointer(writer, which == SYSTEM_DIMENSIONS ? 3 : axis)));
    } else if (system_values[which].is_word) {
        if (which == SYSTEM_SUBGROUP_SIZE || which == SYSTEM_SUBGROUP_LANE)
            spirv_require(writer, SpvCapabilityGroupNonUniform);
        spirv_define(writer, instruction, SpvOpLoad,
                     WORDS(built_in_variable(writer, &system_values[which], SpvStorageClassInput,
                                             spirv_type(writer, module->i32))));
    } else {
        uint32_t type =
            spirv_type(writer, ir_vector_type(module, instruction->type, which == SYSTEM_PIXEL ? 4 : 3));
        uint32_t vector = spirv_compute_once(
            writer, SpvOpLoad, type,
            WORDS(built_in_variable(writer, &system_values[which], SpvStorageClassInput, type)));
        define_from_lane(writer, instruction, vector);
    }
}

static void describe_interpolation(Writer *writer, uint32_t variable, unsigned interpolation)
{
    if (interpolation & INTERPOLATE_FLAT)
        spirv_decorate(writer, WORDS(variable, SpvDecorationFlat));
    if (interpolation & INTERPOLATE_LINEARLY)
        spirv_decorate(writer, WORDS(variable, SpvDecorationNoPerspective));
    if (interpolation & INTERPOLATE_AT_CENTROID)
        spirv_decorate(writer, WORDS(variable, SpvDecorationCentroid));
}

static uint32_t location_variable(Writer *writer, uint32_t location, SpvStorageClass storage,
                                  const IrType *type, unsigned interpolation)
{
    bool is_input = storage == SpvStorageClassInput;
    uint32_t *variable =
        spirv_remembered(writer, (uint64_t)location * KEY_KINDS + (is_input ? KEY_INPUT : KEY_OUTPUT));
    if (*variable)
        return *variable;
    const char *name = text_format(writer->scratch, "%s%u", is_input ? "input" : "output", location);
    *variable = spirv_variable(writer, storage, spirv_type(writer, type), 0, name);
    spirv_decorate(writer, WORDS(*variable, SpvDecorationLocation, location));
    describe_interpolation(writer, *variable, interpolation);
    return *variable;
}

static uint32_t output_variable(Writer *writer, uint32_t slot, const IrType *type)
{
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        if (outputs[i].slot == slot)
            return built_in_variable(writer, &outputs[i].variable, SpvStorageClassOutput,
                                     spirv_type(writer, type));
    }
    return location_variable(writer, slot, SpvStorageClassOutput, type, 0);
}

static uint32_t input_variable(Writer *writer, const IrValue *input)
{
    static const struct BuiltIn facing = {SpvBuiltInFrontFacing, false, "gl_FrontFacing"};
    if (input->bits == SLOT_FACING)
        return built_in_variable(writer, &facing, SpvStorageClassInput, spirv_type(writer, input->type));
    return location_variable(writer, (uint32_t)input->bits, SpvStorageClassInput, input->type,
                             input->variant);
}

void spirv_stage_access(Writer *writer, const IrValue *instruction)
{
    uint32_t slot = (uint32_t)instruction->bits;
    if (instruction->op == IR_STAGE_INPUT) {
        spirv_define(writer, instruction, SpvOpLoad, WORDS(input_variable(writer, instruction)));
        return;
    }
    const IrType *type = instruction->operands[0]->type;
    uint32_t variable = output_variable(writer, slot, type);
    writer->entry.writes_depth |= slot == SLOT_DEPTH;
    spirv_write(writer, SECTION_CODE, SpvOpStore,
                WORDS(variable, spirv_value(writer, instruction->operands[0])));
}
