/* What LLVM's types become. */
#include <string.h>

#include "reader/input.h"
#include "support/text.h"

static const struct SimpleType {
    const char *word;
    IrTypeKind kind;
    uint32_t bits;
} simple_types[] = {
    {"float", TYPE_FLOAT, 32},    {"void", TYPE_VOID, 0},           {"double", TYPE_FLOAT, 64},
    {"half", TYPE_FLOAT, 16},     {"bfloat", TYPE_INTEGER, 16},     {"x86_fp80", TYPE_FOREIGN, 80},
    {"fp128", TYPE_FOREIGN, 128}, {"ppc_fp128", TYPE_FOREIGN, 128}, {"x86_mmx", TYPE_FOREIGN, 64},
};

/* Older front ends make these pointers. */
static const struct {
    const char *name;
    uint32_t address_space;
} opencl_types[] = {{"spirv.Event", 0}, {"spirv.Image", ADDRESS_SPACE_GLOBAL}, {"spirv.Sampler", 2}};

/* A bound on the readers' own recursion, which no input within the limit reaches: the deepest constant may
 * hold the deepest type, and each level of that may be a name and its definition. */
enum { DEEPEST_DESCENT = 4 * LIMIT_NESTING };

static _Noreturn void fail_on_nesting(Input *input, Position position)
{
    fail_at(input->module->context, position, "this passes the nesting limit of %d", LIMIT_NESTING);
}

void input_descend(Input *input, Position position)
{
    if (++input->depth > DEEPEST_DESCENT)
        fail_on_nesting(input, position);
}

void input_check_constant_depth(Input *input, const IrValue *constant, uint32_t depth, Position position)
{
    if (constant->operand_count && constant->op != IR_UNSUPPORTED && depth >= LIMIT_NESTING)
        fail_on_nesting(input, position);
}

IrType *input_foreign_type(Input *input, const char *name)
{
    return ir_type(input->module, (IrType){.kind = TYPE_FOREIGN, .name = name});
}

IrType *input_simple_type(Input *input, const char *word)
{
    input->has_bfloat |= strcmp(word, "bfloat") == 0;
    for (size_t i = 0; i < COUNT_OF(simple_types); i++) {
        const struct SimpleType *simple = &simple_types[i];
        if (strcmp(word, simple->word) == 0) {
            const char *name = simple->kind == TYPE_FOREIGN ? word : NULL;
            return ir_type(input->module, (IrType){.kind = simple->kind, .bits = simple->bits, .name = name});
        }
    }
    return input_foreign_type(input, word);
}

/* LLVM's own tests name no target, so there the intrinsics tell. */
static bool is_for_amdgcn(Input *input)
{
    const IrModule *module = input->module;
    if (!input->knows_chip)
        input->is_amdgcn = module->triple && *module->triple ? ir_is_for(module, "amdgcn")
                                                             : input->mentions(input, "llvm.amdgcn.") &&
                                                                   !input->mentions(input, "llvm.r600.") &&
                                                                   !input->mentions(input, "llvm.R600.");
    input->knows_chip = true;
    return input->is_amdgcn;
}

/* On amdgcn, 7 to 9 are descriptors of buffers: see resources/amd_pointers.c. They are newer than typed
 * pointers. */
IrType *input_opaque_pointer_type(Input *input, uint32_t address_space)
{
    static const uint8_t words[] = {[7] = 5, [8] = 4, [9] = 6};
    IrModule *module = input->module;
    if (address_space < COUNT_OF(words) && words[address_space] && is_for_amdgcn(input))
        return ir_vector_type(module, module->i32, words[address_space]);
    return ir_pointer_type(module, address_space);
}

IrType *input_target_type(Input *input, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(opencl_types); i++) {
        if (strcmp(name, opencl_types[i].name) == 0)
            return ir_pointer_type(input->module, opencl_types[i].address_space);
    }
    return input_foreign_type(input, text_format(input->module->arena, "target(\"%s\")", name));
}

IrType *input_vector_type(Input *input, IrType *element, uint64_t lanes, bool is_scalable, Position position)
{
    if (!lanes || ir_is_composite(element))
        fail_at(input->module->context, position, "a vector holds one or more scalars");
    return is_scalable ? input_foreign_type(input, "<vscale x ...>")
                       : ir_vector_type(input->module, element, lanes);
}

void input_check_member_type(Input *input, const IrType *type, Position position)
{
    if (!input_is_value_type(type))
        fail_at(input->module->context, position, "no value has the type %s",
                ir_type_name(input->module->scratch, type));
}

void input_check_type_depth(Input *input, const IrType *type, Position position)
{
    /* A function may take and return the deepest type. */
    if (type->depth - (type->kind == TYPE_FUNCTION) > LIMIT_NESTING)
        fail_at(input->module->context, position, "this type passes the nesting limit of %d", LIMIT_NESTING);
}
