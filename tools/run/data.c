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

enum { MOST_ZEROS = 1 << 30 };

const char *data_read_file(Arena *arena, const char *path, size_t *size)
{
    char *bytes = NULL;
    if (!read_file(path, &bytes, size))
        quit(CHECK_REFUSED, "cannot read '%s': %s", path, strerror(errno));
    const char *copy = arena_string(arena, bytes, *size);
    free(bytes);
    return copy;
}

void data_write_file(Arena *arena, const char *path, const void *bytes, size_t size)
{
    if (!write_file(path, bytes, size))
        fail_at(arena->context, 0, "cannot write '%s': %s", path, strerror(errno));
}

static void read_list(Arena *arena, const char *text, CheckSetting *setting)
{
    const char *fault = check_parse_list(arena, text, setting);
    if (fault)
        quit(CHECK_MISUSED, "%s", fault);
}

static void read_zeros(Arena *arena, const char *text, CheckSetting *setting)
{
    uint64_t size = 0;
    const char *end = value_parse(text, (ValueType){'u', sizeof size}, &size);
    if (!end || *end || size > MOST_ZEROS)
        quit(CHECK_MISUSED, "zeros: takes a number of bytes up to %d, not '%s'", MOST_ZEROS, text);
    setting->size = (size_t)size;
    setting->bytes = arena_allocate(arena, setting->size, 1);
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
        quit(CHECK_REFUSED, "'%s' takes floats, and the format of '%s' is not read; %s", name, path, advice);
    if (use.element != ELEMENT_I8)
        fprintf(stderr, "warning: '%s' is not decoded, so '%s' gets its raw bytes; %s\n", path, name, advice);
}

/* An array is known by its contents too, since it may come through a pipe. So is a picture, but only for a
 * texture, since a kernel may want the file itself. */
static void read_setting_file(Arena *arena, const CheckJob *job, const char *path, CheckSetting *setting)
{
    setting->bytes = data_read_file(arena, path, &setting->size);
    if (has_suffix(path, ".npy") || npy_has_magic(setting->bytes, setting->size)) {
        Array array = npy_decode(arena, path, setting->bytes, setting->size);
        array_fit(arena, &array, use_find(job, setting->name), setting);
    } else if (has_suffix(path, ".png") ||
               (picture_has_magic(setting->bytes, setting->size) && use_find(job, setting->name).format)) {
        picture_decode(arena, path, use_find(job, setting->name), setting);
    } else if (has_suffix(path, ".npz") || has_suffix(path, ".npy.gz")) {
        quit(CHECK_REFUSED, "'%s' is an archive; unpack it, and give one .npy file", path);
    } else if (names_other_format(path)) {
        question_other_format(path, use_find(job, setting->name), setting->name);
    }
}

static CheckSetting read_setting(Arena *arena, const CheckJob *job, Assignment assignment)
{
    CheckSetting setting = {.name = assignment.name, .is_buffer = assignment.is_buffer};
    const char *path = text_after(assignment.value, "@");
    const char *zeros = text_after(assignment.value, "zeros:");
    if (path)
        read_setting_file(arena, job, path, &setting);
    else if (zeros)
        read_zeros(arena, zeros, &setting);
    else if (!check_parse_pointer(arena, assignment.value, &setting))
        read_list(arena, assignment.value, &setting);
    return setting;
}

CheckSetting *data_read_settings(Arena *arena, const Options *options)
{
    CheckSetting *settings = NEW_ARRAY(arena, CheckSetting, options->settings.count);
    for (uint32_t i = 0; i < options->settings.count; i++)
        settings[i] = read_setting(arena, &options->job, options->settings.items[i]);
    return settings;
}

uint32_t data_find(const CheckReport *report, const char *name)
{
    const Resource *resource = interface_find(report->interface, name);
    if (!resource)
        quit(CHECK_MISUSED, "@%s has no resource '%s'", report->interface->name, name);
    if (resource->kind == RESOURCE_LOCAL || resource->kind == RESOURCE_SAMPLER)
        quit(CHECK_MISUSED, "'%s' is not a buffer, an image or a value, so it cannot be saved or printed",
             name);
    return (uint32_t)(resource - report->interface->resources);
}

void data_save(Arena *arena, const Options *options, const CheckReport *report, Assignment save)
{
    uint32_t index = data_find(report, save.name);
    const Resource *resource = &report->interface->resources[index];
    const CheckBuffer *buffer = &report->buffers[index];
    if (has_suffix(save.value, ".png") && buffer->texture) {
        picture_save_image(arena, save.value, use_find(&options->job, save.name), buffer);
    } else if (has_suffix(save.value, ".png")) {
        if (!options->job.is_image || resource->kind != RESOURCE_OUTPUT)
            quit(CHECK_MISUSED, "only an image, or the output of --image, can be saved as a picture");
        picture_save_output(arena, save.value, &report->grid, buffer, resource->stride);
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
