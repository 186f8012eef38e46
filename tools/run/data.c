#include "data.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/values.h"
#include "files.h"
#include "npy.h"
#include "picture.h"
#include "support/text.h"

const char *data_read_file(Arena *arena, const char *path, size_t *size)
{
    char *bytes = NULL;
    if (!read_file(path, &bytes, size))
        quit(LL2SPV_CHECK_REFUSED, "cannot read '%s': %s", path, strerror(errno));
    const char *copy = arena_string(arena, bytes, *size);
    free(bytes);
    return copy;
}

void data_write_file(Arena *arena, const char *path, const void *bytes, size_t size)
{
    if (!write_file(path, bytes, size))
        fail_at(arena->context, 0, "cannot write '%s': %s", path, strerror(errno));
}

/* Whether the name promises numbers in a format that the command neither reads nor writes. */
static bool names_other_format(const char *path)
{
    static const char *const suffixes[] = {".bmp", ".csv",  ".exr", ".gif", ".gz",   ".h5", ".jpeg",
                                           ".jpg", ".json", ".mat", ".npz", ".pkl",  ".pt", ".safetensors",
                                           ".tif", ".tiff", ".tsv", ".txt", ".xlsx", ".zip"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (has_suffix(path, suffixes[i]))
            return true;
    }
    return false;
}

/* A kernel may well hash or parse such a file, but not as floats. */
static void question_other_format(const char *path, Use use, const char *name)
{
    const char *advice = "save its numbers with numpy.save(), or name it .bin if its bytes are meant";
    if (element_is_float(use.element))
        quit(LL2SPV_CHECK_REFUSED, "'%s' takes floats, and the format of '%s' is not read; %s", name, path,
             advice);
    if (use.element != ELEMENT_I8)
        fprintf(stderr, "warning: '%s' is not decoded, so '%s' gets its raw bytes; %s\n", path, name, advice);
}

/* An array is known by its contents too, since it may come through a pipe. So is a picture, but only for a
 * texture, since a kernel may want the file itself. */
static void read_input_file(Arena *arena, const ll2spv_check_job *job, const char *path,
                            ll2spv_check_input *input)
{
    input->bytes = data_read_file(arena, path, &input->size);
    if (has_suffix(path, ".npy") || npy_has_magic(input->bytes, input->size)) {
        Array array = npy_decode(arena, path, input->bytes, input->size);
        array_fit(arena, &array, use_find(job, input->name), input);
    } else if (has_suffix(path, ".png") ||
               (picture_has_magic(input->bytes, input->size) && use_find(job, input->name).format)) {
        picture_decode(arena, path, use_find(job, input->name), input);
    } else if (has_suffix(path, ".npz") || has_suffix(path, ".npy.gz")) {
        quit(LL2SPV_CHECK_REFUSED, "'%s' is an archive; unpack it, and give one .npy file", path);
    } else if (names_other_format(path)) {
        question_other_format(path, use_find(job, input->name), input->name);
    }
}

static ll2spv_check_input read_input(Arena *arena, const ll2spv_check_job *job, Assignment assignment)
{
    ll2spv_check_input input = {.name = assignment.name,
                                .flags = assignment.is_buffer ? LL2SPV_CHECK_INPUT_EXTRA_BUFFER : 0};
    const char *path = text_after(assignment.value, "@");
    if (path)
        read_input_file(arena, job, path, &input);
    else
        input.text = assignment.value;
    const char *fault = check_input_fault(arena, &input);
    if (fault)
        quit(LL2SPV_CHECK_MISUSED, "%s", fault);
    return input;
}

void data_read_inputs(Arena *arena, Options *options)
{
    LIST(ll2spv_check_input) inputs = {0};
    for (uint32_t i = 0; i < options->settings.count; i++)
        LIST_PUSH(arena, inputs, read_input(arena, &options->job, options->settings.items[i]));
    for (uint32_t i = 0; i < options->traits.count; i++)
        LIST_PUSH(arena, inputs, options->traits.items[i]);
    options->job.inputs = inputs.items;
    options->job.input_count = inputs.count;
    options->job.input_size = sizeof *inputs.items;
}

uint32_t data_find(const CheckResults *results, const char *name)
{
    const Resource *resource = interface_find(results->interface, name);
    if (!resource)
        quit(LL2SPV_CHECK_MISUSED, "@%s has no resource '%s'", results->interface->name, name);
    if (resource->kind == RESOURCE_LOCAL || resource->kind == RESOURCE_SAMPLER)
        quit(LL2SPV_CHECK_MISUSED,
             "'%s' is not a buffer, an image or a value, so it cannot be saved or printed", name);
    return (uint32_t)(resource - results->interface->resources);
}

void data_save(Arena *arena, const Options *options, const CheckResults *results, Assignment save)
{
    uint32_t index = data_find(results, save.name);
    const Resource *resource = &results->interface->resources[index];
    const CheckBuffer *buffer = &results->buffers[index];
    if (has_suffix(save.value, ".png") && buffer->texture) {
        picture_save_image(arena, save.value, use_find(&options->job, save.name), buffer);
    } else if (has_suffix(save.value, ".png")) {
        if (!(options->job.flags & LL2SPV_CHECK_JOB_PIXELS) || resource->kind != RESOURCE_OUTPUT)
            quit(LL2SPV_CHECK_MISUSED, "only an image, or the output of --image, can be saved as a picture");
        picture_save_output(arena, save.value, &results->grid, buffer, resource->stride);
    } else if (has_suffix(save.value, ".npy")) {
        npy_save(arena, save.value, buffer);
    } else {
        if (names_other_format(save.value))
            fprintf(stderr, "warning: '%s' gets raw bytes; name it .npy for an array\n", save.value);
        data_write_file(arena, save.value, buffer->bytes, buffer->size);
    }
}

ValueType data_type_of(const CheckBuffer *buffer)
{
    ValueType type = value_type_of(buffer->element);
    ChannelKind kind = buffer->texture ? texel_formats[buffer->texture->format].kind : CHANNEL_FLOAT;
    if (kind != CHANNEL_FLOAT)
        type.kind = kind == CHANNEL_INT || kind == CHANNEL_SNORM ? 'i' : 'u';
    return type;
}
