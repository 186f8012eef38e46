/* The values of settings, as people write them. */
#include "check/settings.h"

#include <string.h>

#include "check/values.h"
#include "support/text.h"

typedef struct ListReader {
    Arena *arena;
    ValueType type; /* Its kind is 'p' for pointers. */
    LIST(uint8_t) bytes;
    LIST(CheckAddress) addresses;
} ListReader;

/* NAME or NAME+BYTES */
static CheckAddress parse_place(Arena *arena, const char *text)
{
    const char *plus = strrchr(text, '+');
    uint64_t offset = 0;
    const char *end = plus && plus[1] != '-' ? value_parse(plus + 1, (ValueType){'u', 4}, &offset) : NULL;
    if (!end || *end)
        return (CheckAddress){.name = text};
    return (CheckAddress){.name = arena_string(arena, text, (size_t)(plus - text)),
                          .addend = (uint32_t)offset};
}

/* Takes `null`, `same:OTHER` or `same:OTHER+BYTES`. Returns false for any other text. */
static bool read_pointer(Arena *arena, const char *text, CheckSetting *setting)
{
    const char *other = text_after(text, "same:");
    setting->is_null = strcmp(text, "null") == 0;
    if (!other)
        return setting->is_null;
    CheckAddress place = parse_place(arena, other);
    setting->owner = place.name;
    setting->offset = place.addend;
    return true;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* Returns what follows the type and its colon, if there is one. */
static const char *read_type(ListReader *reader, const char *text)
{
    ValueType type;
    const char *end = value_parse_type(text, &type);
    if (text_after(text, "ptr:")) {
        type = (ValueType){'p', sizeof(uint64_t)};
        end = strchr(text, ':');
    }
    if (!end || *end != ':')
        return text;
    reader->type = type;
    return skip_blanks(end + 1);
}

/* Returns where it ends, or NULL if it is not of the type. */
static const char *read_item(ListReader *reader, const char *text)
{
    uint64_t bits = 0;
    size_t length = strcspn(text, ", \t");
    const char *end = reader->type.kind != 'p' ? value_parse(text, reader->type, &bits)
                      : length                 ? text + length
                                               : NULL;
    if (end && reader->type.kind == 'p' && text_after(text, "null") != end) {
        CheckAddress address = parse_place(reader->arena, arena_string(reader->arena, text, length));
        address.offset = reader->bytes.count;
        LIST_PUSH(reader->arena, reader->addresses, address);
    }
    for (uint32_t i = 0; i < reader->type.size; i++)
        LIST_PUSH(reader->arena, reader->bytes, (uint8_t)(bits >> 8 * i));
    return end ? skip_blanks(end) : NULL;
}

/* Takes a list such as `i32:1,2,ptr:pool+16,null`. */
static const char *read_list(Arena *arena, const char *text, CheckSetting *setting)
{
    ListReader reader = {.arena = arena};
    if (read_type(&reader, text) == text)
        return text_format(
            arena,
            "the value of '%s' must be TYPE:v,v,..., zeros:BYTES, @FILE, null or same:OTHER, not '%.40s'",
            setting->name, text);
    for (const char *at = text; at;) {
        const char *item = read_type(&reader, skip_blanks(at));
        at = read_item(&reader, item);
        if (reader.type.kind == 'p' && (!at || (*at && *at != ',')))
            return text_format(arena, "'%.*s' in the value of '%s' is not a pointer", (int)strcspn(item, ","),
                               item, setting->name);
        if (!at || (*at && *at != ','))
            return text_format(arena, "'%.*s' in the value of '%s' is not a number of type %c%u",
                               (int)strcspn(item, ","), item, setting->name, reader.type.kind,
                               8 * reader.type.size);
        at = *at ? at + 1 : NULL;
    }
    setting->bytes = reader.bytes.items;
    setting->size = reader.bytes.count;
    setting->addresses = reader.addresses.items;
    setting->address_count = reader.addresses.count;
    return NULL;
}

static const char *read_zeros(Arena *arena, const char *text, CheckSetting *setting)
{
    uint64_t size = 0;
    const char *end = value_parse(text, (ValueType){'u', sizeof size}, &size);
    if (!end || *end || size > MOST_ZEROS)
        return text_format(arena, "zeros: takes a number of bytes up to %d, not '%s'", MOST_ZEROS, text);
    setting->size = (size_t)size;
    return NULL;
}

const char *settings_read(Arena *arena, const ll2spv_check_input *input, CheckSetting *setting)
{
    *setting = (CheckSetting){.name = input->name,
                              .bytes = input->bytes,
                              .size = input->size,
                              .is_buffer = input->flags & LL2SPV_CHECK_INPUT_EXTRA_BUFFER};
    memcpy(setting->extent, input->extent, sizeof setting->extent);
    if (!input->bytes && input->size > MOST_ZEROS)
        return text_format(arena, "'%s' can be up to %d bytes of zeros", input->name, MOST_ZEROS);
    if (!input->text)
        return NULL;
    if (input->bytes || input->size)
        return text_format(arena, "'%s' is given both as bytes and as text", input->name);
    const char *zeros = text_after(input->text, "zeros:");
    if (zeros)
        return read_zeros(arena, zeros, setting);
    return read_pointer(arena, input->text, setting) ? NULL : read_list(arena, input->text, setting);
}
