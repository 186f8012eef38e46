/* AMD's buffer intrinsics. Their arguments are: any data, the descriptor, a record's number unless the access
 * is raw, an offset, in the raw and struct forms a second one, and flags for the caches. */
#include <string.h>

#include "resources/amd_buffer.h"
#include "resources/resources.h"

/* A load with either is meant to see what other invocations write. */
#define CACHE_COHERENT 1U
#define CACHE_VOLATILE 0x80000000U

typedef enum Action { ACTION_LOAD, ACTION_STORE, ACTION_UPDATE } Action;

typedef struct Form {
    Action action;
    int atomic;
    bool has_index, has_second_offset, is_formatted, is_constant_load;
    bool is_vertex_input; /* Its index comes last. */
} Form;

static bool decode_name(const char *name, Form *form)
{
    *form = (Form){0};
    if (amd_take(&name, "vs.load.input"))
        return form->is_vertex_input = form->is_formatted = true;
    if (amd_take(&name, "s.buffer.load") || amd_take(&name, "ptr.s.buffer.load") ||
        amd_take(&name, "load.const"))
        return form->is_constant_load = true;
    bool is_raw = amd_take(&name, "raw");
    form->has_second_offset = is_raw || amd_take(&name, "struct");
    form->has_index = !is_raw;
    amd_take(&name, "ptr");
    if (!amd_take(&name, "buffer"))
        return false;
    if (amd_take(&name, "atomic")) {
        form->action = ACTION_UPDATE;
        form->atomic = amd_take_atomic(&name);
        return form->atomic >= 0;
    }
    form->action = amd_take(&name, "store") ? ACTION_STORE : ACTION_LOAD;
    bool is_known = form->action == ACTION_STORE || amd_take(&name, "load");
    form->is_formatted = amd_take(&name, "format");
    return is_known && !amd_take(&name, "lds") && !amd_take(&name, "dword");
}

bool is_amd_buffer_intrinsic(const char *name)
{
    return decode_name(name, &(Form){0});
}

static IrValue *take_word(CallSite *call)
{
    IrValue *word = site_take(call);
    site_require(call, word->type == call->builder->module->i32);
    return word->op == IR_UNDEF ? ir_word(call->builder, 0) : word;
}

static Buffer take_buffer(CallSite *call, const Form *form, IrValue *base)
{
    IrBuilder *builder = call->builder;
    IrValue *descriptor = site_take(call);
    site_require(call, ir_total_bits(descriptor->type) == 32 * BUFFER_WORDS);
    IrValue *index = form->has_index ? take_word(call) : NULL;
    IrValue *offset = take_word(call);
    if (form->has_second_offset)
        offset = ir_add(builder, offset, take_word(call));
    else if (index && ir_is_constant(index, 0)) /* That is how the older form says that it is raw. */
        index = NULL;
    index = form->is_vertex_input ? take_word(call) : index;
    HandleUse use = {.is_formatted = form->is_formatted, .is_constant_load = form->is_constant_load};
    return buffer_open(builder, amd_descriptor(builder, descriptor, BUFFER_WORDS), base, use, index, offset);
}

/* The hardware ignores the two lowest bits of a word's address. */
static void align(Buffer *buffer, const IrType *type)
{
    buffer->alignment = type->store_size >= sizeof(uint32_t) ? sizeof(uint32_t) : MINIMUM(type->alignment, 2);
    if (buffer->alignment == sizeof(uint32_t))
        buffer->offset =
            ir_with(buffer->resource.builder, IR_AND, buffer->offset, -(int64_t)sizeof(uint32_t));
}

static IrValue *update(const CallSite *call, const Buffer *buffer, int operation, IrValue *operand,
                       IrValue *expected)
{
    IrBuilder *builder = call->builder;
    IrType *result = call->source->type;
    IrValue *old = NULL;
    site_require(call, result == operand->type || result->kind == TYPE_VOID);
    if (expected) {
        IrValue *desired = ir_to_bits(builder, operand);
        old = buffer_update(buffer, (IrValue){.op = IR_CMPXCHG,
                                              .flags = FLAG_ATOMIC,
                                              .type = desired->type,
                                              IR_OPERANDS(NULL, ir_to_bits(builder, expected), desired)});
    } else {
        old = buffer_update(buffer, (IrValue){.op = IR_ATOMIC,
                                              .variant = (uint8_t)operation,
                                              .flags = FLAG_ATOMIC,
                                              .type = operand->type,
                                              IR_OPERANDS(NULL, operand)});
    }
    return result->kind == TYPE_VOID ? NULL : source_reinterpret(builder, old, result);
}

static IrValue *load(CallSite *call, const Form *form, Buffer *buffer)
{
    const IrValue *cache = call->source->operands[call->taken];
    if (!form->is_constant_load && cache->op == IR_CONSTANT && cache->type->bits <= 32 &&
        cache->bits & (CACHE_COHERENT | CACHE_VOLATILE))
        buffer->flags = FLAG_VOLATILE;
    return (form->is_formatted ? buffer_load_formatted : buffer_load)(buffer, call->source->type);
}

IrValue *restate_amd_buffer(IrBuilder *builder, const IrValue *call, const char *name, IrValue *base)
{
    Form form;
    decode_name(name, &form);
    CallSite state = {builder, call, 0};
    IrValue *data = form.action == ACTION_LOAD ? NULL : site_take(&state);
    IrValue *expected =
        form.action == ACTION_UPDATE && form.atomic == TEXEL_COMPARE_EXCHANGE ? site_take(&state) : NULL;
    IrType *type = data ? data->type : call->type;
    site_require(&state, ir_total_bits(type) >= 8 && !type->unsupported_part);
    site_require(&state, !form.is_formatted ||
                             (ir_lane_count(type) <= TEXEL_CHANNELS && ir_scalar_kind(type) != TYPE_POINTER &&
                              (ir_scalar_bits(type) == 16 || ir_scalar_bits(type) == 32)));
    Buffer buffer = take_buffer(&state, &form, base);
    if (!form.is_formatted)
        align(&buffer, type);
    if (!data)
        return load(&state, &form, &buffer);
    if (form.action == ACTION_UPDATE)
        return update(&state, &buffer, form.atomic, data, expected);
    site_require(&state, call->type->kind == TYPE_VOID);
    (form.is_formatted ? buffer_store_formatted : buffer_store)(&buffer, data);
    return NULL;
}
