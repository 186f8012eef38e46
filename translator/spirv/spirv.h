/* Writes a module, one entry after another. */
#ifndef LL2SPV_SPIRV_SPIRV_H
#define LL2SPV_SPIRV_SPIRV_H

#include "passes/program.h"
#include "support/text.h"

typedef struct Writer Writer;

/* The module lives in `arena`, and keeps nothing of the programs that are added to it. */
Writer *spirv_begin(Arena *arena, ll2spv_target version);

/* Adds a structured program, with the interface from find_needs(), as the entry point `name`. */
void spirv_add_entry(Writer *writer, const Program *program, const Interface *interface, const char *name);

size_t spirv_word_count(const Writer *writer);
void spirv_finish(const Writer *writer, uint32_t *words);

/* Appends the interface as a JSON object, with `indent` before each line but the first. */
void spirv_reflect(Text *json, const Interface *interface, const char *indent);

#endif
