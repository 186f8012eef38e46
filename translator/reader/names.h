/* Interned spellings. Each of LLVM's name spaces has a table of its own, which keeps the keywords in the
 * processor's cache however many other names there are. */
#ifndef LL2SPV_READER_NAMES_H
#define LL2SPV_READER_NAMES_H

#include "ir/ir.h"
#include "reader/scan.h"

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

typedef struct Name Name;

struct Name {
    Name *next; /* In its bucket. */
    uint32_t length;
    uint32_t scope; /* The number of the function in which `value` and `block` hold. */
    union {         /* What it is bound to, according to its table. */
        struct {
            uint8_t word_class;
            uint16_t meaning;
            IrType *plain_type; /* Once the word has been found to be a whole type, as `i32` is. */
        };
        struct {
            IrValue *value;
            IrBlock *block;
        };
        IrSymbol *symbol;
        struct NamedType *type;
    };
    char text[]; /* Unescaped, and filled up to a whole word with at least one zero byte. */
};

/* A zeroed one needs names_reserve() before it is used. */
typedef struct Names {
    Name **buckets;
    uint32_t count, capacity;
} Names;

void names_reserve(Arena *arena, Names *names, size_t count);
Name *names_add(Arena *arena, Names *names, const char *text, size_t length) NEVER_NULL;

/* The same as names_intern(), for text that has no padding. */
Name *names_intern_bare(Context *context, Names *names, const char *text, size_t length) NEVER_NULL;

/* Most names end in a counter. Its last two digits are added and not mixed in, so that names which follow one
 * another in the text have buckets that do so in memory. */
static inline Name **names_bucket(const Names *names, const char *text, size_t length)
{
    size_t stem = length < 2 ? 0 : length - 2;
    uint64_t hash = hash_mix(0, scan_word(text, stem));
    for (size_t at = WORD_BYTES; at < stem; at += WORD_BYTES)
        hash = hash_mix(hash, scan_word(text + at, stem - at));
    hash += length < 2 ? scan_word(text, length) : (uint8_t)text[stem] * 10U + (uint8_t)text[stem + 1];
    return &names->buckets[hash & (names->capacity - 1)];
}

static inline bool name_is(const Name *name, const char *text, size_t length)
{
    if (name->length != length)
        return false;
    for (size_t at = 0; at < length; at += WORD_BYTES) {
        if (scan_word(name->text + at, WORD_BYTES) != scan_word(text + at, length - at))
            return false;
    }
    return true;
}

/* `text` is padded as a source is. */
static inline Name *names_intern(Arena *arena, Names *names, const char *text, size_t length)
{
    for (Name *name = *names_bucket(names, text, length); name; name = name->next) {
        if (name_is(name, text, length))
            return name;
    }
    return names_add(arena, names, text, length);
}

#endif
