/* What AMD's runtime and linker give a kernel: the records that describe its dispatch, as LLVM's "User Guide
 * for AMDGPU Backend" lays them out, and the settings of the device libraries. */
#include <string.h>

#include "supply/supply.h"

/* `count` integers side by side: what one of OpenCL's functions gives for each axis, or else zeros. */
typedef struct Field {
    uint32_t offset, bits, count;
    const char *function;
} Field;

/* Each ends with an empty field. What they leave out, such as queues and heaps, has no meaning here. */
static const Field dispatch_packet[] = {
    {2, 16, 1, "get_work_dim"}, {4, 16, 3, "get_local_size"}, {12, 32, 3, "get_global_size"}, {0}};
static const Field first_implicit_arguments[] = {{0, 64, 3, "get_global_offset"}, {0}};
static const Field implicit_arguments[] = {{0, 32, 3, "get_num_groups"},
                                           {12, 16, 3, "get_local_size"},
                                           {18, 16, 3, NULL}, /* The size of a partial group. */
                                           {40, 64, 3, "get_global_offset"},
                                           {64, 16, 1, "get_work_dim"},
                                           {0}};

/* clang has said since 15. Other front ends take LLVM's default, which became 5 after typed pointers had
 * gone. */
static uint32_t code_object_version(const IrModule *module)
{
    if (module->amd.code_object_version)
        return module->amd.code_object_version;
    return module->amd.has_typed_records ? 400 : 500;
}

static const Field *fields_behind(const IrModule *module, const char *name)
{
    if (strcmp(name, "llvm.amdgcn.dispatch.ptr") == 0)
        return dispatch_packet;
    if (strcmp(name, "llvm.amdgcn.implicitarg.ptr") != 0 || !module->triple ||
        !strstr(module->triple, "amdhsa"))
        return NULL;
    return code_object_version(module) < 500 ? first_implicit_arguments : implicit_arguments;
}

static void write_field(Text *text, const Field *field)
{
    for (uint32_t axis = 0; axis < field->count; axis++) {
        uint32_t at = field->offset + axis * field->bits / 8;
        if (field->function)
            text_print(text, "  %%value%u = call i%u @%s(i32 %u)\n", at, field->bits, field->function, axis);
        else
            text_print(text, "  %%value%u = add i%u 0, 0\n", at, field->bits);
        text_print(text, "  store i%u %%value%u, ptr getelementptr (i8, ptr @record, i32 %u)\n", field->bits,
                   at, at);
    }
}

/* Each invocation fills in a copy of its own, which promotion then takes apart. */
IrSymbol *supply_dispatch_record(IrModule *module, const IrSymbol *declared)
{
    const Field *fields = declared->function ? fields_behind(module, declared->name) : NULL;
    if (!fields)
        return NULL;
    const IrType *result = declared->function->type->element;
    const char *pointer =
        result->kind == TYPE_POINTER ? ir_type_name(module->scratch, result) : "ptr addrspace(4)";
    Text text = {.arena = module->arena};
    text_print(&text, "@record = internal global [256 x i8] undef, align 16\n");
    text_print(&text, "define internal %s @%s() {\n", pointer, declared->name);
    for (const Field *field = fields; field->count; field++)
        write_field(&text, field);
    text_print(&text, "  ret %s addrspacecast (ptr @record to %s)\n}\n", pointer, pointer);
    for (const Field *field = fields; field->count; field++) {
        if (field->function)
            text_print(&text, "declare i%u @%s(i32)\n", field->bits, field->function);
    }
    return library_load(supply_open(module, &text), declared->name);
}

/* The careful choice of each, which suits any device. Returns false if `name` is none of them. */
static bool find_setting(const IrModule *module, const char *name, uint32_t *value)
{
    const struct {
        const char *name;
        uint32_t value;
    } settings[] = {{"finite_only_opt", 0},
                    {"unsafe_math_opt", 0},
                    {"daz_opt", 0},
                    {"correctly_rounded_sqrt32", 1},
                    {"ISA_version", 9000},
                    {"ABI_version", code_object_version(module)},
                    {"wavefrontsize64", !module->amd.has_narrow_waves}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        *value = settings[i].value;
        if (strcmp(name, settings[i].name) == 0)
            return true;
    }
    return false;
}

IrSymbol *supply_rocm_setting(IrModule *module, const IrSymbol *declared)
{
    const char *name = text_after(declared->name, "__oclc_");
    uint32_t value = 0;
    if (!name || !declared->type || declared->type->kind != TYPE_INTEGER ||
        !find_setting(module, name, &value))
        return NULL;
    Text text = {.arena = module->arena};
    text_print(&text, "@%s = internal addrspace(%u) constant i%u %u\n", declared->name,
               declared->address_space, declared->type->bits, value);
    return library_load(supply_open(module, &text), declared->name);
}
