/* A hash of bytes, for finding them and for noticing damage. It is no defence against forgery. */
#ifndef LL2SPV_RUNTIME_VULKAN_DIGEST_H
#define LL2SPV_RUNTIME_VULKAN_DIGEST_H

#include <stddef.h>
#include <stdint.h>

uint64_t digest_bytes(const void *bytes, size_t size);

#endif
