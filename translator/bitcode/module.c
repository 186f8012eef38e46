/* The module's block: its target, its tables, and what it says of each global. */
#include <stdlib.h>
#include <string.h>

#include "bitcode/decoder.h"

enum ModuleCode {
    MODULE_VERSION = 1,
    MODULE_TRIPLE = 2,
    MODULE_LAYOUT = 3,
    MODULE_VARIABLE = 7,
    MODULE_FUNCTION = 8,
    MODULE_OLD_ALIAS = 9,
    MODULE_ALIAS = 14,
    MODULE_IFUNC = 18,
};

enum { VERSION_WITH_RELATIVE_OPERANDS = 1, VERSION_WITH_STRING_TABLE = 2 };
enum { NAME_OF_VALUE = 1, NAME_OF_FUNCTION = 3 };
enum { VARIABLE_IS_CONSTANT = 1, VARIABLE_STATES_TYPE = 2, VARIABLE_SPACE_SHIFT = 2 };

/* Several have an old number and a new one. */
static const char *const linkages[] = {"external",
                                       "weak",
                                       "appending",
                                       "internal",
                                       "linkonce",
                                       "external",
                                       "external",
                                       "extern_weak",
                                       "common",
                                       "private",
                                       "weak_odr",
                                       "linkonce_odr",
                                       "available_externally",
                                       "private",
                                       "private",
                                       "linkonce_odr",
                                       "weak",
                                       "weak_odr",
                                       "linkonce",
                                       "linkonce_odr"};

typedef struct Header {
    Decoder *decoder;
    Blob strings;
    uint64_t version;
    LIST(StreamBlock) bodies;
} Header;

static void read_version(Header *header, Record *record)
{
    header->version = record_take(record);
    if (header->version > VERSION_WITH_STRING_TABLE)
        decoder_fail_as_unknown(header->decoder, "a version", header->version);
}

static uint32_t space_in_layout(const char *layout, char letter)
{
    for (const char *entry = layout; *entry; entry += strspn(entry, "-")) {
        if (*entry == letter)
            return (uint32_t)MINIMUM(strtoul(entry + 1, NULL, 10), LAST_ADDRESS_SPACE);
        entry += strcspn(entry, "-");
    }
    return 0;
}

static void read_layout(Decoder *decoder, Record *record)
{
    const char *layout = record_take_text(record, decoder->module->scratch, record->count);
    if (*layout)
        ir_layout_parse(decoder->module, layout, decoder_position(decoder));
    decoder->stack_space = space_in_layout(layout, 'A');
    decoder->program_space = space_in_layout(layout, 'P');
}

static const char *take_name(const Header *header, Record *record)
{
    uint64_t offset = record_take(record);
    uint64_t length = record_take(record);
    if (!header->strings.bytes)
        decoder_fail(header->decoder, "the names are missing, as in a file that is cut short");
    if (offset > header->strings.size || length > header->strings.size - offset)
        decoder_fail(header->decoder, "a name lies outside the string table");
    return arena_string(header->decoder->module->arena, (const char *)header->strings.bytes + offset, length);
}

static void add_global(const Header *header, Record *record)
{
    Decoder *decoder = header->decoder;
    Arena *arena = decoder->module->arena;
    Global *global = NEW(arena, Global);
    global->unread.input = &decoder->input;
    global->name = header->version == VERSION_WITH_STRING_TABLE ? take_name(header, record) : "";
    global->record = record_keep(decoder->module->scratch, *record);
    LIST_PUSH(arena, decoder->globals, global);
    LIST_PUSH(arena, decoder->values, (Slot){.global = global});
}

static void read_module_record(Header *header, Record *record)
{
    Decoder *decoder = header->decoder;
    switch (record->code) {
    case MODULE_VERSION: read_version(header, record); break;
    case MODULE_LAYOUT: read_layout(decoder, record); break;
    case MODULE_TRIPLE:
        if (!decoder->module->triple)
            decoder->module->triple = record_take_text(record, decoder->module->arena, record->count);
        break;
    case MODULE_VARIABLE:
    case MODULE_FUNCTION:
    case MODULE_OLD_ALIAS:
    case MODULE_ALIAS:
    case MODULE_IFUNC: add_global(header, record); break;
    default: break;
    }
}

/* Up to LLVM 4: [value, characters], with the offset of its body after a function's number. */
static void read_global_names(Decoder *decoder, StreamBlock block)
{
    for (Record record; stream_next_record(&block, &record);) {
        if (record.code != NAME_OF_VALUE && record.code != NAME_OF_FUNCTION)
            continue;
        uint32_t number = record_take_below(&record, decoder->values.count, "a name is of no value");
        Global *global = decoder->values.items[number].global;
        record_skip(&record, record.code == NAME_OF_FUNCTION);
        if (global)
            global->name = record_take_text(&record, decoder->module->arena, record.count);
    }
}

static void read_module_block(Header *header, StreamBlock block)
{
    Decoder *decoder = header->decoder;
    switch (block.id) {
    case BLOCK_TYPES: read_types(decoder, block); break;
    case BLOCK_ATTRIBUTE_GROUPS: read_attribute_groups(decoder, block); break;
    case BLOCK_ATTRIBUTE_LISTS: read_attribute_lists(decoder, block); break;
    case BLOCK_CONSTANTS: read_constants(decoder, block, decoder->module->arena); break;
    case BLOCK_METADATA:
    case BLOCK_METADATA_KINDS: read_metadata(decoder, block, decoder->module->arena); break;
    case BLOCK_FUNCTION: LIST_PUSH(decoder->module->scratch, header->bodies, block); break;
    case BLOCK_NAMES:
        if (header->version < VERSION_WITH_STRING_TABLE)
            read_global_names(decoder, block);
        break;
    default: break;
    }
}

static IrLinkage take_linkage(const Decoder *decoder, Record *record)
{
    uint64_t number = record_take(record);
    if (number >= COUNT_OF(linkages))
        decoder_fail_as_unknown(decoder, "a linkage", number);
    Attributes attributes = {0};
    meaning_of_word(&attributes, linkages[number]);
    return attributes.linkage;
}

/* [type, kind, initialiser + 1, linkage, alignment, section, visibility, thread-local, unnamed, set
 * by host] */
static void declare_variable(Decoder *decoder, Global *global)
{
    Record *record = &global->record;
    IrSymbol *symbol = global->symbol;
    symbol->type = take_type(decoder, record)->type;
    uint64_t kind = record_take(record);
    if (!(kind & VARIABLE_STATES_TYPE))
        decoder_fail_as_old(decoder);
    input_check_member_type(&decoder->input, symbol->type, symbol->position);
    symbol->is_constant = kind & VARIABLE_IS_CONSTANT;
    symbol->address_space = global->address_space = checked_space(decoder, kind >> VARIABLE_SPACE_SHIFT);
    uint64_t initializer = record_take(record);
    global->contents = initializer - 1;
    symbol->unread = initializer ? &global->unread : NULL;
    symbol->linkage = take_linkage(decoder, record);
    symbol->alignment = alignment_of_code(decoder, record_take(record));
    record_skip(record, 4);
    symbol->is_set_by_host = record_take_or(record, 0);
}

static IrArgument *declare_parameters(Decoder *decoder, const FileType *signature, uint32_t list)
{
    IrArgument *arguments = NEW_ARRAY(decoder->module->arena, IrArgument, signature->type->count);
    for (uint32_t i = 0; i < signature->type->count; i++) {
        Attributes attributes = attributes_at(decoder, list, PLACE_OF_FIRST_PARAMETER + i);
        const FileType *written = type_part(decoder, signature, 1 + i);
        arguments[i] = meaning_for_parameter(decoder->module, &attributes, written->type,
                                             attributes.is_by_value ? type_pointee(decoder, written) : NULL,
                                             decoder_position(decoder));
    }
    return arguments;
}

/* [type, convention, is a declaration, linkage, attributes, 11 fields of no concern, address space] */
static void declare_function(Decoder *decoder, Global *global)
{
    Record *record = &global->record;
    IrSymbol *symbol = global->symbol;
    global->contents = record_take(record);
    const FileType *signature = type_numbered(decoder, global->contents);
    if (is_typed_pointer(signature))
        decoder_fail_as_old(decoder);
    if (signature->type->kind != TYPE_FUNCTION)
        decoder_fail(decoder, "a function has the type of something else");
    uint64_t convention = record_take(record);
    symbol->unread = record_take(record) ? NULL : &global->unread;
    symbol->linkage = take_linkage(decoder, record);
    uint32_t list = take_attribute_list(decoder, record);
    record_skip(record, 11);
    global->address_space = checked_space(decoder, record_take_or(record, decoder->program_space));

    IrFunction *function = symbol->function = NEW(decoder->module->arena, IrFunction);
    function->type = signature->type;
    function->arguments = declare_parameters(decoder, signature, list);
    Attributes attributes = attributes_at(decoder, list, PLACE_OF_FUNCTION);
    meaning_of_convention(&attributes, convention);
    meaning_for_function(function, &attributes);
    if (is_typed_pointer(type_part(decoder, signature, 0)))
        meaning_of_typed_result(decoder->module, symbol);
}

/* [type, address space, aliasee, linkage]. In LLVM 3.7 the type was the pointer's, and had the space
 * in it. */
static void declare_alias(Decoder *decoder, Global *global)
{
    Record *record = &global->record;
    const IrType *type = take_type(decoder, record)->type;
    global->address_space =
        record->code == MODULE_OLD_ALIAS ? type->address_space : checked_space(decoder, record_take(record));
    global->contents = record_take(record);
    global->symbol->linkage = take_linkage(decoder, record);
    global->symbol->unread = &global->unread;
}

static void declare_globals(Decoder *decoder)
{
    uint32_t unnamed_count = 0;
    for (uint32_t i = 0; i < decoder->globals.count; i++) {
        Global *global = decoder->globals.items[i];
        const char *name = *global->name ? global->name : decoder_numeral(decoder, unnamed_count++);
        decoder_enter_place(decoder, (BitcodePlace){.symbol = name});
        global->symbol = ir_symbol_create(decoder->module, name, decoder_position(decoder));
        global->symbol->is_declared = true;
        if (global->record.code == MODULE_VARIABLE)
            declare_variable(decoder, global);
        else if (global->record.code == MODULE_FUNCTION)
            declare_function(decoder, global);
        else
            declare_alias(decoder, global);
    }
    decoder->stream.position = decoder->input.source->start;
}

/* The bodies come in the order of the functions that have one. */
static void assign_bodies(const Header *header)
{
    const Decoder *decoder = header->decoder;
    uint32_t count = 0;
    for (uint32_t i = 0; i < decoder->globals.count; i++) {
        Global *global = decoder->globals.items[i];
        if (global->symbol->function && global->symbol->unread && count++ < header->bodies.count)
            global->body = header->bodies.items[count - 1];
    }
    if (count != header->bodies.count)
        decoder_fail(decoder, "there are not as many bodies as defined functions");
}

static void read_aliasee(Decoder *decoder, const Global *global)
{
    IrSymbol *symbol = global->symbol;
    symbol->aliasee = constant_numbered(decoder, global->contents);
    if (symbol->aliasee->type->kind != TYPE_POINTER)
        decoder_fail(decoder, "an alias is not of a pointer");
    if (global->record.code == MODULE_IFUNC)
        symbol->aliasee =
            input_unsupported(&decoder->input, symbol->aliasee->type, symbol->position, "ifunc");
}

void read_definition(IrUnread *unread)
{
    Global *global = (Global *)unread;
    Decoder *decoder = (Decoder *)unread->input;
    IrSymbol *symbol = global->symbol;
    decoder->stream.position = symbol->position;
    if (symbol->function) {
        read_function(decoder, global);
    } else if (symbol->type) {
        symbol->initializer = constant_numbered(decoder, global->contents);
        if (symbol->initializer->type != symbol->type)
            input_fail_on_type(&decoder->input, symbol->position, symbol->type);
    } else {
        read_aliasee(decoder, global);
    }
}

void read_module(Decoder *decoder, StreamBlock block, Blob strings)
{
    Header header = {.decoder = decoder, .strings = strings};
    for (StreamEntry entry; stream_next(&block, &entry);) {
        if (entry.is_block)
            read_module_block(&header, entry.block);
        else
            read_module_record(&header, &entry.record);
    }
    if (header.version < VERSION_WITH_RELATIVE_OPERANDS)
        decoder_fail_as_old(decoder);
    declare_globals(decoder);
    assign_bodies(&header);
    apply_named_metadata(decoder);

    /* Linking needs the aliases. One that is reached is read again, so as to reach what it refers to. */
    for (uint32_t i = 0; i < decoder->globals.count; i++) {
        Global *global = decoder->globals.items[i];
        if (!global->symbol->function && !global->symbol->type)
            read_definition(&global->unread);
    }
    arena_reset(decoder->module->scratch);
}
