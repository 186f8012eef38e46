// The public headers and an embedded shader compile as C++, and the libraries' functions link by their C
// names.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <ll2spv.h>
#include <ll2spv_check.h>
#include <ll2spv_runtime.h>

#include "embedded.h"

int main()
{
    std::printf("ll2spv %s\n", ll2spv_version());
    ll2spv_check_destroy(nullptr);
    ll2spv_module *module = nullptr;
    if (ll2spv_module_load(embedded, sizeof embedded / sizeof *embedded, &module, nullptr) != LL2SPV_OK)
        return EXIT_FAILURE;

    const uint32_t spirv_1_5 = 0x00010500;
    const bool has_options = embedded[1] == spirv_1_5;
    const bool has_entry = std::strcmp(ll2spv_module_get_resource(module, 0)->name, "left") == 0;
    ll2spv_module_destroy(module);
    return has_options && has_entry ? EXIT_SUCCESS : EXIT_FAILURE;
}
