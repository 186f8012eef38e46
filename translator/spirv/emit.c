/* The function's blocks, and the module around them. */
#include <string.h>

#include "reader/diagnostic.h"
#include "reader/metadata.h"
#include "spirv/writer.h"
#include "support/text.h"

static const uint32_t versions[] = {[LL2SPV_TARGET_VULKAN_1_1] = 0x10300,
                                    [LL2SPV_TARGET_VULKAN_1_2] = 0x10500,
                                    [LL2SPV_TARGET_VULKAN_1_3] = 0x10600};
static const SpvExecutionModel models[] = {[STAGE_COMPUTE] = SpvExecutionModelGLCompute,
                                           [STAGE_VERTEX] = SpvExecutionModelVertex,
                                           [STAGE_FRAGMENT] = SpvExecutionModelFragment};

static uint32_t label_of(const Writer *writer, const IrBlock *block)
{
    return writer->first_label + block->index;
}

static uint32_t file_string(Writer *writer, const char *name, size_t length)
{
    uint32_t *id = spirv_remembered(writer, (uintptr_t)name);
    if (!*id) {
        *id = spirv_new_id(writer);
        /* A name that looks like a record of the interface must not be taken for one. */
        const char *text = text_format(writer->scratch, "%s%.*s", text_after(name, "ll2spv.") ? "./" : "",
                                       (int)MINIMUM(length, 4096), name);
        spirv_write_text(writer, SECTION_STRINGS, SpvOpString, id, 1, text);
    }
    return *id;
}

/* In IR with debug information, an instruction that has none stays with the line before it. */
static void mark_line(Writer *writer, Position position)
{
    if (!(writer->entry->options.flags & LL2SPV_DEBUG_LINES) || !position ||
        position == writer->last_position)
        return;
    writer->last_position = position;
    OriginalLine place;
    if (metadata_original_line(writer->module->context, position, &place)) {
        writer->has_original_lines = true;
    } else if (writer->has_original_lines) {
        return;
    } else {
        place.file = diagnostic_locate(writer->module->context, position, &place.line, &place.column)->name;
        place.file_length = (uint32_t)strlen(place.file);
    }
    spirv_write(writer, SECTION_CODE, SpvOpLine,
                WORDS(file_string(writer, place.file, place.file_length), place.line, place.column));
}

static void emit_phi(Writer *writer, const IrBlock *block, uint32_t index)
{
    uint32_t start = writer->sections[SECTION_CODE].count;
    spirv_define(writer, block->parameters.items[index], SpvOpPhi, NULL, 0);
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrEdge *edge = block->predecessors[i];
        spirv_extend(
            writer, SECTION_CODE, start,
            WORDS(spirv_value(writer, edge->arguments.items[index]), label_of(writer, edge->source)));
    }
}

static void emit_switch(Writer *writer, const IrExit *exit)
{
    uint32_t start = writer->sections[SECTION_CODE].count;
    spirv_write(writer, SECTION_CODE, SpvOpSwitch,
                WORDS(spirv_value(writer, exit->operand), label_of(writer, exit->edges[0].target)));
    for (uint32_t i = 0; i < exit->case_count; i++) {
        uint64_t bits = exit->cases[i].value->bits;
        spirv_extend(writer, SECTION_CODE, start, (const uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)},
                     exit->operand->type->bits / 32);
        spirv_extend(writer, SECTION_CODE, start,
                     WORDS(label_of(writer, exit->edges[exit->cases[i].edge].target)));
    }
}

static void emit_exit(Writer *writer, const IrBlock *block)
{
    static const SpvOp endings[] = {
        [EXIT_RETURN] = SpvOpReturn, [EXIT_UNREACHABLE] = SpvOpUnreachable, [EXIT_DISCARD] = SpvOpKill};
    const IrExit *exit = &block->exit;
    if (block->continue_target)
        spirv_write(writer, SECTION_CODE, SpvOpLoopMerge,
                    WORDS(label_of(writer, block->merge), label_of(writer, block->continue_target),
                          SpvLoopControlMaskNone));
    else if (block->merge)
        spirv_write(writer, SECTION_CODE, SpvOpSelectionMerge,
                    WORDS(label_of(writer, block->merge), SpvSelectionControlMaskNone));

    if (exit->kind == EXIT_JUMP)
        spirv_write(writer, SECTION_CODE, SpvOpBranch, WORDS(label_of(writer, exit->edges[0].target)));
    else if (exit->kind == EXIT_BRANCH)
        spirv_write(writer, SECTION_CODE, SpvOpBranchConditional,
                    WORDS(spirv_value(writer, exit->operand), label_of(writer, exit->edges[0].target),
                          label_of(writer, exit->edges[1].target)));
    else if (exit->kind == EXIT_SWITCH)
        emit_switch(writer, exit);
    else
        spirv_write(writer, SECTION_CODE, endings[exit->kind], NULL, 0);
}

static void emit_block(Writer *writer, const IrBlock *block)
{
    /* The first label comes before the function's variables. */
    spirv_write(writer, block->index ? SECTION_CODE : SECTION_LOCALS, SpvOpLabel,
                WORDS(label_of(writer, block)));
    spirv_name(writer, label_of(writer, block), block->name);
    writer->last_position = 0;
    for (uint32_t i = 0; i < block->parameters.count; i++)
        emit_phi(writer, block, i);
    IR_EACH_INSTRUCTION (instruction, block) {
        mark_line(writer, instruction->position);
        writer->block = instruction->block;
        spirv_instruction(writer, instruction);
    }
    emit_exit(writer, block);
}

static uint32_t emit_function(Writer *writer, const IrFunction *function)
{
    uint32_t id = spirv_new_id(writer);
    uint32_t result = spirv_type(writer, writer->module->void_type);
    spirv_write(writer, SECTION_LOCALS, SpvOpFunction,
                WORDS(result, id, SpvFunctionControlMaskNone,
                      spirv_declare(writer, SpvOpTypeFunction, 0, 0, NULL, &result, 1)));
    spirv_name(writer, id, writer->entry->symbol->name);
    writer->first_label = writer->last_id + 1;
    for (uint32_t i = 0; i < function->blocks.count; i++)
        spirv_new_id(writer);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        emit_block(writer, function->blocks.items[i]);
    spirv_write(writer, SECTION_CODE, SpvOpFunctionEnd, NULL, 0);
    return id;
}

static void emit_entry_point(Writer *writer, uint32_t function)
{
    const Interface *interface = &writer->entry->interface;
    const uint32_t *size =
        interface->local_size[0] ? interface->local_size : (const uint32_t[]){DEFAULT_LOCAL_X, 1, 1};
    spirv_write(writer, SECTION_ENTRY, SpvOpMemoryModel,
                WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
    uint32_t start = writer->sections[SECTION_ENTRY].count;
    spirv_write_text(writer, SECTION_ENTRY, SpvOpEntryPoint, WORDS(models[interface->stage], function),
                     "main");
    spirv_extend(writer, SECTION_ENTRY, start, writer->variables.items, writer->variables.count);
    if (interface->stage == STAGE_COMPUTE)
        spirv_write(writer, SECTION_ENTRY, SpvOpExecutionMode,
                    WORDS(function, SpvExecutionModeLocalSize, size[0], size[1], size[2]));
    if (interface->stage == STAGE_FRAGMENT)
        spirv_write(writer, SECTION_ENTRY, SpvOpExecutionMode,
                    WORDS(function, SpvExecutionModeOriginUpperLeft));
    if (writer->writes_depth)
        spirv_write(writer, SECTION_ENTRY, SpvOpExecutionMode,
                    WORDS(function, SpvExecutionModeDepthReplacing));
    for (uint32_t width = 32; width <= 64; width *= 2) {
        if (writer->strict_widths & width) {
            spirv_require(writer, SpvCapabilitySignedZeroInfNanPreserve, "SPV_KHR_float_controls");
            spirv_write(writer, SECTION_ENTRY, SpvOpExecutionMode,
                        WORDS(function, SpvExecutionModeSignedZeroInfNanPreserve, width));
        }
    }
}

static Words join_sections(const Writer *writer)
{
    const uint32_t header[] = {SpvMagicNumber, versions[writer->entry->options.target], 0,
                               writer->last_id + 1, 0};
    size_t size = COUNT_OF(header);
    for (int i = 0; i < SECTION_COUNT; i++)
        size += writer->sections[i].count;
    Words words = {0};
    LIST_RESERVE(writer->module->arena, words, size);
    memcpy(words.items, header, sizeof header);
    words.count = COUNT_OF(header);
    for (int i = 0; i < SECTION_COUNT; i++) {
        if (writer->sections[i].count)
            memcpy(words.items + words.count, writer->sections[i].items,
                   writer->sections[i].count * sizeof *words.items);
        words.count += writer->sections[i].count;
    }
    return words;
}

Words spirv_emit(Entry *entry, const IrFunction *function)
{
    IrModule *module = entry->module;
    Writer writer = {.entry = entry,
                     .module = module,
                     .scratch = module->scratch,
                     .value_ids = NEW_ARRAY(module->scratch, uint32_t, module->value_count)};
    spirv_require(&writer, SpvCapabilityShader, NULL);
    spirv_survey_memory(&writer, function);
    if (entry->interface.stage == STAGE_COMPUTE && !entry->interface.local_size[0])
        spirv_declare_local_size(&writer);
    emit_entry_point(&writer, emit_function(&writer, function));
    spirv_describe(&writer);
    return join_sections(&writer);
}
