/* What each pointer can address.
 *
 * Nearly every pointer is *based*: it is known to be in one object, and needs only an offset. One that is
 * surely in one of several private arrays is *pooled*: those arrays are placed together, so an offset is
 * again enough. Any other is *general*. A pointer that is not based belongs to a set of objects found by
 * unification (Steensgaard, "Points-to Analysis in Almost Linear Time", 1996). One set stands for all that
 * has escaped, by being stored or cast to an integer; every pointer that is loaded or made from an integer is
 * in that set. */
#ifndef LL2SPV_MEMORY_POINTERS_H
#define LL2SPV_MEMORY_POINTERS_H

#include "passes/program.h"

/* An object's own address is a multiple of anything; this is as much of that as is of use. */
enum { COARSEST_GRANULE = 12 };

typedef enum PointerKind { POINTER_UNSEEN, POINTER_BASED, POINTER_POOLED, POINTER_GENERAL } PointerKind;

typedef struct Pointer {
    uint8_t kind;
    uint8_t granule; /* Unless it is general, its offset is a multiple of 2^granule. */
    IrObject *object;
} Pointer;

/* How an object, or a set, is accessed. */
typedef struct Usage {
    uint32_t count;
    bool is_written;
    bool has_long_atomics, has_float_atomics;
    bool is_indexed; /* Some access is not at a constant place. */
    bool is_mixed;
    IrType *scalar; /* Unless mixed, that of every access, each naturally aligned. */
} Usage;

/* What the program can learn of an address, as bits. */
typedef enum Insight { INSIGHT_NONE = 0, INSIGHT_NULLNESS = 1 << 0, INSIGHT_ADDRESS = 1 << 1 } Insight;

/* A member of the union-find forest. Only a set's root speaks for it. */
typedef struct Member {
    struct Member *parent;
    Insight insight;
    Usage general, pooled;    /* Through pointers of those kinds. */
    bool has_pooled_pointer;  /* Its objects then need a common region, even if it is never accessed. */
    struct ObjectFacts *pool; /* What pooled pointers are offsets from, once its region is known. */
    LIST(IrRegion *) regions; /* Where its objects were placed. */
    bool reaches_device;      /* Its 64-bit pointers may be device addresses. */
    struct Pool *pools[2];    /* Of its private and of its work-group objects. */
} Member;

typedef struct ObjectFacts {
    IrObject *object;
    const Resource *variable; /* If the host may set it. */
    Member member;
    Usage direct;      /* Through based pointers. */
    bool is_addressed; /* Its address is needed as a number. */
    IrRegion *region;
    uint32_t offset;
} ObjectFacts;

typedef struct Pointers {
    IrModule *module;
    Pointer *values; /* By id. */
    Map members;     /* By id, for pointers that are not based. */
    Map accessed;    /* By id, for accesses through general pointers. NULL for a constant address. */
    Member escaped;
    bool has_escapes; /* Some pointer is loaded or stored, or is cast to or from an integer. */
    LIST(ObjectFacts *) by_object;
    LIST(ObjectFacts *) objects; /* Those that the function can reach. */
} Pointers;

Pointers *analyze_pointers(Program *program);
Pointer pointer_of(const Pointers *pointers, const IrValue *value);
ObjectFacts *object_facts(Pointers *pointers, IrObject *object);

/* Whether a pooled pointer may point at it. */
bool is_poolable(const IrObject *object);

Member *set_of(Member *member);
void usage_merge(Usage *usage, const Usage *other);

#endif
