/* The functions' blocks, and the module around them. */
#include <string.h>

#include "spirv/writer.h"
#include "support/diagnostic.h"
#include "support/metadata.h"
#include "support/text.h"

enum { HEADER_WORDS = 5 };

static const uint32_t versions[] = {[LL2SPV_TARGET_VULKAN_1_1] = 0x10300,
                                    [LL2SPV_TARGET_VULKAN_1_2] = 0x10500,
                                    [LL2SPV_TARGET_VULKAN_1_3] = 0x10600};
static const SpvExecutionModel models[] = {[STAGE_COMPUTE] = SpvExecutionModelGLCompute,
                                           [STAGE_VERTEX] = SpvExecutionModelVertex,
                                           [STAGE_FRAGMENT] = SpvExecutionModelFragment};

static uint32_t label_of(const Writer *writer, const IrBlock *block)
{
    return writer->function.first_label + block->index;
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
    if (!(writer->program->entry->options.flags & LL2SPV_DEBUG_LINES) || !position ||
        position == writer->function.last_position)
        return;
    writer->function.last_position = position;
    OriginalLine place;
    if (metadata_original_line(writer->module->context, position, &place)) {
        writer->entry.has_original_lines = true;
    } else if (writer->entry.has_original_lines) {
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
    spirv_define(writer, block->parameters.items[index], SpvOpPhi, NULL, 0);
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const IrEdge *edge = block->predecessors[i];
        spirv_extend(
            writer, SECTION_CODE,
            WORDS(spirv_value(writer, edge->arguments.items[index]), label_of(writer, edge->source)));
    }
}

static void emit_switch(Writer *writer, const IrExit *exit)
{
    spirv_write(writer, SECTION_CODE, SpvOpSwitch,
                WORDS(spirv_value(writer, exit->operand), label_of(writer, exit->edges[0].target)));
    for (uint32_t i = 0; i < exit->case_count; i++) {
        uint64_t bits = exit->cases[i].value->bits;
        spirv_extend(writer, SECTION_CODE, (const uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)},
                     ir_limb_count(exit->operand->type->bits));
        spirv_extend(writer, SECTION_CODE, WORDS(label_of(writer, exit->edges[exit->cases[i].edge].target)));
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
    else if (exit->operand)
        spirv_write(writer, SECTION_CODE, SpvOpReturnValue, WORDS(spirv_value(writer, exit->operand)));
    else
        spirv_write(writer, SECTION_CODE, endings[exit->kind], NULL, 0);
}

static void emit_block(Writer *writer, const IrBlock *block)
{
    /* The first label comes before the function's variables. */
    spirv_write(writer, block->index ? SECTION_CODE : SECTION_LOCALS, SpvOpLabel,
                WORDS(label_of(writer, block)));
    spirv_name(writer, label_of(writer, block), block->name);
    writer->function.last_position = 0;
    for (uint32_t i = 0; block->index && i < block->parameters.count; i++)
        emit_phi(writer, block, i);
    IR_EACH_INSTRUCTION (instruction, block) {
        mark_line(writer, instruction->position);
        writer->function.block = instruction->block;
        spirv_instruction(writer, instruction);
    }
    emit_exit(writer, block);
}

static void emit_function(Writer *writer, const IrFunction *function)
{
    words_move(&writer->sections[SECTION_LOCALS], &writer->sections[SECTION_FUNCTIONS]);
    words_move(&writer->sections[SECTION_CODE], &writer->sections[SECTION_FUNCTIONS]);
    uint32_t id = spirv_function(writer, function);
    spirv_write(writer, SECTION_LOCALS, SpvOpFunction,
                WORDS(spirv_type(writer, function->type->element), id, SpvFunctionControlMaskNone,
                      spirv_type(writer, function->type)));
    spirv_name(writer, id, function->name);
    const IrValueList *parameters = &function->blocks.items[0]->parameters;
    for (uint32_t i = 0; i < parameters->count; i++) {
        const IrValue *parameter = parameters->items[i];
        spirv_write(writer, SECTION_LOCALS, SpvOpFunctionParameter,
                    WORDS(spirv_type(writer, parameter->type), spirv_value(writer, parameter)));
        spirv_name(writer, spirv_value(writer, parameter), parameter->name);
    }
    writer->function =
        (FunctionState){.first_label = writer->last_id + 1, .block_count = function->blocks.count};
    for (uint32_t i = 0; i < function->blocks.count; i++)
        spirv_new_id(writer);
    IR_EACH_BLOCK (block, function->blocks)
        emit_block(writer, block);
    spirv_write(writer, SECTION_CODE, SpvOpFunctionEnd, NULL, 0);
}

static void emit_modes(Writer *writer, uint32_t function)
{
    const Interface *interface = writer->interface;
    const uint32_t *size =
        interface->local_size[0] ? interface->local_size : (const uint32_t[]){DEFAULT_LOCAL_X, 1, 1};
    if (interface->stage == STAGE_COMPUTE)
        spirv_write(writer, SECTION_MODES, SpvOpExecutionMode,
                    WORDS(function, SpvExecutionModeLocalSize, size[0], size[1], size[2]));
    if (interface->stage == STAGE_FRAGMENT)
        spirv_write(writer, SECTION_MODES, SpvOpExecutionMode,
                    WORDS(function, SpvExecutionModeOriginUpperLeft));
    if (writer->entry.writes_depth)
        spirv_write(writer, SECTION_MODES, SpvOpExecutionMode,
                    WORDS(function, SpvExecutionModeDepthReplacing));
    spirv_float_modes(writer, function);
}

static void emit_entry_point(Writer *writer, uint32_t function, const char *name)
{
    spirv_write_text(writer, SECTION_ENTRY_POINTS, SpvOpEntryPoint,
                     WORDS(models[writer->interface->stage], function), name);
    spirv_extend(writer, SECTION_ENTRY_POINTS, writer->entry.variables.items, writer->entry.variables.count);
    emit_modes(writer, function);
}

Writer *spirv_begin(Arena *arena, ll2spv_target version)
{
    Writer *writer = arena_copy(arena, &(Writer){.arena = arena, .version = version}, sizeof *writer);
    spirv_write(writer, SECTION_MEMORY_MODEL, SpvOpMemoryModel,
                WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
    return writer;
}

void spirv_add_entry(Writer *writer, const Program *program, const Interface *interface, const char *name)
{
    IrModule *module = program->module;
    writer->program = program;
    writer->interface = interface;
    writer->module = module;
    writer->scratch = module->scratch;
    writer->entry = (EntryState){.value_ids = NEW_ARRAY(module->scratch, uint32_t, module->value_count)};
    spirv_require(writer, SpvCapabilityShader);
    const IrFunctionList *functions = &program->functions;
    spirv_survey_memory(writer);
    if (interface->stage == STAGE_COMPUTE && !interface->local_size[0] && !writer->local_size[0])
        spirv_declare_local_size(writer);
    for (uint32_t i = 0; i < functions->count; i++)
        emit_function(writer, functions->items[i]);
    emit_entry_point(writer, spirv_function(writer, functions->items[0]), name);
    spirv_describe(writer);
}

size_t spirv_word_count(const Writer *writer)
{
    size_t count = HEADER_WORDS;
    for (int i = 0; i < SECTION_COUNT; i++)
        count += words_count(&writer->sections[i]);
    return count;
}

void spirv_finish(const Writer *writer, uint32_t *words)
{
    const uint32_t header[HEADER_WORDS] = {SpvMagicNumber, versions[writer->version], 0, writer->last_id + 1,
                                           0};
    memcpy(words, header, sizeof header);
    words += HEADER_WORDS;
    for (int i = 0; i < SECTION_COUNT; i++)
        words = words_copy(&writer->sections[i], words);
}
