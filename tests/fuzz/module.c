/* libFuzzer target: the runtime's module loader. It gives a module or a reason, never both or neither. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "ll2spv_runtime.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t *words = malloc(size + 1); /* For its alignment, and so that a read past the end is caught. */
    if (!words)
        return 0;
    memcpy(words, data, size);
    ll2spv_module *module = NULL;
    ll2spv_error error = {0};
    bool is_loaded = ll2spv_module_load(words, size / 4, &module, &error) == LL2SPV_OK;
    free(words);
    if (is_loaded != (module != NULL) || is_loaded == (strlen(error.message) != 0))
        abort();
    for (size_t i = 0; module && ll2spv_module_get_resource(module, i); i++) {
        const ll2spv_resource *resource = ll2spv_module_get_resource(module, i);
        if (strlen(resource->name) > size)
            abort();
    }
    ll2spv_module_destroy(module);
    return 0;
}
