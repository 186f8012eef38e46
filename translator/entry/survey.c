#include "entry/survey.h"

#include "builtins/collectives.h"
#include "builtins/reports.h"
#include "entry/texture.h"
#include "ir/meeting.h"
#include "support/number.h"
#include "support/text.h"

typedef struct Surveyor {
    Entry *entry;
    Survey *survey;
    bool *is_reached; /* By symbol. */
    LIST(IrSymbol *) unvisited;
    IrValueList indirect_calls;
} Surveyor;

static void reach(Surveyor *surveyor, IrSymbol *symbol)
{
    if (surveyor->is_reached[symbol->id])
        return;
    surveyor->is_reached[symbol->id] = true;
    LIST_PUSH(surveyor->entry->module->scratch, surveyor->unvisited, symbol);
}

static void note_constant_buffer(Surveyor *surveyor, const IrType *pointer)
{
    int buffer = ir_constant_buffer_of(pointer);
    if (buffer >= 0 && !pointer->unsupported_part)
        surveyor->survey->constant_buffers[buffer] = true;
}

static void survey_constant(Surveyor *surveyor, const IrValue *value)
{
    note_constant_buffer(surveyor, ir_scalar_type(value->type));
    if (value->block)
        return;
    if (value->op == IR_SYMBOL)
        reach(surveyor, value->symbol->definition);
    for (uint32_t i = 0; i < value->operand_count; i++)
        survey_constant(surveyor, value->operands[i]);
}

static void survey_use(void *state, IrValue **use, IrBlock *block)
{
    (void)block;
    survey_constant(state, *use);
}

static void survey_export(Survey *survey, const Export *export)
{
    if (export->stream >= 0) {
        uint32_t *stride = &survey->stream_strides[export->stream];
        *stride = MAXIMUM(*stride, export->offset + 4 * bit_length(export->mask));
    } else if (export->mask) {
        survey->exports[export->target.kind][export->target.index] = true;
    }
}

static void survey_texture(Surveyor *surveyor, const Builtin *builtin, const IrValue *call)
{
    TextureAccess access = texture_decode_r600(surveyor->entry, builtin, call);
    uint8_t *shape = &surveyor->survey->textures[access.texture].shape;
    bool *compares = &surveyor->survey->textures[access.texture].compares;
    if (*shape && (*shape != access.shape || *compares != access.compares))
        fail_at(surveyor->entry->module->context, call->position, "tex%u is used both as %s%s and as %s%s",
                access.texture, *compares ? "depth " : "", interface_shape_words[*shape],
                access.compares ? "depth " : "", interface_shape_words[access.shape]);
    *shape = (uint8_t)access.shape;
    *compares = access.compares;
}

static void survey_constant_load(Survey *survey, ConstantSource source)
{
    survey->constant_buffers[source.buffer] = true;
    if (source.parameter)
        (source.is_in_table ? survey->constant_tables : survey->constant_descriptors)[source.buffer] =
            source.parameter;
}

/* An axis that is not a constant tells nothing. */
static void note_axis(Entry *entry, const IrValue *call, Builtin builtin)
{
    uint64_t axis = builtin.axis;
    if (builtin.id == BUILTIN_SYSTEM_VALUE && call->operand_count > 1)
        ir_get_constant(call->operands[0], &axis);
    if (axis >= 3)
        return;
    if (builtin.variant != SYSTEM_GROUP_ID)
        entry->local_dimensions = MAXIMUM(entry->local_dimensions, (uint32_t)axis + 1);
    if (builtin.variant != SYSTEM_LOCAL_ID)
        entry->group_dimensions = MAXIMUM(entry->group_dimensions, (uint32_t)axis + 1);
    entry->dimensions = MAXIMUM(entry->local_dimensions, entry->group_dimensions);
}

static bool is_open_ended_assertion(Builtin builtin, const IrValue *call)
{
    const IrSymbol *callee = builtin.id == BUILTIN_ASSERTION ? ir_direct_callee(call) : NULL;
    return callee && !call_never_returns(call, callee);
}

static void survey_collective(Surveyor *surveyor, const Builtin *builtin, const IrValue *call)
{
    Survey *survey = surveyor->survey;
    const IrSymbol *callee = ir_direct_callee(call);
    bool is_of_warp = !party_is_group(builtin->party);
    survey->sees_groups = true;
    survey->sees_warps |= is_of_warp;
    survey->reads_id |= is_of_warp || builtin->id != BUILTIN_BARRIER;
    survey->has_amd_lanes |= callee && text_after(callee->name, "llvm.amdgcn.");
    surveyor->entry->has_barrier |= builtin->party != PARTY_NONE;
    surveyor->entry->has_warps |= builtin->party != PARTY_NONE && is_of_warp;
}

static void survey_builtin(Surveyor *surveyor, Builtin builtin, const IrValue *call)
{
    Entry *entry = surveyor->entry;
    Survey *survey = surveyor->survey;
    Export export;
    survey->is_r600 |= shader_is_r600_only(&builtin);
    entry->needs_reports |= builtin_prints(builtin.id) || is_open_ended_assertion(builtin, call);
    if (builtin_is_collective(&builtin))
        survey_collective(surveyor, &builtin, call);
    if (builtin_takes_handle(builtin.id)) {
        LIST_PUSH(entry->module->scratch, survey->handle_calls, (IrValue *)call);
        entry->has_handles = true;
    }
    switch (builtin.id) {
    case BUILTIN_IDENTITY: entry->has_arithmetic_fence |= builtin.variant != 0; return;
    case BUILTIN_SYSTEM_VALUE:
    case BUILTIN_LINEAR_ID:
        if (builtin.variant == SYSTEM_GLOBAL_ID || builtin.variant == SYSTEM_LOCAL_ID ||
            builtin.variant == SYSTEM_GROUP_ID) {
            survey->reads_id = true;
            note_axis(entry, call, builtin);
        }
        entry->sees_global_offset |=
            builtin.id == BUILTIN_SYSTEM_VALUE &&
            (builtin.variant == SYSTEM_GLOBAL_ID || builtin.variant == SYSTEM_GLOBAL_OFFSET);
        survey->sees_groups |= builtin.variant != SYSTEM_GLOBAL_ID && builtin.variant != SYSTEM_GLOBAL_SIZE &&
                               builtin.variant != SYSTEM_GLOBAL_OFFSET &&
                               builtin.variant != SYSTEM_DIMENSIONS;
        return;
    case BUILTIN_LOWER_LANES: survey->reads_id = survey->sees_warps = survey->has_amd_lanes = true; return;
    case BUILTIN_GROUP_COPY: survey->sees_groups = true; return;
    case BUILTIN_CONSTANT_LOAD: survey_constant_load(survey, shader_decode_descriptor(entry, call)); return;
    case BUILTIN_TEXTURE: survey_texture(surveyor, &builtin, call); return;
    case BUILTIN_KILL: entry->has_kill = true; return;
    case BUILTIN_INPUT:
    case BUILTIN_INPUT_VECTOR:
    case BUILTIN_INTERPOLATE:
        entry->has_attributes |= shader_reads_attribute(&builtin);
        survey->register_count =
            MAXIMUM(survey->register_count, shader_decode_input(entry, &builtin, call) / 4 + 1);
        entry->is_shader = true;
        return;
    default:
        if (shader_decode_export(entry, &builtin, call, &export)) {
            survey_export(survey, &export);
            entry->is_shader = true;
        }
    }
}

static void note_kernel_feature(Survey *survey, Position position)
{
    if ((survey->reads_id || survey->sees_groups) && !survey->first_kernel_feature)
        survey->first_kernel_feature = position;
}

static void survey_function(Surveyor *surveyor, IrSymbol *symbol)
{
    LIST_PUSH(surveyor->entry->module->arena, surveyor->entry->functions, symbol);
    IR_EACH_BLOCK (block, symbol->function->blocks) {
        ir_visit_uses(block, survey_use, surveyor);
        IR_EACH_INSTRUCTION (instruction, block) {
            surveyor->survey->has_volatile |= ir_is_volatile_transfer(instruction);
            surveyor->survey->has_acquiring_load |=
                instruction->op == IR_LOAD && instruction->flags & FLAG_ORDERS;
            if (instruction->op != IR_CALL)
                continue;
            if (!ir_direct_callee(instruction))
                LIST_PUSH(surveyor->entry->module->scratch, surveyor->indirect_calls, instruction);
            survey_builtin(surveyor, builtin_of(instruction), instruction);
            note_kernel_feature(surveyor->survey, instruction->position);
        }
    }
}

/* A builtin whose address is taken, as in `id = get_global_id`, may be the callee of any call that
 * fits it. */
static void survey_indirect_calls(Surveyor *surveyor, const IrSymbol *target)
{
    for (uint32_t i = 0; i < surveyor->indirect_calls.count; i++) {
        const IrValue *call = surveyor->indirect_calls.items[i];
        Builtin builtin = builtin_find(target->name, call, NULL);
        surveyor->entry->has_indirect_atomics |= builtin_is_atomic(builtin.id);
        survey_builtin(surveyor, builtin, call);
        note_kernel_feature(surveyor->survey, call->position);
    }
}

static void survey_variable(Surveyor *surveyor, IrSymbol *symbol)
{
    LIST_PUSH(surveyor->entry->module->arena, surveyor->entry->variables, symbol);
    if (symbol->initializer || symbol->aliasee)
        survey_constant(surveyor, symbol->initializer ? symbol->initializer : symbol->aliasee);
    if (symbol->address_space != ADDRESS_SPACE_WORKGROUP)
        return;
    surveyor->survey->sees_groups = true;
    note_kernel_feature(surveyor->survey, symbol->position);
    if (!ir_is_defined(symbol) && !surveyor->entry->dynamic_shared)
        surveyor->entry->dynamic_shared = symbol;
}

Survey *survey_entry(Entry *entry)
{
    Arena *scratch = entry->module->scratch;
    Surveyor surveyor = {.entry = entry,
                         .survey = NEW(scratch, Survey),
                         .is_reached = NEW_ARRAY(scratch, bool, entry->module->symbols.count)};
    entry->functions.count = entry->variables.count = entry->call_targets.count = 0;
    reach(&surveyor, entry->symbol);
    while (surveyor.unvisited.count) {
        IrSymbol *symbol = LIST_POP(surveyor.unvisited);
        if (symbol->function && symbol->is_address_taken)
            LIST_PUSH(entry->module->arena, entry->call_targets, symbol);
        if (!symbol->function)
            survey_variable(&surveyor, symbol);
        else if (ir_is_defined(symbol))
            survey_function(&surveyor, symbol);
    }
    for (uint32_t i = 0; i < entry->call_targets.count; i++) {
        if (!ir_is_defined(entry->call_targets.items[i]))
            survey_indirect_calls(&surveyor, entry->call_targets.items[i]);
    }
    return surveyor.survey;
}
