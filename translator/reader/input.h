/* What the readers of text and of bitcode share: the state of one input file, and the rules by which its
 * types and values become IR. Each reader only decodes, so both give the same IR and refuse the
 * same faults. */
#ifndef LL2SPV_READER_INPUT_H
#define LL2SPV_READER_INPUT_H

#include "ir/ir.h"
#include "ll2spv.h"

enum { WIDEST_INTEGER = 1 << 23, LAST_ADDRESS_SPACE = (1 << 24) - 1 };

typedef struct Input Input;

/* A definition that has been passed over. Each reader's record of one starts with this. */
struct IrUnread {
    Input *input;
};

struct Input {
    IrModule *module;
    Source *source;
    /* Whether the name of some global in the file starts so. */
    bool (*mentions)(const Input *input, const char *prefix);
    void (*read)(IrUnread *definition);
    IrSymbolList *reached; /* While a definition is being read: takes the unread ones that it refers to. */
    uint32_t depth;        /* Of the types and constants that are being read. */
    bool knows_chip, is_amdgcn;
    bool has_bfloat;         /* It is read as i16, and desugar/ knows it by what is done with it. */
    IrValueList expressions; /* Constant expressions, to verify once the layout is known. */
    IrValueList stack;       /* The operands of what is being read, innermost last. */
    LIST(char) bytes;        /* Likewise, the elements of arrays of numbers. */
};

static inline void input_reach(Input *input, IrSymbol *symbol)
{
    if (input->reached && symbol->definition->unread)
        LIST_PUSH(input->module->arena, *input->reached, symbol->definition);
}

/* Goes one level into a type or a constant. The caller decrements `depth` on its way out. */
void input_descend(Input *input, Position position);

/* Refuses a constant that has parts, if `depth` others are around it and that passes the limit. */
void input_check_constant_depth(Input *input, const IrValue *constant, uint32_t depth, Position position);

/* input_size.c */
void input_check_size(Context *context, const ll2spv_source *sources, size_t count);

/* input_types.c */

/* A type that LLVM spells as one word, other than an integer or `ptr`. */
IrType *input_simple_type(Input *input, const char *word);
IrType *input_foreign_type(Input *input, const char *name);
IrType *input_opaque_pointer_type(Input *input, uint32_t address_space);
IrType *input_target_type(Input *input, const char *name);
IrType *input_vector_type(Input *input, IrType *element, uint64_t lanes, bool is_scalable, Position position);

/* Refuses what cannot be a member, an element or a parameter. */
void input_check_member_type(Input *input, const IrType *type, Position position);
void input_check_type_depth(Input *input, const IrType *type, Position position);

/* input_values.c */

static inline void input_push(Input *input, IrValue *operand)
{
    LIST_PUSH(input->module->arena, input->stack, operand);
}

/* Makes a value of `shape` whose operands are the stack's items from `base` up, and pops them. */
IrValue *input_finish_value(Input *input, IrValue shape, uint32_t base);

/* The same for an instruction or a constant expression. `shape` has a type only if LLVM states one: in a
 * cast, a load, an alloca or a call. */
IrValue *input_finish_operation(Input *input, IrValue shape, uint32_t base);

/* Pushes an index of `extractvalue` or `insertvalue`, and returns the type of the member that it chooses. */
IrType *input_push_member_index(Input *input, const IrType *whole, uint64_t index, Position position);

/* The type of a `cmpxchg` since LLVM 3.5: the old value, and whether it was exchanged. */
IrType *input_exchange_type(Input *input, IrType *value);

_Noreturn void input_fail_on_type(Input *input, Position position, const IrType *type);
IrValue *input_zero(Input *input, IrType *type);
IrValue *input_splat(Input *input, IrType *type, IrValue *lane, Position position);
IrValue *input_assembly(Input *input, IrType *type, const char *text, const char *constraints,
                        bool is_volatile);

/* Stands for the instruction or constant that LLVM calls `word`, which is refused if it is reached. */
IrValue *input_unsupported(Input *input, IrType *type, Position position, const char *word);

/* A number of a type that is not computed with. It is refused if it is used, unless it is a long double with
 * a `literal` that desugar/ finds a use for. */
IrValue *input_foreign_number(Input *input, IrType *type, IrValue *literal, Position position);

/* input_composites.c */

/* A constant array, struct or vector that is being read. The reader checks its members' types and number. */
typedef struct InputComposite {
    IrType *type;
    uint32_t base, first_byte; /* In the input's `stack` and `bytes`. */
    bool takes_numbers; /* The next member may be given by its bits, which spares making a value of it. */
} InputComposite;

InputComposite input_begin_composite(const Input *input, IrType *type);
void input_add_number(Input *input, const InputComposite *composite, uint64_t bits);
void input_add_member(Input *input, InputComposite *composite, IrValue *member);
IrValue *input_finish_composite(Input *input, const InputComposite *composite, Position position);

static inline bool input_is_foreign_number(const IrType *type)
{
    return type->kind == TYPE_FOREIGN || (type->kind == TYPE_INTEGER && type->bits > LIMIT_INTEGER_BITS);
}

static inline bool input_is_value_type(const IrType *type)
{
    return type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION;
}

#endif
