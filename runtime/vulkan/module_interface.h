/* What the project's own code may do with a module beyond the public header. */
#ifndef LL2SPV_RUNTIME_VULKAN_MODULE_INTERFACE_H
#define LL2SPV_RUNTIME_VULKAN_MODULE_INTERFACE_H

#include "interface/interface.h"
#include "ll2spv_runtime.h"

/* Lives as long as the module. */
const Interface *module_interface(const ll2spv_module *module);

/* As ll2spv_module_load(), but SPIR-V with no interface records, such as a GLSL twin, takes a copy of
 * `fallback` for its interface. Each binding that it declares must be there with the right descriptor type.
 * The copy is adjusted to the module: a fixed local size becomes the required one, `access` follows what is
 * declared, and groups are never partial unless the module can read the global size. */
ll2spv_status module_load_foreign(const uint32_t *words, size_t word_count, const Interface *fallback,
                                  ll2spv_module **module, ll2spv_error *error);

#endif
