/* Fits the job's settings to the resources. */
#include <inttypes.h>
#include <string.h>

#include "check/generate.h"
#include "check/state.h"
#include "ir/image.h"
#include "support/text.h"

enum { LARGEST_RESOURCE = 1 << 30, REGISTER_BYTES = 16 };

/* Code can see this size, so it cannot follow from a run. It leaves a vector partly outside. */
enum { GENERATED_BOUNDED_BYTES = CONSTANT_BUFFER_BYTES + 4 };

/* One command line may serve several shaders, so a name that any shader could have is never an error. */
static bool is_shader_name(const char *name)
{
    static const char *const numbered[] = {"cb", "tex", "stream"};
    for (size_t i = 0; i < COUNT_OF(numbered); i++) {
        const char *number = text_after(name, numbered[i]);
        if (number && *number && !number[strspn(number, "0123456789")])
            return true;
    }
    return strcmp(name, "input") == 0 || strcmp(name, "output") == 0;
}

static _Noreturn void refuse_name(Check *check, const char *name)
{
    Text names = {.arena = check->arena};
    for (uint32_t i = 0; i < check->first_spare; i++) {
        const Resource *resource = &check->interface->resources[i];
        if (!resource_is_runtime_owned(resource->kind))
            text_print(&names, "%s%s", names.characters.count ? ", " : "", resource->name);
    }
    check_stop(check, LL2SPV_CHECK_MISUSED, "error: @%s has no resource '%s'; it has %s\n",
               check->interface->name, name, names.characters.count ? text_string(&names) : "none");
}

static uint32_t bytes_needed(Check *check, const Resource *resource)
{
    uint64_t size = resource->size + (uint64_t)resource->stride * check->results.grid.invocations;
    if (size > LARGEST_RESOURCE)
        check_stop(check, LL2SPV_CHECK_REFUSED,
                   "error: '%s' would need %" PRIu64 " bytes, which passes the limit of %d MiB\n",
                   resource->name, size, LARGEST_RESOURCE >> 20);
    return (uint32_t)size;
}

/* Three elements may stand for a vector that takes the room of four, and the other way round. */
static bool is_one_value(const Resource *resource, size_t size, uint32_t wanted)
{
    bool is_padded = resource->kind == RESOURCE_VALUE && size == round_up_to_power_of_two(wanted);
    bool is_unpadded = resource->kind == RESOURCE_VARYING && 4 * size == 3 * (size_t)wanted;
    return size == wanted || is_padded || is_unpadded;
}

static uint8_t *repeat(Check *check, const CheckSetting *setting, uint32_t stride, uint32_t size)
{
    uint8_t *bytes = NEW_ARRAY(check->arena, uint8_t, size);
    for (uint32_t at = 0; setting->size && at < size; at += stride)
        memcpy(bytes + at, setting->bytes, MINIMUM(setting->size, stride));
    return bytes;
}

static void apply_setting(Check *check, const Resource *resource, const CheckSetting *setting,
                          ReferenceInput *input)
{
    uint32_t needed = input->size;
    size_t size = setting->size;
    if (resource->holds_addresses)
        check_stop(check, LL2SPV_CHECK_MISUSED,
                   "error: '%s' starts with addresses that only its module knows, so it cannot be set\n",
                   resource->name);
    bool has_one_size = resource->kind == RESOURCE_VALUE || resource->kind == RESOURCE_VARIABLE ||
                        resource->kind == RESOURCE_CONSTANTS;
    uint32_t record = has_one_size ? needed : resource->stride;
    input->is_set = true;
    bool is_padded = resource->kind == RESOURCE_CONSTANTS || resource->kind == RESOURCE_VARIABLE;
    if (is_padded ? size <= needed : record && is_one_value(resource, size, record)) {
        input->bytes = repeat(check, setting, record, needed);
        return;
    }
    if (size > LARGEST_RESOURCE)
        check_stop(check, LL2SPV_CHECK_REFUSED, "error: '%s' passes the limit of %d MiB\n", resource->name,
                   LARGEST_RESOURCE >> 20);
    if (size < needed || (has_one_size && size > needed))
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: '%s' is given %zu bytes, but it takes %u%s\n",
                   resource->name, size, needed,
                   resource->stride
                       ? text_format(check->arena, ", or %u to repeat for each invocation", record)
                       : "");
    input->bytes = resource->kind == RESOURCE_LOCAL ? NULL : setting->bytes;
    input->size = (uint32_t)size;
    if (resource->is_bounded && size % sizeof(uint32_t)) {
        input->size = (uint32_t)round_up(size, sizeof(uint32_t));
        input->bytes = repeat(check, setting, input->size, input->size);
    }
}

/* Register 0 is (x + 0.5, y + 0.5, width, height). The others are as they were set, or generated. */
static void number_pixels(Check *check, const Resource *resource, ReferenceInput *input)
{
    const Grid *grid = &check->results.grid;
    if (!input->is_set)
        generate_input(check->arena, check->job.seed, resource, grid, input);
    uint8_t *bytes = arena_copy(check->arena, input->bytes, input->size);
    for (uint32_t i = 0; i < grid->invocations; i++) {
        uint32_t row = i / grid->global[0];
        float position[] = {(float)(i % grid->global[0]) + 0.5F, (float)row + 0.5F, (float)grid->global[0],
                            (float)grid->global[1]};
        memcpy(bytes + (size_t)i * resource->stride, position, REGISTER_BYTES);
    }
    input->bytes = bytes;
}

static bool is_pointer(const CheckSetting *setting)
{
    return setting->is_null || setting->owner;
}

static const Resource *find_pointer_parameter(Check *check, const char *name)
{
    const Resource *resource = interface_find(check->interface, name);
    if (!resource)
        refuse_name(check, name);
    if (resource->kind != RESOURCE_BUFFER || resource >= check->interface->resources + check->first_spare)
        check_stop(check, LL2SPV_CHECK_MISUSED,
                   "error: '%s' is no pointer to a buffer, so null and same: do not apply to it\n", name);
    return resource;
}

/* Follows `same:` to a parameter that has a buffer of its own, or is null. */
static void resolve_pointer(Check *check, const CheckSetting *const *settings, uint32_t index)
{
    const Resource *resources = check->interface->resources;
    const Resource *owner = find_pointer_parameter(check, settings[index]->name);
    if (owner->parameter == NO_NUMBER && owner->table == NO_NUMBER)
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: '%s' is a buffer, so it needs contents of its own\n",
                   owner->name);
    const CheckSetting *setting = settings[index];
    uint64_t offset = 0;
    for (uint32_t steps = 0; setting && setting->owner; steps++, setting = settings[owner - resources]) {
        if (steps == check->interface->resource_count)
            check_stop(check, LL2SPV_CHECK_MISUSED, "error: same: leads from '%s' round in a circle\n",
                       resources[index].name);
        owner = find_pointer_parameter(check, setting->owner);
        offset += setting->offset;
    }
    ReferenceInput *buffer = &check->given[owner - resources];
    if (offset > (setting ? setting->size : LARGEST_RESOURCE))
        check_stop(check, LL2SPV_CHECK_MISUSED,
                   "error: '%s' starts at byte %" PRIu64 " of '%s', which is past its end\n",
                   resources[index].name, offset, owner->name);
    if (resources[index].is_bounded && !owner->is_bounded && !setting)
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: the size of '%s' can be seen, so '%s' must be set\n",
                   resources[index].name, owner->name);
    buffer->size = MAXIMUM(buffer->size, (uint32_t)offset);
    bool is_null = setting && setting->is_null;
    check->given[index] =
        (ReferenceInput){{is_null, is_null ? NULL : owner, (uint32_t)offset}, .is_set = true};
}

static void prepare_input(Check *check, const Resource *resource, const CheckSetting *setting,
                          ReferenceInput *input)
{
    if (setting && is_pointer(setting))
        return;
    if (input->is_set) /* An image or a sampler. */
        return;
    input->size = resource->is_bounded && !setting ? GENERATED_BOUNDED_BYTES : bytes_needed(check, resource);
    if (resource->kind == RESOURCE_CONSTANTS && setting && setting->size > input->size)
        input->size = LARGEST_CONSTANT_BUFFER;
    if (setting)
        apply_setting(check, resource, setting, input);
    if (check->job.flags & LL2SPV_CHECK_JOB_PIXELS && resource->kind == RESOURCE_INPUT)
        number_pixels(check, resource, input);
    if (check->job.flags & LL2SPV_CHECK_JOB_PIXELS && resource->kind == RESOURCE_OUTPUT &&
        !setting) /* A killed pixel is transparent. */
        apply_setting(
            check, resource,
            &(CheckSetting){.bytes = NEW_ARRAY(check->arena, uint8_t, input->size), .size = input->size},
            input);
}

bool inputs_have_buffer(const Check *check)
{
    for (size_t i = 0; i < check->settings.count; i++) {
        const CheckSetting *setting = &check->settings.items[i];
        const Resource *resource = interface_find(check->interface, setting->name);
        if (resource && resource->kind == RESOURCE_BUFFER && !is_pointer(setting))
            return true;
    }
    return false;
}

/* Zeros that the host is meant to replace would make agreement mean little. But someone who gives the buffers
 * expects the program's own start. */
static void keep_initializer(Check *check, const EntryVariable *variable)
{
    size_t index = (size_t)(variable->resource - check->interface->resources);
    ReferenceInput *input = &check->given[index];
    bool awaits_host = variable->symbol->is_set_by_host && ir_starts_blank(variable->symbol);
    if (input->is_set || (awaits_host && check->job.sides == LL2SPV_CHECK_ON_BOTH &&
                          check->in_module[index] && !inputs_have_buffer(check)))
        return;
    const IrImage *image = ir_image_of(check->entry->module, variable->symbol);
    input->bytes = image && image->bytes ? image->bytes : NEW_ARRAY(check->arena, uint8_t, input->size);
    input->is_set = true;
}

const Resource *inputs_find(Check *check, const char *name)
{
    const Resource *resource = interface_find(check->interface, name);
    if (!resource && !is_shader_name(name))
        refuse_name(check, name);
    return resource;
}

const CheckSetting *const *inputs_find_settings(Check *check)
{
    const CheckSetting **settings =
        NEW_ARRAY(check->arena, const CheckSetting *, check->interface->resource_count);
    for (size_t i = 0; i < check->settings.count; i++) {
        const Resource *resource = inputs_find(check, check->settings.items[i].name);
        if (resource)
            settings[resource - check->interface->resources] = &check->settings.items[i];
    }
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        const Resource *contents =
            settings[i] ? interface_find_contents(check->interface, settings[i]->name) : NULL;
        if (contents && !settings[contents - check->interface->resources]) {
            settings[contents - check->interface->resources] = settings[i];
            settings[i] = NULL;
        }
    }
    return settings;
}

void inputs_prepare(Check *check, const CheckSetting *const *settings)
{
    const Interface *interface = check->interface;
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        if (!resource_is_runtime_owned(interface->resources[i].kind))
            prepare_input(check, &interface->resources[i], settings[i], &check->given[i]);
    }
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        if (settings[i] && is_pointer(settings[i]))
            resolve_pointer(check, settings, i);
    }
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        if (settings[i] && settings[i]->address_count)
            pointees_resolve(check, settings[i], i);
    }
    for (uint32_t i = 0; check->entry && i < check->entry->host_variables.count; i++)
        keep_initializer(check, &check->entry->host_variables.items[i]);
}

bool inputs_is_generated(const Check *check, uint32_t resource)
{
    ResourceKind kind = check->interface->resources[resource].kind;
    return !check->given[resource].is_set && resource_is_input(kind) && kind != RESOURCE_LOCAL &&
           resource < check->first_spare + check->spares_used;
}
