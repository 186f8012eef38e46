/* Reads the directives in a file's comments, and makes its cases of them. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "case.h"
#include "files.h"
#include "translation_options.h"

typedef struct Reader {
    Context *context;
    Arena *arena;
    const char *path;
    ll2spv_source source;
    unsigned line;
    CaseList cases;
    Case *current;
} Reader;

static _Noreturn void fail(const Reader *reader, const char *expected, const char *found)
{
    fail_at(reader->context, 0, "%s:%u: expected %s, found '%.40s'\n", reader->path, reader->line, expected,
            found);
}

const char *read_text(Arena *arena, const char *path, size_t *size)
{
    char *bytes = NULL;
    if (!read_file(path, &bytes, size))
        return NULL;
    const char *text = arena_string(arena, bytes, *size);
    free(bytes);
    return text;
}

static const char *file_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* It is named without its folder, so that a golden diagnostic does not depend on where the runner
 * is started. */
static ll2spv_source read_source(const Reader *reader, const char *path)
{
    ll2spv_source source = {.name = file_name(path)};
    source.text = read_text(reader->arena, path, &source.size);
    if (!source.text)
        fail_at(reader->context, 0, "cannot read %s: %s\n", path, strerror(errno));
    return source;
}

static void start_case(Reader *reader)
{
    size_t length = strlen(reader->path);
    length -= length > 3 && has_suffix(reader->path, ".ll") ? 3 : 0;
    const char *number =
        reader->cases.count ? text_format(reader->arena, ".%u", reader->cases.count + 1) : "";
    Case test = {
        .stem = text_format(reader->arena, "%.*s%s", (int)length, reader->path, number),
        .options = {.size = sizeof(ll2spv_options), .flags = LL2SPV_VERIFY_PASSES | LL2SPV_READ_WHOLE_TEXT}};
    test.name = test.stem;
    LIST_PUSH(reader->arena, test.sources, reader->source);
    LIST_PUSH(reader->arena, reader->cases, test);
    reader->current = &LIST_LAST(reader->cases);
}

static int choose(const Reader *reader, const char *text, const char *const *words, const char *expected)
{
    for (int i = 0; words[i]; i++) {
        if (strcmp(text, words[i]) == 0)
            return i;
    }
    fail(reader, expected, text);
}

static void read_sizes(const Reader *reader, const char *text, char separator, uint32_t least,
                       uint32_t sizes[3])
{
    if (!value_parse_sizes(text, separator, least, sizes))
        fail(reader, separator == ',' ? "sizes such as 64,8" : "sizes such as 64x8", text);
}

/* NAME = TYPE:v,v,... [ulp N], or NAME = zeros:BYTES */
static Values read_values(const Reader *reader, const char *text)
{
    size_t length = strcspn(text, " \t=");
    Values values = {.name = arena_string(reader->arena, text, length), .type = {'u', 1}};
    const char *at = text + length + strspn(text + length, " \t=");
    uint64_t bits = 0;
    if (text_after(at, "zeros:")) {
        at = value_parse(text_after(at, "zeros:"), (ValueType){'u', 4}, &bits);
        if (!at || *at || bits > MOST_ZEROS)
            fail(reader, "a number of bytes", text);
        LIST_RESERVE(reader->arena, values.bytes, bits + 1);
        values.bytes.count = (uint32_t)bits;
        return values;
    }
    at = value_parse_type(at, &values.type);
    if (!at || *at != ':')
        fail(reader, "NAME = TYPE:v,v,... with a type from i8 to f64", text);
    do {
        const char *item = at + 1 + strspn(at + 1, " \t");
        bits = 0;
        at = *item == '_' ? item + 1 : value_parse(item, values.type, &bits);
        if (!at)
            fail(reader, "a number of this type", item);
        LIST_PUSH(reader->arena, values.is_any, *item == '_');
        for (uint32_t i = 0; i < values.type.size; i++)
            LIST_PUSH(reader->arena, values.bytes, (uint8_t)(bits >> 8 * i));
        at += strspn(at, " \t");
    } while (*at == ',');
    char *end = (char *)at;
    if (text_after(at, "ulp "))
        values.ulps = strtod(text_after(at, "ulp "), &end);
    if (*end)
        fail(reader, "a comma or 'ulp N'", end);
    return values;
}

static void read_entry(Reader *reader, const char *text)
{
    reader->current->options.entry = text;
}

static void read_global(Reader *reader, const char *text)
{
    read_sizes(reader, text, ',', 1, reader->current->job.global);
}

static void read_global_offset(Reader *reader, const char *text)
{
    read_sizes(reader, text, ',', 0, reader->current->job.global_offset);
    reader->current->job.flags |= LL2SPV_CHECK_JOB_ZERO_OFFSET;
}

static void read_local(Reader *reader, const char *text)
{
    read_sizes(reader, text, ',', 1, reader->current->job.local);
}

static void read_link(Reader *reader, const char *text)
{
    const char *path = text_format(reader->arena, "%.*s%s", (int)(file_name(reader->path) - reader->path),
                                   reader->path, text);
    LIST_PUSH(reader->arena, reader->current->sources, read_source(reader, path));
}

static void read_set(Reader *reader, const char *text)
{
    size_t length = strcspn(text, " \t=");
    ll2spv_check_input input = {.name = arena_string(reader->arena, text, length)};
    const char *value = text + length + strspn(text + length, " \t=");
    bool is_pointer = strcmp(value, "null") == 0 || text_after(value, "same:");
    if (is_pointer || text_after(value, "ptr:") || strchr(value, ':') != strrchr(value, ':')) {
        input.text = value;
    } else { /* A plain list may have what an expectation does, such as _. */
        Values values = read_values(reader, text);
        input.bytes = values.bytes.items;
        input.size = values.bytes.count;
    }
    if (check_input_fault(reader->arena, &input))
        fail(reader, "a list such as i32:1,0,ptr:OTHER+16,null", value);
    LIST_PUSH(reader->arena, reader->current->inputs, input);
}

static void read_buffer(Reader *reader, const char *text)
{
    read_set(reader, text);
    LIST_LAST(reader->current->inputs).flags = LL2SPV_CHECK_INPUT_EXTRA_BUFFER;
}

static void read_expect(Reader *reader, const char *text)
{
    LIST_PUSH(reader->arena, reader->current->expectations, read_values(reader, text));
}

static void read_prints(Reader *reader, const char *text)
{
    LIST_PUSH(reader->arena, reader->current->lines, text);
}

static void read_fails(Reader *reader, const char *text)
{
    reader->current->assertion = text;
}

static void read_print_buffer(Reader *reader, const char *text)
{
    uint32_t sizes[3] = {0};
    read_sizes(reader, text, ',', 1, sizes);
    reader->current->job.print_bytes = sizes[0];
}

static void read_behaviour(Reader *reader, const char *text)
{
    reader->current->may_be_undefined =
        choose(reader, text, (const char *[]){"defined", "undefined", NULL}, "defined or undefined");
}

static void read_golden(Reader *reader, const char *text)
{
    static const Golden goldens[] = {GOLDEN_ASSEMBLY, GOLDEN_REFLECTION, GOLDEN_ERROR, GOLDEN_UNDEFINED,
                                     GOLDEN_LISTING};
    const char *words[] = {"asm", "reflection", "error", "undefined", "listing", NULL};
    reader->current->golden =
        goldens[choose(reader, text, words, "asm, reflection, error, undefined or listing")];
}

static void read_stage(Reader *reader, const char *text)
{
    reader->current->options.stage =
        choose(reader, text, interface_stage_words, "compute, vertex or fragment");
}

/* Returns what follows the option's name and a space, or NULL if `text` is not that option. */
static const char *value_of(const char *text, const char *option)
{
    const char *rest = text_after(text, option);
    return rest && (*rest == ' ' || *rest == '\t') ? rest + strspn(rest, " \t") : NULL;
}

static uint32_t read_stack_depth(const Reader *reader, const char *text)
{
    uint64_t depth = 0;
    const char *end = value_parse(text, (ValueType){'u', 4}, &depth);
    if (!end || *end || !depth)
        fail(reader, "a depth of 1 or more", text);
    return (uint32_t)depth;
}

/* NAME=WxH[xD], or NAME=WORDS for a sampler */
static void read_trait(Reader *reader, const char *text, bool is_extent)
{
    size_t length = strcspn(text, "=");
    const char *value = text + length + (text[length] == '=');
    ll2spv_check_input trait = {.name = arena_string(reader->arena, text, length)};
    if (is_extent)
        read_sizes(reader, value, 'x', 1, trait.extent);
    else
        trait.sampler = value;
    if (check_input_fault(reader->arena, &trait))
        fail(reader, "a sampler such as NAME=nearest,clamp", text);
    LIST_PUSH(reader->arena, reader->current->inputs, trait);
}

static void read_option(Reader *reader, const char *text)
{
    static const uint32_t flags[] = {LL2SPV_FAST_MATH,       LL2SPV_DEBUG_LINES,       LL2SPV_ALL_ENTRIES,
                                     LL2SPV_REPORT_FAILURES, LL2SPV_OPENGL_CLIP_SPACE, LL2SPV_STRIP_NAMES};
    ll2spv_options *options = &reader->current->options;
    if (value_of(text, "--features"))
        options->features = value_of(text, "--features");
    else if (value_of(text, "--print-after"))
        options->print_after = value_of(text, "--print-after");
    else if (value_of(text, "--skip-pass"))
        options->skip_passes = value_of(text, "--skip-pass");
    else if (value_of(text, "--format"))
        options->formats = options_join(reader->arena, options->formats, value_of(text, "--format"));
    else if (value_of(text, "--parameter"))
        options->parameters = options_join(reader->arena, options->parameters, value_of(text, "--parameter"));
    else if (value_of(text, "--extent"))
        read_trait(reader, value_of(text, "--extent"), true);
    else if (value_of(text, "--sampler"))
        read_trait(reader, value_of(text, "--sampler"), false);
    else if (value_of(text, "--stack-depth"))
        options->stack_depth = read_stack_depth(reader, value_of(text, "--stack-depth"));
    else
        options->flags |=
            flags[choose(reader, text,
                         (const char *[]){"--fast-math", "-g", "--all-entries", "--report-failures",
                                          "--opengl-clip-space", "--strip-names", NULL},
                         "an option that 'll2spv-test --help' lists")];
}

static void read_texture_shapes(Reader *reader, const char *text)
{
    reader->current->options.texture_shapes = text;
}

static const struct Directive {
    const char *keyword;
    void (*read)(Reader *reader, const char *text);
} directives[] = {
    {"entry:", read_entry},
    {"global:", read_global},
    {"global-offset:", read_global_offset},
    {"local:", read_local},
    {"link:", read_link},
    {"set ", read_set},
    {"expect ", read_expect},
    {"behaviour:", read_behaviour},
    {"golden:", read_golden},
    {"stage:", read_stage},
    {"option:", read_option},
    {"texture-shapes:", read_texture_shapes},
    {"buffer ", read_buffer},
    {"prints:", read_prints},
    {"fails:", read_fails},
    {"print-buffer:", read_print_buffer},
};

/* A directive that is read as prose would let a wrong result pass, so what nearly is one is refused. */
static void refuse_near_miss(const Reader *reader, const char *comment)
{
    static const char *const stems[] = {"entry",  "global", "local",  "link",   "behavio",
                                        "golden", "stage",  "option", "texture"};
    comment += strspn(comment, "; \t");
    size_t word = strcspn(comment, " \t:");
    const char *colon = strchr(comment + word + (comment[word] == ':'), ':');
    bool has_values = colon && (text_after(colon - MINIMUM(colon - comment, 5), "zeros") ||
                                (colon[-1] >= '0' && colon[-1] <= '9'));
    bool is_near = has_values && word <= strlen("expected") &&
                   (strncasecmp(comment, "expect", 6) == 0 || strncasecmp(comment, "set", 3) == 0);
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        is_near |= comment[word + strspn(comment + word, " \t")] == ':' &&
                   strncasecmp(comment, stems[i], strlen(stems[i])) == 0;
    if (is_near)
        fail(reader, "a directive as 'll2spv-test --help' spells it", comment);
}

static void read_line(Reader *reader, const char *start, size_t length)
{
    while (length && strchr(" \t\r", start[length - 1]))
        length--;
    if (*start != ';')
        return;
    const char *line = arena_string(reader->arena, start, length);
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        const char *text = text_after(line + 1 + strspn(line + 1, " \t"), directives[i].keyword);
        bool takes_values = directives[i].read == read_set || directives[i].read == read_expect;
        /* "buffer a = b" is prose. */
        if (text && directives[i].read == read_buffer &&
            !(strchr(text, '=') && strchr(strchr(text, '='), ':')))
            continue;
        if (!text || (takes_values && !strchr(text, '='))) /* Prose may start with "set" or "expect". */
            continue;
        if (!reader->current || directives[i].read == read_entry)
            start_case(reader);
        directives[i].read(reader, text + strspn(text, " \t"));
        return;
    }
    refuse_near_miss(reader, line);
}

static void read_lines(void *state)
{
    Reader *reader = state;
    reader->source = read_source(reader, reader->path);
    for (const char *line = reader->source.text; *line; line += text_after(line, "\r\n") ? 2 : *line != 0) {
        line += strspn(line, "\xEF\xBB\xBF \t");
        size_t length = strcspn(line, "\r\n");
        reader->line++;
        read_line(reader, line, length);
        line += length;
    }
}

void read_cases(Runner *runner, const char *path, CaseList *cases)
{
    Reader reader = {.context = &runner->context, .arena = runner->arena, .path = path};
    if (!context_try(&runner->context, read_lines, &reader)) {
        Case failed = {.name = path, .failure = text_format(runner->arena, "%s", runner->context.failure)};
        LIST_PUSH(runner->arena, *cases, failed);
        return;
    }
    for (uint32_t i = 0; i < reader.cases.count; i++)
        LIST_PUSH(runner->arena, *cases, reader.cases.items[i]);
}
