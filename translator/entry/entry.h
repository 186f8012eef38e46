/* Works out an entry point's interface from the IR as it was read. The translator and the CPU
 * reference both start from this. */
#ifndef LL2SPV_ENTRY_ENTRY_H
#define LL2SPV_ENTRY_ENTRY_H

#include "interface/interface.h"
#include "ir/ir.h"
#include "ll2spv.h"

/* Exports are ordered by kind, then index. */
typedef enum ExportKind {
    EXPORT_PIXEL,
    EXPORT_POSITION,
    EXPORT_PARAMETER,
    EXPORT_REGISTER,
    EXPORT_KIND_COUNT
} ExportKind;

enum { EXPORT_DEPTH_INDEX = 61, EXPORT_FIRST_POSITION = 60 };

enum { WIDEST_WARP = 64 };

typedef struct ExportTarget {
    ExportKind kind;
    uint32_t index;
} ExportTarget;

typedef struct EntryParameter {
    Resource *resource; /* NULL for a register, and for one that has a role. */
    bool is_supplied;   /* By the wrapper, whose own parameter has no value. */
    uint32_t register_index;
} EntryParameter;

typedef struct EntryVariable {
    IrSymbol *symbol;
    Resource *resource;
} EntryVariable;

typedef LIST(uint32_t) HandleList;

typedef struct Entry {
    IrModule *module;
    ll2spv_options options;
    IrSymbol *symbol; /* Its wrapper, if it has one: see wrapper.h. */
    IrFunction *function;
    const IrFunction *original; /* Never the wrapper. */
    bool has_handles;
    bool is_shader;
    bool has_kill;
    bool has_attributes; /* It interpolates, so its registers hold something else. */
    bool has_barrier;    /* Or any other place where invocations wait for each other... */
    bool has_warps;      /* ...such as those for the lanes of a warp. */
    bool runs_in_step;   /* The lanes of a warp meet at each volatile access to work-group memory. */
    /* NVIDIA's tiles of several warps let one lane acquire, and pass that on with a shuffle. They also wait
     * with an acquiring load, so only an entry that has one pays for this. */
    bool shuffles_order_memory;
    uint32_t warp_width;
    bool needs_reports;  /* It prints, or has an assertion that the IR does not show to end the invocation. */
    uint32_t dimensions; /* One more than the highest axis of an id that it reads. */
    /* The same for ids that differ within a group, and between groups. */
    uint32_t local_dimensions, group_dimensions;
    bool sees_global_offset;
    bool needs_ordering; /* Otherwise nothing can tell an ordered atomic from a relaxed one. */
    /* SPIR-V has no such fence, and a driver may look through anything else that stands for one, so then no
     * operation of the entry is reassociated. */
    bool has_arithmetic_fence;
    bool has_pointer_in_value; /* A parameter that is passed by value holds one. */

    /* All that the source tells. What only translation can tell is left for find_needs() to add to a
     * copy: each resource's `access`, for one, and the sizes of `globals` and `scratch`. An `extern`
     * work-group array is a `local` resource under its own name. */
    Interface interface;
    EntryParameter *parameters;
    LIST(EntryVariable) host_variables;
    LIST(ExportTarget) exports; /* The vec4 that each invocation has in `output`. */
    LIST(Resource *) handles;   /* See entry_handle(). */
    Map handle_choices;
    IrSymbolList functions;    /* The defined ones that it may call, itself first. */
    IrSymbolList variables;    /* The global ones that it may use. */
    IrSymbolList call_targets; /* The functions, defined or not, whose address it may hold. */
    bool has_indirect_atomics; /* It may call an atomic builtin through a pointer. */
    IrSymbol *dynamic_shared;  /* All `extern` work-group arrays are this one. */
    uint32_t local_count;      /* Of `local` resources, each of which has a specialisation constant. */
} Entry;

/* `options` is from options_read(), and `symbol` from choose_entry(). */
Entry *entry_describe(IrModule *module, IrSymbol *symbol, const ll2spv_options *options);

/* The same, with room for that many more resources at the end of its interface. */
Entry *entry_describe_with_room(IrModule *module, IrSymbol *symbol, const ll2spv_options *options,
                                size_t spare);

/* Whether a lane's number comes from its local id. An entry that cannot tell its groups apart runs in groups
 * of any size, so there it comes from the global id. */
static inline bool entry_counts_lanes_in_groups(const Entry *entry)
{
    return !entry->interface.partial_groups;
}

/* The position of one of the entry's own parameters, not its wrapper's, or else NO_NUMBER. */
uint32_t entry_parameter_number(const Entry *entry, const IrValue *value);

/* The resource that one of a call's choices stands for. See builtins/handles.h. */
static inline Resource *entry_handle(const Entry *entry, uint64_t handle)
{
    return entry->handles.items[handle - 1];
}

/* The handles that a call may get: its own, or its sampler's. */
HandleList entry_handle_choices(const Entry *entry, const IrValue *call, bool is_sampler);

/* The position of a target in `exports`. */
uint32_t entry_export_slot(const Entry *entry, ExportTarget target);

/* The resource of an `extern` work-group array. */
Resource *entry_dynamic_shared(const Entry *entry);

#endif
