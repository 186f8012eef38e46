/* What kind of numbers the entry takes in a resource, as far as its code tells. */
#ifndef LL2SPV_TOOLS_RUN_USE_H
#define LL2SPV_TOOLS_RUN_USE_H

#include "check/check.h"

typedef enum Evidence {
    EVIDENCE_NONE,
    EVIDENCE_MIXED,     /* It is accessed as several types. */
    EVIDENCE_BITS,      /* Integers that are only copied or masked, which may be the bits of anything. */
    EVIDENCE_REGISTERS, /* A shader's 32-bit words: floats, unless it chooses to read one as an integer. */
    EVIDENCE_NUMBERS,   /* Floats, a declared type, or integers that take part in arithmetic. */
} Evidence;

typedef struct Use {
    Evidence evidence;
    Element element;
    unsigned mixture;    /* The set of Elements, in place of `element`, if it is mixed. */
    uint32_t value_size; /* In bytes, if it is a parameter that is passed by value. */
    TexelFormat format;  /* If it is an image. */
    bool is_raw;
} Use;

/* A program that cannot be read, or that has no such resource, gives no evidence. The check reports both. */
Use use_find(const ll2spv_check_job *job, const char *name);

#endif
