/* The statements of a piece of PTX. */
#ifndef LL2SPV_PTX_SYNTAX_H
#define LL2SPV_PTX_SYNTAX_H

#include "support/context.h"

typedef enum PtxOperandKind {
    PTX_NAME,    /* A register, a label, or _ for a result that is dropped. */
    PTX_BINDING, /* $n, with n in `bits`. */
    PTX_INTEGER,
    PTX_REAL,    /* The `bits` of a float or a double, as `width` says. */
    PTX_LIST,    /* {a, b} */
    PTX_PAIR,    /* a|b */
    PTX_ADDRESS, /* [a + b] */
    PTX_TEXEL,   /* [image, {x, y}] */
} PtxOperandKind;

typedef struct PtxOperand {
    PtxOperandKind kind;
    const char *name;
    const char *suffix; /* As in %tid.x or r.b0, or NULL. */
    uint64_t bits;
    uint32_t width;
    bool is_unsigned; /* Of an integer in an expression. */
    bool is_negated;  /* !p */
    LIST(struct PtxOperand) items;
} PtxOperand;

typedef LIST(PtxOperand) PtxOperandList;

typedef enum PtxStatementKind {
    PTX_OPEN,
    PTX_CLOSE,
    PTX_LABEL,
    PTX_DECLARATION,
    PTX_INSTRUCTION
} PtxStatementKind;

typedef struct PtxStatement {
    PtxStatementKind kind;
    const char *name;             /* A label, or an instruction's first word. */
    const char *spelling;         /* With its modifiers, for messages. */
    LIST(const char *) modifiers; /* Without their dots. One that has been understood becomes NULL. */
    PtxOperandList operands;      /* Or the names that are declared. */
    PtxOperand *guard;
} PtxStatement;

typedef LIST(PtxStatement) PtxStatementList;

/* They are in the context's scratch arena. A failure is reported at `position`. `bindings` has what $0, $1
 * and so on stand for: a number, which LLVM would have put in the text, or else a PTX_BINDING. */
PtxStatementList ptx_parse(Context *context, Position position, const char *text, PtxOperandList bindings);

#endif
