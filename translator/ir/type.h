/* Types and their layout in memory. Types are structural and interned: equal ones are the same pointer. */
#ifndef LL2SPV_IR_TYPE_H
#define LL2SPV_IR_TYPE_H

#include "support/context.h"

typedef struct IrModule IrModule;
typedef struct IrType IrType;

typedef enum IrTypeKind {
    TYPE_VOID,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_FUNCTION,
    TYPE_FOREIGN, /* Read but never computed with: fp128, token, an opaque struct, a scalable vector... */
} IrTypeKind;

struct IrType {
    IrTypeKind kind;
    uint32_t bits; /* Of a scalar. */
    uint32_t address_space;
    bool is_packed;
    bool is_variadic;
    uint64_t count;   /* Of lanes, elements, members or parameters. */
    IrType *element;  /* Also a function's result. */
    IrType **members; /* Also a function's parameters. */
    const char *name; /* Of a foreign type. */

    uint32_t id;
    uint32_t depth;

    /* The rest is known once the data layout is. Sizes saturate. */
    uint64_t store_size;
    uint64_t size; /* With the padding that an array element has. */
    uint64_t *offsets;
    uint64_t scalar_count;
    uint32_t alignment;
    IrType *unsupported_part; /* What keeps a value from having this type, if anything. */
};

IrType *ir_type(IrModule *module, IrType shape);
IrType *ir_integer_type(IrModule *module, uint32_t bits);
IrType *ir_float_type(IrModule *module, uint32_t bits);
IrType *ir_pointer_type(IrModule *module, uint32_t address_space);
IrType *ir_vector_type(IrModule *module, IrType *element, uint64_t lanes);

/* `scalar`, or a vector of it if `shape` is a vector. */
IrType *ir_shaped_like(IrModule *module, const IrType *shape, IrType *scalar);

/* As LLVM spells it. */
const char *ir_type_name(Arena *arena, const IrType *type);

/* Why no value may have this type, or NULL. */
const char *ir_type_refusal(Arena *arena, const IrType *type);

static inline IrType *ir_scalar_type(IrType *type)
{
    return type->kind == TYPE_VECTOR ? type->element : type;
}

static inline uint32_t ir_scalar_bits(const IrType *type)
{
    return type->kind == TYPE_VECTOR ? type->element->bits : type->bits;
}

static inline IrTypeKind ir_scalar_kind(const IrType *type)
{
    return type->kind == TYPE_VECTOR ? type->element->kind : type->kind;
}

static inline uint32_t ir_lane_count(const IrType *type)
{
    return type->kind == TYPE_VECTOR ? (uint32_t)type->count : 1;
}

/* The bits in a scalar or a whole vector. */
static inline uint32_t ir_total_bits(const IrType *type)
{
    return ir_scalar_bits(type) * ir_lane_count(type);
}

static inline bool ir_is_aggregate(const IrType *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

static inline bool ir_is_composite(const IrType *type)
{
    return ir_is_aggregate(type) || type->kind == TYPE_VECTOR;
}

static inline IrType *ir_member_type(const IrType *type, uint64_t index)
{
    return type->kind == TYPE_STRUCT ? type->members[index] : type->element;
}

/* The lanes of a vector are packed, so this is exact only for lanes of whole bytes. */
static inline uint64_t ir_member_offset(const IrType *type, uint64_t index)
{
    if (type->kind == TYPE_STRUCT)
        return type->offsets[index];
    return index * (type->kind == TYPE_VECTOR ? type->element->store_size : type->element->size);
}

/* The data layout: LangRef, "Data Layout". */

typedef struct IrLayoutRule {
    char kind;    /* 'i', 'f', 'v' or 'p' */
    uint32_t key; /* A width in bits, or a pointer's address space. */
    uint32_t pointer_bits;
    uint32_t alignment;
} IrLayoutRule;

typedef struct IrLayout {
    LIST(IrLayoutRule) rules; /* Later ones win. */
    bool is_stated;
    bool is_final;
} IrLayout;

enum {
    ADDRESS_SPACE_GLOBAL = 1,
    ADDRESS_SPACE_WORKGROUP = 3,
    ADDRESS_SPACE_DEVICE_CONSTANT = 4, /* That of `__constant__`, for NVPTX and AMDGPU alike. */
    ADDRESS_SPACE_NARROW_CONSTANT = 6, /* AMD's, with 32 bits. */
    ADDRESS_SPACE_CONSTANT_BUFFER = 8
};

void ir_layout_parse(IrModule *module, const char *description, Position position);

/* Lays out every type so far, and from now on each new one. */
void ir_layout_finish(IrModule *module);
void ir_layout_type(IrModule *module, IrType *type);

/* The R600 constant buffer that a pointer of this type is an offset into, or -1. */
int ir_constant_buffer_of(const IrType *pointer);

#endif
