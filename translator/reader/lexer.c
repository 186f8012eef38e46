#include "reader/lexer.h"

#include <inttypes.h>
#include <string.h>

#include "support/number.h"
#include "support/text.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Letters, digits and -$._ as one bit for each ASCII code. */
static bool is_name_character(char c)
{
    static const uint64_t bits[4] = {0x03FF601000000000, 0x07FFFFFE87FFFFFE};
    return bits[(uint8_t)c / 64] >> (uint8_t)c % 64 & 1;
}

int lexer_digit(char character)
{
    if (is_digit(character))
        return character - '0';
    return (unsigned)((character | 0x20) - 'a') < 6 ? (character | 0x20) - 'a' + 10 : -1;
}

static const char *skip_name(const char *text)
{
    while (is_name_character(*text))
        text++;
    return text;
}

static bool same_name(const void *item, const void *key)
{
    const Name *a = item;
    const Name *b = key;
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

Name *lexer_intern(Lexer *lexer, const char *text, size_t length)
{
    Arena *arena = &lexer->context->arena;
    Name key = {.text = text, .length = (uint32_t)length};
    void **place = table_place(arena, &lexer->names, hash_bytes(text, length), same_name, &key);
    if (!*place) {
        Name *name = arena_allocate(arena, 1, sizeof *name + length + 1);
        name->text = memcpy(name + 1, text, length);
        name->length = key.length;
        *place = name;
    }
    return *place;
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

/* Reads the string that opens at the cursor. Its only escapes are \\ and \ with two hexadecimal digits. */
static Name *read_string(Lexer *lexer)
{
    const char *end = find_closing_quote(lexer, lexer->cursor);
    char *bytes = NEW_ARRAY(&lexer->context->scratch, char, (size_t)(end - lexer->cursor));
    size_t length = 0;
    for (const char *at = lexer->cursor + 1; at < end; at++) {
        if (at[0] == '\\' && lexer_digit(at[1]) >= 0 && lexer_digit(at[2]) >= 0) {
            bytes[length++] = (char)(lexer_digit(at[1]) * 16 + lexer_digit(at[2]));
            at += 2;
        } else {
            bytes[length++] = *at;
            at += at[0] == '\\' && at[1] == '\\';
        }
    }
    lexer->cursor = end + 1;
    return lexer_intern(lexer, bytes, length);
}

static Name *read_name(Lexer *lexer)
{
    if (*lexer->cursor == '"')
        return read_string(lexer);
    const char *start = lexer->cursor;
    lexer->cursor = skip_name(start);
    if (lexer->cursor == start)
        fail_on(lexer, start,
                "expected a name; one with other characters than letters, digits and -$._ needs quotes");
    return lexer_intern(lexer, start, (size_t)(lexer->cursor - start));
}

static const char *skip_space(Lexer *lexer, const char *text)
{
    for (;;) {
        if (*text == ' ' || *text == '\t') {
            text++;
        } else if (*text == '\n' || *text == '\r') {
            lexer->token.starts_line = true;
            text++;
        } else if (*text == ';') {
            text += strcspn(text, "\r\n");
        } else if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            if (!end)
                fail_on(lexer, text, "this comment never ends");
            text = end + 2;
        } else {
            return text;
        }
    }
}

static bool starts_number(const char *text)
{
    bool has_prefix = (*text == 'u' || *text == 's' || *text == 'f') && text[1] == '0' && text[2] == 'x';
    return is_digit(*text) || *text == '-' || *text == '+' || has_prefix;
}

/* A word, a number, or either of them as a label. */
static int read_bare(Lexer *lexer)
{
    const char *start = lexer->cursor;
    const char *end = skip_name(start + 1);
    if (*end != ':' && starts_number(start)) {
        lexer->cursor = *end == '+' && strchr("eEpP", end[-1]) ? skip_name(end + 1) : end;
        return TOKEN_NUMBER;
    }
    if (*start == 'c' && start[1] == '"') {
        lexer->cursor++;
        lexer->token.name = read_string(lexer);
        return TOKEN_BYTES;
    }
    if (*end != ':' && *start == 'i' && is_digit(start[1])) { /* As in LLVM, i32addrspace is two words. */
        for (end = start + 1; is_digit(*end);)
            end++;
    }
    lexer->token.name = lexer_intern(lexer, start, (size_t)(end - start));
    lexer->cursor = end + (*end == ':');
    if (*end == ':')
        return TOKEN_LABEL;
    if (*start == '$') {
        lexer->token.name = *end == '"' ? read_string(lexer) : lexer->token.name;
        return TOKEN_OTHER;
    }
    return *start == '.' && strcmp(lexer->token.name->text, "...") == 0 ? TOKEN_ELLIPSIS : TOKEN_WORD;
}

static int read_token(Lexer *lexer)
{
    static const uint8_t sigils[128] = {['%'] = TOKEN_LOCAL,
                                        ['@'] = TOKEN_GLOBAL,
                                        ['!'] = TOKEN_METADATA,
                                        ['#'] = TOKEN_HASH,
                                        ['^'] = TOKEN_OTHER};
    char first = *lexer->cursor;
    if (is_name_character(first) || first == '+')
        return read_bare(lexer);
    if (first == '"') {
        lexer->token.name = read_string(lexer);
        bool is_label = *lexer->cursor == ':';
        lexer->cursor += is_label;
        return is_label ? TOKEN_LABEL : TOKEN_STRING;
    }
    if (first == '\0')
        return TOKEN_END;
    if ((uint8_t)first > '~' || first < ' ')
        fail_on(lexer, lexer->cursor, "unexpected character outside a string or comment");
    lexer->cursor++;
    if (!sigils[(uint8_t)first] || (first == '!' && !is_name_character(*lexer->cursor)))
        return first;
    lexer->token.name = read_name(lexer);
    return sigils[(uint8_t)first];
}

void lexer_advance(Lexer *lexer)
{
    Token *token = &lexer->token;
    token->starts_line = false;
    token->name = NULL;
    token->start = lexer->cursor = skip_space(lexer, lexer->cursor);
    token->kind = read_token(lexer);
    token->length = (uint32_t)(lexer->cursor - token->start);
}

void lexer_seek(Lexer *lexer, const char *text)
{
    lexer->cursor = text;
    lexer_advance(lexer);
}

void lexer_skip_group(Lexer *lexer)
{
    const char *at = lexer->cursor;
    for (size_t depth = 1; depth; at++) {
        at += strcspn(at, "()[]{}\";");
        if (*at == '\0')
            fail_on(lexer, lexer->token.start, "this bracket is never closed");
        if (*at == '"')
            at = find_closing_quote(lexer, at);
        else if (*at == ';')
            at += strcspn(at, "\r\n") - 1;
        else
            depth = strchr("([{", *at) ? depth + 1 : depth - 1;
    }
    lexer_seek(lexer, at);
}

void lexer_fail_expecting(const Lexer *lexer, const char *what)
{
    if (lexer->token.kind == TOKEN_END)
        fail_at(lexer->context, lexer_position(lexer), "expected %s, but the file ends", what);
    size_t shown = MINIMUM(MINIMUM(lexer->token.length, 40), strcspn(lexer->token.start, "\r\n"));
    fail_at(lexer->context, lexer_position(lexer), "expected %s, found '%.*s'", what, (int)shown,
            lexer->token.start);
}

bool lexer_is_word(const Lexer *lexer, const char *word)
{
    return lexer->token.kind == TOKEN_WORD && lexer->token.name->text[0] == word[0] &&
           strcmp(lexer->token.name->text, word) == 0;
}

bool lexer_is_class(const Lexer *lexer, WordClass word_class)
{
    return lexer->token.kind == TOKEN_WORD && lexer->token.name->word_class == word_class;
}

bool lexer_accept(Lexer *lexer, int kind)
{
    if (lexer->token.kind != kind)
        return false;
    lexer_advance(lexer);
    return true;
}

bool lexer_accept_word(Lexer *lexer, const char *word)
{
    return lexer_is_word(lexer, word) && lexer_accept(lexer, TOKEN_WORD);
}

void lexer_expect(Lexer *lexer, char punctuation)
{
    if (!lexer_accept(lexer, punctuation))
        lexer_fail_expecting(lexer, (char[]){'\'', punctuation, '\'', '\0'});
}

void lexer_expect_word(Lexer *lexer, const char *word)
{
    if (!lexer_accept_word(lexer, word))
        lexer_fail_expecting(lexer, text_format(&lexer->context->scratch, "'%s'", word));
}

Name *lexer_expect_name(Lexer *lexer, TokenKind kind, const char *what)
{
    Name *name = lexer->token.name;
    if (!lexer_accept(lexer, (int)kind))
        lexer_fail_expecting(lexer, what);
    return name;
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
