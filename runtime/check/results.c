/* The buffers of one set of inputs: what they start with, and how the caller sees them afterwards. */
#include "check/generate.h"
#include "check/state.h"
#include "vulkan/module_interface.h"

enum { MOST_SPARES_SHOWN = 4 };

static Element element_of(const Resource *resource, const ReferenceInput *input)
{
    return input->texture ? format_element(input->texture->format) : resource->element;
}

static void take_from_reference(Check *check, uint32_t index)
{
    const Resource *resource = &check->interface->resources[index];
    ReferenceBuffer contents = reference_buffer(check->reference, index);
    ReferenceInput *input = &check->inputs[index];
    input->bytes = input->is_set || !contents.before
                       ? contents.before
                       : arena_copy(check->arena, contents.before, contents.size);
    input->size = contents.size;
    input->addresses =
        arena_copy(check->arena, contents.addresses, contents.address_count * sizeof *contents.addresses);
    input->address_count = contents.address_count;
    CheckBuffer *buffer = &check->buffers[index];
    *buffer = (CheckBuffer){contents.after, contents.size, NO_NUMBER, element_of(resource, input), 0,
                            input->texture};
    WrittenValue first;
    if (!resource_is_writable(resource) || index >= check->first_spare + MOST_SPARES_SHOWN ||
        !reference_next_value(check->reference, index, 0, &first))
        return;
    buffer->first_written = first.offset;
    if (buffer->element == ELEMENT_UNKNOWN && is_power_of_two(first.size))
        buffer->element = element_with_size(first.size, first.is_float || first.cell.note.kind == NOTE_RANGE);
}

static void take_without_reference(Check *check, uint32_t index)
{
    const Resource *resource = check->in_module[index];
    ReferenceInput *input = &check->inputs[index];
    if (resource && !input->is_set && resource->kind != RESOURCE_VARIABLE)
        generate_input(check->arena, check->job.seed, resource, &check->results.grid, input);
    bool is_result = resource && !input->pointer.is_null && resource_is_writable(resource) &&
                     resource->access & ACCESS_WRITE;
    is_result |= input->bytes && check->interface->resources[index].kind == RESOURCE_BUFFER &&
                 module_interface(check->module)->address_access & ACCESS_WRITE;
    check->buffers[index] =
        (CheckBuffer){input->bytes,
                      input->bytes || (resource && resource->kind == RESOURCE_VARIABLE) ? input->size : 0,
                      is_result ? 0 : NO_NUMBER,
                      element_of(resource ? resource : &check->interface->resources[index], input),
                      0,
                      input->texture};
}

/* A parameter that points into another's buffer shows that buffer from there on. */
static void show_shared_buffers(Check *check)
{
    for (uint32_t i = 0; i < check->interface->resource_count; i++) {
        const ReferencePointer *pointer = &check->inputs[i].pointer;
        if (!pointer->owner)
            continue;
        CheckBuffer *whole = &check->buffers[pointer->owner - check->interface->resources];
        CheckBuffer *part = &check->buffers[i];
        if (part->first_written != NO_NUMBER)
            whole->first_written = MINIMUM(whole->first_written, pointer->offset);
        Element element = whole->element != ELEMENT_UNKNOWN ? whole->element : part->element;
        *part = (CheckBuffer){whole->bytes ? whole->bytes + pointer->offset : NULL,
                              whole->size - pointer->offset,
                              NO_NUMBER,
                              element,
                              0,
                              NULL};
    }
}

void results_begin(Check *check, const ReferenceInput *inputs)
{
    uint32_t count = check->interface->resource_count;
    check->inputs = arena_copy(check->arena, inputs, count * sizeof *inputs);
    check->buffers = NEW_ARRAY(check->arena, CheckBuffer, count);
    check->results.buffers = NULL;
    if (!check->reference)
        pointees_refuse_guesses(check);
    for (uint32_t i = 0; i < count; i++)
        (check->reference ? take_from_reference : take_without_reference)(check, i);
}

void results_finish(Check *check)
{
    show_shared_buffers(check);
    check->results.interface = check->interface;
    check->results.buffers = check->buffers;
}
