/* What the parts of the text reader share. One Parser reads one file.
 *
 * There is no version switch: wherever LLVM's syntax has changed, the function that parses the old and new
 * forms says how it tells them apart. */
#ifndef LL2SPV_READER_PARSER_H
#define LL2SPV_READER_PARSER_H

#include "reader/blocks.h"
#include "reader/input.h"
#include "reader/lexer.h"
#include "reader/meanings.h"

/* A type as it was written. Before LLVM 3.7, `load` and others left their type to be read off
 * the pointer's. */
typedef struct WrittenType {
    IrType *type;
    IrType *pointee; /* Of a typed pointer, or of a vector of them. */
} WrittenType;

typedef struct NamedType {
    const char *definition; /* The text after `= type`. */
    WrittenType meaning;
    bool is_being_parsed;
} NamedType;

/* Attribute groups and metadata come at the end of a file, so a function's references to them wait. */
typedef struct Annotation {
    IrFunction *function;
    Name *group;
    Name *local_size, *warp_width;
} Annotation;

/* Whether the file is from before LLVM 3.7, as far as it shows. */
typedef enum Era { ERA_NOT_SOUGHT, ERA_MAY_BE_OLD, ERA_EXPLICIT_TYPES } Era;

typedef struct Parser {
    Input input; /* First, so that it leads back to the parser. */
    Lexer *lexer;
    IrModule *module;
    uint32_t constant_depth;
    uint32_t type_definition_depth;
    const char *unsearched; /* Where the search for type definitions goes on. */
    Era era;
    Names types;
    IrSymbolList symbols;
    IrSymbolList definitions; /* The functions whose bodies were skipped, in their order. */
    bool skips_bodies;
    bool has_all_declarations;
    LIST(Annotation) annotations;
    Map groups; /* The Name of an attribute group -> its Attributes. */
    const char *kernel_lists[KERNEL_LIST_COUNT];
    const char *module_flags;

    Body body; /* Of the function being parsed, if any. */
    uint32_t body_count;
    uint64_t next_number;
} Parser;

enum Statement {
    STATEMENT_PHI,
    STATEMENT_RET,
    STATEMENT_BR,
    STATEMENT_SWITCH,
    STATEMENT_UNREACHABLE,
    STATEMENT_INVOKE,
    STATEMENT_TAIL,
    STATEMENT_UNSUPPORTED,
    STATEMENT_UNSUPPORTED_EXIT
};

/* words.c */
void classify_words(Lexer *lexer);

/* module.c */
Parser *parser_create(IrModule *module, Source *source);
IrSymbol *parser_symbol(Parser *parser, Name *name, Position position);
void parse_entity(Parser *parser);

/* Leaves the bodies of functions `unread`. */
void parse_file(Parser *parser);

/* types.c */
bool at_type(Parser *parser);
WrittenType parse_written_type(Parser *parser);
IrType *parse_type(Parser *parser);
void parse_type_definition(Parser *parser);
uint32_t parse_address_space(Parser *parser);

/* attributes.c. With `same_line`, a new line ends the attributes. */
void parse_attributes(Parser *parser, Attributes *attributes, bool same_line);
uint32_t parse_alignment(Parser *parser);
uint16_t parse_flags(Parser *parser);

/* metadata.c */
void skip_metadata(Parser *parser);
void parse_metadata_definition(Parser *parser);
void apply_annotations(Parser *parser);

/* literals.c */
IrValue *parse_number(Parser *parser, IrType *type);
uint64_t parse_number_bits(Parser *parser, const IrType *type); /* Of an integer or float of up to 64. */

/* values.c */
IrValue *parse_value(Parser *parser, IrType *type);
IrValue *parse_typed_value(Parser *parser);

/* operations.c: an instruction or a constant expression, from its opcode on. */
IrValue *parse_operation(Parser *parser);

/* Takes a comma unless what follows it is an instruction's trailing `align` or metadata. */
bool accept_operand_comma(Parser *parser);

/* calls.c: from after `call` or `invoke`. */
IrValue *parse_call(Parser *parser, Position position);

/* body.c */
IrValue *parser_local(Parser *parser, Name *name, IrType *type, Position position);
void parse_body(Parser *parser, IrFunction *function, Name *const *parameter_names);

/* skipped.c */
void skip_body(Parser *parser, IrSymbol *symbol, Name *const *parameter_names);
void parse_skipped_body(IrUnread *unread);

#endif
