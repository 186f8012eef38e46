/* The operations on images, and the queries of builtins/handles.h. An image's texels are an object, as a
 * buffer's bytes are, so the same rules hold for races and for what is compared. */
#include "reference/actions.h"
#include "reference/address.h"
#include "reference/memory.h"
#include "reference/sampler.h"
#include "reference/texel.h"

/* One operation, once its resources are known. */
typedef struct ImageUse {
    Machine *machine;
    const Step *step;
    TextureAccess access;
    const Resource *image;
    const Texture *texture;
    bool is_undefined; /* Its texel is. */
} ImageUse;

static const ReferenceInput *input_of(const Machine *machine, const Resource *resource)
{
    return &machine->job.inputs[memory_resource(machine, resource)->number];
}

/* A lane that holds an integer. One that is out of range makes the result undefined. */
static uint32_t read_index(ImageUse *use, int lane, float offset, uint32_t count)
{
    if (lane < 0)
        return 0;
    const Cell *cell = &cells_of(use->machine, use->step->operands)[lane];
    uint32_t index = (uint32_t)cell->bits + (uint32_t)(int32_t)offset;
    use->is_undefined |= cell->undefined || index >= count;
    return index < count ? index : 0;
}

static Pointer locate_texel(ImageUse *use)
{
    const TextureAccess *access = &use->access;
    const Texture *texture = use->texture;
    uint32_t level = read_index(use, access->level_lane, 0, texture->levels);
    uint32_t slice = read_index(use, access->layer_lane, 0, texture->slices);
    uint32_t at[3] = {0};
    for (int axis = 0; axis < access->dimensions; axis++)
        at[axis] = read_index(use, access->first_lane + axis, access->offsets[axis],
                              texture_extent(texture, level, (unsigned)axis));
    IrType *type = ir_pointer_type(use->machine->job.entry->module, ADDRESS_SPACE_GLOBAL);
    uint64_t offset = (uint64_t)(texture_texel(texture, level, slice, at) - texture->texels);
    return (Pointer){address_of(memory_resource(use->machine, use->image), offset, type->bits), type};
}

static TexelFormat accessed_format(const ImageUse *use)
{
    return use->image->is_raw ? use->image->format : use->texture->format;
}

static IrType *channel_type(const ImageUse *use)
{
    TexelFormatInfo info = texel_formats[accessed_format(use)];
    return (info.kind == CHANNEL_FLOAT ? ir_float_type : ir_integer_type)(use->machine->job.entry->module,
                                                                          info.bits);
}

static void fetch(ImageUse *use, Cell *result)
{
    Machine *machine = use->machine;
    Arithmetic arithmetic = machine_arithmetic(machine, 32);
    TexelFormat format = accessed_format(use);
    const IrType *type = channel_type(use);
    Place place = {0};
    Pointer pointer = locate_texel(use);
    if (!use->is_undefined)
        place = memory_locate(machine, &pointer, format_bytes(format), 1, USE_READ);
    for (unsigned i = 0; i < TEXEL_CHANNELS; i++, place.offset += type->bits / 8) {
        if (use->is_undefined || (i && use->image->compares)) { /* A depth image has only red. */
            result[i] = cell_undefined(32);
        } else if (i < texel_formats[format].channels) {
            Cell stored = object_read(machine, place, type->kind, type->bits);
            result[i] = texel_read_channel(&arithmetic, format, &stored);
        } else {
            result[i] = texel_missing_channel(format, i);
        }
    }
}

static void query_size(ImageUse *use, Cell *result)
{
    const Texture *texture = use->texture;
    uint32_t level = read_index(use, use->access.level_lane, 0, texture->levels);
    for (unsigned axis = 0; axis < 3; axis++)
        result[axis] = axis < use->access.dimensions
                           ? cell_if(!use->is_undefined, texture_extent(texture, level, axis), 32)
                           : cell_of(0);
    if (texture_is_array(texture->shape))
        result[use->access.dimensions] =
            cell_if(!use->is_undefined, texture->slices / texture_faces(texture->shape), 32);
    result[3] = cell_of(texture->levels);
}

static void sample(const ImageUse *use, const Resource *sampler, Cell *result)
{
    Machine *machine = use->machine;
    Arithmetic arithmetic = machine_arithmetic(machine, 32);
    Sampling sampling = {.arithmetic = &arithmetic,
                         .access = &use->access,
                         .texture = use->texture,
                         .sampler = input_of(machine, sampler)->sampler,
                         .precision = machine->job.texture_precision,
                         .coordinate = cells_of(machine, use->step->operands)};
    for (size_t i = 0; use->access.operation == TEXTURE_GRADIENT && i < COUNT_OF(sampling.gradients); i++)
        sampling.gradients[i] = cells_of(machine, &use->step->operands[use->access.gradients[i].argument]) +
                                use->access.gradients[i].lane;
    sampler_run(&sampling, result);
}

static void read_image(ImageUse *use, const Resource *sampler)
{
    Cell *result = cells_of(use->machine, &use->step->result);
    if (use->access.operation == TEXTURE_FETCH)
        fetch(use, result);
    else if (use->access.operation == TEXTURE_SIZE)
        query_size(use, result);
    else
        sample(use, sampler, result);
}

static void read_r600_texture(Machine *machine, const Step *step)
{
    const TextureAccess *access = step->detail;
    const Resource *image =
        interface_at_binding(&machine->job.entry->interface, BINDING_TEXTURES + access->texture);
    read_image(&(ImageUse){machine, step, *access, image, input_of(machine, image)->texture, false}, image);
}

static Action *texture_action(Machine *machine, Step *step)
{
    TextureAccess access = texture_decode_r600(machine->job.entry, &step->builtin, step->source);
    step->detail = arena_copy(&machine->arena, &access, sizeof access);
    return step->operands->bits == 32 ? read_r600_texture : NULL;
}
MEANING(TEXTURE, .finder = texture_action);

static void store(ImageUse *use, Pointer pointer)
{
    Machine *machine = use->machine;
    Arithmetic arithmetic = machine_arithmetic(machine, 32);
    IrType *type = channel_type(use);
    Transfer transfer = {layout_of(&machine->layouts, type), type->store_size, 1};
    for (unsigned i = 0; i < texel_formats[accessed_format(use)].channels; i++) {
        Cell stored = texel_write_channel(&arithmetic, accessed_format(use),
                                          operand_lane(machine, use->step, IMAGE_DATA, i));
        memory_store(machine, &pointer, &transfer, &stored);
        pointer = memory_advance(pointer, transfer.size);
    }
}

static void write_image(ImageUse *use)
{
    Pointer pointer = locate_texel(use);
    if (use->is_undefined)
        machine_stop(use->machine, REFERENCE_UNDEFINED, "the place of this write to an image is undefined");
    if (use->step->builtin.id == BUILTIN_IMAGE_STORE)
        store(use, pointer);
    else
        atomic_update_texel(use->machine, &pointer);
}

/* The `detail` of a step that takes handles. */
typedef struct Choices {
    HandleList own, samplers;
} Choices;

/* Returns NULL if it is none of those that the call can reach. */
static const Resource *resource_of(Machine *machine, const Operand *operand, HandleList choices)
{
    const Cell *handle = cells_of(machine, operand);
    if (handle->undefined && choices.count)
        machine_act_on_undefined(machine, "the image or descriptor of this operation");
    for (uint32_t i = 0; i < choices.count; i++) {
        if (handle->bits == choices.items[i])
            return entry_handle(machine->job.entry, handle->bits);
    }
    return NULL;
}

static void use_image(Machine *machine, const Step *step)
{
    const Choices *choices = step->detail;
    const Resource *image = resource_of(machine, &step->operands[IMAGE_HANDLE], choices->own);
    const Resource *sampler = handle_use_has_sampler(handle_use_of(step->source))
                                  ? resource_of(machine, &step->operands[IMAGE_SAMPLER], choices->samplers)
                                  : image;
    for (uint32_t i = 0; i < step->result.cell_count; i++)
        cell_set(&cells_of(machine, &step->result)[i], 0);
    if (!image || !sampler)
        return;
    ImageUse use = {machine,
                    step,
                    texture_decode_image(machine->job.entry, step->source, image),
                    image,
                    input_of(machine, image)->texture,
                    false};
    if (step->builtin.id == BUILTIN_IMAGE)
        read_image(&use, sampler);
    else
        write_image(&use);
}

static uint32_t length_of(const Machine *machine, const Resource *buffer)
{
    const ReferencePointer *pointer = &input_of(machine, buffer)->pointer;
    uint32_t size = memory_resource(machine, pointer->owner ? pointer->owner : buffer)->size;
    return pointer->is_null ? 0 : (size - pointer->offset) & ~(uint32_t)(sizeof(uint32_t) - 1);
}

static Cell answer(const Machine *machine, const Step *step, const Resource *resource)
{
    const ReferenceInput *input = input_of(machine, resource);
    switch (step->builtin.variant) {
    case QUERY_START: return memory_parameter(machine, resource, step->result.bits);
    case QUERY_LENGTH: return cell_of(length_of(machine, resource));
    case QUERY_FORMAT:
        return cell_of(
            format_code(input->texture && !resource->is_raw ? input->texture->format : resource->format));
    case QUERY_TEXEL_TYPE: return cell_of(resource->texel_type);
    default: return cell_of(input->sampler);
    }
}

static void query(Machine *machine, const Step *step)
{
    Cell *result = cells_of(machine, &step->result);
    if (step->builtin.variant == QUERY_OPENCL_SAMPLER) {
        *result = *cells_of(machine, step->operands);
        return;
    }
    const Resource *resource = resource_of(machine, step->operands, ((const Choices *)step->detail)->own);
    *result = resource ? answer(machine, step, resource) : cell_of(0);
}

static Action *handle_action(Machine *machine, Step *step)
{
    Choices choices = {entry_handle_choices(machine->job.entry, step->source, false),
                       entry_handle_choices(machine->job.entry, step->source, true)};
    step->detail = arena_copy(&machine->arena, &choices, sizeof choices);
    return step->builtin.id == BUILTIN_RESOURCE ? query : use_image;
}
MEANING(IMAGE, .finder = handle_action);
MEANING(IMAGE_STORE, .finder = handle_action);
MEANING(IMAGE_ATOMIC, .finder = handle_action);
MEANING(RESOURCE, .finder = handle_action);
