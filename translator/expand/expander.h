/* What the files of this folder share. */
#ifndef LL2SPV_EXPAND_EXPANDER_H
#define LL2SPV_EXPAND_EXPANDER_H

#include "builtins/builtins.h"
#include "construct/bits.h"
#include "entry/entry.h"
#include "expand/call_graph.h"

/* What a pointer argument is thought to point into. See functions.c, which also has instances. */
typedef const void *Origin;
typedef struct Instance Instance;

/* A function that is being expanded. */
typedef struct Frame {
    const struct Frame *caller;
    const IrSymbol *symbol;
    const Origin *origins; /* By parameter. NULL if no function is kept. */
    uint32_t depth;
} Frame;

typedef struct Expander {
    IrBuilder builder;
    IrModule *module;
    const Entry *entry;
    Program *program;
    CallGraph *calls;
    const Frame *frame;
    /* By the id of the original. No function is expanded inside itself, so one table serves. */
    IrValueList copies;
    Map drafts, drafting_functions; /* See drafts.c. By the id of the original, and by address. */
    uint32_t work, matrix_products;
    IrValue *first_refusal;
    IrBlock *end;                /* A jump to it ends the invocation. */
    IrObject **resource_objects; /* By position in the interface. */
    IrValue *exports;            /* In the entry's own function; see expand_exports(). */

    Map attributes; /* By number: an IR_STAGE_INPUT that reads it. */

    Instance *instance; /* The one that is being expanded, or NULL in the entry's own function. */
    LIST(Instance *) instances;
    Table known_instances;
    Map instance_counts; /* By the symbol of a function, or of the first in its cycle. */
} Expander;

/* A value of an unsupported type has no copy: each use of it is refused instead. */
static inline bool expand_is_copied(const IrType *type)
{
    return type->kind != TYPE_VOID && !type->unsupported_part;
}

/* inline.c */
IrValue *expand_value(Expander *expander, IrValue *value);
IrValue *expand_stand_in(Expander *expander, IrType *type);

/* Copies the function's body to the builder's block, and returns its result. */
IrValue *expand_function(Expander *expander, const IrSymbol *symbol, IrValue **arguments,
                         const Origin *origins);

/* Refuses the program unless this point proves dead. Returns a stand-in of `type`. */
IrValue *expand_refusal(Expander *expander, IrType *type, const char *reason);

/* instructions.c. The operands are already expanded. */
IrValue *expand_operation(Expander *expander, const IrValue *original, IrValue **operands);
IrValue *expand_private_object(Expander *expander, const char *name, IrType *type, uint64_t count,
                               uint32_t alignment);
void expand_copy(IrBuilder *builder, IrValue *to, IrValue *from, IrValue *size, uint32_t alignment,
                 bool may_overlap);
IrValue *expand_pick(IrBuilder *builder, IrValue *const *choices, uint32_t count, IrValue *index);

/* drafts.c. An `insertvalue` or `extractvalue` on a large aggregate, whose operands it expands itself. */
bool expand_takes_drafts(const IrValue *original);
IrValue *expand_with_drafts(Expander *expander, const IrValue *original);

/* calls.c */
IrValue *expand_call(Expander *expander, const IrValue *call);

/* Inlines or calls a defined function, as planned. `originals` are the arguments in the source, or NULL. */
IrValue *expand_invocation(Expander *expander, const IrSymbol *callee, IrValue **arguments,
                           IrValue *const *originals);

/* functions.c */
const Origin *expand_origins(Expander *expander, const IrType *signature, IrValue *const *arguments);
IrValue *expand_kept_call(Expander *expander, const CallNode *node, IrValue **arguments,
                          const Origin *origins);

/* Expands the bodies of the functions that have been called so far, and of those that they call. */
void expand_instances(Expander *expander);

/* atomics.c */
IrValue *expand_atomic(Expander *expander, IrAtomic operation, IrValue *pointer, IrValue *operand,
                       uint16_t flags);
IrValue *expand_compare_exchange(Expander *expander, IrValue *pointer, IrValue *expected, IrValue *desired,
                                 uint16_t flags);
IrValue *expand_atomic_load(Expander *expander, IrType *type, IrValue *pointer, uint16_t flags);
void expand_atomic_store(Expander *expander, IrValue *pointer, IrValue *value, uint16_t flags);

/* entry.c */
IrValue *expand_resource(Expander *expander, const Resource *resource);
IrValue *expand_global_offset(Expander *expander, unsigned axis);
IrValue *expand_record(Expander *expander, const Resource *resource);

/* A pointer in a constant buffer's address space is only an offset. This gives the address that it stands
 * for, and returns any other pointer as it is. */
IrValue *expand_address(Expander *expander, IrValue *pointer);

/* Ends the invocation, and goes on in a block that nothing reaches. */
void expand_stop(Expander *expander);

/* reports.c. If the call is a panic that the options ask to have reported, reports it and returns true. */
bool expand_panic(Expander *expander, const IrValue *call, const IrSymbol *callee);

/* stage.c */
IrValue *expand_exports(Expander *expander); /* Where this invocation's go. */
void expand_begin_exports(Expander *expander);
void expand_finish_exports(Expander *expander);
IrValue *expand_stage_input(IrBuilder *builder, uint32_t slot, IrType *type, unsigned interpolation);
IrValue *expand_input_register(Expander *expander, uint32_t index);
IrValue *expand_varying(Expander *expander, const Resource *resource, IrType *type);

/* One call of a builtin. */
typedef struct Expansion {
    Expander *expander;
    IrBuilder *builder;
    Builtin builtin;
    const IrValue *call;
    IrType *result;
    IrValue **arguments;
    uint32_t count;
} Expansion;

typedef IrValue *BuiltinExpander(const Expansion *expansion);

/* Makes `function` the expander of BUILTIN_<id>. table.c refers to one for each row of builtins.def. */
#define EXPANDER(id, function)                                                                               \
    _Static_assert(BUILTIN_##id != BUILTIN_NONE, "an expander needs a row in builtins.def");                 \
    BuiltinExpander *const expander_of_##id = function

/* fragment.c. A parameter that is a varying has that Location. */
IrValue *expand_fragment_register(Expander *expander, uint32_t index);
IrValue *expand_fragment_parameter(Expander *expander, uint32_t parameter, uint32_t location, IrType *type);
IrValue *expand_attribute(const Expansion *expansion, uint32_t index);

/* table.c */
IrValue *expansion_run(const Expansion *expansion);

/* An argument, with a scalar repeated in as many lanes as T has. */
IrValue *expansion_operand(const Expansion *expansion, uint32_t index);

/* Stores `second` through the last argument, or else pairs it with `first`. */
IrValue *expansion_pair(const Expansion *expansion, IrValue *first, IrValue *second);

/* float.c */
IrValue *expand_copysign(IrBuilder *builder, IrValue *magnitude, IrValue *sign);
IrValue *expand_classify(IrBuilder *builder, IrValue *x, unsigned classes);
IrValue *expand_legacy_product(IrBuilder *builder, IrValue *x, IrValue *y);

/* Combines the lanes in order, beginning with `start` unless that is NULL. */
IrValue *expand_reduction(IrBuilder *builder, IrAtomic operation, IrValue *start, IrValue *vector);
IrValue *expand_below_one(IrBuilder *builder, IrValue *x); /* A NaN stays. */

/* maths.c. An accurate function from libclc, of scalars. */
IrValue *expand_routine(Expander *expander, MathFunction function, IrValue **arguments);

/* trigonometry.c and gamma.c, for a scalar float and a scalar double. They need a builder with no flags. */
IrValue *expand_trigonometry(IrBuilder *builder, MathFunction function, IrValue *x);
IrValue *expand_gamma(Expander *expander, IrValue *x);

/* conversion.c */
IrValue *expand_rounded_float(IrBuilder *builder, IrValue *x, uint32_t bits, IrRounding rounding);
IrValue *expand_float_to_integer(IrBuilder *builder, const Builtin *builtin, IrValue *x, IrType *scalar);

#endif
