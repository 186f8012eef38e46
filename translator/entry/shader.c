#include "entry/shader.h"

#include "builtins/handles.h"
#include "ir/image.h"

enum {
    SI_DEPTH = 8,
    SI_NULL = 9,
    SI_POSITION = 12,
    SI_POSITION_END = 17,
    SI_PARAMETER = 32,
    SI_TARGET_END = 64,
    STREAM_RECORD_WORDS = 512
};

uint32_t shader_argument_below(const Entry *entry, const IrValue *call, uint32_t index, uint32_t limit,
                               const char *what)
{
    uint64_t value = call->operands[index]->bits;
    if (value >= limit)
        fail_at(entry->module->context, call->position, "%s %d is not supported; it must be below %u", what,
                (int)value, limit);
    return (uint32_t)value;
}

bool shader_is_r600_only(const Builtin *builtin)
{
    static const bool ids[BUILTIN_COUNT] = {
        [BUILTIN_INPUT] = true,           [BUILTIN_INPUT_VECTOR] = true, [BUILTIN_EXPORT_R600] = true,
        [BUILTIN_EXPORT_REGISTER] = true, [BUILTIN_EXPORT_DEPTH] = true, [BUILTIN_EXPORT_STREAM] = true,
        [BUILTIN_TEXTURE] = true,
    };
    return ids[builtin->id];
}

bool shader_is_register(const IrModule *module, const IrType *type, bool is_r600)
{
    bool is_four_words = type->kind == TYPE_VECTOR && type->count == 4 && type->element == module->i32;
    return type == module->vec4 || (is_r600 && is_four_words);
}

uint32_t shader_decode_input(const Entry *entry, const Builtin *builtin, const IrValue *call)
{
    if (builtin->id == BUILTIN_INPUT)
        return shader_argument_below(entry, call, 0, 4 * REGISTER_COUNT, "the input");
    if (builtin->id == BUILTIN_INPUT_VECTOR)
        return 4 * shader_argument_below(entry, call, 0, REGISTER_COUNT, "the attribute") + builtin->variant;
    uint32_t channel = shader_argument_below(entry, call, builtin->variant, 4, "the channel");
    return 4 * shader_argument_below(entry, call, builtin->variant + 1U, REGISTER_COUNT, "the attribute") +
           channel;
}

static const IrValue *strip_offsets(const IrValue *value, int64_t *offset)
{
    for (int depth = 0;; value = value->operands[0], depth++) { /* Unreachable code may use its own result. */
        int64_t step = 0;
        if (depth == LIMIT_NESTING)
            return value;
        if (value->op != IR_BITCAST && value->op != IR_ADDRSPACECAST &&
            !(value->op == IR_GEP && ir_gep_constant_offset(value, &step)))
            return value;
        *offset = (int64_t)((uint64_t)*offset + (uint64_t)step);
    }
}

/* Entry n of a table that a parameter points at is buffer n, and so is the n-th descriptor parameter. */
bool shader_find_constants(const IrFunction *function, const IrValue *call, ConstantSource *found)
{
    const IrBlock *start = function->blocks.items[0];
    int64_t offset = 0;
    const IrValue *source = strip_offsets(call->operands[0], &offset);
    *found = (ConstantSource){.is_in_table = source->op == IR_LOAD};
    if (source->op == IR_UNDEF || source->op == IR_ZERO)
        return true;
    if (found->is_in_table)
        source = strip_offsets(source->operands[0], &offset);
    for (uint32_t i = 0;
         !found->is_in_table && i < start->parameters.count && start->parameters.items[i] != source; i++)
        offset += start->parameters.items[i]->type == source->type ? DESCRIPTOR_BYTES : 0;
    found->parameter = source->op == IR_PARAMETER && source->block == start ? source : NULL;
    found->buffer = (uint32_t)(offset / DESCRIPTOR_BYTES);
    return (found->parameter || source->op == IR_UNDEF) && offset % DESCRIPTOR_BYTES == 0 &&
           (uint64_t)offset / DESCRIPTOR_BYTES < CONSTANT_BUFFER_COUNT;
}

ConstantSource shader_decode_descriptor(const Entry *entry, const IrValue *call)
{
    ConstantSource source;
    if (!shader_find_constants(entry->original, call, &source))
        fail_at(entry->module->context, call->position,
                "this descriptor is not supported: it is a parameter of an exported function that is not the "
                "entry");
    return source;
}

/* Southern Islands numbers all targets in one range. They are given R600's kinds and indices. */
static void decode_si_export(const Entry *entry, const IrValue *call, bool is_old, Export *export)
{
    uint32_t target = shader_argument_below(entry, call, is_old ? 3 : 0, SI_TARGET_END, "the export target");
    export->mask = target == SI_NULL ? 0 : call->operands[is_old ? 0 : 1]->bits & 15;
    export->is_compressed = is_old ? call->operands[4]->bits != 0 : call->operand_count == 7;
    if (target >= SI_PARAMETER)
        export->target = (ExportTarget){EXPORT_PARAMETER, target - SI_PARAMETER};
    else if (target >= SI_POSITION && target < SI_POSITION_END)
        export->target = (ExportTarget){EXPORT_POSITION, target - SI_POSITION + EXPORT_FIRST_POSITION};
    else if (target <= SI_NULL)
        export->target = (ExportTarget){EXPORT_PIXEL, target == SI_DEPTH ? EXPORT_DEPTH_INDEX : target};
    else
        fail_at(entry->module->context, call->position, "the export target %u is not supported", target);

    uint8_t first = is_old ? 5 : 2;
    for (uint8_t i = 0; i < 4; i++)
        export->lanes[i] =
            export->is_compressed ? (ExportLane){first + i / 2, i % 2} : (ExportLane){first + i, 0};
    if (export->is_compressed)
        export->mask = (export->mask & 3 ? 3 : 0) | (export->mask & 12 ? 12 : 0);
}

bool shader_decode_export(const Entry *entry, const Builtin *builtin, const IrValue *call, Export *export)
{
    static const ExportKind r600_kinds[] = {EXPORT_PIXEL, EXPORT_POSITION, EXPORT_PARAMETER};
    *export = (Export){.stream = -1, .mask = 15};
    for (uint8_t i = 0; i < 4 && (builtin->id == BUILTIN_EXPORT_R600 || builtin->id == BUILTIN_EXPORT_STREAM);
         i++)
        export->lanes[i].part = i;
    switch (builtin->id) {
    case BUILTIN_EXPORT_R600:
        export->target.kind =
            r600_kinds[shader_argument_below(entry, call, 2, COUNT_OF(r600_kinds), "the export type")];
        export->target.index = shader_argument_below(entry, call, 1, REGISTER_COUNT, "the export base");
        return true;
    case BUILTIN_EXPORT_REGISTER:
        export->target = (ExportTarget){
            EXPORT_REGISTER, shader_argument_below(entry, call, 1, 4 * REGISTER_COUNT, "the output") / 4};
        export->mask = 1U << call->operands[1]->bits % 4;
        return true;
    case BUILTIN_EXPORT_DEPTH:
        export->target = (ExportTarget){EXPORT_PIXEL, EXPORT_DEPTH_INDEX};
        export->mask = 1U << builtin->variant;
        return true;
    case BUILTIN_EXPORT_STREAM:
        export->offset = 4 * shader_argument_below(entry, call, 1, STREAM_RECORD_WORDS, "the stream offset");
        export->stream = (int)shader_argument_below(entry, call, 2, STREAM_COUNT, "the stream");
        export->mask = call->operands[3]->bits & 15;
        return true;
    case BUILTIN_EXPORT_SI:
    case BUILTIN_EXPORT_AMDGCN:
        decode_si_export(entry, call, builtin->id == BUILTIN_EXPORT_SI, export);
        return true;
    default: return false;
    }
}
