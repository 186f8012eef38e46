#ifndef LL2SPV_READER_LEXER_H
#define LL2SPV_READER_LEXER_H

#include "reader/names.h"

/* A punctuation token's kind is its character. */
typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD = 128,
    TOKEN_LABEL,    /* name: */
    TOKEN_LOCAL,    /* %name */
    TOKEN_GLOBAL,   /* @name */
    TOKEN_METADATA, /* !name */
    TOKEN_HASH,     /* #0 or #dbg_value */
    TOKEN_OTHER,    /* $comdat or ^summary */
    TOKEN_STRING,
    TOKEN_BYTES, /* c"..." */
    TOKEN_NUMBER,
    TOKEN_ELLIPSIS,
} TokenKind;

typedef struct Token {
    int kind;
    bool starts_line;
    const char *start;
    uint32_t length;
    Name *name; /* Of every kind from TOKEN_WORD on, but for a number. */
} Token;

typedef struct Lexer {
    Context *context;
    Source *source;
    Names words, locals, globals;
    Names others;       /* Strings, metadata and attribute groups. */
    const char *cursor; /* Just after `token`. */
    Token token;
} Lexer;

Lexer *lexer_create(Context *context, Source *source);
void lexer_advance(Lexer *lexer);
void lexer_seek(Lexer *lexer, const char *text);

/* Skips from an opening bracket to the token after its partner, without interning what lies between.
 * From any other token, it skips past the brace that closes around it. */
void lexer_skip_group(Lexer *lexer);

static inline Position lexer_position(const Lexer *lexer)
{
    return lexer->source->start + (uint32_t)(lexer->token.start - lexer->source->text);
}

_Noreturn void lexer_fail_expecting(const Lexer *lexer, const char *what);
_Noreturn void lexer_fail_expecting_word(const Lexer *lexer, const char *word);

/* These are inline so that a comparison with a literal becomes one with a number or two. */
static inline bool lexer_is_word(const Lexer *lexer, const char *word)
{
    return lexer->token.kind == TOKEN_WORD && lexer->token.length == strlen(word) &&
           memcmp(lexer->token.start, word, strlen(word)) == 0;
}

static inline bool lexer_is_class(const Lexer *lexer, WordClass word_class)
{
    return lexer->token.kind == TOKEN_WORD && lexer->token.name->word_class == word_class;
}

static inline bool lexer_accept(Lexer *lexer, int kind)
{
    if (lexer->token.kind != kind)
        return false;
    lexer_advance(lexer);
    return true;
}

static inline bool lexer_accept_word(Lexer *lexer, const char *word)
{
    return lexer_is_word(lexer, word) && lexer_accept(lexer, TOKEN_WORD);
}

static inline void lexer_expect(Lexer *lexer, char punctuation)
{
    if (!lexer_accept(lexer, punctuation))
        lexer_fail_expecting_word(lexer, (char[]){punctuation, '\0'});
}

static inline void lexer_expect_word(Lexer *lexer, const char *word)
{
    if (!lexer_accept_word(lexer, word))
        lexer_fail_expecting_word(lexer, word);
}

static inline Name *lexer_expect_name(Lexer *lexer, TokenKind kind, const char *what)
{
    Name *name = lexer->token.name;
    if (!lexer_accept(lexer, (int)kind))
        lexer_fail_expecting(lexer, what);
    return name;
}

uint64_t lexer_expect_count(Lexer *lexer, uint64_t largest);

/* The value of a hexadecimal digit, or -1. */
int lexer_digit(char character);

#endif
