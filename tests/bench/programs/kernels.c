/* bench_kernels ROUNDS WIDTH HEIGHT GROUP_WIDTH GROUP_HEIGHT MODULE...: times versions of one kernel in turn.
 *
 * The first module gives its interface to those that have none. Each resource is read from the file of its
 * name in the current folder. After a module's first run, its `result` buffer is saved as MODULE.result.
 * Prints "first:MODULE SECONDS" for that run, which includes the driver's compiler, and "MODULE SECONDS" for
 * each later one. */
#include "files.h"
#include "support.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_MODULE_ARGUMENT = 6, MOST_VERSIONS = 8, MOST_RESOURCES = 16 };

typedef struct Input {
    const ll2spv_resource *resource;
    void *bytes;
    size_t size;
    ll2spv_buffer *buffer; /* All versions share it, so that none gains from where its memory lies. */
} Input;

typedef struct Version {
    const char *path;
    ll2spv_module *module;
    ll2spv_dispatch *dispatch;
} Version;

typedef struct Bench {
    ll2spv_device *device;
    uint32_t global[2], local[2];
    Input inputs[MOST_RESOURCES];
    size_t input_count;
    const Input *result;
    Version versions[MOST_VERSIONS];
    size_t version_count;
} Bench;

static void read_inputs(Bench *bench, const ll2spv_module *module)
{
    const ll2spv_resource *resource;
    while ((resource = ll2spv_module_get_resource(module, bench->input_count))) {
        REQUIRE(bench->input_count < MOST_RESOURCES);
        Input *input = &bench->inputs[bench->input_count++];
        input->resource = resource;
        input->bytes = read_whole_file(resource->name, &input->size);
        if (resource->kind == LL2SPV_RESOURCE_BUFFER)
            REQUIRE_OK(ll2spv_buffer_create(bench->device, NULL, input->size, &input->buffer, &error));
        if (strcmp(resource->name, "result") == 0)
            bench->result = input;
    }
    REQUIRE(bench->result);
}

static void set_input(ll2spv_dispatch *dispatch, const Input *input)
{
    const char *name = input->resource->name;
    if (input->buffer) {
        REQUIRE_OK(ll2spv_buffer_write(input->buffer, 0, input->bytes, input->size, &error));
        REQUIRE_OK(ll2spv_dispatch_set_buffer(dispatch, name, input->buffer, &error));
    } else {
        REQUIRE_OK(ll2spv_dispatch_set_bytes(dispatch, name, input->bytes, input->size, &error));
    }
}

static void save_result(const Input *result, const char *module_path)
{
    char path[PATH_MAX];
    void *bytes = malloc(result->size);
    REQUIRE(bytes);
    REQUIRE_OK(ll2spv_buffer_read(result->buffer, 0, bytes, result->size, &error));
    snprintf(path, sizeof path, "%s.result", module_path);
    REQUIRE(write_file(path, bytes, result->size));
    free(bytes);
}

static void run_first(const Bench *bench, Version *version)
{
    REQUIRE_OK(ll2spv_dispatch_create(bench->device, version->module, &version->dispatch, &error));
    REQUIRE_OK(ll2spv_dispatch_set_size(version->dispatch, 2, bench->global, bench->local, &error));
    for (size_t i = 0; i < bench->input_count; i++)
        set_input(version->dispatch, &bench->inputs[i]);
    double start = cpu_seconds();
    REQUIRE_OK(ll2spv_dispatch_run(version->dispatch, 0, NULL, &error));
    printf("first:%s %.9f\n", version->path, cpu_seconds() - start);
    save_result(bench->result, version->path);
}

/* A GPU has timestamps. For a software driver, CPU time is steadier. */
static double time_run(ll2spv_device *device, ll2spv_dispatch *dispatch)
{
    bool is_software = ll2spv_device_get_info(device)->properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    double device_seconds = 0;
    double start = cpu_seconds();
    REQUIRE_OK(ll2spv_dispatch_run(dispatch, 0, is_software ? NULL : &device_seconds, &error));
    return is_software ? cpu_seconds() - start : device_seconds;
}

static void destroy(const Bench *bench)
{
    for (size_t i = 0; i < bench->version_count; i++) {
        ll2spv_dispatch_destroy(bench->versions[i].dispatch);
        ll2spv_module_destroy(bench->versions[i].module);
    }
    for (size_t i = 0; i < bench->input_count; i++) {
        ll2spv_buffer_destroy(bench->inputs[i].buffer);
        free(bench->inputs[i].bytes);
    }
    ll2spv_device_destroy(bench->device);
}

int main(int argc, char **argv)
{
    if (argc <= FIRST_MODULE_ARGUMENT || argc > FIRST_MODULE_ARGUMENT + MOST_VERSIONS)
        give_up("usage", "bench_kernels ROUNDS WIDTH HEIGHT GROUP_WIDTH GROUP_HEIGHT MODULE...");
    uint32_t rounds = parse_count(argv[1]);
    Bench bench = {.device = open_device(),
                   .global = {parse_count(argv[2]), parse_count(argv[3])},
                   .local = {parse_count(argv[4]), parse_count(argv[5])},
                   .version_count = (size_t)argc - FIRST_MODULE_ARGUMENT};

    for (size_t i = 0; i < bench.version_count; i++) {
        const char *path = argv[FIRST_MODULE_ARGUMENT + i];
        const Interface *fallback = i ? module_interface(bench.versions[0].module) : NULL;
        bench.versions[i] = (Version){.path = path, .module = load_module(path, fallback)};
    }
    read_inputs(&bench, bench.versions[0].module);
    for (size_t i = 0; i < bench.version_count; i++)
        run_first(&bench, &bench.versions[i]);
    for (uint32_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < bench.version_count; i++)
            printf("%s %.9f\n", bench.versions[i].path, time_run(bench.device, bench.versions[i].dispatch));
    }
    destroy(&bench);
    return EXIT_SUCCESS;
}
