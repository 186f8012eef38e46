/* Loading modules: sound, damaged and foreign. */
#include "runtime/vulkan/module_interface.h"
#include "support.h"

#include <string.h>

static ll2spv_status try_words(const uint32_t *words, size_t count)
{
    ll2spv_module *module;
    ll2spv_status status = ll2spv_module_load(words, count, &module, &error);
    EXPECT((status == LL2SPV_OK) == (module != NULL));
    ll2spv_module_destroy(module);
    return status;
}

static void describes_resources(void)
{
    ll2spv_module *module = load_shader("scale", SCALE_RECORDS);
    const ll2spv_resource *values = ll2spv_module_get_resource(module, 0);
    EXPECT(values->kind == LL2SPV_RESOURCE_BUFFER && values->access == LL2SPV_ACCESS_READ);
    EXPECT(values->parameter == 0 && values->maximum_size == 65536);
    EXPECT(ll2spv_module_get_resource(module, 1)->binding == UINT32_MAX);
    EXPECT(strcmp(ll2spv_module_get_resource(module, 2)->name, "not used") == 0);
    EXPECT(ll2spv_module_get_resource(module, 4)->stride == 4);
    EXPECT(!ll2spv_module_get_resource(module, 5));
    ll2spv_module_destroy(module);

    module = load_shader("state", STATE_RECORDS);
    EXPECT(ll2spv_module_get_resource(module, 2) && !ll2spv_module_get_resource(module, 3));
    EXPECT(module_interface(module)->data_size == 2 && module_interface(module)->data[0] == 10);
    ll2spv_module_destroy(module);
}

static void skips_what_it_does_not_know(void)
{
    Spirv spirv = read_shader(
        "scale", MODULE_RECORD("argument_bytes=20 colour=blue") "ll2spv.resourceful\n" SCALE_RESOURCES);
    EXPECT_OK(try_words(spirv.words, spirv.count));
}

static void refuses_wrong_records(void)
{
#define WITH(fields) SCALE_RECORDS "ll2spv.resource " fields "\n"
    static const struct {
        const char *records, *message;
    } cases[] = {
        {"", "no interface records"},
        {"ll2spv.module version=3 stage=mesh name=a\n", "version 3"},
        {"ll2spv.module stage=compute descriptor_set=0 name=a\n", "no version"},
        {"ll2spv.module version=1 stage=vertex descriptor_set=0 name=a\n", "not a vertex shader"},
        {"ll2spv.module version=1 stage=compute descriptor_set=1 name=a\n", "of set 0"},
        {MODULE_RECORD("local_x=4"), "local size is 4,0,0"},
        {MODULE_RECORD("argument_bytes=4294967296"), "'argument_bytes=4294967296'"},
        {MODULE_RECORD("argument_bytes=132") SCALE_RESOURCES, "push constants"},
        {MODULE_RECORD("argument_bytes=16") SCALE_RESOURCES, "'factor' lies outside"},
        {MODULE_RECORD(""), "binding 0, which is not in the interface"},
        {MODULE_RECORD("") "ll2spv.resource kind=constants binding=0 access=read name=a\n",
         "as a storage buffer, but 'a' is a uniform buffer"},
        {WITH("kind=buffer access=read"), "no name"},
        {WITH("kind=tensor access=read name=a"), "'kind=tensor'"},
        {WITH("kind=buffer binding=2 name=a"), "no access"},
        {WITH("kind=buffer access=read name=a"), "no binding"},
        {WITH("kind=buffer binding=256 access=read name=a"), "wrong binding"},
        {WITH("kind=buffer binding=81 access=read name=a\tb"), "'a?b' shares its binding"},
        {WITH("kind=value offset=4294967295 size=2 access=read name=a"), "outside"},
        {WITH("kind=local specialization=2 access=read name=a"), "specialisation"},
        {WITH("kind=texture binding=96 access=read name=a"), "no shape"},
        {WITH("kind=globals binding=88 size=1 access=read name=a") "ll2spv.data 0000\n", "smaller than"},
        {SCALE_RECORDS "ll2spv.data 123\n", "hexadecimal"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Spirv spirv = read_shader("scale", cases[i].records);
        EXPECT_REFUSED(try_words(spirv.words, spirv.count), MODULE, cases[i].message);
    }
}

static void survives_damaged_words(void)
{
    EXPECT_REFUSED(try_words(NULL, 0), MODULE, "not SPIR-V");
    EXPECT_REFUSED(try_words(&(uint32_t){0x03022307}, 1), MODULE, "byte order");

    Spirv spirv = read_shader("state", STATE_RECORDS);
    for (size_t count = 1; count < spirv.count; count++)
        EXPECT_REFUSED(try_words(spirv.words, count), MODULE, "damaged");
    for (size_t i = 0; i < spirv.count; i++) {
        for (int bit = 0; bit < 32; bit++) {
            spirv.words[i] ^= 1u << bit;
            ll2spv_status status = try_words(spirv.words, spirv.count);
            EXPECT(status == LL2SPV_OK || status == LL2SPV_ERROR_MODULE);
            spirv.words[i] ^= 1u << bit;
        }
    }
}

static void fits_an_interface_to_a_foreign_module(void)
{
    ll2spv_module *original = load_shader("scale", SCALE_RECORDS);
    ll2spv_module *module;
    Spirv spirv = read_shader("state", "");
    EXPECT_REFUSED(module_load_foreign(spirv.words, spirv.count, module_interface(original), &module, &error),
                   MODULE, "not in the interface");

    spirv = read_shader("twin", "");
    EXPECT_OK(module_load_foreign(spirv.words, spirv.count, module_interface(original), &module, &error));
    ll2spv_module_destroy(original);
    const Interface *interface = module_interface(module);
    EXPECT(interface->local_size[0] == 4 && interface->local_size[2] == 1 && !interface->partial_groups);
    EXPECT(interface_find(interface, "cb0")->access == ACCESS_NONE);
    EXPECT(interface_find(interface, "output")->access == ACCESS_WRITE);
    ll2spv_module_destroy(module);
}

static void describes_its_entry(void)
{
    ll2spv_module *module = load_shader("scale", SCALE_RECORDS);
    const ll2spv_entry_info *entry = ll2spv_module_get_entry(module);
    EXPECT(strcmp(entry->name, "test") == 0 && !entry->local_size[0] && !entry->group_invocations &&
           !entry->workgroup_bytes && !entry->workgroup_stride);
    ll2spv_module_destroy(module);

    module = load_shader("scale", MODULE_RECORD("argument_bytes=20 local_x=8 local_y=4 local_z=2 "
                                                "workgroup_bytes=96 workgroup_stride=12") SCALE_RESOURCES);
    entry = ll2spv_module_get_entry(module);
    EXPECT(entry->local_size[0] == 8 && entry->local_size[1] == 4 && entry->local_size[2] == 2);
    EXPECT(entry->group_invocations == 64 && entry->workgroup_bytes == 96 && entry->workgroup_stride == 12);
    ll2spv_module_destroy(module);
}

int main(void)
{
    describes_its_entry();
    describes_resources();
    skips_what_it_does_not_know();
    refuses_wrong_records();
    survives_damaged_words();
    fits_an_interface_to_a_foreign_module();
    return 0;
}
