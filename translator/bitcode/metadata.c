/* Metadata: what it says about kernels, and the files of debug locations. A node that is not as expected says
 * nothing, as in text. */
#include <string.h>

#include "bitcode/decoder.h"

enum MetadataCode {
    CODE_STRING = 1,
    CODE_VALUE = 2,
    CODE_TUPLE = 3,
    CODE_NAME = 4,
    CODE_DISTINCT_TUPLE = 5,
    CODE_KIND = 6,
    CODE_NAMED_TUPLE = 10,
    CODE_ATTACHMENT = 11,
    CODE_FILE = 16,
    CODE_SUBPROGRAM = 21,
    CODE_SCOPE = 22,
    CODE_SCOPE_IN_FILE = 23,
    CODE_STRINGS = 35,
    CODE_GLOBAL_ATTACHMENT = 36,
    CODE_INDEX_OFFSET = 38,
    CODE_INDEX = 39,
};

/* No more of a tuple is looked at, which bounds the work on a list of lists. */
enum { MOST_PROPERTIES = 32 };

/* Where a scope has its file, and a file its name. */
static const uint8_t file_fields[] = {
    [CODE_FILE] = 1, [CODE_SUBPROGRAM] = 4, [CODE_SCOPE] = 2, [CODE_SCOPE_IN_FILE] = 2};

static const Metadata nothing = {.text = ""};

static bool is_tuple(uint32_t code)
{
    return code == CODE_TUPLE || code == CODE_DISTINCT_TUPLE;
}

static uint32_t file_field(uint32_t code)
{
    return code < COUNT_OF(file_fields) ? file_fields[code] : 0;
}

static void add_string(Decoder *decoder, const char *text)
{
    LIST_PUSH(decoder->module->arena, decoder->metadata, ((Metadata){.code = CODE_STRING, .text = text}));
}

/* Since LLVM 3.9: [count, offset], and a blob that has their lengths, and from the offset
 * their characters. */
static void read_strings(Decoder *decoder, Record *record, Blob blob)
{
    uint64_t count = record_take(record);
    uint32_t at =
        record_take_below(record, blob.bytes ? (uint64_t)blob.size + 1 : 0, "strings are misplaced");
    StreamBlock lengths = stream_bits_of(&decoder->stream, (Blob){blob.bytes, at});
    while (count--) {
        uint64_t length = stream_read_variable(&lengths, 6);
        if (length > blob.size - at)
            decoder_fail(decoder, "a string is longer than its blob");
        add_string(decoder, arena_string(decoder->module->arena, (const char *)blob.bytes + at, length));
        at += (uint32_t)length;
    }
}

static void add_node(Decoder *decoder, Record record, Arena *arena)
{
    Metadata node = {.code = record.code, .text = ""};
    if (file_field(record.code)) {
        record_skip(&record, file_field(record.code));
        record.count = MINIMUM(record.count, 1);
    }
    if (is_tuple(record.code))
        record.count = MINIMUM(record.count, MOST_PROPERTIES);
    if (file_field(record.code) || is_tuple(record.code) || record.code == CODE_VALUE)
        node.record = record_keep(arena, record);
    LIST_PUSH(decoder->module->arena, decoder->metadata, node);
}

static void note_named_tuple(Decoder *decoder, const char *name, Record record)
{
    KernelList list = meaning_of_list(name);
    if (list < KERNEL_LIST_COUNT)
        decoder->kernel_lists[list] = record_keep(decoder->module->arena, record);
    else if (strcmp(name, METADATA_MODULE_FLAGS) == 0)
        decoder->module_flags = record_keep(decoder->module->arena, record);
}

static void read_kind(Decoder *decoder, Record *record)
{
    Arena *arena = decoder->module->arena;
    uint64_t kind = record_take(record);
    const char *name = record_take_text(record, arena, record->count);
    *map_place(arena, &decoder->metadata_kinds, kind) = (void *)name;
}

/* Every record that is not listed here is a node, and takes the next number. */
void read_metadata(Decoder *decoder, StreamBlock block, Arena *arena)
{
    const char *name = "";
    for (StreamEntry entry; stream_next(&block, &entry);) {
        Record *record = &entry.record;
        if (entry.is_block)
            continue;
        switch (record->code) {
        case CODE_STRING:
            add_string(decoder, record_take_text(record, decoder->module->arena, record->count));
            break;
        case CODE_STRINGS: read_strings(decoder, record, entry.blob); break;
        case CODE_KIND: read_kind(decoder, record); break;
        case CODE_NAME: name = record_take_text(record, decoder->module->scratch, record->count); break;
        case CODE_NAMED_TUPLE: note_named_tuple(decoder, name, *record); break;
        case CODE_GLOBAL_ATTACHMENT:
        case CODE_INDEX_OFFSET:
        case CODE_INDEX: break;
        default: add_node(decoder, *record, arena);
        }
    }
}

static const Metadata *node_numbered(const Decoder *decoder, uint64_t number)
{
    return number < decoder->metadata.count ? &decoder->metadata.items[number] : &nothing;
}

/* A node refers to another by its number plus one, so that 0 is null. */
static const Metadata *member_of(const Decoder *decoder, const Metadata *node, uint32_t index)
{
    bool has_member = node->code != CODE_VALUE && index < node->record.count;
    return has_member ? node_numbered(decoder, node->record.fields[index] - 1) : &nothing;
}

const char *file_of_scope(const Decoder *decoder, uint64_t reference)
{
    const Metadata *scope = node_numbered(decoder, reference - 1);
    const Metadata *file = member_of(decoder, scope, 0);
    const char *name = member_of(decoder, file, 0)->text;
    return file_field(scope->code) && file->code == CODE_FILE && *name ? name : NULL;
}

/* [type, value] */
static const Slot *slot_of(const Decoder *decoder, const Metadata *node)
{
    bool is_value =
        node->code == CODE_VALUE && node->record.count == 2 && node->record.fields[1] < decoder->values.count;
    return is_value ? &decoder->values.items[node->record.fields[1]] : NULL;
}

static uint32_t number_of(const Decoder *decoder, const Metadata *node)
{
    const Slot *slot = slot_of(decoder, node);
    return slot ? (uint32_t)small_integer_in(slot) : 0;
}

static void read_local_size(const Decoder *decoder, IrFunction *function, const Metadata *tuple,
                            uint32_t first)
{
    for (uint32_t axis = 0; axis < COUNT_OF(function->local_size); axis++)
        meaning_of_local_size(function, axis, number_of(decoder, member_of(decoder, tuple, first + axis)));
}

/* The function's own record is pairs of a kind and a node. An instruction's has its number in front. */
void read_attachments(Decoder *decoder, StreamBlock block)
{
    IrFunction *function = decoder->body.function;
    for (Record record; stream_next_record(&block, &record);) {
        while (record.code == CODE_ATTACHMENT && record.count && record.count % 2 == 0) {
            const char *kind = map_get(&decoder->metadata_kinds, record_take(&record));
            const Metadata *node = node_numbered(decoder, record_take(&record));
            if (kind && strcmp(kind, METADATA_LOCAL_SIZE) == 0)
                read_local_size(decoder, function, node, 0);
            if (kind && strcmp(kind, METADATA_WARP_WIDTH) == 0)
                function->warp_width = number_of(decoder, member_of(decoder, node, 0));
        }
    }
}

/* The tuple has the function, and then its properties. */
static void mark_kernel(const Decoder *decoder, const Metadata *tuple, KernelList list)
{
    bool has_key = false;
    const Slot *slot = slot_of(decoder, member_of(decoder, tuple, 0));
    IrFunction *function = slot && slot->global ? slot->global->symbol->function : NULL;
    for (uint32_t i = 1; function && i < tuple->record.count; i++) {
        const Metadata *property = member_of(decoder, tuple, i);
        has_key |= strcmp(property->text, METADATA_KERNEL) == 0;
        if (strcmp(member_of(decoder, property, 0)->text, METADATA_LOCAL_SIZE) == 0)
            read_local_size(decoder, function, property, 1);
    }
    if (function && meaning_lists_kernel(list, has_key))
        function->role = ROLE_KERNEL;
}

void apply_named_metadata(Decoder *decoder)
{
    for (KernelList list = 0; list < KERNEL_LIST_COUNT; list++) {
        for (Record tuples = decoder->kernel_lists[list]; tuples.count;)
            mark_kernel(decoder, node_numbered(decoder, record_take(&tuples)), list);
    }
    for (Record list = decoder->module_flags; list.count;) { /* Each is {behaviour, key, value}. */
        const Metadata *flag = node_numbered(decoder, record_take(&list));
        meaning_of_module_flag(decoder->module, member_of(decoder, flag, 1)->text,
                               number_of(decoder, member_of(decoder, flag, 2)));
    }
}
