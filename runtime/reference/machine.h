/* The state of a run, and the form in which it executes functions.
 *
 * A function is decoded once into a Routine: an array of steps, each with the action that performs it and
 * with its operands resolved to places in a frame. Nothing is lowered or simplified on the way. */
#ifndef LL2SPV_REFERENCE_MACHINE_H
#define LL2SPV_REFERENCE_MACHINE_H

#include "builtins/builtins.h"
#include "reference/object.h"
#include "reference/reorder.h"

typedef struct Step Step;

typedef void Action(Machine *machine, const Step *step);

typedef struct Operand {
    Cell *constant; /* If NULL, its cells are in the frame at `slot`. */
    uint32_t slot;
    uint16_t stride; /* The cells in a lane, or 0 if it is a scalar and so the same in every lane. */
    uint16_t bits;   /* Of a lane. */
    uint32_t cell_count;
    IrType *type;
} Operand;

struct Step {
    Action *action;
    Operand *operands; /* Without the callee, if the call is to a builtin. */
    /* For each operand of a sum that need not be rounded first: the two factors of that product. */
    const Operand *factors[2];
    Operand result;
    uint32_t operand_count;
    uint32_t lanes; /* Of the result. */
    uint8_t op, variant;
    uint16_t flags;
    Position position;
    const void *detail; /* What the action's own file worked out in advance. */
    const IrValue *source;
    const IrSymbol *callee; /* Of a call, if it is known. */
    Builtin builtin;
    Probe *probe;
    Action *probed_action; /* What `action` runs besides reporting to the probe. */
};

typedef struct Edge {
    const Step *target;
    uint32_t length; /* Of the target block, in steps. */
    uint32_t argument_count;
    Operand *arguments, *parameters;
    Probe *probe;
    uint32_t trips_slot; /* Where the frame counts the back edges to the target since any other way in. */
} Edge;

/* The detail of the step that ends a block. */
typedef struct Branch {
    const IrExit *exit;
    Edge *edges;
} Branch;

typedef struct Routine {
    const IrSymbol *symbol;
    const IrFunction *function;
    Edge entry;               /* It has parameters but no arguments. */
    const Branch **branches;  /* By block, as is the next. */
    struct Nesting *nestings; /* See progress.c. */
    uint32_t cell_count;
} Routine;

typedef struct Frame {
    Routine *routine;
    const Step *call; /* NULL in the entry's. */
    uint32_t first_cell, first_alloca;
} Frame;

typedef struct Invocation {
    uint32_t global_id[3], local_id[3], group_id[3];
    uint32_t index; /* Its linear global id. */
    uint32_t group; /* Its linear group id. */
    uint32_t local_index;
    uint32_t slot; /* Its place among those that are alive at once. */
    uint64_t trips;
    bool has_doubt;              /* It has made a value undefined because a device may round otherwise. */
    bool has_strayed;            /* It has acted on such a value, so nothing is known of its results. */
    const Step *next;            /* Where its next turn starts. */
    uint32_t released, observed; /* The moments that its relaxed atomics pass on, and have brought it. */
    uint32_t moment;             /* What its next turn comes after, besides the last barrier. */
    /* By lane of its warp: the moment up to which that lane's accesses come before its own. */
    uint32_t *follows;
    LIST(Cell) cells;
    LIST(Frame) frames;
    LIST(Object *) allocas;

    /* See meetings.c. */
    const Step *meeting; /* What it waits to do... */
    const Step *site;    /* ...and where. They differ for a call through a pointer. */
    uint64_t named;      /* The lanes that it waits for. */
    uint64_t rivals;     /* The lanes that have been in another arm of a branch since it last met them. */
    bool is_in_step;     /* The meeting is that before a volatile access. */

    /* See control_note_access(). */
    Place polled;
    uint32_t polls;
    bool is_spinning;
} Invocation;

static inline bool invocation_has_ended(const Invocation *invocation)
{
    return !invocation->frames.count;
}

typedef struct Moment {
    uint32_t earlier[2];
    uint32_t precedes; /* The latest moment that it was found to happen before. */
    uint32_t follows;  /* One that was found to happen before it. */
} Moment;

/* Moments are numbered from 1. See races.c. */
typedef struct Clock {
    uint32_t now, latest;
    uint32_t turn_start, phase_start, group_start;
    LIST(uint32_t)
    owners;         /* If there are warps: the local index whose turn made each moment of this phase. */
    bool has_graph; /* Otherwise the rest is not kept. */
    LIST(Moment) moments;
    uint32_t barrier, arrivals; /* These follow all before the last barrier, and before the next so far. */
    LIST(uint32_t) frontier;    /* Found to happen before `now`, but not yet searched from. */
} Clock;

/* A place that atomics access. */
typedef struct Location {
    uint64_t owner;    /* As its object had it. */
    uint32_t released; /* The moment that an acquire from it comes after. */
    Sum sum;           /* Of the floats that have been added to it... */
    uint64_t sum_bits; /* ...and what that left there. */
} Location;

/* What a run has seen of the atomic operations on an object. See atomic.c. */
typedef struct Contention {
    bool is_contended;
    bool is_mixed;
    uint8_t family;
    uint64_t bound;
} Contention;

/* Two objects whose order a run has asked. An alloca may be elsewhere in each lifetime. */
typedef struct ObjectPair {
    const Object *objects[2];
    uint64_t lifetimes[2];
} ObjectPair;

struct Machine {
    Cell *frame;
    const Step *step, *next; /* The invocation's turn ends when `next` is NULL. */
    Invocation *invocation;
    uint64_t steps_left;
    Clock clock;
    uint64_t draws; /* Of the scheduler's random numbers. */

    ReferenceJob job;
    ReferenceOutcome *outcome;
    Context *context;
    Arena arena;
    uint32_t invocation_count;
    uint32_t slot_count;
    bool has_only_private_effects; /* No invocation can change what another reads or writes. */

    Layouts layouts;
    Routine **routines;          /* By symbol. */
    Map builtin_steps;           /* By an indirect call and the symbol that it called. */
    Cell **constants;            /* By value. */
    uint32_t *slots;             /* By value. */
    LIST(Invocation *) gathered; /* The members of a group's meeting. */
    LIST(Cell) transit;          /* Values on their way along an edge. */

    LIST(Object *) objects;  /* The resources, then the symbols, then the rest. */
    Object **symbol_objects; /* By symbol. That of a host's variable is its resource's. */
    LIST(Object *) spare_allocas;
    uint64_t private_bytes;
    Object *bound[BINDING_TEXTURES]; /* The resources again, by binding. */
    ObjectPair pairs[REFERENCE_MOST_PAIRS];

    Printout printout;
    LIST(Printed) unfinished; /* HIP's calls, which come in pieces. */
    uint64_t printed_words;

    Map locations;
    Contention *contention;               /* By object, for the resources and symbols. */
    const Contention *earlier_contention; /* From a first run, or NULL. */
};

/* Ends the run, blaming the current step. */
_Noreturn void machine_stop(Machine *machine, ReferenceStatus status, const char *format, ...) PRINTF_LIKE(3);

/* The action of a step that cannot be run. Its `detail` is the reason. */
void machine_refuse(Machine *machine, const Step *step);

/* Called before acting on an undefined value. Stops the run, unless the cause may be rounding and it is
 * enough to leave out this invocation's results. */
void machine_act_on_undefined(Machine *machine, const char *what);

/* Counts work against the step and trip limits. */
void machine_charge(Machine *machine, uint64_t steps, uint64_t trips);

/* The conditions for the current step's floats of this width. */
Arithmetic machine_arithmetic(Machine *machine, unsigned bits);

static inline uint32_t machine_group_size(const Machine *machine)
{
    return machine->job.local[0] * machine->job.local[1] * machine->job.local[2];
}

/* The current invocation's place in its warp. */
static inline uint32_t machine_lane(const Machine *machine)
{
    const Entry *entry = machine->job.entry;
    const Invocation *invocation = machine->invocation;
    return (entry_counts_lanes_in_groups(entry) ? invocation->local_index : invocation->index) %
           entry->warp_width;
}

static inline Cell *cells_of(const Machine *machine, const Operand *operand)
{
    return operand->constant ? operand->constant : machine->frame + operand->slot;
}

static inline Cell *lane_of(const Machine *machine, const Operand *operand, uint32_t lane)
{
    return cells_of(machine, operand) + (size_t)lane * operand->stride;
}

static inline const Cell *operand_lane(const Machine *machine, const Step *step, uint32_t index,
                                       uint32_t lane)
{
    return lane_of(machine, &step->operands[index], lane);
}

static inline Cell *result_lane(const Machine *machine, const Step *step, uint32_t lane)
{
    return lane_of(machine, &step->result, lane);
}

static inline void copy_cells(Cell *to, const Cell *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] = from[i];
}

#endif
