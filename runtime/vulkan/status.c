#include "status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct {
    VkResult result;
    ll2spv_status status;
    const char *meaning;
} vulkan_results[] = {
    {VK_ERROR_OUT_OF_HOST_MEMORY, LL2SPV_ERROR_OUT_OF_MEMORY, "out of memory"},
    {VK_ERROR_OUT_OF_DEVICE_MEMORY, LL2SPV_ERROR_OUT_OF_MEMORY, "out of device memory"},
    {VK_ERROR_TOO_MANY_OBJECTS, LL2SPV_ERROR_OUT_OF_MEMORY, "too many Vulkan objects"},
    {VK_ERROR_DEVICE_LOST, LL2SPV_ERROR_DEVICE_LOST, "the device was lost"},
    {VK_ERROR_INCOMPATIBLE_DRIVER, LL2SPV_ERROR_NO_DEVICE, "no Vulkan driver was found"},
    {VK_ERROR_LAYER_NOT_PRESENT, LL2SPV_ERROR_VULKAN, "a Vulkan layer is not installed"},
    {VK_ERROR_INITIALIZATION_FAILED, LL2SPV_ERROR_VULKAN, "the driver failed to initialise"},
};

void status_describe(ll2spv_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);

    /* Names come from the module, and may hold anything. */
    for (char *character = error->message; *character; character++) {
        if ((unsigned char)*character < ' ')
            *character = '?';
    }
}

ll2spv_status status_of_vulkan(ll2spv_error *error, const char *function, VkResult result)
{
    if (result >= VK_SUCCESS)
        return LL2SPV_OK;
    for (size_t i = 0; i < COUNT_OF(vulkan_results); i++) {
        if (vulkan_results[i].result == result)
            return FAIL(error, vulkan_results[i].status, "%s (%s)", vulkan_results[i].meaning, function);
    }
    return FAIL(error, LL2SPV_ERROR_VULKAN, "%s failed with VkResult %d", function, (int)result);
}

ll2spv_status status_of_creation(ll2spv_status status, void *handle, size_t handle_size)
{
    if (status != LL2SPV_OK)
        memset(handle, 0, handle_size);
    return status;
}

bool status_copy_struct(void *copy, size_t size, const void *given, size_t given_size)
{
    memset(copy, 0, size);
    for (size_t i = size; i < given_size; i++) {
        if (((const uint8_t *)given)[i])
            return false;
    }
    if (given_size)
        memcpy(copy, given, given_size < size ? given_size : size);
    return true;
}

CopyFault status_copy_sized(void *copy, size_t size, const void *given)
{
    size_t given_size = given ? *(const size_t *)given : 0;
    if (!status_copy_struct(copy, size, given, given_size))
        return COPY_FAULT_UNKNOWN_FIELD;
    return given && given_size < sizeof given_size ? COPY_FAULT_NO_SIZE : COPY_FAULT_NONE;
}

ll2spv_status status_copy_options(void *options, size_t size, const void *given, ll2spv_error *error)
{
    CopyFault fault = status_copy_sized(options, size, given);
    if (fault == COPY_FAULT_UNKNOWN_FIELD)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "an option is set that needs a newer ll2spv runtime");
    if (fault == COPY_FAULT_NO_SIZE)
        return FAIL(error, LL2SPV_ERROR_ARGUMENT, "the `size` field must be set to the size of its struct");
    return LL2SPV_OK;
}
