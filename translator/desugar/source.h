/* Builds IR of the kind that the reader gives: LLVM's own instructions, and calls of builtins. Nothing is
 * folded, so the CPU reference owes nothing to the translator's folder. */
#ifndef LL2SPV_DESUGAR_SOURCE_H
#define LL2SPV_DESUGAR_SOURCE_H

#include "builtins/builtins.h"
#include "construct/builder.h"

/* The builder's operations on numbers, its loads and stores and its control flow may be used, and for the
 * rest those below. An operation that does not accept its operands fails the context. */
IrBuilder source_builder(IrModule *module);

/* The same bits as another type of that width. A pointer counts as an integer. */
IrValue *source_reinterpret(IrBuilder *builder, IrValue *value, IrType *type);

/* A lane of a vector, or a member of a struct. A scalar is its own only member. */
IrValue *source_member(IrBuilder *builder, IrValue *whole, uint32_t index);
IrValue *source_compose(IrBuilder *builder, IrType *type, IrValue *const *members);

IrType *source_pair_type(IrModule *module, IrType *first, IrType *second);
IrValue *source_offset(IrBuilder *builder, IrValue *pointer, IrValue *bytes);

/* A call of an intrinsic, or of a builtin itself. They give NULL if there is none that the call fits. */
IrValue *source_intrinsic(IrBuilder *builder, const char *name, IrType *result, uint32_t count,
                          IrValue *const *arguments);
IrValue *source_builtin(IrBuilder *builder, Builtin builtin, IrType *result, uint32_t count,
                        IrValue *const *arguments);

/* One that takes a number and gives another of its type. */
IrValue *source_apply(IrBuilder *builder, BuiltinId id, IrValue *x);

IrValue *source_address_of(IrModule *module, IrSymbol *symbol);

/* What is built between the first and the last runs only if `condition` holds, or after the second only if it
 * does not. Each arm ends with its result, or with NULL. Without a second arm, that one's result is zero. */
typedef struct SourceGuard {
    IrBlock *otherwise, *join;
} SourceGuard;

SourceGuard source_begin_guard(IrBuilder *builder, IrValue *condition);
void source_otherwise(IrBuilder *builder, SourceGuard *guard, IrValue *result);
IrValue *source_end_guard(IrBuilder *builder, SourceGuard guard, IrValue *result);

/* Moves the builder to the first block of a function that has none yet. Returns its parameters. */
IrValue **source_begin_function(IrBuilder *builder, IrFunction *function);

/* With a result, or NULL. */
void source_return(IrBuilder *builder, IrValue *result);

/* Declares a new function of the library that takes these arguments, in `callee`, and calls it. */
IrValue *source_call_new(IrBuilder *builder, const char *name, IrType *result, IrValueList arguments,
                         IrFunction **callee);

/* The address of a new global variable. In address space 0, each invocation has its own. */
IrValue *source_variable(IrBuilder *builder, const char *name, IrValue *initializer, uint32_t address_space);

#endif
