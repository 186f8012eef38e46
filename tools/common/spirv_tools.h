/* Khronos' validator and disassembler. What they return is the caller's to free. */
#ifndef LL2SPV_TOOLS_SPIRV_TOOLS_H
#define LL2SPV_TOOLS_SPIRV_TOOLS_H

#include <stddef.h>
#include <stdint.h>

/* Returns NULL if the module is valid for the first Vulkan that takes its version, and otherwise why not. */
char *spirv_validate(const uint32_t *words, size_t count);

/* Indented, with names for ids and no header. Returns NULL if the words cannot be decoded. */
char *spirv_disassemble(const uint32_t *words, size_t count);

#endif
