/* Compares a case's output with its golden file, or rewrites that file. */
#include <errno.h>
#include <string.h>

#include "case.h"
#include "files.h"

enum { CONTEXT_LINES = 2, MOST_LINES_SHOWN = 15 };

static const char *const suffixes[GOLDEN_COUNT] = {[GOLDEN_ASSEMBLY] = "spvasm",
                                                   [GOLDEN_REFLECTION] = "json",
                                                   [GOLDEN_ERROR] = "txt",
                                                   [GOLDEN_UNDEFINED] = "txt",
                                                   [GOLDEN_LISTING] = "ir"};

typedef LIST(const char *) Lines;

/* Without their ends, so that a checkout with CRLF compares equal. */
static Lines split_lines(Arena *arena, const char *text)
{
    Lines lines = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        LIST_PUSH(arena, lines, arena_string(arena, text, length - (length && text[length - 1] == '\r')));
        text += length + (text[length] == '\n');
    }
    return lines;
}

static void print_lines(Text *text, char mark, Lines lines, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < MINIMUM(to, from + MOST_LINES_SHOWN); i++)
        text_print(text, "%c%s\n", mark, lines.items[i]);
    if (to - from > MOST_LINES_SHOWN)
        text_print(text, "%c... and %u more lines\n", mark, to - from - MOST_LINES_SHOWN);
}

/* What lies between the lines that both start with and those that both end with. */
static const char *difference(Arena *arena, const char *path, Lines expected, Lines actual)
{
    uint32_t shorter = MINIMUM(expected.count, actual.count);
    uint32_t head = 0;
    uint32_t tail = 0;
    while (head < shorter && strcmp(expected.items[head], actual.items[head]) == 0)
        head++;
    if (head == expected.count && head == actual.count)
        return NULL;
    while (head + tail < shorter &&
           strcmp(expected.items[expected.count - 1 - tail], actual.items[actual.count - 1 - tail]) == 0)
        tail++;
    Text text = {.arena = arena};
    text_print(&text, "%s:%u: the result (+) differs from the golden file (-); --update accepts it\n", path,
               head + 1);
    print_lines(&text, ' ', expected, head - MINIMUM(head, CONTEXT_LINES), head);
    print_lines(&text, '-', expected, head, expected.count - tail);
    print_lines(&text, '+', actual, head, actual.count - tail);
    return text_string(&text);
}

const char *compare_with_golden(Runner *runner, Case *test, const char *actual)
{
    Arena *arena = runner->arena;
    const char *path = text_format(arena, "%s.%s", test->stem, suffixes[test->golden]);
    size_t size = 0;
    const char *expected = read_text(arena, path, &size);
    const char *problem =
        expected ? difference(arena, path, split_lines(arena, expected), split_lines(arena, actual))
                 : text_format(arena, "cannot read %s: %s; --update writes it\n", path, strerror(errno));
    if (!problem || !runner->updates)
        return problem;
    test->was_updated = write_file(path, actual, strlen(actual));
    return test->was_updated ? NULL : text_format(arena, "cannot write %s: %s\n", path, strerror(errno));
}
