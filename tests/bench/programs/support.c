#include "support.h"

#include "files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

ll2spv_error error;

_Noreturn void give_up(const char *subject, const char *reason)
{
    fprintf(stderr, "%s: %s\n", subject, reason);
    _Exit(EXIT_FAILURE);
}

double cpu_seconds(void)
{
    struct timespec now;
    REQUIRE(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now) == 0);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

uint32_t parse_count(const char *text)
{
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    if (*end || count == 0 || count > UINT32_MAX)
        give_up(text, "not a count");
    return (uint32_t)count;
}

void *read_whole_file(const char *path, size_t *size)
{
    char *data;
    if (!read_file(path, &data, size))
        give_up(path, strerror(errno));
    return data;
}

ll2spv_module *load_module(const char *path, const Interface *fallback)
{
    size_t size;
    uint32_t *words = read_whole_file(path, &size);
    ll2spv_module *module;
    REQUIRE_OK(module_load_foreign(words, size / sizeof *words, fallback, &module, &error));
    free(words);
    return module;
}

ll2spv_device *open_device(void)
{
    ll2spv_device *device;
    REQUIRE_OK(ll2spv_device_open(NULL, &device, &error));
    const ll2spv_device_info *info = ll2spv_device_get_info(device);
    printf("device %s, %s\n", info->name, info->driver);
    return device;
}
