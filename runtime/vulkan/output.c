/* A program with undefined behaviour may have written anything in the buffer, so every size is checked. */
#include "output.h"

#include "batch.h"
#include "buffer.h"
#include "dispatch.h"

#include <stdlib.h>

enum { WORD_BYTES = sizeof(uint32_t), SHORT_TEXT_CAPACITY = 256 };

typedef struct Decoder {
    const Interface *interface;
    const uint32_t *words; /* The start of the buffer. */
    size_t word_count;
    Report report;
    ReportValue values[REPORT_MOST_VALUES];
} Decoder;

static bool is_record(const Decoder *decoder, size_t position)
{
    return position < decoder->word_count && decoder->words[position] >= REPORT_ITEMS &&
           decoder->words[position] <= decoder->word_count - position;
}

/* Returns the words that it takes, or 0 if it is damaged. */
static size_t decode_item(const Decoder *decoder, const uint32_t *item, size_t room, ReportValue *value)
{
    uint32_t number = *item >> ITEM_KIND_BITS;
    size_t size = 0;
    switch (*item & ((1U << ITEM_KIND_BITS) - 1)) {
    case ITEM_NUMBER:
        size = number > WORD_BYTES ? 3 : 2;
        if (!number || number > sizeof(uint64_t) || size > room)
            return 0;
        *value = (ReportValue){.bits = item[1] | (number > WORD_BYTES ? (uint64_t)item[2] << 32 : 0),
                               .size = number};
        return size;
    case ITEM_KNOWN_STRING:
        if (number >= decoder->interface->string_count)
            return 0;
        *value = (ReportValue){.text = decoder->interface->strings[number]};
        return 1;
    case ITEM_STRING:
        size = 2 + number / WORD_BYTES;
        *value = (ReportValue){.text = (const char *)(item + 1)};
        return size <= room && !value->text[number] ? size : 0;
    default: return 0;
    }
}

static bool decode_piece(Decoder *decoder, const uint32_t *record)
{
    for (size_t done = REPORT_ITEMS, size = 0; done < record[REPORT_SIZE]; done += size) {
        if (decoder->report.count == REPORT_MOST_VALUES)
            return true;
        size = decode_item(decoder, record + done, record[REPORT_SIZE] - done,
                           &decoder->values[decoder->report.count++]);
        if (!size)
            return false;
    }
    return true;
}

/* Makes the decoder's report from the last piece of one. Returns false if that is damaged. */
static bool decode(Decoder *decoder, size_t last)
{
    uint32_t pieces[REPORT_MOST_VALUES];
    size_t count = 0;
    for (size_t position = last; position; position = decoder->words[position + REPORT_LINK] / 2) {
        if (count == COUNT_OF(pieces) || !is_record(decoder, position))
            return false;
        pieces[count++] = (uint32_t)position;
    }
    decoder->report =
        (Report){.invocation = decoder->words[last + REPORT_INVOCATION], .values = decoder->values};
    while (count) {
        if (!decode_piece(decoder, decoder->words + pieces[--count]))
            return false;
    }
    return decoder->report.count && decoder->values->text;
}

/* NULL until the dispatch has been prepared, and if it reports nothing. */
static ll2spv_buffer *buffer_of(const ll2spv_dispatch *dispatch)
{
    const Resource *resource = interface_at_binding(&dispatch->module->interface, BINDING_REPORTS);
    return resource ? dispatch_setting(dispatch, resource)->own_buffer : NULL;
}

ll2spv_status output_check_failure(ll2spv_dispatch *dispatch, ll2spv_error *error)
{
    ll2spv_buffer *buffer = buffer_of(dispatch);
    uint32_t words[REPORTS_PRINTED];
    size_t offset = (size_t)REPORTS_FAILURES * WORD_BYTES;
    uint32_t count = 0;
    if (buffer)
        TRY(ll2spv_buffer_read(buffer, offset, &count, sizeof count, error));
    if (!count)
        return LL2SPV_OK;
    TRY(ll2spv_buffer_read(buffer, 0, words, sizeof words, error));
    TRY(ll2spv_buffer_write(buffer, offset, &(uint32_t){0}, sizeof count, error));
    Decoder decoder = {
        .interface = &dispatch->module->interface, .words = words, .word_count = COUNT_OF(words)};
    if (!decode(&decoder, REPORTS_FAILURE))
        return FAIL(error, LL2SPV_ERROR_ASSERTION, "an assertion failed, and its text was overwritten");
    ll2spv_error text;
    report_format(&decoder.report, text.message, sizeof text.message);
    if (count == 1)
        return FAIL(error, LL2SPV_ERROR_ASSERTION, "%s (invocation %u)", text.message,
                    decoder.report.invocation);
    return FAIL(error, LL2SPV_ERROR_ASSERTION, "%s (invocation %u; %u failed in all)", text.message,
                decoder.report.invocation, count);
}

/* The first record that found no room has left a size of zero. */
static ll2spv_status visit_records(Decoder *decoder, ReportVisitor *visit, void *context, ll2spv_error *error)
{
    for (size_t at = REPORTS_PRINTED; is_record(decoder, at); at += decoder->words[at + REPORT_SIZE]) {
        if (decoder->words[at + REPORT_LINK] % 2 && decode(decoder, at))
            TRY(visit(&decoder->report, context, error));
    }
    return LL2SPV_OK;
}

static ll2spv_status empty(ll2spv_buffer *buffer, ll2spv_error *error)
{
    const uint32_t zeros[REPORTS_FAILURES - REPORTS_USED] = {0};
    TRY(buffer_clear_from(buffer, (size_t)REPORTS_PRINTED * WORD_BYTES, error));
    return ll2spv_buffer_write(buffer, (size_t)REPORTS_USED * WORD_BYTES, zeros, sizeof zeros, error);
}

ll2spv_status output_read(ll2spv_dispatch *dispatch, ReportVisitor *visit, void *context, size_t *lost_calls,
                          ll2spv_error *error)
{
    ll2spv_buffer *buffer = buffer_of(dispatch);
    uint32_t header[REPORTS_FAILURES] = {0};
    if (buffer)
        TRY(ll2spv_buffer_read(buffer, 0, header, sizeof header, error));
    if (lost_calls)
        *lost_calls = header[REPORTS_LOST];
    if (!header[REPORTS_USED])
        return LL2SPV_OK;
    uint64_t asked = ((uint64_t)REPORTS_PRINTED + header[REPORTS_USED]) * WORD_BYTES;
    size_t size = (size_t)(asked < buffer->size ? asked : buffer->size);
    uint32_t *words = malloc(size);
    if (!words)
        return FAIL_OUT_OF_MEMORY(error);
    Decoder decoder = {
        .interface = &dispatch->module->interface, .words = words, .word_count = size / WORD_BYTES};
    ll2spv_status status = ll2spv_buffer_read(buffer, 0, words, size, error);
    if (status == LL2SPV_OK)
        status = empty(buffer, error);
    if (status == LL2SPV_OK)
        status = visit_records(&decoder, visit, context, error);
    free(words);
    return status;
}

typedef struct Listener {
    void (*visit)(const char *text, size_t size, void *context);
    void *context;
} Listener;

static ll2spv_status tell(const Report *report, void *state, ll2spv_error *error)
{
    const Listener *listener = state;
    char short_text[SHORT_TEXT_CAPACITY];
    size_t size = report_format(report, short_text, sizeof short_text);
    char *long_text = size < sizeof short_text ? NULL : malloc(size + 1);
    if (size >= sizeof short_text && !long_text)
        return FAIL_OUT_OF_MEMORY(error);
    if (long_text)
        report_format(report, long_text, size + 1);
    if (listener->visit)
        listener->visit(long_text ? long_text : short_text, size, listener->context);
    free(long_text);
    return LL2SPV_OK;
}

ll2spv_status ll2spv_dispatch_read_output(ll2spv_dispatch *dispatch,
                                          void (*visit)(const char *text, size_t size, void *context),
                                          void *context, size_t *lost_calls, ll2spv_error *error)
{
    return output_read(dispatch, tell, &(Listener){visit, context}, lost_calls, error);
}

ll2spv_status ll2spv_dispatch_set_output_capacity(ll2spv_dispatch *dispatch, size_t size, ll2spv_error *error)
{
    if (size > MOST_PRINT_BYTES)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the print buffer may have up to %d bytes, not %zu",
                    MOST_PRINT_BYTES, size);
    uint32_t words = (uint32_t)(size / WORD_BYTES);
    const Resource *resource = interface_at_binding(&dispatch->module->interface, BINDING_REPORTS);
    if (resource && words != dispatch->print_words) {
        batches_spoil(dispatch->device, dispatch,
                      "a dispatch that it uses has been given another output capacity");
        dispatch_setting(dispatch, resource)->is_set = false;
        dispatch_change(dispatch);
    }
    dispatch->print_words = words;
    return LL2SPV_OK;
}
