/* Writes the results as JUnit XML. */
#include <string.h>

#include "case.h"

/* XML cannot hold control characters, malformed UTF-8, U+FFFE or U+FFFF at all, so they become question
 * marks. */
static void print_escaped(Text *xml, const char *text, size_t size)
{
    for (const char *end = text + size; text < end;) {
        unsigned length = text_character_length(text);
        bool is_forbidden = !length || ((uint8_t)*text < ' ' && *text != '\n' && *text != '\t') ||
                            (text_after(text, "\xEF\xBF") && (uint8_t)text[2] >= 0xBE);
        if (strchr("<>&\"", *text))
            text_print(xml, "&#%d;", *text);
        else
            text_append(xml, is_forbidden ? "?" : text, is_forbidden ? 1 : length);
        text += MAXIMUM(length, 1);
    }
}

static void print_case(Text *xml, const Case *test)
{
    text_print(xml, "  <testcase classname=\"ll2spv\" name=\"");
    print_escaped(xml, test->name, strlen(test->name));
    text_print(xml, "\" time=\"%.3f\">", test->seconds);
    if (test->failure) {
        text_print(xml, "<failure message=\"");
        print_escaped(xml, test->failure, strcspn(test->failure, "\n"));
        text_print(xml, "\">");
        print_escaped(xml, test->failure, strlen(test->failure));
        text_print(xml, "</failure>");
    } else if (test->lack) {
        text_print(xml, "<skipped message=\"");
        print_escaped(xml, test->lack, strlen(test->lack));
        text_print(xml, "\"/>");
    }
    text_print(xml, "</testcase>\n");
}

const char *format_junit(Arena *arena, const CaseList *cases, Totals totals)
{
    Text xml = {.arena = arena};
    text_print(&xml,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"ll2spv\" tests=\"%u\" "
               "failures=\"%u\" skipped=\"%u\">\n",
               cases->count, totals.failed, totals.skipped);
    for (uint32_t i = 0; i < cases->count; i++)
        print_case(&xml, &cases->items[i]);
    text_print(&xml, "</testsuite>\n");
    return text_string(&xml);
}
