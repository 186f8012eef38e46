#ifndef LL2SPV_READER_LEXER_H
#define LL2SPV_READER_LEXER_H

#include "ir/ir.h"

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

/* What a word can start. The unclassified ones are attributes, which is how new ones are skipped. */
typedef enum WordClass {
    WORD_ATTRIBUTE,
    WORD_RESERVED,
    WORD_TYPE,
    WORD_CONSTANT,
    WORD_OPERATION, /* `meaning` is the IrOp. */
    WORD_STATEMENT, /* Another kind of instruction. */
    WORD_FLAG,      /* `meaning` holds its FLAG_ bits. */
} WordClass;

/* An interned spelling, with what it is bound to in each of LLVM's name spaces. */
typedef struct Name {
    const char *text; /* Unescaped, and followed by a zero byte. */
    uint32_t length;
    uint8_t word_class;
    uint16_t meaning;
    const IrFunction *scope; /* The function in which `value` or `block` holds. */
    IrValue *value;
    IrBlock *block;
    IrSymbol *symbol;
    struct NamedType *type;
} Name;

typedef struct Token {
    int kind;
    bool starts_line;
    const char *start;
    uint32_t length;
    Name *name; /* Of every kind from TOKEN_WORD to TOKEN_BYTES. */
} Token;

typedef struct Lexer {
    Context *context;
    Source *source;
    Table names;
    const char *cursor; /* Just after `token`. */
    Token token;
} Lexer;

Name *lexer_intern(Lexer *lexer, const char *text, size_t length);
void lexer_advance(Lexer *lexer);
void lexer_seek(Lexer *lexer, const char *text);

/* Skips from an opening bracket to the token after its partner, without interning what lies between. */
void lexer_skip_group(Lexer *lexer);

static inline Position lexer_position(const Lexer *lexer)
{
    return lexer->source->start + (uint32_t)(lexer->token.start - lexer->source->text);
}

_Noreturn void lexer_fail_expecting(const Lexer *lexer, const char *what);
bool lexer_is_word(const Lexer *lexer, const char *word);
bool lexer_is_class(const Lexer *lexer, WordClass word_class);
bool lexer_accept(Lexer *lexer, int kind);
bool lexer_accept_word(Lexer *lexer, const char *word);
void lexer_expect(Lexer *lexer, char punctuation);
void lexer_expect_word(Lexer *lexer, const char *word);
Name *lexer_expect_name(Lexer *lexer, TokenKind kind, const char *what);
uint64_t lexer_expect_count(Lexer *lexer, uint64_t largest);

/* The value of a hexadecimal digit, or -1. */
int lexer_digit(char character);

#endif
