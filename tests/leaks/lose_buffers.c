/* Leaks on purpose: keeping the driver loaded must not hide what our own code loses. */
#include <stdlib.h>

#include "ll2spv_runtime.h"

/* Several, since a stale word on the stack may still point at the last. */
enum { LOST_BUFFERS = 4 };

int main(void)
{
    ll2spv_device *device = NULL;
    if (ll2spv_device_open(NULL, &device, NULL) != LL2SPV_OK)
        return EXIT_FAILURE;
    for (int i = 0; i < LOST_BUFFERS; i++) {
        ll2spv_buffer *buffer = NULL;
        if (ll2spv_buffer_create(device, &i, sizeof i, &buffer, NULL) != LL2SPV_OK)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
