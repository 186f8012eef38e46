/* What a program tells its host: the calls of printf that it makes, and the assertion that fails. The device
 * formats nothing. It appends the arguments to the `reports` buffer, whose format docs/interface.md
 * specifies. */
#ifndef LL2SPV_INTERFACE_REPORTS_H
#define LL2SPV_INTERFACE_REPORTS_H

#include "interface/interface.h"

/* Positions in the buffer, which are counted in words. All but the first start as zero. */
enum {
    REPORTS_CAPACITY,       /* The words that there are for printing. */
    REPORTS_USED,           /* Those that have been asked for. It passes the capacity if any were refused. */
    REPORTS_LOST,           /* The calls that found no room. */
    REPORTS_FAILURES,       /* The invocations that have failed. */
    REPORTS_FAILURE,        /* The record of the first of those, which so never lacks room. */
    REPORTS_PRINTED = 1024, /* The records of what was printed, one after another. */
};

/* Positions in a record. */
enum {
    REPORT_SIZE, /* In words. */
    REPORT_INVOCATION,
    /* HIP prints in pieces. This is twice the position of the piece before, or 0, plus 1 in the
     * last piece. */
    REPORT_LINK,
    REPORT_ITEMS, /* The format, then each argument, or each lane of one. */
};

/* An item starts with a word that has its kind in the lowest bits, and above those a number. */
typedef enum ItemKind {
    ITEM_NUMBER,       /* Of that many bytes, in the next one or two words. */
    ITEM_KNOWN_STRING, /* That one of the interface's `strings`. */
    ITEM_STRING,       /* Of that many bytes, which follow with one to four zeros. */
} ItemKind;

enum {
    ITEM_KIND_BITS = 2,
    REPORT_MOST_VALUES = 1024,
    REPORT_LONGEST_STRING = 1 << 20,
    FAILURE_LONGEST_STRING = 1000, /* Its record has room for four. */
    DEFAULT_PRINT_BYTES = 1 << 20,
    MOST_PRINT_BYTES = 1 << 30,
};

#define ASSERTION_FORMAT "%s:%u: assertion failed: %s, in %s"

typedef struct ReportValue {
    const char *text; /* NULL for a number. */
    uint64_t bits;
    uint32_t size; /* Of a number, in bytes. */
} ReportValue;

/* One call of printf, or one failure. */
typedef struct Report {
    uint32_t invocation;
    uint32_t count;
    const ReportValue *values; /* The first is the format. */
} Report;

enum { FIELD_ABSENT = -1, FIELD_IN_ARGUMENT = -2 };

/* A conversion specification of C's (C11 7.21.6.1), or of OpenCL C's, which adds vectors. */
typedef struct Specifier {
    const char *start, *end;
    uint32_t flag_count;  /* They follow the percent sign. */
    int width, precision; /* Or one of the FIELD values. */
    uint32_t lanes;
    uint32_t integer_size; /* In bytes, as its length modifier says. */
    char letter;
} Specifier;

bool specifier_takes_float(const Specifier *specifier);

/* Lists the arguments that a format takes: the one for a `*` is a `d`, and a vector is one argument. */
typedef struct ArgumentCursor {
    const char *rest; /* Start with this alone. */
    Specifier specifier;
    int stars;
    bool is_waiting;
} ArgumentCursor;

bool specifier_next_argument(ArgumentCursor *cursor, Specifier *argument);

/* As snprintf(). A conversion that is unknown, or has no argument of its kind, stands for itself. */
size_t report_format(const Report *report, char *text, size_t capacity);

#endif
