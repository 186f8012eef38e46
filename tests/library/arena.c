/* An arena with chunks of their usual sizes. In a sanitizer build the library's own has none, so this program
 * is built with a copy. */
#include "expect.h"
#include "support/context.h"

enum { SMALL_COUNT = 20000, LARGEST_COPY = 70000 };

static bool is_clear(const unsigned char *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* What is left of a chunk must stay a multiple of the alignment, whatever the size of an earlier one. */
static void allocate_after_a_copy(Arena *arena, size_t copied)
{
    static const char text[LARGEST_COPY];
    arena_allocate(arena, 1, 1);
    arena_copy_padded(arena, text, copied, SOURCE_PADDING);
    for (size_t i = 0; i < SMALL_COUNT; i++) {
        size_t size = 1 + i % 7;
        unsigned char *bytes = arena_allocate(arena, size, 1);
        EXPECT((uintptr_t)bytes % ARENA_ALIGNMENT == 0 && is_clear(bytes, size));
        EXPECT(arena->cleared % ARENA_ALIGNMENT == 0 && arena->cleared <= arena->bytes_held);
        memset(bytes, 0xFF, size);
    }
}

static void test_sizes(void *state)
{
    Context *context = state;
    for (size_t copied = 1; copied < LARGEST_COPY; copied += 997) {
        allocate_after_a_copy(&context->arena, copied);
        arena_reset(&context->arena);
        allocate_after_a_copy(&context->arena, copied);
        arena_release(&context->arena);
        EXPECT(context->bytes_held == 0);
    }
}

int main(void)
{
    Context context;
    context_initialize(&context, SIZE_MAX / 2);
    EXPECT(context_try(&context, test_sizes, &context));
    context_release(&context);
    return EXIT_SUCCESS;
}
