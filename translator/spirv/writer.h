/* A SPIR-V module under construction. Types, constants and variables are declared when code first
 * needs them. */
#ifndef LL2SPV_SPIRV_WRITER_H
#define LL2SPV_SPIRV_WRITER_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include "ir/graphics.h"
#include "ir/memory.h"
#include "spirv/spirv.h"
#include "spirv/stream.h"

enum { LONGEST_INSTRUCTION = 65535 };

typedef LIST(uint32_t) Words;

/* In the order of the specification's "Logical Layout of a Module". */
typedef enum Section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_MODES,
    SECTION_STRINGS,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_FUNCTIONS, /* All but the last, which is in the next two. */
    SECTION_LOCALS,
    SECTION_CODE,
    SECTION_COUNT
} Section;

/* What is known of the entry that is being written. Entries share types and constants, and nothing else. */
typedef struct EntryState {
    uint32_t *value_ids; /* By id. */
    Words type_ids;
    Map ids;         /* Of a function, or of the variable for a view, a texture or a built-in. */
    Words variables; /* Those that the entry point lists. */
    Words capabilities;
    uint32_t argument_block;
    unsigned float_widths;  /* As bits: those that it declares... */
    unsigned strict_widths; /* ...and those that must keep their zeros, infinities and NaN. */
    bool synchronizes;
    bool publishes; /* Other invocations may lawfully read what one writes through an unrestricted pointer. */
    bool shares_buffers, shares_images;
    bool writes_depth;
    bool has_original_lines;
} EntryState;

typedef struct FunctionState {
    uint32_t first_label, block_count;
    uint32_t variable_count;
    Table computations;   /* See spirv_compute_once(). */
    const IrBlock *block; /* Of the instruction being written. */
    Position last_position;
} FunctionState;

struct Writer {
    Arena *arena;
    ll2spv_target version;
    WordStream sections[SECTION_COUNT];
    Words capabilities;
    uint32_t last_id;
    uint32_t variable_count;
    Table declarations;
    uint32_t glsl;
    uint32_t local_size[3];

    const Program *program;
    const Interface *interface;
    IrModule *module; /* The program's, as is the next. */
    Arena *scratch;
    EntryState entry;
    FunctionState function;
};

/* An initializer list, so that operands are evaluated in the same order by every compiler. */
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

/* writer.c */
_Noreturn void spirv_fail_at_limit(const Writer *writer, const char *subject, int limit, const char *unit);

static inline uint32_t spirv_new_id(Writer *writer)
{
    if (writer->last_id + 1 >= LIMIT_RESULT_IDS)
        spirv_fail_at_limit(writer, "the module", LIMIT_RESULT_IDS, "ids");
    return ++writer->last_id;
}

static inline void spirv_write(Writer *writer, Section section, SpvOp op, const uint32_t *operands,
                               size_t count)
{
    if (count >= LONGEST_INSTRUCTION)
        spirv_fail_at_limit(writer, "an instruction", LONGEST_INSTRUCTION, "words");
    uint32_t *words = words_begin(writer->arena, &writer->sections[section], count + 1);
    words[0] = (uint32_t)(count + 1) << SpvWordCountShift | op;
    for (size_t i = 0; i < count; i++)
        words[i + 1] = operands[i];
}

/* An instruction that ends in a string. Bytes that are not UTF-8 become question marks. */
void spirv_write_text(Writer *writer, Section section, SpvOp op, const uint32_t *operands, size_t count,
                      const char *text);

/* Appends words to the section's last instruction. */
void spirv_extend(Writer *writer, Section section, const uint32_t *operands, size_t count);

/* An instruction of the function, with a new result. */
uint32_t spirv_compute(Writer *writer, SpvOp op, uint32_t type, const uint32_t *operands, size_t count);
/* The same for one that has no effect and never changes. An equal one that dominates it is used instead. */
uint32_t spirv_compute_once(Writer *writer, SpvOp op, uint32_t type, const uint32_t *operands, size_t count);
void spirv_decorate(Writer *writer, const uint32_t *operands, size_t count);
bool spirv_keeps_names(const Writer *writer);
void spirv_name(Writer *writer, uint32_t id, const char *name);
void spirv_require(Writer *writer, SpvCapability capability);

/* The id of a type or constant, declared on first use. `type` is 0 for a type. Two that differ in `tag` stay
 * apart. */
uint32_t spirv_declare(Writer *writer, SpvOp op, uint32_t type, uint32_t tag, bool *is_new,
                       const uint32_t *operands, size_t count);

/* Where the id for `key` is kept, which is 0 at first. */
uint32_t *spirv_remembered(Writer *writer, uint64_t key);

/* What the next two do the first time. */
uint32_t spirv_declare_type(Writer *writer, const IrType *type);
uint32_t spirv_declare_constant(Writer *writer, const IrValue *constant);

static inline uint32_t spirv_type(Writer *writer, const IrType *type)
{
    const Words *ids = &writer->entry.type_ids;
    return type->id < ids->capacity && ids->items[type->id] ? ids->items[type->id]
                                                            : spirv_declare_type(writer, type);
}

static inline uint32_t spirv_value(Writer *writer, const IrValue *value)
{
    uint32_t *id = &writer->entry.value_ids[value->id];
    if (!*id)
        *id = value->block ? spirv_new_id(writer) : spirv_declare_constant(writer, value);
    return *id;
}

uint32_t spirv_pointer_type(Writer *writer, SpvStorageClass storage, uint32_t pointee);
uint32_t spirv_word(Writer *writer, uint32_t value);
uint32_t spirv_variable(Writer *writer, SpvStorageClass storage, uint32_t pointee, uint32_t initializer,
                        const char *name);
void spirv_bind(Writer *writer, uint32_t variable, const Resource *resource);

/* The id of a function, which may be written later. */
uint32_t spirv_function(Writer *writer, const IrFunction *function);

/* instructions.c */
void spirv_instruction(Writer *writer, const IrValue *instruction);

/* Writes an instruction whose result is `value`. */
void spirv_define(Writer *writer, const IrValue *value, SpvOp op, const uint32_t *operands, size_t count);

/* floats.c */

/* How freely the driver may treat an instruction that has been written, and at last the entry's floats. */
void spirv_limit_freedom(Writer *writer, const IrValue *instruction);
void spirv_float_modes(Writer *writer, uint32_t function);

/* memory.c */
extern const SpvOp spirv_atomic_opcodes[ATOMIC_COUNT];
void spirv_survey_memory(Writer *writer);
void spirv_view_access(Writer *writer, const IrValue *access);
void spirv_synchronize(Writer *writer, const IrValue *instruction);

/* variables.c */
const char *spirv_identifier(Writer *writer, const Resource *resource);
uint32_t spirv_words_of(Writer *writer, const Resource *buffer); /* A variable that is only to be measured. */
uint32_t spirv_element_pointer(Writer *writer, const IrValue *access);
void spirv_clear_view(Writer *writer, const IrValue *clear);
uint32_t spirv_header_pointer(Writer *writer, uint32_t word);

/* system.c */

/* The id of the constant, declared on first use. */
uint32_t spirv_specialization(Writer *writer, const IrSpecialization *constant);
void spirv_specialized(Writer *writer, const IrValue *instruction);
void spirv_declare_local_size(Writer *writer);
void spirv_system_value(Writer *writer, const IrValue *instruction);
uint32_t
spirv_varying_zero(Writer *writer); /* As far as a driver can tell, it differs between invocations. */
void spirv_stage_access(Writer *writer, const IrValue *instruction);

/* subgroups.c */
void spirv_subgroup(Writer *writer, const IrValue *instruction);

/* texture.c */
void spirv_texture(Writer *writer, const IrValue *instruction);
void spirv_texel_write(Writer *writer, const IrValue *instruction);
void spirv_measure(Writer *writer, const IrValue *instruction);

/* describe.c */
void spirv_describe(Writer *writer);

#endif
