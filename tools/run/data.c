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

void data_write_file(const char *path, const void *bytes, size_t size)
{
    if (!write_file(path, bytes, size))
        quit(CHECK_REFUSED, "cannot write '%s': %s", path, strerror(errno));
}

static void read_numbers(Arena *arena, const char *text, CheckSetting *setting)
{
    ValueType type;
    const char *at = value_parse_type(text, &type);
    if (!at || *at != ':')
        quit(CHECK_MISUSED, "the value of '%s' must be TYPE:v,v,... or zeros:BYTES or @FILE, not '%.40s'",
             setting->name, text);
    uint8_t *bytes = arena_allocate(arena, strlen(at), type.size);
    setting->bytes = bytes;
    while (*at) {
        const char *item = at + 1;
        uint64_t bits = 0;
        at = value_parse(item, type, &bits);
        at = at ? at + strspn(at, " \t") : NULL;
        if (!at || (*at && *at != ','))
            quit(CHECK_MISUSED, "'%.*s' in the value of '%s' is not a number of type %c%u",
                 (int)strcspn(item, ","), item, setting->name, type.kind, 8 * type.size);
        memcpy(bytes + setting->size, &bits, type.size);
        setting->size += type.size;
    }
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

static CheckSetting read_setting(Arena *arena, Assignment assignment)
{
    CheckSetting setting = {.name = assignment.name};
    const char *path = text_after(assignment.value, "@");
    const char *zeros = text_after(assignment.value, "zeros:");
    if (!path) {
        (zeros ? read_zeros : read_numbers)(arena, zeros ? zeros : assignment.value, &setting);
        return setting;
    }
    setting.bytes = data_read_file(arena, path, &setting.size);
    if (has_suffix(path, ".png"))
        picture_decode(arena, path, &setting);
    else if (has_suffix(path, ".npy"))
        npy_decode(path, &setting);
    return setting;
}

CheckSetting *data_read_settings(Arena *arena, const Options *options)
{
    CheckSetting *settings = NEW_ARRAY(arena, CheckSetting, options->settings.count);
    for (uint32_t i = 0; i < options->settings.count; i++)
        settings[i] = read_setting(arena, options->settings.items[i]);
    for (uint32_t i = 0; i < options->extents.count; i++) {
        Assignment extent = options->extents.items[i];
        uint32_t after = options->settings.count;
        while (after && strcmp(settings[after - 1].name, extent.name) != 0)
            after--;
        if (!after)
            quit(CHECK_MISUSED, "--extent names '%s', which no --set gives", extent.name);
        options_parse_sizes("--extent", extent.value, 'x', settings[after - 1].extent);
    }
    return settings;
}

void data_warn_of_float_widths(const CheckJob *job, const CheckReport *report)
{
    for (size_t i = 0; i < job->setting_count; i++) {
        const CheckSetting *setting = &job->settings[i];
        const Resource *resource = interface_find(report->interface, setting->name);
        if (!resource)
            continue;
        ValueType given = value_type_of(setting->element);
        ValueType used = value_type_of(report->buffers[resource - report->interface->resources].element);
        if (given.kind == 'f' && used.kind == 'f' && given.size != used.size)
            fprintf(stderr, "warning: '%s' is given an array of f%u, but its bytes are used as f%u\n",
                    setting->name, 8 * given.size, 8 * used.size);
    }
}

uint32_t data_find(const CheckReport *report, const char *name)
{
    const Resource *resource = interface_find(report->interface, name);
    if (!resource)
        quit(CHECK_MISUSED, "@%s has no resource '%s'", report->interface->name, name);
    if (resource->kind == RESOURCE_LOCAL || resource->kind == RESOURCE_TEXTURE)
        quit(CHECK_MISUSED, "'%s' is not a buffer or a value, so it cannot be saved or printed", name);
    return (uint32_t)(resource - report->interface->resources);
}

void data_save(Arena *arena, const Options *options, const CheckReport *report, Assignment save)
{
    uint32_t index = data_find(report, save.name);
    const Resource *resource = &report->interface->resources[index];
    const CheckBuffer *buffer = &report->buffers[index];
    if (has_suffix(save.value, ".png")) {
        if (!options->job.is_image || resource->kind != RESOURCE_OUTPUT)
            quit(CHECK_MISUSED, "only the output of --image can be saved as a picture");
        picture_save_output(arena, save.value, &report->grid, buffer, resource->stride);
    } else if (has_suffix(save.value, ".npy")) {
        npy_save(arena, save.value, buffer);
    } else {
        data_write_file(save.value, buffer->bytes, buffer->size);
    }
}
