/* The limit on the size of all input together. The translator's own libraries do not count towards it. */
#include "bitcode/bitcode.h"
#include "reader/input.h"
#include "support/text.h"

/* Bitcode has no position for a byte, so there the file as a whole is pointed at. */
static _Noreturn void fail_past(Context *context, const ll2spv_source *input, size_t room)
{
    const char *name = text_format(&context->arena, "%s", input->name ? input->name : "<input>");
    bool is_text = !is_bitcode(input->text, input->size);
    size_t size = is_text ? room : 0;
    Source *source = context_add_source(
        context, name, arena_copy_padded(&context->arena, input->text, size, SOURCE_PADDING), size);
    source->is_bitcode = !is_text;
    fail_at(context, source->start + source->size, "the input passes the limit of %d MiB",
            LIMIT_INPUT_BYTES >> 20);
}

void input_check_size(Context *context, const ll2spv_source *sources, size_t count)
{
    size_t room = LIMIT_INPUT_BYTES;
    for (size_t i = 0; i < count; i++) {
        if (sources[i].size > room)
            fail_past(context, &sources[i], room);
        room -= sources[i].size;
    }
}
