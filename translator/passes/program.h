/* One entry on its way through the passes. pipeline.c lists them, and docs/passes.md says how to add one.
 *
 * A pass takes a Program. It may assume that ir_analyze_flow() has just run and may use the scratch arena
 * freely. It returns whether it changed anything, unless its comment says otherwise. A test on a value that
 * is declared just before a pass tells whether that value gives it work. */
#ifndef LL2SPV_PASSES_PROGRAM_H
#define LL2SPV_PASSES_PROGRAM_H

#include "construct/rewrite.h"
#include "entry/entry.h"
#include "support/obstacles.h"

/* Where a variable that the host may set has been put. */
typedef struct PlacedVariable {
    const Resource *resource;
    uint32_t offset; /* In `globals`. */
    Access access;
    IrSpecialization *first_word; /* If the code takes its words from constants, and not from there. */
} PlacedVariable;

typedef struct Program {
    IrModule *module; /* A fork, which belongs to this entry alone. */
    const Entry *entry;
    bool inlines_all;    /* No function is kept, unless it is recursive. */
    bool keeps_loops;    /* None is unrolled. */
    bool avoids_scratch; /* Private memory stays out of the scratch buffer, however large it is. */
    bool is_cautious;    /* Warps use no subgroups, and run in rounds from any loop that may wait. */

    struct CallGraph *calls;  /* Of the source. See expand/call_graph.h. */
    IrFunction *function;     /* All the blocks, until the functions are separated. Then the one at hand. */
    IrFunctionList functions; /* Once they are separated: the entry's, then each after all its callers. */
    uint32_t first_value;     /* Lower ids belong to the source. */
    uint32_t first_promoted;  /* The parameters that promotion adds have this id and higher ones. */
    bool keeps_branches;  /* Set while objects are promoted, which selects between pointers would prevent. */
    bool has_subroutines; /* See legalize/subroutines.h. */
    bool has_warp_exchanges; /* The whole group stands in for a warp at some meetings. */
    bool wants_caution;      /* See retry_cautiously(). */
    bool must_spare_int64;   /* It has 64-bit integers that the first release did not make. */
    uint32_t unrolled_size;  /* The instructions that unrolling has added. */

    Obstacles obstacles; /* With any, the passes go on only to find the others. */

    /* What the passes have come to ask of the host. find_needs() describes it. */
    LIST(IrRegion *) regions;
    IrRegion *globals, *scratch;
    LIST(PlacedVariable) variables;
    LIST(const char *) strings; /* The constant ones that it may report. */
    const IrSpecialization *scratch_spans[3], *fences;
    IrSpecialization *global_offsets; /* Three, or NULL. Like those of variables, they are numbered last. */
    IrSpecialization *host_words;     /* By resource, or NULL: see texture_host_word(). So are these. */
    uint32_t specialization_count;
    uint32_t trusted_features; /* Those for which a guard has been left out. */
    bool rejects_addresses;    /* As in its Interface. */
    bool has_host_addresses;   /* Some addresses are specialisation constants. */
} Program;

static inline void program_refuse(Program *program, Position position, const char *message)
{
    obstacles_add(program->module->arena, &program->obstacles, position, message);
}

/* A new specialisation constant, whose id follows that of the last. */
static inline IrSpecialization *program_specialization(Program *program, uint32_t default_value,
                                                       const char *name)
{
    uint32_t id = SPECIALIZATION_FIRST_LISTED + program->entry->local_count + program->specialization_count++;
    return arena_copy(program->module->arena, &(IrSpecialization){id, default_value, name},
                      sizeof(IrSpecialization));
}

#endif
