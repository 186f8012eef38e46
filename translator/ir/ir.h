/* The intermediate representation, from the reader's output to the emitter's input.
 *
 * It is LLVM's SSA form with one change: a block has parameters in place of phis, and each edge carries the
 * arguments for them. An argument is then an ordinary use at the end of its block, so blocks can be split and
 * edges removed with nothing to repair. There are no use lists: a value that is replaced points at its
 * replacement, and ir_rewrite() updates its users on its next walk.
 *
 * While the passes run, one IrFunction holds the blocks of all the entry's functions, and a call is an edge
 * too. So whatever follows arguments to parameters also works across calls:
 *
 *     function main:                       function twice(%x):
 *         call twice(%a), resume rest          %y = add %x, %x
 *       rest(%result):                         leave rest(%y)
 *
 * No function uses another's values. Each gets an IrFunction of its own just before it is structured. */
#ifndef LL2SPV_IR_IR_H
#define LL2SPV_IR_IR_H

#include "interface/target.h"
#include "ir/type.h"
#include "support/limits.h"

typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct IrObject IrObject;
typedef struct IrSymbol IrSymbol;
typedef struct IrUnread IrUnread;
typedef struct IrValue IrValue;
typedef struct IrVariable IrVariable;
typedef struct IrView IrView;

typedef LIST(IrValue *) IrValueList;
typedef LIST(IrBlock *) IrBlockList;
typedef LIST(IrSymbol *) IrSymbolList;

typedef enum IrOp {
#define OP(id, ...) IR_##id,
#include "ir/ops.def"
#undef OP
    IR_OP_COUNT
} IrOp;

enum {
    OP_IN_LLVM = 1 << 0,    /* The reader knows its text. */
    OP_PURE = 1 << 1,       /* A function of its operands. */
    OP_MAY_FAULT = 1 << 2,  /* Pure, but must not run where the source did not run it. */
    OP_READS = 1 << 3,      /* Depends on where it runs, but may be dropped if unused. */
    OP_EFFECT = 1 << 4,     /* Must be kept. */
    OP_CONVERGENT = 1 << 5, /* Depends on which invocations run it together. */
    OP_ACCESSES = 1 << 6,   /* Reads or writes one value through its first operand. */
    OP_COMMUTES = 1 << 7,
    OP_LANEWISE = 1 << 8, /* On vectors, it works lane by lane. */
    OP_VECTORS = 1 << 9,  /* SPIR-V has it for vectors. */
    OP_ROUNDS = 1 << 10,  /* A driver may merge it with its neighbours unless told not to. */
    OP_INTEGER_BINARY = 1 << 11,
    OP_FLOAT_BINARY = 1 << 12,
    OP_CAST = 1 << 13,
    OP_ONLY_IN_SOURCE = 1 << 14, /* Expansion replaces it. */
};

typedef struct IrOpInfo {
    const char *text;
    uint16_t properties;
} IrOpInfo;

extern const IrOpInfo ir_ops[IR_OP_COUNT];

/* A predicate is the set of relations for which it holds. */
typedef enum IrPredicate {
    IR_EQ = 1,
    IR_GT = 2,
    IR_LT = 4,
    IR_SIGNED = 8,    /* icmp */
    IR_UNORDERED = 8, /* fcmp */
    IR_GE = IR_GT | IR_EQ,
    IR_LE = IR_LT | IR_EQ,
    IR_NE = IR_LT | IR_GT,
    IR_ORDERED = IR_NE | IR_EQ,
    IR_SGT = IR_SIGNED | IR_GT,
    IR_SGE = IR_SIGNED | IR_GE,
    IR_SLT = IR_SIGNED | IR_LT,
    IR_SLE = IR_SIGNED | IR_LE,
} IrPredicate;

/* ROUND_DEFAULT is to nearest, and leaves the operation to the device where it has one. Any other is the
 * `variant` of a conversion to a float, or of an fadd, fmul, fdiv, fma or sqrt that is exactly rounded. */
typedef enum IrRounding {
    ROUND_DEFAULT,
    ROUND_NEAREST,
    ROUND_ZERO,
    ROUND_UP,
    ROUND_DOWN,
    ROUND_COUNT, /* Those that a program can ask for. */
    /* An inexact result is the neighbour whose last bit is set. It can be rounded again, to two or more bits
     * fewer, as if for the first time. */
    ROUND_ODD
} IrRounding;

static inline bool ir_rounds_to_nearest(IrRounding rounding)
{
    return rounding == ROUND_DEFAULT || rounding == ROUND_NEAREST;
}

typedef enum IrAtomic {
    ATOMIC_EXCHANGE,
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_AND,
    ATOMIC_NAND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_SMAX,
    ATOMIC_SMIN,
    ATOMIC_UMAX,
    ATOMIC_UMIN,
    ATOMIC_INCREMENT_WRAP,
    ATOMIC_DECREMENT_WRAP,
    ATOMIC_SUB_IF_ABLE,
    ATOMIC_SUB_SATURATE,
    ATOMIC_FADD,
    ATOMIC_FSUB,
    ATOMIC_FMAX,
    ATOMIC_FMIN,
    ATOMIC_FMAXIMUM,
    ATOMIC_FMINIMUM,
    ATOMIC_FMUL, /* Only in reductions, as is the next. */
    ATOMIC_MUL,
    ATOMIC_COUNT
} IrAtomic;

/* What a generic pointer can be asked about its memory. POINTEE_GLOBAL is whatever is none of the others. */
typedef enum IrPointee {
    POINTEE_PRIVATE,
    POINTEE_WORKGROUP,
    POINTEE_DEVICE_CONSTANT,
    POINTEE_GLOBAL
} IrPointee;

/* Which factors of a dot product are signed. */
typedef enum IrDotSigns { DOT_UNSIGNED, DOT_MIXED /* The first is. */, DOT_SIGNED } IrDotSigns;

typedef enum IrSystemValue {
    SYSTEM_GLOBAL_ID,
    SYSTEM_LOCAL_ID,
    SYSTEM_GROUP_ID,
    SYSTEM_GLOBAL_SIZE,
    SYSTEM_LOCAL_SIZE,
    SYSTEM_GROUP_COUNT,
    SYSTEM_GLOBAL_OFFSET, /* Only in the source. */
    SYSTEM_DIMENSIONS,
    SYSTEM_LOCAL_INDEX, /* The linear local id. */
    SYSTEM_SUBGROUP_SIZE,
    SYSTEM_SUBGROUP_LANE,
    SYSTEM_VERTEX_ID,
    SYSTEM_INSTANCE_ID,
    SYSTEM_PIXEL, /* A float, unlike the others. */
    SYSTEM_VALUE_COUNT
} IrSystemValue;

enum {
    FLAG_NO_UNSIGNED_WRAP = 1 << 0,
    FLAG_NO_SIGNED_WRAP = 1 << 1,
    FLAG_EXACT =
        1 << 2, /* Also `disjoint`, `nneg` and `samesign`: the one promise that each operation can make. */
    FLAG_NO_NANS = 1 << 3,
    FLAG_NO_INFINITIES = 1 << 4,
    FLAG_NO_SIGNED_ZEROS = 1 << 5,
    FLAG_REASSOCIATE = 1 << 6,
    FLAG_APPROXIMATE = 1 << 7,
    FLAG_VOLATILE = 1 << 8,
    FLAG_ATOMIC = 1 << 9,    /* On a load or store. */
    FLAG_ORDERS = 1 << 10,   /* An atomic access that is stronger than `monotonic`. */
    FLAG_CONTRACT = 1 << 11, /* Only in the source. */
    FLAG_COPIES = 1 << 15,   /* A store that is part of a memcpy, whose type says nothing of what it moves. */
    FLAGS_NO_SPECIALS = FLAG_NO_NANS | FLAG_NO_INFINITIES | FLAG_NO_SIGNED_ZEROS,
    FLAGS_RELAXED = FLAGS_NO_SPECIALS | FLAG_REASSOCIATE,
    FLAGS_FAST = FLAGS_RELAXED | FLAG_APPROXIMATE,
};

struct IrValue {
    uint8_t op;
    uint8_t variant;
    uint16_t flags;
    uint32_t id; /* Dense in the module. */
    Position position;
    uint32_t operand_count : 26;
    uint32_t alignment_code : 6; /* See ir_alignment(). */
    IrType *type;
    IrValue **operands;
    IrBlock *block; /* NULL for a constant or a constant expression. */
    IrValue *next;
    IrValue *replacement;
    const char *name;
    union {
        uint64_t bits;
        uint32_t parameter_index; /* In its block. */
        const uint32_t *limbs;    /* Least significant first. */
        const char *text;
        IrType *subject;
        IrSymbol *symbol;
        IrObject *object;
        IrView *view;
        IrVariable *variable;
        IrFunction *callee;
        const void *detail;
    };
};

typedef struct IrEdge {
    IrBlock *target;
    IrBlock *source; /* Set by ir_analyze_flow(). */
    IrValueList arguments;
} IrEdge;

typedef struct IrCase {
    IrValue *value;
    uint32_t edge;
} IrCase;

typedef enum IrExitKind {
    EXIT_NONE,
    EXIT_JUMP,
    EXIT_BRANCH,      /* Edge 0 if the operand is true, else edge 1. */
    EXIT_SWITCH,      /* Edge 0 is the default. No two edges have one target. */
    EXIT_RETURN,      /* With or without an operand. */
    EXIT_UNREACHABLE, /* In the source it ends the invocation. After structuring, nothing gets there. */
    EXIT_DISCARD,
    EXIT_CALL,  /* The edge leads to a function's first block. Control comes back at `resume`. */
    EXIT_LEAVE, /* A called function's only return. It has an edge to the `resume` of each call. */
} IrExitKind;

/* How control leaves a block: LLVM's terminator. */
typedef struct IrExit {
    IrExitKind kind;
    Position position;
    IrValue *operand;
    IrEdge *edges;
    IrCase *cases;
    uint32_t edge_count, case_count;
    IrBlock *resume;   /* Nothing else leads there. NULL if the callee never returns. */
    bool is_recursive; /* The callee may call this function again. */
} IrExit;

struct IrBlock {
    const char *name;
    IrValueList parameters;
    IrValue *first, *last;
    IrExit exit;

    /* SPIR-V's structure: a header has a `merge`, and a loop's header also a `continue_target`. */
    IrBlock *merge, *continue_target;
    bool repeats_unevenly; /* See structure/barriers.h. */
    bool is_dispatched;    /* An edge to it has been rerouted through a dispatcher. */

    /* Set by ir_analyze_flow(). */
    uint32_t index; /* In the function's list. */
    uint32_t predecessor_count;
    IrEdge **predecessors;
    IrBlock *start;                /* The first block of its function. */
    IrBlock *call;                 /* The block whose call resumes here, if any. */
    IrBlock *dominator;            /* NULL at the start of a function. */
    uint32_t tree_start, tree_end; /* Preorder numbers of its subtree of dominators. */
};

enum { IR_PREFETCH_DISTANCE = 16, IR_PREFETCH_BYTES = 4096 };

/* For a walk that is at the first of `blocks`, which has more than IR_PREFETCH_DISTANCE. */
void ir_prefetch_ahead(IrBlock *const *blocks);

/* The block at `index`, for a walk that goes on to those after it. NULL past the end. */
static inline IrBlock *ir_walk_to(const IrBlockList *blocks, uint32_t index)
{
    if (index + IR_PREFETCH_DISTANCE < blocks->count)
        ir_prefetch_ahead(blocks->items + index);
    return index < blocks->count ? blocks->items[index] : NULL;
}

/* The instruction after this one, for a walk that goes on. What comes later most likely lies further on. */
static inline IrValue *ir_walk_past(const IrValue *instruction)
{
    PREFETCH((uintptr_t)instruction + IR_PREFETCH_BYTES);
    PREFETCH((uintptr_t)instruction + IR_PREFETCH_BYTES + sizeof *instruction / 2);
    return instruction->next;
}

/* It comes to the blocks that are appended meanwhile too. The outer loop only declares the index. */
#define IR_EACH_BLOCK(block, list)                                                                           \
    for (uint32_t block##_index = 0; !block##_index;)                                                        \
        for (IrBlock * block; (block = ir_walk_to(&(list), block##_index++));) /* NOLINT */

#define IR_EACH_INSTRUCTION(value, block)                                                                    \
    for (IrValue *value = (block)->first; value; value = ir_walk_past(value)) /* NOLINT */

typedef struct IrArgument {
    IrType *by_value; /* The type of the copy that a `byval` or `byref` pointer points at. */
    bool in_register;
    bool no_alias;
} IrArgument;

typedef enum IrRole { ROLE_FUNCTION, ROLE_KERNEL, ROLE_SHADER } IrRole;

struct IrFunction {
    IrBlockList blocks; /* The entry comes first. Empty in a declaration. */
    IrType *type;
    IrArgument *arguments;
    IrRole role;
    bool never_returns;
    bool is_analyzed;           /* Set by ir_analyze_flow(). Whatever changes an edge clears it. */
    bool has_calls;             /* Also set by that: some block ends in EXIT_CALL. */
    uint32_t local_size[3];     /* Zero unless required. */
    uint32_t warp_width;        /* Likewise. */
    uint32_t group_invocations; /* The product of the local size, if its attributes allow only one. */

    /* Of a function that separate_functions() has made. The last two cover its callees too. */
    const char *name;
    uint32_t outer_levels;      /* The most constructs that are open around a call of it. */
    bool may_vary;              /* It has an effect, or its results depend on more than its arguments. */
    IrValueList private_writes; /* A store to each private array that it writes. */
};

typedef LIST(IrFunction *) IrFunctionList;

typedef enum IrLinkage { LINKAGE_EXTERNAL, LINKAGE_WEAK, LINKAGE_INTERNAL } IrLinkage;

/* A function, global variable or alias, as one file declares it. */
struct IrSymbol {
    const char *name;
    Position position;
    IrLinkage linkage;
    bool is_declared;
    bool is_constant;
    bool is_set_by_host; /* `externally_initialized` */
    bool is_address_taken;
    bool is_in_library;
    bool tolerates_inexact_fma; /* Of a library routine; see MathInfo. */
    bool multiplies_matrices;
    bool is_wrapper; /* See entry/wrapper.h. */
    uint32_t id;     /* Dense in the module. */
    uint32_t address_space;
    uint32_t alignment;
    IrFunction *function;
    IrType *type; /* Of a variable's contents. */
    IrValue *initializer;
    IrValue *aliasee;
    IrUnread *unread;     /* Nothing has reached its definition, so that was passed over. */
    IrSymbol *definition; /* What references mean after linking. It may be this one, defined or not. */
};

/* What the files show of AMD's runtime and hardware; see supply/rocm.c. */
typedef struct IrAmdSigns {
    uint32_t code_object_version; /* 0 unless stated. */
    bool has_typed_records;       /* An intrinsic gives a typed pointer to constant memory. */
    bool has_narrow_waves;
} IrAmdSigns;

struct IrModule {
    Context *context;
    Arena *arena;
    Arena *scratch;
    const char *triple;
    IrAmdSigns amd;
    IrLayout layout;
    IrSymbolList symbols;
    LIST(IrType *) types;
    Table type_table;
    Table constant_table;
    uint32_t value_count;
    IrType *small_integer_types[65];
    IrType *void_type, *i1, *i8, *i32, *i64, *f32, *vec4;

    /* Only a fork has these. */
    Target target;
    /* What to legalise for. It always has 64-bit integers, so that those can be narrowed first, except while
     * split_64_bit_integers() runs. */
    Target native;
    Map objects; /* By the id of a symbol. */
    uint32_t object_count, private_object_count;
    uint64_t emulation[FEATURE_COUNT]; /* See ir_charge(). */
};

IrModule *ir_module_create(Context *context);

/* A module in which to translate one entry. It starts with all that `parent` has, and whatever is added to it
 * lives in `context`. The parent is never changed, so any number of threads may fork it. */
IrModule *ir_module_fork(Context *context, const IrModule *parent, Target target);

IrSymbol *ir_symbol_create(IrModule *module, const char *name, Position position);
IrBlock *ir_block_create(IrModule *module, IrFunction *function);
IrValue *ir_block_add_parameter(IrModule *module, IrBlock *block, IrType *type);

static inline void ir_block_append(IrBlock *block, IrValue *instruction)
{
    instruction->block = block;
    instruction->next = NULL;
    *(block->last ? &block->last->next : &block->first) = instruction;
    block->last = instruction;
}

/* Returns a new block with this one's exit, and whatever follows its instruction `last`. The caller ends this
 * one anew. */
IrBlock *ir_block_split(IrModule *module, IrFunction *function, IrBlock *block, IrValue *last);

/* Appends the instructions of `other` in constant time, and so leaves their `block` stale. */
void ir_block_splice(IrBlock *block, const IrBlock *other);

/* Gives `block` an exit with `edge_count` blank edges. */
IrExit *ir_block_set_exit(IrModule *module, IrBlock *block, IrExitKind kind, IrValue *operand,
                          uint32_t edge_count);

/* Puts an instruction that is in no list before the block's others. */
void ir_block_prepend(IrBlock *block, IrValue *instruction);
void ir_insert_after(IrValue *before, IrValue *instruction);

/* A lasting copy of `shape` and its operand array, with a new id. */
IrValue *ir_value_create(IrModule *module, const IrValue *shape);

/* The same operation on the same operands. */
bool ir_values_match(const IrValue *a, const IrValue *b);
uint64_t ir_value_hash(const IrValue *value);

/* Passes compute with integers up to twice as wide as a program may have. */
enum { IR_MOST_LIMBS = 2 * LIMIT_INTEGER_BITS / 32 + 2 };

/* Constants are interned. A number of vector type is repeated in every lane. */
IrValue *ir_intern(IrModule *module, const IrValue *shape);
IrValue *ir_constant(IrModule *module, IrType *type, uint64_t bits);
IrValue *ir_signed_constant(IrModule *module, IrType *type, int64_t value);
IrValue *ir_float_constant(IrModule *module, IrType *type, double value);
IrValue *ir_wide_constant(IrModule *module, IrType *type, const uint32_t *limbs);
IrValue *ir_zero(IrModule *module, IrType *type);
IrValue *ir_undefined(IrModule *module, IrType *type);

/* 32 bits of a scalar constant. */
uint32_t ir_constant_limb(const IrValue *constant, uint32_t index);

/* What each lane of a constant vector holds, if all hold the same. Otherwise `value` itself. */
const IrValue *ir_repeated_lane(const IrValue *value);

/* Whether `value` is one constant of up to 64 bits, in every lane. */
static inline bool ir_get_constant(const IrValue *value, uint64_t *bits)
{
    if (value->op == IR_COMPOSE)
        value = ir_repeated_lane(value);
    if (value->op != IR_CONSTANT || (value->type->kind == TYPE_INTEGER && value->type->bits > 64))
        return false;
    *bits = value->bits;
    return true;
}

static inline bool ir_is_constant(const IrValue *value, uint64_t bits)
{
    uint64_t found = 0;
    return ir_get_constant(value, &found) && found == (bits & low_mask(ir_scalar_bits(value->type)));
}

/* The type that a load, store or atomic operation moves. */
IrType *ir_accessed_type(const IrValue *access);

/* The alignment that an instruction claims, or else `otherwise`. */
uint32_t ir_alignment(const IrValue *instruction, uint32_t otherwise);
uint8_t ir_alignment_code(uint64_t alignment);

/* What a call calls, through casts and aliases, or NULL if the call is indirect. */
IrSymbol *ir_direct_callee(const IrValue *call);

/* What the edge passes for a parameter of its target. */
static inline IrValue *ir_argument_for(const IrEdge *edge, const IrValue *parameter)
{
    return edge->arguments.items[parameter->parameter_index];
}

/* The edge that an exit must take if its operand is `operand`, or NULL if that depends. */
IrEdge *ir_taken_edge(const IrExit *exit, const IrValue *operand);

static inline bool ir_has(const IrValue *value, unsigned properties)
{
    return ir_ops[value->op].properties & properties;
}

/* Whether that operand of a sum or difference in the source is a product which need not be rounded. */
static inline bool ir_may_contract(const IrValue *sum, int operand)
{
    const IrValue *product = sum->operands[operand];
    return product->op == IR_FMUL && sum->flags & product->flags & FLAG_CONTRACT;
}

/* Whether the source multiplies an integer's bits, as a double, by 2^54. That is how libdevice's fmod counts
 * leading zeros, so the product must be exact even on a device that flushes subnormal numbers. */
static inline bool ir_normalizes_bits(const IrValue *product)
{
    return product->op == IR_FMUL && product->type->bits == 64 && product->type->kind == TYPE_FLOAT &&
           product->operands[0]->op == IR_BITCAST && ir_is_constant(product->operands[1], 0x4350000000000000);
}

static inline IrValue *ir_resolve(IrValue *value)
{
    IrValue *last = value;
    while (last->replacement)
        last = last->replacement;
    if (last != value)
        value->replacement = last;
    return last;
}

static inline void ir_resolve_operands(IrValue *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        instruction->operands[i] = ir_resolve(instruction->operands[i]);
}

static inline bool ir_is_defined(const IrSymbol *symbol)
{
    return symbol->initializer || symbol->aliasee || symbol->unread ||
           (symbol->function && symbol->function->blocks.count);
}

static inline uint32_t ir_limb_count(uint32_t bits)
{
    return (bits + 31) / 32;
}

typedef void IrUseVisitor(void *state, IrValue **use, IrBlock *block);

/* Visits every operand of the block's instructions and of its exit, arguments included. It is inline so that
 * `visit` can be. */
static inline ALWAYS_INLINED void ir_visit_uses(IrBlock *block, IrUseVisitor *visit, void *state)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            visit(state, &instruction->operands[i], block);
    }
    if (block->exit.operand)
        visit(state, &block->exit.operand, block);
    for (uint32_t i = 0; i < block->exit.edge_count; i++) {
        IrValueList *arguments = &block->exit.edges[i].arguments;
        for (uint32_t j = 0; j < arguments->count; j++)
            visit(state, &arguments->items[j], block);
    }
}

/* Whether its target triple starts so. */
bool ir_is_for(const IrModule *module, const char *architecture);

/* Takes out its instructions, so that they can be put back one by one. Returns the first. */
static inline IrValue *ir_block_empty(IrBlock *block)
{
    IrValue *first = block->first;
    block->first = block->last = NULL;
    return first;
}

/* Points every use at the end of its chain of replacements. */
void ir_resolve_uses(IrBlock *block);

#endif
