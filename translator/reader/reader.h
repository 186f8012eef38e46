/* Reads LLVM IR: text of any version from 3.0 on, and bitcode from 3.7 on. */
#ifndef LL2SPV_READER_READER_H
#define LL2SPV_READER_READER_H

#include "ir/ir.h"
#include "ll2spv.h"

/* Names the functions that are wanted, in a module that is linked but has only the declarations of bitcode.
 */
typedef IrSymbolList RootChooser(const IrModule *module, const void *state);

/* Copies, parses, links and verifies the sources. Of bitcode it reads only what the roots, the constructors
 * and the text reach. Any other definition stays `unread`. */
IrModule *read_program(Context *context, const ll2spv_source *sources, size_t count,
                       RootChooser *choose_roots, const void *state);

bool has_unread_symbols(const IrModule *module);

/* IR with one top-level entity to a line or paragraph, as llvm-dis prints it, that is parsed only on demand.
 * Its names are apart from the program's. */
typedef struct Library Library;

/* `text` is followed by a zero byte and outlives the module. */
Library *library_open(IrModule *module, const char *name, const char *text, size_t size);

/* Parses `name` and all that it refers to. Returns NULL if the library does not define it. */
IrSymbol *library_load(Library *library, const char *name);

#endif
