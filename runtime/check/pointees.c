/* Buffers that are no parameters, and the pointers that lead to them.
 *
 * They are added to the interface, so that the rest of the check treats them as any other buffer. Pointers
 * are compared as reference_address_bits(), and are real addresses only while they are on the device. */
#include <string.h>

#include "check/state.h"
#include "check/values.h"
#include "support/text.h"
#include "vulkan/module_interface.h"

enum { POINTER_BYTES = sizeof(uint64_t) };

static void add_buffer(Interface *interface, const char *name)
{
    interface->resources[interface->resource_count++] = resource_create(RESOURCE_BUFFER, name, NO_NUMBER);
}

static Interface *copy_with_room(Check *check, const Interface *original)
{
    Interface *copy = arena_copy(check->arena, original, sizeof *original);
    copy->resources = NEW_ARRAY(check->arena, Resource, original->resource_count + check->settings.count);
    memcpy(copy->resources, original->resources, original->resource_count * sizeof(Resource));
    return copy;
}

static bool takes_addresses(const Interface *interface)
{
    bool takes = interface->address_access != ACCESS_NONE;
    for (uint32_t i = 0; i < interface->resource_count; i++)
        takes |= interface->resources[i].address_specialization != NO_NUMBER;
    return takes;
}

static bool has_device_addresses(const Check *check)
{
    return ll2spv_device_get_info(check->device)->features & LL2SPV_FEATURE_BUFFER_DEVICE_ADDRESS;
}

const Interface *pointees_describe(Check *check)
{
    Interface *interface =
        check->entry ? &check->entry->interface : copy_with_room(check, module_interface(check->module));
    for (size_t i = 0; i < check->settings.count; i++) {
        const CheckSetting *setting = &check->settings.items[i];
        check->has_addresses |= setting->address_count != 0;
        if (!setting->is_buffer)
            continue;
        bool is_number = !setting->name[strspn(setting->name, "0123456789")];
        if (interface_find(interface, setting->name) || is_number || strcmp(setting->name, "null") == 0)
            check_stop(check, LL2SPV_CHECK_MISUSED,
                       "error: '%s' means something already, so a buffer needs another name\n",
                       setting->name);
        add_buffer(interface, setting->name);
    }
    const Interface *module = check->module ? module_interface(check->module) : NULL;
    check->has_addresses |= module && takes_addresses(module) && has_device_addresses(check);
    check->first_spare = interface->resource_count;
    bool may_follow =
        check->entry && (module ? module->address_access != ACCESS_NONE : !check->entry->is_shader);
    for (uint32_t i = 0; may_follow && i < SPARE_BUFFER_COUNT; i++)
        add_buffer(interface, text_format(check->arena, "pointee%u", i));
    check->has_addresses |= may_follow;
    return interface;
}

/* Returns false for null. */
static bool resolve(Check *check, const CheckSetting *setting, const CheckAddress *given,
                    ReferenceAddress *address)
{
    const Resource *resources = check->interface->resources;
    const Resource *target = interface_find(check->interface, given->name);
    if (!target || target->kind != RESOURCE_BUFFER || target >= resources + check->first_spare)
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: '%s' points at '%s', which is no buffer\n",
                   setting->name, given->name);
    const ReferencePointer *pointer = &check->given[target - resources].pointer;
    uint32_t index = (uint32_t)((pointer->owner ? pointer->owner : target) - resources);
    ReferenceInput *buffer = &check->given[index];
    uint64_t addend = (uint64_t)pointer->offset + given->addend;
    if (addend > (buffer->is_set ? buffer->size : LIMIT_OBJECT_BYTES))
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: '%s' points past the end of '%s'\n", setting->name,
                   given->name);
    buffer->size = MAXIMUM(buffer->size, (uint32_t)addend);
    check->points_at_unset |= !buffer->is_set;
    *address = (ReferenceAddress){given->offset, index, (uint32_t)addend};
    return !pointer->is_null;
}

void pointees_resolve(Check *check, const CheckSetting *setting, uint32_t resource)
{
    ReferenceInput *input = &check->given[resource];
    ResourceKind kind = check->interface->resources[resource].kind;
    if (kind != RESOURCE_BUFFER && kind != RESOURCE_VALUE && kind != RESOURCE_VARIABLE)
        check_stop(check, LL2SPV_CHECK_MISUSED, "error: '%s' cannot hold pointers\n", setting->name);
    uint8_t *bytes = arena_copy(check->arena, input->bytes, input->size);
    ReferenceAddress *addresses = NEW_ARRAY(check->arena, ReferenceAddress, setting->address_count);
    for (size_t i = 0; i < setting->address_count; i++) {
        ReferenceAddress *address = &addresses[input->address_count];
        if ((uint64_t)setting->addresses[i].offset + POINTER_BYTES > input->size)
            check_stop(check, LL2SPV_CHECK_MISUSED, "error: '%s' has no room for its last pointer\n",
                       setting->name);
        if (!resolve(check, setting, &setting->addresses[i], address))
            continue;
        uint64_t bits = reference_address_bits(address->target, address->addend);
        memcpy(bytes + address->offset, &bits, sizeof bits);
        input->address_count++;
    }
    input->bytes = bytes;
    input->addresses = addresses;
}

void pointees_refuse_guesses(Check *check)
{
    const Interface *interface = check->interface;
    for (uint32_t i = 0; module_interface(check->module)->address_access && i < interface->resource_count;
         i++) {
        const Resource *resource = check->in_module[i];
        bool may_hold = resource && resource->access & ACCESS_READ && resource->kind != RESOURCE_VARIABLE &&
                        inputs_is_generated(check, i) && !element_is_float(resource->element) &&
                        (resource->kind != RESOURCE_VALUE || resource->size >= POINTER_BYTES);
        if (may_hold)
            check_stop(check, LL2SPV_CHECK_MISUSED,
                       "error: '%s' must be set, since the module may follow pointers in it\n",
                       resource->name);
    }
    if (check->points_at_unset)
        check_stop(check, LL2SPV_CHECK_MISUSED,
                   "error: without IR, a buffer that a pointer leads to must be set\n");
}

/* The addresses that the device's buffers have, with the least and the greatest of all. */
typedef struct Range {
    uint64_t first, last;
} Range;

static Range find_ranges(Check *check, Range *ranges)
{
    Range all = {UINT64_MAX, 0};
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        ranges[i] = (Range){UINT64_MAX, 0};
        if (!check->device_buffers[i] || check->interface->resources[i].kind != RESOURCE_BUFFER)
            continue;
        ranges[i].first = dispatch_address_of(check, i);
        ranges[i].last = ranges[i].first + check->inputs[i].size;
        all = (Range){MINIMUM(all.first, ranges[i].first), MAXIMUM(all.last, ranges[i].last)};
    }
    return all;
}

static bool is_within(Range range, uint64_t address)
{
    return range.first <= address && address <= range.last;
}

/* Another order of atomics may leave a pointer where the reference has none, so all places count. A number
 * that only looks like an address is safe, since it is what the reference has too. */
void pointees_restate(Check *check, uint32_t resource, uint8_t *bytes)
{
    ReferenceBuffer expected = reference_buffer(check->reference, resource);
    if (!expected.size || memcmp(bytes, expected.after, expected.size) == 0)
        return;
    Range *ranges = NEW_ARRAY(check->arena, Range, check->interface->resource_count);
    Range all = find_ranges(check, ranges);
    for (uint32_t at = 0; at + POINTER_BYTES <= expected.size; at++) {
        uint64_t address = value_load(bytes + at, POINTER_BYTES);
        if (!is_within(all, address) || address == value_load(expected.after + at, POINTER_BYTES))
            continue;
        for (uint32_t i = 0; i < check->interface->resource_count; i++) {
            if (!is_within(ranges[i], address))
                continue;
            uint64_t bits = reference_address_bits(i, (uint32_t)(address - ranges[i].first));
            memcpy(bytes + at, &bits, sizeof bits);
            at += POINTER_BYTES - 1;
            break;
        }
    }
}
