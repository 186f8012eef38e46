/* What the parts of the bitcode reader share. One Decoder reads one file.
 *
 * A file refers to its types, values and metadata by their numbers in three tables. Records are put in those
 * as they come, and become IR only on use. That settles every reference to a later entry, and what nothing
 * uses costs little and may be of a kind that is unknown here. */
#ifndef LL2SPV_BITCODE_DECODER_H
#define LL2SPV_BITCODE_DECODER_H

#include "bitcode/stream.h"
#include "reader/blocks.h"
#include "reader/input.h"
#include "reader/meanings.h"

enum BlockId {
    BLOCK_MODULE = 8,
    BLOCK_ATTRIBUTE_LISTS = 9,
    BLOCK_ATTRIBUTE_GROUPS = 10,
    BLOCK_CONSTANTS = 11,
    BLOCK_FUNCTION = 12,
    BLOCK_IDENTIFICATION = 13,
    BLOCK_NAMES = 14,
    BLOCK_METADATA = 15,
    BLOCK_ATTACHMENTS = 16,
    BLOCK_TYPES = 17,
    BLOCK_METADATA_KINDS = 22,
    BLOCK_STRINGS = 23,
};

typedef struct Decoder Decoder;

/* A type as the file has it, which says more than the IR's: what a typed pointer points at, and which i16 are
 * bfloats. */
typedef struct FileType {
    Record record;
    const char *name;
    IrType *type; /* NULL until its first use. */
} FileType;

/* A value, and as much of its FileType as is known: NULL if it holds no bfloat, and perhaps a vector's in
 * place of its lane's. */
typedef struct Operand {
    IrValue *value;
    const FileType *written;
} Operand;

/* A function, variable or alias. */
typedef struct Global {
    IrUnread unread;
    Record record; /* From after its name. The fields last only until it is declared. */
    const char *name;
    IrSymbol *symbol;
    uint32_t address_space;
    uint64_t contents; /* The number of its initialiser or aliasee, or of a function's type. */
    StreamBlock body;
} Global;

/* An entry in the table of values: a global, a constant, a parameter or a result. */
typedef struct Slot {
    Operand operand; /* The value is NULL for a global, and for a constant that is made anew at each use. */
    Global *global;
    Record constant;
    uint32_t constant_type; /* Its number, or NO_TYPE for the i32 that a block of constants starts with. */
} Slot;

#define NO_TYPE UINT32_MAX

typedef struct Metadata {
    uint32_t code;
    const char *text;
    Record record; /* Empty unless its kind matters. */
} Metadata;

struct Decoder {
    Input input;
    IrModule *module;
    Stream stream;
    uint32_t stack_space, program_space; /* From the data layout. */
    LIST(FileType) types;
    LIST(Slot) values;
    LIST(Global *) globals;
    LIST(Metadata) metadata;
    Map attribute_groups; /* By their ids. */
    Map attributes;       /* A list's number and a place in it -> its group. */
    uint32_t attribute_list_count;
    Map metadata_kinds; /* A number -> its name. */
    Record kernel_lists[KERNEL_LIST_COUNT];
    Record module_flags;
    LIST(const char *) numerals; /* The names of values that have none. */

    /* The function being read. */
    Body body;
    IrBlockList blocks;     /* By their numbers. Each is made when it is first named. */
    Map forward_references; /* By the number of the value. */
};

static inline Position decoder_position(const Decoder *decoder)
{
    return decoder->stream.position;
}

static inline _Noreturn void decoder_fail(const Decoder *decoder, const char *fault)
{
    stream_fail(&decoder->stream, fault);
}

/* file.c */

/* Gives what is read next a position of its own. */
BitcodePlace *decoder_enter_place(Decoder *decoder, BitcodePlace place);
_Noreturn void decoder_fail_as_unknown(const Decoder *decoder, const char *what, uint64_t code);
_Noreturn void decoder_fail_as_old(const Decoder *decoder);
const char *decoder_numeral(Decoder *decoder, uint32_t number);

/* module.c */
void read_module(Decoder *decoder, StreamBlock block, Blob strings);
void read_definition(IrUnread *unread);

/* types.c */
void read_types(Decoder *decoder, StreamBlock block);
const FileType *type_numbered(Decoder *decoder, uint64_t number);
const FileType *take_type(Decoder *decoder, Record *record);
uint32_t checked_space(const Decoder *decoder, uint64_t space);
bool holds_bfloat_lanes(Decoder *decoder, const FileType *written);

/* A member or an element, or a function's result and then its parameters. `index` is in range. */
const FileType *type_part(Decoder *decoder, const FileType *written, uint64_t index);

/* NULL unless it is a typed pointer. */
IrType *type_pointee(Decoder *decoder, const FileType *written);
bool is_typed_pointer(const FileType *written);

/* attributes.c */
enum { PLACE_OF_FIRST_PARAMETER = 1 };
#define PLACE_OF_FUNCTION UINT32_MAX
void read_attribute_groups(Decoder *decoder, StreamBlock block);
void read_attribute_lists(Decoder *decoder, StreamBlock block);
uint32_t take_attribute_list(Decoder *decoder, Record *record);
Attributes attributes_at(Decoder *decoder, uint32_t list, uint32_t place);

/* Takes the bounds of a range of integers that have that many bits. */
void skip_range(Record *record, uint64_t bits);

/* metadata.c */
void read_metadata(Decoder *decoder, StreamBlock block, Arena *arena);
void read_attachments(Decoder *decoder, StreamBlock block);
void apply_named_metadata(Decoder *decoder);

/* The file of a scope, or NULL. `reference` is its number plus one. */
const char *file_of_scope(const Decoder *decoder, uint64_t reference);

/* constants.c */
void read_constants(Decoder *decoder, StreamBlock block, Arena *arena);
IrValue *constant_numbered(Decoder *decoder, uint64_t number);

/* 0 unless it is an integer constant of up to 64 bits. */
int64_t small_integer_in(const Slot *slot);

/* Any value that has been defined. Unlike any other use, a call does not take a function's address. */
Operand value_numbered(Decoder *decoder, uint64_t number);
Operand callee_numbered(Decoder *decoder, uint64_t number);

/* expressions.c */
IrValue *make_expression(Decoder *decoder, Record *record, IrType *type, const FileType *written);

/* opcodes.c. Each gives the shape of an instruction or a constant expression. */
IrValue unary_shape(const Decoder *decoder, uint64_t opcode, uint64_t flags);
IrValue binary_shape(Decoder *decoder, uint64_t opcode, uint64_t flags, Operand first);
IrValue cast_shape(const Decoder *decoder, uint64_t opcode, uint64_t flags, IrType *type);
IrValue comparison_shape(const Decoder *decoder, uint64_t predicate, uint64_t flags);
uint16_t float_flags(uint64_t field);
uint16_t address_flags(uint64_t field);

/* operands.c. An operand is counted back from its instruction, and one that comes later has its type beside
 * it unless the instruction implies that. */
Operand take_typed_operand(Decoder *decoder, Record *record);

/* `type` may be NULL if the operand comes earlier. */
IrValue *take_operand(Decoder *decoder, Record *record, IrType *type);
IrValue *take_absolute_operand(Decoder *decoder, Record *record, IrType *type);
IrValue *take_phi_operand(Decoder *decoder, Record *record, IrType *type);
Operand take_callee(Decoder *decoder, Record *record);
IrBlock *block_numbered(Decoder *decoder, uint64_t number);
IrBlock *take_block(Decoder *decoder, Record *record);
void define_value(Decoder *decoder, Operand operand);

/* These take an operand onto the stack. */
Operand push_typed_operand(Decoder *decoder, Record *record);
void push_operand(Decoder *decoder, Record *record, IrType *type);

/* Makes the instruction of `shape` from all that is on the stack. */
Operand finish_instruction(Decoder *decoder, IrValue shape, const FileType *written);

/* Each of these reads one kind of instruction, and gives its value if it has one. */
typedef Operand InstructionReader(Decoder *decoder, Record *record);

/* operations.c */
InstructionReader read_unary, read_binary, read_cast, read_comparison, read_select, read_freeze, read_address,
    read_extract_element, read_insert_element, read_shuffle, read_extract_value, read_insert_value;

/* memory.c */
uint32_t alignment_of_code(const Decoder *decoder, uint64_t code);
InstructionReader read_alloca, read_load, read_atomic_load, read_store, read_atomic_store, read_atomic,
    read_atomic_of_pointee, read_compare_exchange, read_fence;

/* control.c */
const FileType *take_signature(Decoder *decoder, Record *record);
InstructionReader read_phi, read_return, read_branch, read_switch, read_unreachable, read_call, read_invoke;

/* unsupported.c */
InstructionReader read_va_arg, read_landing_pad, read_catch_pad, read_cleanup_pad, read_resume,
    read_indirect_branch, read_call_branch, read_catch_switch, read_catch_return, read_cleanup_return;

/* function.c */
void read_function(Decoder *decoder, const Global *global);

#endif
