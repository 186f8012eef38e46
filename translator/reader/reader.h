/* Reads LLVM IR: text of any version from 3.0 on, and bitcode from 3.7 on. */
#ifndef LL2SPV_READER_READER_H
#define LL2SPV_READER_READER_H

#include "ir/ir.h"
#include "ll2spv.h"

/* Which definitions to read. Any that neither these nor the constructors reach stays `unread`. */
typedef struct Wanted {
    /* Names some functions, in a module that is linked but whose bodies may be unread. */
    IrSymbolList (*choose_roots)(const IrModule *module, const void *state);
    const void *state;
    bool whole_text; /* Every body in a source of text too. */
} Wanted;

/* Copies, parses, links and verifies the sources. */
IrModule *read_program(Context *context, const ll2spv_source *sources, size_t count, Wanted wanted);

/* IR with one top-level entity to a line or paragraph, as llvm-dis prints it, that is parsed only on demand.
 * Its names are apart from the program's. */
typedef struct Library Library;

/* `text` is padded as a Source is, and outlives the module. */
Library *library_open(IrModule *module, const char *name, const char *text, size_t size);

/* Parses `name` and all that it refers to. Returns NULL if the library does not define it. */
IrSymbol *library_load(Library *library, const char *name);

#endif
