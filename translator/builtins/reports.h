/* What the translator and the reference must agree on about the calls by which a program reports. */
#ifndef LL2SPV_BUILTINS_REPORTS_H
#define LL2SPV_BUILTINS_REPORTS_H

#include "builtins/builtins.h"

enum { PRINT_MOST_NUMBERS = 7 };

bool builtin_prints(BuiltinId id);

/* Why this call of a builtin that prints cannot be honoured, or NULL. */
const char *builtin_print_refusal(const IrModule *module, const IrFunction *caller, const IrValue *call,
                                  BuiltinId id);

/* Whether nothing runs after this call of an undefined function. */
bool call_never_returns(const IrValue *call, const IrSymbol *callee);

/* HIP's headers and libraries, and Rust's std, define how to print and to fail, in terms of a host that is
 * not here. This leaves those functions only declared, and so builtins. */
void builtin_forget_report_routines(IrModule *module);

/* Whether it is one of those. */
bool builtin_is_report_routine(Arena *scratch, const IrModule *module, const IrSymbol *symbol);

/* What a function that never returns was told. */
typedef struct Panic {
    const char *format;
    uint32_t count;         /* Of the first arguments, which the format takes. */
    bool has_string;        /* They are a string and its length... */
    uint32_t length;        /* ...or else, if there is only one, this is its length. */
    bool may_have_location; /* Its last argument may point at one. */
} Panic;

/* Whether the call is where a panic of Rust's starts, or is of some other function that is not there to tell
 * why it never returns. */
bool panic_decode(Arena *arena, const IrValue *call, const IrSymbol *callee, Panic *panic);

/* Whether it can be a `core::panic::Location`: a file's name and its length, then a line and a column of 32
 * bits. */
bool panic_is_location(const IrSymbol *variable, uint32_t pointer_bytes);

#define PANIC_LOCATION_FORMAT "%.*s:%u:%u: "

#endif
