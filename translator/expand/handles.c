/* The operations that take a handle. Vulkan names each resource in the code, so a call is built once for each
 * that its handle may be. That is nearly always a constant in the end, and the other arms fold away. */
#include "construct/combine.h"
#include "expand/texture.h"
#include "ir/atomic.h"

typedef IrValue *ImageOperation(const Sampling *sampling);

static IrValue *is_handle(const Expansion *expansion, uint32_t argument, uint32_t handle)
{
    return ir_icmp_with(expansion->builder, IR_EQ, expansion->arguments[argument], handle);
}

static Sampling sampling_of(const Expansion *expansion, uint32_t image, uint32_t sampler)
{
    const Entry *entry = expansion->expander->entry;
    const Resource *resource = entry_handle(entry, image);
    return (Sampling){expansion, expansion->builder, texture_decode_image(entry, expansion->call, resource),
                      resource, sampler ? entry_handle(entry, sampler) : resource};
}

static IrValue *run(const Expansion *expansion, ImageOperation *operation, uint32_t image, uint32_t sampler)
{
    Sampling sampling = sampling_of(expansion, image, sampler);
    IrValue *result = operation(&sampling);
    return expand_is_copied(expansion->result) ? ir_reinterpret(expansion->builder, result, expansion->result)
                                               : result;
}

static IrValue *branch_on_handles(const Expansion *expansion, ImageOperation *operation)
{
    IrBuilder *builder = expansion->builder;
    bool has_sampler = handle_use_has_sampler(handle_use_of(expansion->call));
    HandleList images = entry_handle_choices(expansion->expander->entry, expansion->call, false);
    HandleList samplers = entry_handle_choices(expansion->expander->entry, expansion->call, true);
    uint32_t result_count = expand_is_copied(expansion->result);
    IrBlock *join = ir_new_block(builder);
    for (uint32_t i = 0; i < images.count * (has_sampler ? samplers.count : 1); i++) {
        uint32_t image = images.items[i % images.count];
        uint32_t sampler = has_sampler ? samplers.items[i / images.count] : 0;
        IrValue *is_this = is_handle(expansion, IMAGE_HANDLE, image);
        is_this =
            has_sampler ? ir_and(builder, is_this, is_handle(expansion, IMAGE_SAMPLER, sampler)) : is_this;
        IrBlock *next = ir_begin_if(builder, is_this);
        IrValue *result = run(expansion, operation, image, sampler);
        ir_jump(builder, join, result_count, &result);
        builder->block = next;
    }
    IrValue *zero = expand_stand_in(expansion->expander, expansion->result);
    ir_jump(builder, join, result_count, &zero);
    builder->block = join;
    return result_count ? ir_block_add_parameter(builder->module, join, expansion->result) : zero;
}

static IrValue *expand_image(const Expansion *expansion)
{
    if (expansion->builtin.variant != TEXTURE_SIZE)
        return branch_on_handles(expansion, texture_read);
    HandleList images = entry_handle_choices(expansion->expander->entry, expansion->call, false);
    IrValue *size = expand_stand_in(expansion->expander, expansion->result);
    for (uint32_t i = 0; i < images.count; i++) {
        IrValue *own = run(expansion, texture_read, images.items[i], 0);
        size = ir_select(expansion->builder, is_handle(expansion, IMAGE_HANDLE, images.items[i]), own, size);
    }
    return size;
}
EXPANDER(IMAGE, expand_image);

static IrValue *format_of(Expander *expander, const Resource *resource)
{
    return resource->format ? ir_word(&expander->builder, format_code(resource->format))
                            : texture_host_word(expander, resource);
}

/* Vulkan leaves open what becomes of an integer that is too large for its channel. */
static IrValue *saturate(const Sampling *sampling, IrValue *channels)
{
    IrBuilder *builder = sampling->builder;
    bool is_signed = sampling->image->texel_type == TEXEL_INT;
    IrValue *code = format_of(sampling->expansion->expander, sampling->image);
    IrValue *bits = ir_with(builder, IR_AND, ir_with(builder, IR_LSHR, code, FORMAT_BITS_SHIFT), UINT8_MAX);
    IrValue *most = ir_binary(builder, IR_LSHR, ir_word(builder, is_signed ? INT32_MAX : -1),
                              ir_sub(builder, ir_word(builder, 32), bits));
    most = ir_broadcast(builder, most, channels->type);
    if (!is_signed)
        return ir_binary(builder, IR_UMIN, channels, most);
    return ir_binary(builder, IR_SMIN, ir_binary(builder, IR_SMAX, channels, ir_not(builder, most)), most);
}

static IrValue *write_texel(const Sampling *sampling, unsigned operation, IrValue *value, IrValue *desired)
{
    IrValue *operands[] = {texture_texel_coordinate(sampling), value, desired};
    return ir_emit(sampling->builder, (IrValue){.op = IR_TEXEL_WRITE,
                                                .variant = (uint8_t)operation,
                                                .detail = sampling->image,
                                                .type = operation == TEXEL_STORE ? NULL : value->type,
                                                .operands = operands,
                                                .operand_count = desired ? 3 : 2});
}

static IrValue *store_texel(const Sampling *sampling)
{
    IrModule *module = sampling->builder->module;
    bool is_float = sampling->image->texel_type == TEXEL_FLOAT;
    IrValue *channels =
        ir_reinterpret(sampling->builder, sampling->expansion->arguments[IMAGE_DATA],
                       is_float ? module->vec4 : ir_vector_type(module, module->i32, TEXEL_CHANNELS));
    return write_texel(sampling, TEXEL_STORE,
                       is_float || sampling->image->is_raw ? channels : saturate(sampling, channels), NULL);
}

static IrValue *expand_image_store(const Expansion *expansion)
{
    return branch_on_handles(expansion, store_texel);
}
EXPANDER(IMAGE_STORE, expand_image_store);

static IrValue *update_texel(const Sampling *sampling)
{
    IrBuilder *builder = sampling->builder;
    IrValue *const *arguments = sampling->expansion->arguments;
    unsigned operation = sampling->expansion->builtin.variant;
    if (operation == TEXEL_COMPARE_EXCHANGE)
        return write_texel(sampling, operation, arguments[IMAGE_DATA], arguments[IMAGE_DESIRED]);
    if (ir_atomics[operation].is_native)
        return write_texel(sampling, operation, arguments[IMAGE_DATA], NULL);
    IrLoop loop = ir_begin_loop(builder, 1, (IrValue *[]){ir_word(builder, 0)});
    IrValue *guess = loop.variables[0];
    IrValue *seen = write_texel(sampling, TEXEL_COMPARE_EXCHANGE, guess,
                                ir_combine(builder, operation, guess, arguments[IMAGE_DATA]));
    ir_loop_while(builder, &loop, ir_icmp(builder, IR_NE, seen, guess));
    ir_end_loop(builder, &loop, &seen);
    return guess;
}

static IrValue *expand_image_atomic(const Expansion *expansion)
{
    return branch_on_handles(expansion, update_texel);
}
EXPANDER(IMAGE_ATOMIC, expand_image_atomic);

static IrValue *answer(const Expansion *expansion, const Resource *resource)
{
    IrBuilder *builder = expansion->builder;
    switch (expansion->builtin.variant) {
    case QUERY_START:
        return ir_cast(builder, IR_ADDRSPACECAST, expand_resource(expansion->expander, resource),
                       expansion->result);
    case QUERY_LENGTH:
        return ir_with(builder, IR_MUL, texture_measure(builder, resource, TEXTURE_SIZE, 1),
                       sizeof(uint32_t));
    case QUERY_FORMAT: return format_of(expansion->expander, resource);
    case QUERY_TEXEL_TYPE: return ir_word(builder, resource->texel_type);
    default: return texture_host_word(expansion->expander, resource);
    }
}

/* A buffer with no length is never accessed, so it may start anywhere. */
static IrValue *expand_query(const Expansion *expansion)
{
    if (expansion->builtin.variant == QUERY_OPENCL_SAMPLER)
        return expansion->arguments[0];
    const Entry *entry = expansion->expander->entry;
    HandleList choices = entry_handle_choices(entry, expansion->call, false);
    IrValue *result = expand_stand_in(expansion->expander, expansion->result);
    for (uint32_t i = 0; i < choices.count; i++) {
        IrValue *own = answer(expansion, entry_handle(entry, choices.items[i]));
        bool is_fallback = !i && expansion->builtin.variant == QUERY_START;
        result = is_fallback
                     ? own
                     : ir_select(expansion->builder, is_handle(expansion, 0, choices.items[i]), own, result);
    }
    return result;
}
EXPANDER(RESOURCE, expand_query);
