/* Attributes. A *group* holds those of one place: the function, its result or a parameter. A function or a
 * call names a *list* of groups. */
#include "bitcode/decoder.h"
#include "support/number.h"

enum { CODE_LIST = 2, CODE_GROUP = 3 };

typedef enum Form {
    FORM_WORD = 0,
    FORM_NUMBER = 1,
    FORM_KEY = 3,
    FORM_KEY_AND_VALUE = 4,
    FORM_ABSENT_TYPE = 5,
    FORM_TYPE = 6,
    FORM_RANGE = 7,
    FORM_RANGE_LIST = 8,
} Form;

enum { KIND_ALIGNMENT = 1, KIND_BY_VALUE = 3, KIND_BY_REFERENCE = 69 };

static const char *const words[] = {[5] = "inreg", [9] = "noalias", [17] = "noreturn"};

typedef struct Group {
    uint32_t place;
    Attributes attributes;
    bool names_type; /* Of `byval`. The types come later in the file. */
    uint64_t type;
} Group;

static const char *take_string(Decoder *decoder, Record *record)
{
    uint32_t length = 0;
    while (length < record->count && record->fields[length])
        length++;
    return record_take_text(record, decoder->module->scratch, (uint64_t)length + 1);
}

void skip_range(Record *record, uint64_t bits)
{
    uint64_t count = 2;
    if (bits > 64) { /* The two bounds then have a number of words each. */
        uint64_t counts = record_take(record);
        count = (counts & UINT32_MAX) + (counts >> 32);
    }
    if (count > record->count)
        stream_fail(record->stream, "a range is longer than its record");
    record_skip(record, count);
}

static void skip_ranges(Record *record, uint64_t count)
{
    uint64_t bits = record_take(record);
    while (count--)
        skip_range(record, bits);
}

static void take_string_attribute(Decoder *decoder, Record *record, Group *group, bool has_value)
{
    const char *key = take_string(decoder, record);
    if (has_value)
        meaning_of_string(decoder->module, &group->attributes, key, take_string(decoder, record));
}

static void take_number_attribute(const Decoder *decoder, Record *record, Group *group, uint64_t kind)
{
    uint64_t number = record_take(record);
    if (kind == KIND_ALIGNMENT && number && !is_power_of_two(number))
        decoder_fail(decoder, "an alignment is not a power of two");
    if (kind == KIND_ALIGNMENT)
        group->attributes.alignment = (uint32_t)MINIMUM(number, 1U << 30);
}

static void take_type_attribute(Record *record, Group *group, bool copies)
{
    uint64_t type = record_take(record);
    if (copies) {
        group->names_type = true;
        group->type = type;
    }
}

static void take_attribute(Decoder *decoder, Record *record, Group *group)
{
    uint64_t form = record_take(record);
    if (form == FORM_KEY || form == FORM_KEY_AND_VALUE) {
        take_string_attribute(decoder, record, group, form == FORM_KEY_AND_VALUE);
        return;
    }
    uint64_t kind = record_take(record);
    bool copies = kind == KIND_BY_VALUE || kind == KIND_BY_REFERENCE;
    group->attributes.is_by_value |= copies;
    if (kind < COUNT_OF(words) && words[kind])
        meaning_of_word(&group->attributes, words[kind]);
    switch (form) {
    case FORM_WORD:
    case FORM_ABSENT_TYPE: break;
    case FORM_NUMBER: take_number_attribute(decoder, record, group, kind); break;
    case FORM_TYPE: take_type_attribute(record, group, copies); break;
    case FORM_RANGE: skip_ranges(record, 1); break;
    case FORM_RANGE_LIST: skip_ranges(record, record_take(record)); break;
    default: decoder_fail_as_unknown(decoder, "a form of attribute", form);
    }
}

/* [id, place, attributes] */
void read_attribute_groups(Decoder *decoder, StreamBlock block)
{
    Arena *arena = decoder->module->arena;
    for (Record record; stream_next_record(&block, &record);) {
        if (record.code != CODE_GROUP)
            continue;
        Group *group = NEW(arena, Group);
        *map_place(arena, &decoder->attribute_groups, record_take(&record)) = group;
        group->place = (uint32_t)record_take(&record);
        while (record.count)
            take_attribute(decoder, &record, group);
    }
}

static uint64_t key_of(uint32_t list, uint32_t place)
{
    return (uint64_t)list << 32 | place;
}

/* Lists are numbered from 1, since 0 is the empty one. */
void read_attribute_lists(Decoder *decoder, StreamBlock block)
{
    for (Record record; stream_next_record(&block, &record);) {
        if (record.code != CODE_LIST)
            decoder_fail_as_old(decoder);
        uint32_t list = ++decoder->attribute_list_count;
        while (record.count) {
            Group *group = map_get(&decoder->attribute_groups, record_take(&record));
            if (!group)
                decoder_fail(decoder, "a group of attributes is not defined");
            *map_place(decoder->module->arena, &decoder->attributes, key_of(list, group->place)) = group;
        }
    }
}

uint32_t take_attribute_list(Decoder *decoder, Record *record)
{
    return record_take_below(record, (uint64_t)decoder->attribute_list_count + 1,
                             "a list of attributes is not defined");
}

Attributes attributes_at(Decoder *decoder, uint32_t list, uint32_t place)
{
    const Group *group = map_get(&decoder->attributes, key_of(list, place));
    if (!group)
        return (Attributes){0};
    Attributes attributes = group->attributes;
    if (group->names_type)
        attributes.argument.by_value = type_numbered(decoder, group->type)->type;
    return attributes;
}
