#include "ir/type.h"

#include <inttypes.h>
#include <string.h>

#include "ir/ir.h"
#include "support/limits.h"
#include "support/text.h"

static uint64_t member_count(const IrType *type)
{
    return type->kind == TYPE_STRUCT || type->kind == TYPE_FUNCTION ? type->count : 0;
}

/* A pointer's width follows from its address space, and is filled in by the layout. */
static uint32_t identifying_number(const IrType *type)
{
    return type->kind == TYPE_POINTER ? type->address_space : type->bits;
}

static bool same_shape(const void *item, const void *key)
{
    const IrType *a = item;
    const IrType *b = key;
    return a->kind == b->kind && identifying_number(a) == identifying_number(b) && a->count == b->count &&
           a->is_packed == b->is_packed && a->is_variadic == b->is_variadic && a->element == b->element &&
           /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a type with members has their list. */
           (!member_count(b) || memcmp(a->members, b->members, a->count * sizeof *a->members) == 0) &&
           (!b->name || strcmp(a->name, b->name) == 0);
}

IrType *ir_type(IrModule *module, IrType shape)
{
    uint64_t hash = hash_mix(hash_mix(shape.kind, (uint64_t)identifying_number(&shape) << 8), shape.count);
    shape.depth = 0;
    if (shape.name)
        hash = hash_mix(hash, hash_bytes(shape.name, strlen(shape.name)));
    if (shape.element) {
        hash = hash_mix(hash, shape.element->id);
        shape.depth = shape.element->depth + 1;
    }
    for (uint64_t i = 0; i < member_count(&shape); i++) {
        hash = hash_mix(hash, shape.members[i]->id);
        shape.depth = MAXIMUM(shape.depth, shape.members[i]->depth + 1);
    }

    void **place = table_place(module->arena, &module->type_table, hash, same_shape, &shape);
    if (!*place) {
        IrType *type = arena_copy(module->arena, &shape, sizeof shape);
        type->members =
            arena_copy(module->arena, shape.members, member_count(&shape) * sizeof *shape.members);
        type->id = module->types.count;
        *place = type;
        LIST_PUSH(module->arena, module->types, type);
        if (module->layout.is_final)
            ir_layout_type(module, type);
    }
    return *place;
}

IrType *ir_integer_type(IrModule *module, uint32_t bits)
{
    if (bits < COUNT_OF(module->small_integer_types) && module->small_integer_types[bits])
        return module->small_integer_types[bits];
    IrType *type = ir_type(module, (IrType){.kind = TYPE_INTEGER, .bits = bits});
    if (bits < COUNT_OF(module->small_integer_types))
        module->small_integer_types[bits] = type;
    return type;
}

IrType *ir_float_type(IrModule *module, uint32_t bits)
{
    return ir_type(module, (IrType){.kind = TYPE_FLOAT, .bits = bits});
}

IrType *ir_pointer_type(IrModule *module, uint32_t address_space)
{
    return ir_type(module, (IrType){.kind = TYPE_POINTER, .address_space = address_space});
}

IrType *ir_vector_type(IrModule *module, IrType *element, uint64_t lanes)
{
    return ir_type(module, (IrType){.kind = TYPE_VECTOR, .element = element, .count = lanes});
}

IrType *ir_shaped_like(IrModule *module, const IrType *shape, IrType *scalar)
{
    return shape->kind == TYPE_VECTOR ? ir_vector_type(module, scalar, shape->count) : scalar;
}

/* Named types can describe far more than they take to write, so long names are cut. */
enum { LONGEST_NAME = 200 };

static void print_type(Text *text, const IrType *type);

static void print_members(Text *text, const IrType *type, const char *opening, const char *closing)
{
    text_print(text, "%s", opening);
    for (uint64_t i = 0; i < type->count; i++) {
        text_print(text, "%s", i ? ", " : "");
        if (text->characters.count > LONGEST_NAME) {
            text_print(text, "...");
            break;
        }
        print_type(text, type->members[i]);
    }
    text_print(text, "%s", closing);
}

static void print_type(Text *text, const IrType *type)
{
    switch (type->kind) {
    case TYPE_VOID: text_print(text, "void"); break;
    case TYPE_INTEGER: text_print(text, "i%u", type->bits); break;
    case TYPE_FLOAT:
        text_print(text, type->bits == 16 ? "half" : type->bits == 32 ? "float" : "double");
        break;
    case TYPE_FOREIGN: text_print(text, "%s", type->name); break;
    case TYPE_POINTER:
        text_print(text, "ptr");
        if (type->address_space)
            text_print(text, " addrspace(%u)", type->address_space);
        break;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        text_print(text, "%c%" PRIu64 " x ", type->kind == TYPE_VECTOR ? '<' : '[', type->count);
        print_type(text, type->element);
        text_print(text, "%c", type->kind == TYPE_VECTOR ? '>' : ']');
        break;
    case TYPE_STRUCT:
        print_members(text, type, type->is_packed ? "<{ " : "{ ", type->is_packed ? " }>" : " }");
        break;
    case TYPE_FUNCTION:
        print_type(text, type->element);
        print_members(text, type, " (", type->is_variadic ? " ...)" : ")");
        break;
    }
}

const char *ir_type_name(Arena *arena, const IrType *type)
{
    Text text = {.arena = arena};
    print_type(&text, type);
    return text_string(&text);
}

const char *ir_type_refusal(Arena *arena, const IrType *type)
{
    const IrType *part = type->unsupported_part;
    if (!part)
        return NULL;
    const char *name = ir_type_name(arena, part);
    if (part->kind == TYPE_INTEGER)
        return text_format(arena, "the type %s passes the limit of %d bits", name, LIMIT_INTEGER_BITS);
    if (part->kind == TYPE_VECTOR)
        return text_format(arena, "the type %s passes the limit of %d lanes", name, LIMIT_VECTOR_LANES);
    if (ir_is_aggregate(part))
        return text_format(arena, "a value of type %s passes the limit of %d scalars", name,
                           LIMIT_VALUE_SCALARS);
    return text_format(arena, "the type %s is not supported", name);
}
