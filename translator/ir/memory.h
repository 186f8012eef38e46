/* Memory as the passes see it. Every pointer is an object and a byte offset. Objects are then placed in
 * regions, which are what SPIR-V declares, and a region is accessed through arrays of one element type: its
 * views. */
#ifndef LL2SPV_IR_MEMORY_H
#define LL2SPV_IR_MEMORY_H

#include "interface/interface.h"
#include "ir/image.h"

typedef enum IrStorage {
    STORAGE_PRIVATE, /* One for each invocation. */
    STORAGE_CONSTANT,
    STORAGE_DISPATCH, /* One for all invocations. */
    STORAGE_WORKGROUP,
    STORAGE_RESOURCE,
    STORAGE_NONE, /* A function or an undefined variable: an address with nothing behind it. */
} IrStorage;

struct IrObject {
    IrStorage storage;
    uint32_t id; /* Dense in the module. */
    uint32_t size;
    uint32_t alignment;
    Position position;
    bool no_alias;
    const char *name;
    IrType *type; /* What it was declared as, if anything. Only ever a hint. */
    IrSymbol *symbol;
    IrImage *image; /* See ir_object_image(). */
    const Resource *resource;
};

/* Drivers compile a larger constant array slowly, so it goes in a buffer. */
enum { LARGEST_INLINE_TABLE = 256 };

typedef enum IrSpace {
    SPACE_BUFFER, /* Any number of views. The other spaces have one, of the region's `cell`. */
    SPACE_UNIFORM,
    SPACE_ARGUMENT,
    SPACE_WORKGROUP,
    SPACE_PRIVATE,
    SPACE_NONE,
} IrSpace;

typedef struct IrRegion {
    IrSpace space;
    const char *name;
    const Resource *resource;
    uint32_t size;   /* Zero if it is not known yet. */
    uint32_t stride; /* Further bytes of work-group memory, for each invocation. */
    IrType *cell;
    uint8_t *contents;                         /* `size` bytes, or NULL if it starts undefined. */
    const struct IrSpecialization *first_word; /* If the host may choose other contents, word by word. */
    bool no_alias;
    bool is_written;
    bool is_constant;      /* Nothing writes it, under this name or another. */
    bool may_be_unaligned; /* The host may start it anywhere that its accesses' own alignments allow. */
    uint32_t number;       /* The top bits of an address in it... */
    const struct IrSpecialization *host_number, *host_offset; /* ...unless the host chooses its address. */
    bool has_real_address; /* A 64-bit pointer into it is its device address, if the host gives that... */
    struct IrSpecialization
        *real_address;     /* ...in these two constants, which are made when they are needed. */
    bool is_device_memory; /* It is all that device addresses reach. An access has one, as two words, for its
                              index. */
    uint32_t maximum_size; /* The most bytes that its addresses reach, or 0 for no limit. */
    IrType *scalar;        /* The type of all its accesses, if they have one. */
    LIST(IrView *) views;
} IrRegion;

struct IrView {
    IrRegion *region;
    IrType *element; /* An i8 or i16 is loaded as, and stored from, an i32. */
};

/* A value kept in a SPIR-V function variable, or on its way into SSA form. */
struct IrVariable {
    IrType *type;
    const char *name;
    uint32_t number;    /* Its place, from 1, among those being turned into SSA form. Otherwise 0. */
    uint32_t result_id; /* Once the emitter has declared it. */
};

IrVariable *ir_variable_create(IrModule *module, IrType *type, const char *name);

/* A specialisation constant: a number that the host may choose when it creates a pipeline. */
typedef struct IrSpecialization {
    uint32_t id;
    uint32_t default_value;
    const char *name;
} IrSpecialization;

/* Whether the host may set and read it: CUDA's and HIP's `__constant__` and `__device__`, and OpenCL's
 * variables of program scope. */
bool ir_is_host_variable(const IrSymbol *symbol);

/* Whether it is one of those whose initializer the first release built into the code. */
bool ir_was_built_in(const IrSymbol *variable);

IrObject *ir_object_create(IrModule *module, IrObject shape);
IrObject *ir_symbol_object(IrModule *module, IrSymbol *symbol);
void ir_set_symbol_object(IrModule *module, const IrSymbol *symbol, IrObject *object);

/* Whether it is what a pointer parameter points at. That may be null, or lie in another such object. */
static inline bool ir_is_host_buffer(const IrObject *object)
{
    return object->resource && object->resource->kind == RESOURCE_BUFFER;
}

IrPointee ir_pointee_of(const IrObject *object);

/* Its first contents, or NULL if they are undefined. */
const IrImage *ir_object_image(IrModule *module, IrObject *object);

/* `type` is a pointer type, or NULL for address space 0. */
IrValue *ir_object_address(IrModule *module, IrObject *object, IrType *type);

/* Whether `step` is a `ptradd` of a constant. If so, adds its bytes to `sum`, which may wrap round. */
bool ir_add_constant_step(const IrValue *step, uint64_t *sum);

/* The object that `pointer` is a constant offset into, or NULL. */
IrObject *ir_constant_address(const IrValue *pointer, int64_t *offset);

IrView *ir_region_view(IrModule *module, IrRegion *region, IrType *element);

/* What an instruction does to an element of its view. ACCESS_NONE for one that has no such element. */
static inline Access ir_view_access(const IrValue *instruction)
{
    IrOp op = instruction->op;
    if (op == IR_VIEW_LOAD || op == IR_VIEW_CONSTANT)
        return ACCESS_READ;
    return op == IR_VIEW_STORE                             ? ACCESS_WRITE
           : op == IR_VIEW_ATOMIC || op == IR_VIEW_CMPXCHG ? ACCESS_READ_WRITE
                                                           : ACCESS_NONE;
}

/* What adding floats atomically takes in memory that invocations share. */
static inline Feature ir_float_atomics_feature(IrSpace space)
{
    return space == SPACE_WORKGROUP ? FEATURE_SHARED_FLOAT_ATOMICS : FEATURE_BUFFER_FLOAT_ATOMICS;
}

/* Whether the host gives this system value, at the start of the argument block. */
static inline bool ir_is_in_argument_block(IrSystemValue which)
{
    return which == SYSTEM_GLOBAL_SIZE || which == SYSTEM_DIMENSIONS;
}

#endif
