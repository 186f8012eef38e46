/* Finds the images, samplers and AMD buffers that an entry uses: see builtins/handles.h. Each is a parameter,
 * lies in one that is passed by value, or lies in a *table* that a parameter points at. */
#ifndef LL2SPV_ENTRY_HANDLES_H
#define LL2SPV_ENTRY_HANDLES_H

#include "builtins/handles.h"
#include "entry/entry.h"

typedef struct Handle {
    uint32_t parameter;
    uint32_t offset, size; /* Of what holds it, in the parameter's value or behind it. */
    bool is_behind;
    bool is_descriptor;
    Resource facts; /* All but its name and place. */
    Certainty shape_certainty, type_certainty;
    bool has_both_types; /* The code asks for the format, and reads floats or integers accordingly. */
    bool is_read, is_written, is_indexed, is_formatted, is_only_constants;
    uint32_t stride;        /* Of a buffer's records, or 0. */
    uint32_t array_stride;  /* Of the index that may choose it, or 0. */
    bool is_assumed;        /* It is in an array whose length nothing gives... */
    uint32_t assumed_start; /* ...and which is taken to start here. */
    Position position;      /* Of its first use. */
} Handle;

/* Bytes of a table that are plain data. */
typedef struct Piece {
    uint32_t parameter, offset, size;
} Piece;

/* A handle's number is one more than its position. */
typedef struct Handles {
    LIST(Handle) all;
    LIST(Piece) pieces;
    bool *is_opencl_sampler; /* By parameter. */
    bool has_split_width; /* It reads an image's width where Navi has it, and not where earlier chips do. */
} Handles;

/* `calls` are those that take a handle. Also sets the entry's `handle_choices`. */
Handles handles_find(Entry *entry, IrValueList calls);

/* Whether it is the whole of its parameter. */
bool handle_is_parameter(const Entry *entry, const Handle *handle);

/* The rest is in handle_facts.c. */

/* What the call needs of its own handle or of its sampler's, as a Handle with no place. */
Handle handle_for_use(const IrValue *call, bool is_sampler);

/* Returns why one resource cannot serve both, or NULL if it can and now does. */
const char *handle_merge(Handle *handle, const Handle *other);

/* Applies the options that name the resource, and completes it. */
void handle_describe(const Entry *entry, Handle *handle, Resource *resource);

#endif
