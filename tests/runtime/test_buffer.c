/* Choosing a device, and moving bytes to and from it with and without staging. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void note_device(const ll2spv_device_info *info, void *context)
{
    snprintf(context, VK_MAX_PHYSICAL_DEVICE_NAME_SIZE, "%s", info->name);
}

static ll2spv_status try_select(const char *select, const char *expected_name)
{
    ll2spv_device *device;
    ll2spv_status status = ll2spv_device_open(
        &(ll2spv_device_options){sizeof(ll2spv_device_options), select, 0}, &device, &error);
    EXPECT(!device || !expected_name || strcmp(ll2spv_device_get_info(device)->name, expected_name) == 0);
    ll2spv_device_destroy(device);
    return status;
}

static void selects_devices(void)
{
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE] = "";
    EXPECT_OK(ll2spv_device_list(note_device, name, &error));
    EXPECT(*name);
    EXPECT_OK(try_select(name + 1, name));
    EXPECT_OK(try_select("0", NULL));
    EXPECT_REFUSED(try_select("99", NULL), NO_DEVICE, "'99'");
    EXPECT_REFUSED(try_select("abacus", NULL), NO_DEVICE, "'abacus'");
}

static void reads_options_of_other_releases(void)
{
    struct {
        ll2spv_device_options known;
        size_t unknown;
    } newer = {{.size = sizeof newer}, 1};
    ll2spv_device *device;
    EXPECT_REFUSED(ll2spv_device_open(&newer.known, &device, &error), ARGUMENT, "newer");
    EXPECT_REFUSED(ll2spv_device_open(&(ll2spv_device_options){0}, &device, &error), ARGUMENT, "`size`");

    ll2spv_device_options older = {offsetof(ll2spv_device_options, select), "not read", 0};
    EXPECT_OK(ll2spv_device_open(&older, &device, &error));
    ll2spv_device_destroy(device);
}

static void keeps_bytes(ll2spv_device *device)
{
    const size_t size = (9 << 20) + 3; /* More than two staging buffers, and not whole words. */
    uint8_t *bytes = malloc(2 * size);
    EXPECT(bytes);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(i % 251);
    ll2spv_buffer *buffer = create_buffer(device, bytes, size);
    EXPECT_OK(ll2spv_buffer_write(buffer, 5, "odd", 3, &error));
    memcpy(bytes + 5, "odd", 3);
    EXPECT_OK(ll2spv_buffer_read(buffer, 1, bytes + size, size - 1, &error));
    EXPECT(memcmp(bytes + 1, bytes + size, size - 1) == 0);

    EXPECT_REFUSED(ll2spv_buffer_read(buffer, size, bytes, 1, &error), ARGUMENT, "do not fit");
    EXPECT_REFUSED(ll2spv_buffer_write(buffer, SIZE_MAX, bytes, 2, &error), ARGUMENT, "do not fit");
    ll2spv_buffer_destroy(buffer);
    free(bytes);
}

static void creates_any_size(ll2spv_device *device)
{
    ll2spv_buffer *buffer = create_buffer(device, NULL, 0);
    EXPECT_OK(ll2spv_buffer_read(buffer, 0, NULL, 0, &error));
    ll2spv_buffer_destroy(buffer);

    buffer = create_buffer(device, NULL, 20);
    EXPECT(read_word(buffer, 0) == 0 && read_word(buffer, 4) == 0);
    ll2spv_buffer_destroy(buffer);

    EXPECT(ll2spv_buffer_create(device, NULL, SIZE_MAX, &buffer, NULL) == LL2SPV_ERROR_OUT_OF_MEMORY);
    EXPECT_REFUSED(ll2spv_buffer_create(device, NULL, SIZE_MAX - 64, &buffer, &error), OUT_OF_MEMORY,
                   "cannot allocate");
}

int main(void)
{
    selects_devices();
    reads_options_of_other_releases();
    for (uint32_t flags = 0; flags <= LL2SPV_DEVICE_FORCE_STAGING; flags++) {
        ll2spv_device *device = open_device(flags);
        keeps_bytes(device);
        creates_any_size(device);
        ll2spv_device_destroy(device);
    }
    return 0;
}
