#include "reader/lexer.h"

#include <inttypes.h>
#include <string.h>

#include "support/number.h"
#include "support/text.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

int lexer_digit(char character)
{
    if (is_digit(character))
        return character - '0';
    return (unsigned)((character | 0x20) - 'a') < 6 ? (character | 0x20) - 'a' + 10 : -1;
}

Lexer *lexer_create(Context *context, Source *source)
{
    enum { USUAL_WORD_COUNT = 255 };
    Arena *arena = &context->arena;
    Lexer *lexer = arena_copy(arena, &(Lexer){.context = context, .source = source}, sizeof *lexer);
    names_reserve(arena, &lexer->words, USUAL_WORD_COUNT);
    names_reserve(arena, &lexer->locals, 0);
    names_reserve(arena, &lexer->globals, 0);
    names_reserve(arena, &lexer->others, 0);
    return lexer;
}

static _Noreturn void fail_on(Lexer *lexer, const char *text, const char *message)
{
    lexer->token.start = text;
    fail_at(lexer->context, lexer_position(lexer), "%s", message);
}

static const char *find_closing_quote(Lexer *lexer, const char *opening)
{
    const char *closing = strchr(opening + 1, '"');
    if (!closing)
        fail_on(lexer, opening, "this string never ends");
    return closing;
}

/* The string between these quotes. Its only escapes are \\ and \ with two hexadecimal digits. */
static Name *read_string(Lexer *lexer, Names *names, const char *start, const char *end)
{
    char *bytes = NEW_ARRAY(&lexer->context->scratch, char, (size_t)(end - start) + WORD_BYTES);
    size_t length = 0;
    for (const char *at = start + 1; at < end; at++) {
        if (at[0] == '\\' && lexer_digit(at[1]) >= 0 && lexer_digit(at[2]) >= 0) {
            bytes[length++] = (char)(lexer_digit(at[1]) * 16 + lexer_digit(at[2]));
            at += 2;
        } else {
            bytes[length++] = *at;
            at += at[0] == '\\' && at[1] == '\\';
        }
    }
    return names_intern(&lexer->context->arena, names, bytes, length);
}

/* Returns the end of the comment that starts at `text`, or `text` if none does. */
static const char *skip_comment(Lexer *lexer, const char *text)
{
    if (*text == ';')
        return text + strcspn(text, "\r\n");
    if (text[0] != '/' || text[1] != '*')
        return text;
    const char *end = strstr(text + 2, "*/");
    if (!end)
        fail_on(lexer, text, "this comment never ends");
    return end + 2;
}

static const char *skip_space(Lexer *lexer, const char *text)
{
    for (const char *after = text + 1; after != text;) {
        for (; *text == ' ' || *text == '\t' || *text == '\n' || *text == '\r'; text++)
            lexer->token.starts_line |= *text == '\n' || *text == '\r';
        after = text;
        text = skip_comment(lexer, text);
    }
    return text;
}

/* The token starts at the cursor, and is of this kind. `end` is just after it. */
static inline void finish_token(Lexer *lexer, int kind, Name *name, const char *end)
{
    lexer->token.kind = kind;
    lexer->token.name = name;
    lexer->token.length = (uint32_t)(end - lexer->token.start);
    lexer->cursor = end;
}

static NEVER_INLINED void finish_string(Lexer *lexer, int kind, Names *names, const char *quote)
{
    const char *end = find_closing_quote(lexer, quote);
    finish_token(lexer, kind, read_string(lexer, names, quote, end), end + 1 + (kind == TOKEN_LABEL));
}

static inline void finish_name(Lexer *lexer, int kind, Names *names, const char *start, const char *end)
{
    Name *name = names_intern(&lexer->context->arena, names, start, (size_t)(end - start));
    finish_token(lexer, kind, name, end + (kind == TOKEN_LABEL));
}

/* What follows a sigil such as % or @. */
static void read_name(Lexer *lexer, int kind, Names *names)
{
    const char *start = lexer->token.start + 1;
    const char *end = scan_name(start);
    if (end != start)
        finish_name(lexer, kind, names, start, end);
    else if (*start == '"')
        finish_string(lexer, kind, names, start);
    else
        fail_on(lexer, start,
                "expected a name; one with other characters than letters, digits and -$._ needs quotes");
}

static inline bool starts_number(const char *text)
{
    bool has_prefix = text[1] == '0' && text[2] == 'x' && (*text == 'u' || *text == 's' || *text == 'f');
    return is_digit(*text) || *text == '-' || *text == '+' || has_prefix;
}

/* As in LLVM, i32addrspace is two words. */
static const char *end_of_word(const char *start, const char *end)
{
    if (*start != 'i' || !is_digit(start[1]) || (end - start <= 3 && is_digit(end[-1])))
        return end;
    return start + 1 + strspn(start + 1, "0123456789");
}

/* A word, a number, or either of them as a label. */
static void read_bare(Lexer *lexer)
{
    const char *start = lexer->token.start;
    const char *end = scan_name(start + 1);
    if (*end == ':')
        finish_name(lexer, TOKEN_LABEL, &lexer->locals, start, end);
    else if (starts_number(start))
        finish_token(lexer, TOKEN_NUMBER, NULL,
                     *end == '+' && strchr("eEpP", end[-1]) ? scan_name(end + 1) : end);
    else if (*end == '"' && *start == 'c' && end == start + 1)
        finish_string(lexer, TOKEN_BYTES, &lexer->others, end);
    else
        finish_name(lexer, TOKEN_WORD, &lexer->words, start, end_of_word(start, end));
}

/* $comdat, ... or else a word or label that starts as they do. */
static void read_odd_word(Lexer *lexer)
{
    const char *start = lexer->token.start;
    const char *end = scan_name(start);
    if (*start == '$' && *end == '"')
        finish_string(lexer, TOKEN_OTHER, &lexer->others, end);
    else if (*start == '$' && *end != ':')
        finish_name(lexer, TOKEN_OTHER, &lexer->others, start, end);
    else if (*end != ':' && text_after(start, "...") == end)
        finish_name(lexer, TOKEN_ELLIPSIS, &lexer->others, start, end);
    else
        read_bare(lexer);
}

static void read_quoted(Lexer *lexer)
{
    if (find_closing_quote(lexer, lexer->token.start)[1] == ':')
        finish_string(lexer, TOKEN_LABEL, &lexer->locals, lexer->token.start);
    else
        finish_string(lexer, TOKEN_STRING, &lexer->others, lexer->token.start);
}

/* Any token, with any space before it. */
static NEVER_INLINED void read_any_token(Lexer *lexer)
{
    const char *start = lexer->token.start = skip_space(lexer, lexer->token.start);
    char first = *start;
    if (first == '%')
        read_name(lexer, TOKEN_LOCAL, &lexer->locals);
    else if (first == '@')
        read_name(lexer, TOKEN_GLOBAL, &lexer->globals);
    else if (first == '!' && is_name_character(start[1]))
        read_name(lexer, TOKEN_METADATA, &lexer->others);
    else if (first == '#' || first == '^')
        read_name(lexer, first == '#' ? TOKEN_HASH : TOKEN_OTHER, &lexer->others);
    else if (first == '$' || first == '.')
        read_odd_word(lexer);
    else if (is_name_character(first) || first == '+')
        read_bare(lexer);
    else if (first == '"')
        read_quoted(lexer);
    else if (first == '\0')
        finish_token(lexer, TOKEN_END, NULL, start);
    else if ((uint8_t)first > '~' || first < ' ')
        fail_on(lexer, start, "unexpected character outside a string or comment");
    else
        finish_token(lexer, first, NULL, start + 1);
}

/* It is quickest on what LLVM prints: tokens a space apart, and instructions that are indented by two. */
void lexer_advance(Lexer *lexer)
{
    const char *start = lexer->cursor;
    lexer->token.starts_line = memcmp(start, "\n  ", 3) == 0;
    start += lexer->token.starts_line ? 3 : *start == ' ';
    lexer->token.start = start;
    char first = *start;
    if (first == '%')
        read_name(lexer, TOKEN_LOCAL, &lexer->locals);
    else if ((first >= 'a' && first <= 'z') || is_digit(first))
        read_bare(lexer);
    else if (first == ',' || first == '=' || first == '[' || first == ']')
        finish_token(lexer, first, NULL, start + 1);
    else
        read_any_token(lexer);
}

void lexer_seek(Lexer *lexer, const char *text)
{
    lexer->cursor = text;
    lexer_advance(lexer);
}

/* `stops` holds an opening bracket, its partner, and whatever may start a string or a comment. */
static void skip_to_closing(Lexer *lexer, const char *stops)
{
    const char *at = lexer->cursor;
    for (size_t depth = 1; depth;) {
        at += strcspn(at, stops);
        if (*at == '\0')
            fail_on(lexer, lexer->token.start, "this bracket is never closed");
        depth += (*at == stops[0]) - (*at == stops[1]);
        const char *after = *at == '"' ? find_closing_quote(lexer, at) + 1 : skip_comment(lexer, at);
        at = MAXIMUM(after, at + 1);
    }
    lexer_seek(lexer, at);
}

void lexer_skip_group(Lexer *lexer)
{
    int opening = lexer->token.kind;
    skip_to_closing(lexer, opening == '(' ? "()\";/" : opening == '[' ? "[]\";/" : "{}\";/");
}

void lexer_fail_expecting(const Lexer *lexer, const char *what)
{
    if (lexer->token.kind == TOKEN_END)
        fail_at(lexer->context, lexer_position(lexer), "expected %s, but the file ends", what);
    size_t shown = MINIMUM(MINIMUM(lexer->token.length, 40), strcspn(lexer->token.start, "\r\n"));
    fail_at(lexer->context, lexer_position(lexer), "expected %s, found '%.*s'", what, (int)shown,
            lexer->token.start);
}

void lexer_fail_expecting_word(const Lexer *lexer, const char *word)
{
    lexer_fail_expecting(lexer, text_format(&lexer->context->scratch, "'%s'", word));
}

uint64_t lexer_expect_count(Lexer *lexer, uint64_t largest)
{
    if (lexer->token.kind != TOKEN_NUMBER)
        lexer_fail_expecting(lexer, "a number");
    uint64_t count = 0;
    for (uint32_t i = 0; i < lexer->token.length; i++) {
        char digit = lexer->token.start[i];
        if (!is_digit(digit) || product_overflows(count, 10, &count) || count > largest ||
            (uint64_t)(digit - '0') > largest - count)
            lexer_fail_expecting(
                lexer, text_format(&lexer->context->scratch, "a number from 0 to %" PRIu64, largest));
        count += (uint64_t)(digit - '0');
    }
    lexer_advance(lexer);
    return count;
}
