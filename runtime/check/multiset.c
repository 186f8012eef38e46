#include "check/multiset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "check/values.h"

typedef struct Record {
    const uint8_t *bytes;
    uint32_t offset, size;
    const WrittenValue *inexact; /* Of an expected record: its own, if it has any. */
    uint32_t inexact_count;
} Record;

typedef LIST(Record) RecordList;

Expected multiset_expect(Arena *arena, const Machine *run, uint32_t resource)
{
    ReferenceBuffer buffer = reference_buffer(run, resource);
    Expected expected = {.bytes = buffer.after, .end = buffer.size, .unit = 1};
    WrittenValue value;
    for (uint32_t done = 0; reference_next_value(run, resource, done, &value);
         done = value.offset + value.size) {
        expected.unit = MAXIMUM(expected.unit, value.size);
        if (value.cell.undefined || (value.is_float && isnan(float_decode(value.cell.bits, 8 * value.size))))
            LIST_PUSH(arena, expected.inexact, value);
    }
    return expected;
}

/* A value that only starts in the record allows anything. */
static bool allows(const Record *expected, const uint8_t *actual)
{
    const WrittenValue *value = expected->inexact;
    uint32_t values_left = expected->inexact_count;
    for (uint32_t at = 0; at < expected->size;) {
        if (!values_left || value->offset != expected->offset + at) {
            if (actual[at] != expected->bytes[at])
                return false;
            at++;
            continue;
        }
        if (at + value->size <= expected->size &&
            !reference_allows(value, value_load(actual + at, value->size)))
            return false;
        at += value++->size;
        values_left--;
    }
    return true;
}

void multiset_narrow(Expected *expected, uint32_t first, uint32_t end)
{
    expected->first = first;
    expected->end = end;
    for (; expected->inexact.count && expected->inexact.items->offset < first; expected->inexact.count--)
        expected->inexact.items++;
}

/* Takes the next `size` bytes, or what is left, from the range. */
static Record take_record(Expected *rest, uint32_t size)
{
    Record record = {rest->bytes + rest->first, rest->first, MINIMUM(size, rest->end - rest->first),
                     rest->inexact.items, rest->inexact.count};
    multiset_narrow(rest, rest->first + record.size, rest->end);
    record.inexact_count -= rest->inexact.count;
    return record;
}

bool multiset_mark_differences(const Expected *expected, const uint8_t *actual, bool *places)
{
    bool has_new = false;
    for (Expected rest = *expected; rest.first < rest.end;) {
        Record record = take_record(&rest, rest.unit);
        bool *place = &places[record.offset / rest.unit];
        if (!*place && !allows(&record, actual + record.offset))
            has_new = *place = true;
    }
    return has_new;
}

/* From the last byte, so that little-endian numbers that are close sort close together. */
static int compare_records(const void *first, const void *second)
{
    const Record *a = first;
    const Record *b = second;
    uint32_t at = a->size - 1;
    while (at && a->bytes[at] == b->bytes[at])
        at--;
    return a->bytes[at] - b->bytes[at];
}

static void sort(RecordList *records)
{
    if (records->count)
        qsort(records->items, records->count, sizeof(Record), compare_records);
}

/* Takes from `actual` one record for each of `exact` that has an equal. Both are sorted. */
static void remove_equal(RecordList *actual, const RecordList *exact)
{
    uint32_t kept = 0;
    uint32_t next = 0;
    for (uint32_t i = 0; i < actual->count; i++) {
        while (next < exact->count && compare_records(&exact->items[next], &actual->items[i]) < 0)
            next++;
        if (next < exact->count && compare_records(&exact->items[next], &actual->items[i]) == 0)
            next++;
        else
            actual->items[kept++] = actual->items[i];
    }
    actual->count = kept;
}

/* Both lists are sorted, so a partner is most likely near the same place in the other. */
static bool has_partner(const Record *record, uint32_t place, const RecordList *others)
{
    for (uint32_t i = 0; i < others->count; i++) {
        uint32_t step = i % 2 ? others->count - (i + 1) / 2 : i / 2;
        const Record *other = &others->items[((uint64_t)place + step) % others->count];
        if (record->inexact_count ? allows(record, other->bytes) : allows(other, record->bytes))
            return true;
    }
    return false;
}

static uint32_t find_unmatched(const RecordList *actual, const RecordList *inexact)
{
    for (uint32_t i = 0; i < actual->count; i++) {
        if (!has_partner(&actual->items[i], i, inexact))
            return actual->items[i].offset;
    }
    for (uint32_t i = 0; i < inexact->count; i++) {
        if (!has_partner(&inexact->items[i], i, actual))
            return actual->items[i].offset;
    }
    return actual->count > inexact->count ? actual->items[0].offset : NO_NUMBER;
}

uint32_t multiset_find_stray(Arena *scratch, const Expected *expected, const uint8_t *actual,
                             RecordLayout layout)
{
    RecordList exact = {0};
    RecordList inexact = {0};
    RecordList found = {0};
    for (Expected rest = *expected; rest.first < rest.end;) {
        uint32_t at = rest.first;
        Record record = take_record(&rest, at < layout.start ? layout.start : layout.size);
        uint32_t size = record.size;
        bool is_in_place = allows(&record, actual + at);
        if (size != layout.size && !is_in_place)
            return at;
        if (size != layout.size || (is_in_place && !record.inexact_count))
            continue;
        LIST_PUSH(scratch, *(record.inexact_count ? &inexact : &exact), record);
        LIST_PUSH(scratch, found, ((Record){.bytes = actual + at, .offset = at, .size = size}));
    }
    sort(&exact);
    sort(&inexact);
    sort(&found);
    remove_equal(&found, &exact);
    return find_unmatched(&found, &inexact);
}
