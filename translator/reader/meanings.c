#include "reader/meanings.h"

#include <stdlib.h>
#include <string.h>

#include "support/text.h"

static const struct Meaning {
    const char *word;
    uint32_t convention; /* The same as `cc N`, if not 0. */
    Attributes sets;
} meanings[] = {
    {"internal", 0, {.linkage = LINKAGE_INTERNAL}},
    {"private", 0, {.linkage = LINKAGE_INTERNAL}},
    {"linker_private", 0, {.linkage = LINKAGE_INTERNAL}},
    {"linker_private_weak", 0, {.linkage = LINKAGE_INTERNAL}},
    {"appending", 0, {.linkage = LINKAGE_INTERNAL}},
    {"weak", 0, {.linkage = LINKAGE_WEAK}},
    {"weak_odr", 0, {.linkage = LINKAGE_WEAK}},
    {"linkonce", 0, {.linkage = LINKAGE_WEAK}},
    {"linkonce_odr", 0, {.linkage = LINKAGE_WEAK}},
    {"linkonce_odr_auto_hide", 0, {.linkage = LINKAGE_WEAK}},
    {"common", 0, {.linkage = LINKAGE_WEAK}},
    {"available_externally", 0, {.linkage = LINKAGE_WEAK}},
    {"external", 0, {.is_declaration = true}},
    {"extern_weak", 0, {.is_declaration = true}},
    {"externally_initialized", 0, {.is_set_by_host = true}},
    {"ptx_kernel", 71, {.role = ROLE_KERNEL}},
    {"spir_kernel", 76, {.role = ROLE_KERNEL}},
    {"amdgpu_kernel", 91, {.role = ROLE_KERNEL}},
    {"amdgpu_vs", 87, {.role = ROLE_SHADER}},
    {"amdgpu_gs", 88, {.role = ROLE_SHADER}},
    {"amdgpu_ps", 89, {.role = ROLE_SHADER}},
    {"amdgpu_cs", 90, {.role = ROLE_SHADER}},
    {"amdgpu_hs", 93, {.role = ROLE_SHADER}},
    {"amdgpu_ls", 95, {.role = ROLE_SHADER}},
    {"amdgpu_es", 96, {.role = ROLE_SHADER}},
    {"noreturn", 0, {.never_returns = true}},
    {"inreg", 0, {.argument.in_register = true}},
    {"noalias", 0, {.argument.no_alias = true}},
};

static void apply_meaning(Attributes *attributes, const char *word, uint64_t convention)
{
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        const Attributes *sets = &meanings[i].sets;
        if (convention ? convention != meanings[i].convention
                       : *word != *meanings[i].word || strcmp(word, meanings[i].word) != 0)
            continue;
        attributes->linkage = sets->linkage ? sets->linkage : attributes->linkage;
        attributes->role = sets->role ? sets->role : attributes->role;
        attributes->is_declaration |= sets->is_declaration;
        attributes->is_set_by_host |= sets->is_set_by_host;
        attributes->never_returns |= sets->never_returns;
        attributes->argument.in_register |= sets->argument.in_register;
        attributes->argument.no_alias |= sets->argument.no_alias;
    }
}

void meaning_of_word(Attributes *attributes, const char *word)
{
    apply_meaning(attributes, word, 0);
}

void meaning_of_convention(Attributes *attributes, uint64_t number)
{
    if (number)
        apply_meaning(attributes, "", number);
}

/* Of "LEAST,MOST". Returns 0 if those differ. */
static uint32_t only_choice(const char *range)
{
    char *end = NULL;
    unsigned long least = strtoul(range, &end, 10);
    return *end == ',' && least <= UINT16_MAX && strtoul(end + 1, NULL, 10) == least ? (uint32_t)least : 0;
}

void meaning_of_string(IrModule *module, Attributes *attributes, const char *key, const char *value)
{
    if (strcmp(key, "ShaderType") == 0 && *value >= '0' && *value <= '2') /* Pixel, vertex or geometry. */
        attributes->role = ROLE_SHADER;
    if (strcmp(key, "target-features") == 0 && strstr(value, "+wavefrontsize32")) {
        attributes->warp_width = 32;
        module->amd.has_narrow_waves = true;
    }
    if (strcmp(key, "amdgpu-flat-work-group-size") == 0)
        attributes->group_invocations = only_choice(value);
}

void meaning_for_function(IrFunction *function, const Attributes *attributes)
{
    function->role = attributes->role ? attributes->role : function->role;
    function->never_returns |= attributes->never_returns;
    function->warp_width |= attributes->warp_width;
    function->group_invocations |= attributes->group_invocations;
}

IrArgument meaning_for_parameter(IrModule *module, const Attributes *attributes, const IrType *type,
                                 IrType *pointee, Position position)
{
    IrArgument argument = attributes->argument;
    if (attributes->is_by_value && !argument.by_value) /* It named no type before LLVM 9. */
        argument.by_value = pointee;
    if (type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION ||
        (attributes->is_by_value && (!argument.by_value || type->kind != TYPE_POINTER)))
        fail_at(module->context, position, "this is not a valid parameter");
    return argument;
}

void meaning_of_typed_result(IrModule *module, const IrSymbol *symbol)
{
    module->amd.has_typed_records |=
        symbol->function->type->element->address_space == ADDRESS_SPACE_DEVICE_CONSTANT &&
        text_after(symbol->name, "llvm.amdgcn.");
}

KernelList meaning_of_list(const char *name)
{
    static const char *const names[KERNEL_LIST_COUNT] = {
        [KERNEL_LIST_OPENCL] = "opencl.kernels", [KERNEL_LIST_NVIDIA] = "nvvm.annotations"};
    KernelList list = 0;
    while (list < KERNEL_LIST_COUNT && strcmp(name, names[list]) != 0)
        list++;
    return list;
}

/* NVIDIA's list annotates other functions and variables too. */
bool meaning_lists_kernel(KernelList list, bool has_key)
{
    return list == KERNEL_LIST_OPENCL || has_key;
}

void meaning_of_local_size(IrFunction *function, uint32_t axis, uint32_t size)
{
    function->local_size[axis] = MAXIMUM(size, 1);
}

void meaning_of_module_flag(IrModule *module, const char *key, uint32_t value)
{
    bool is_version =
        strcmp(key, "amdhsa_code_object_version") == 0 || strcmp(key, "amdgpu_code_object_version") == 0;
    if (is_version && !module->amd.code_object_version)
        module->amd.code_object_version = value;
}
