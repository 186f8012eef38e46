/* How the runtime reports failure, and how it reads the caller's structs. */
#ifndef LL2SPV_RUNTIME_VULKAN_STATUS_H
#define LL2SPV_RUNTIME_VULKAN_STATUS_H

#include "ll2spv_runtime.h"

#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the calling function if `call` fails. A constructor stores each object in its result as soon
 * as it exists, so that the destructor is the only clean-up that it needs. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        ll2spv_status tried = (call);                                                                        \
        if (tried != LL2SPV_OK)                                                                              \
            return tried;                                                                                    \
    } while (0)

/* Calls a Vulkan function, and gives its result as a status whose message names it. */
#define VULKAN(error, function, ...) status_of_vulkan(error, #function, function(__VA_ARGS__))

/* The same for a function that ends in an allocator and the handle to create. Vulkan leaves that undefined on
 * failure, but destructors need it to be null. */
#define CREATE(error, handle, function, ...)                                                                 \
    status_of_creation(VULKAN(error, function, __VA_ARGS__, NULL, handle), handle, sizeof *(handle))

/* Writes the message and gives `status`. As a macro, it lets analysers see that the result is a failure. */
#define FAIL(error, status, ...) (status_describe(error, __VA_ARGS__), (status))
#define FAIL_OUT_OF_MEMORY(error) FAIL(error, LL2SPV_ERROR_OUT_OF_MEMORY, "out of memory")

#if defined(__GNUC__)
__attribute__((format(printf, 2, 3)))
#endif
void status_describe(ll2spv_error *error, const char *format, ...);

ll2spv_status status_of_vulkan(ll2spv_error *error, const char *function, VkResult result);

ll2spv_status status_of_creation(ll2spv_status status, void *handle, size_t handle_size);

typedef enum CopyFault { COPY_FAULT_NONE, COPY_FAULT_NO_SIZE, COPY_FAULT_UNKNOWN_FIELD } CopyFault;

/* Copies a struct that starts with its size, from any release, into this release's. Fields that the caller
 * does not have become zero; fields that only the caller has must be zero. `given` may be NULL.
 * A new field must start at or past the struct's old size: a caller need not have zeroed the padding. */
CopyFault status_copy_sized(void *copy, size_t size, const void *given);

/* The same, with a fault put into words. */
ll2spv_status status_copy_options(void *options, size_t size, const void *given, ll2spv_error *error);

/* The same for a struct whose size is given apart. Returns false if it sets a field that we do not have. */
bool status_copy_struct(void *copy, size_t size, const void *given, size_t given_size);

#endif
