#include "resources/amd_buffer.h"

#include "support/number.h"

enum { WORD_BYTES = 4 };

static IrValue *least_of(IrBuilder *builder, IrValue *a, IrValue *b)
{
    return source_builtin(builder, (Builtin){.id = BUILTIN_MIN}, a->type, 2, (IrValue *[]){a, b});
}

/* With a stride, the descriptor counts records and not bytes. */
Buffer buffer_open(IrBuilder *builder, IrValue *descriptor, IrValue *base, HandleUse use, IrValue *index,
                   IrValue *offset)
{
    IrValue *stride =
        ir_with(builder, IR_AND,
                ir_with(builder, IR_LSHR, source_member(builder, descriptor, 1), STRIDE_SHIFT), STRIDE_MASK);
    IrValue *records = source_member(builder, descriptor, 2);
    IrValue *has_stride = ir_icmp_with(builder, IR_NE, stride, 0);
    IrValue *unit = ir_select(builder, has_stride, stride, ir_word(builder, 1));
    IrValue *limit = ir_mul(
        builder, least_of(builder, records, ir_binary(builder, IR_UDIV, ir_word(builder, -1), unit)), unit);
    Buffer buffer = {
        .resource.builder = builder, .start = base, .offset = offset, .limit = limit, .alignment = 1};
    if (!base) {
        use.kind = RESOURCE_BUFFER;
        use.is_descriptor = true;
        use.is_indexed = index != NULL;
        buffer.resource = (Image){builder, image_handle(builder, source_member(builder, descriptor, 0)), use};
        buffer.start = image_query(&buffer.resource, QUERY_START);
        buffer.limit = least_of(builder, limit, image_query(&buffer.resource, QUERY_LENGTH));
    }
    if (index) {
        IrValue *is_past = ir_and(builder, has_stride, ir_icmp(builder, IR_GE, index, records));
        buffer.limit = ir_select(builder, is_past, ir_word(builder, 0), buffer.limit);
        buffer.offset = ir_add(builder, ir_mul(builder, index, stride), offset);
    }
    return buffer;
}

static IrValue *offset_after(const Buffer *buffer, uint32_t skipped)
{
    return skipped ? ir_with(buffer->resource.builder, IR_ADD, buffer->offset, skipped) : buffer->offset;
}

/* The bound is the same for every access of one size, so each takes a single comparison. */
SourceGuard buffer_guard(const Buffer *buffer, uint32_t skipped, uint64_t size)
{
    IrBuilder *builder = buffer->resource.builder;
    IrValue *last_bytes = least_of(builder, buffer->limit, ir_word(builder, (int64_t)size - 1));
    IrValue *bound = ir_sub(builder, buffer->limit, last_bytes);
    return source_begin_guard(builder, ir_icmp(builder, IR_LT, offset_after(buffer, skipped), bound));
}

static IrValue *access_at(const Buffer *buffer, uint32_t skipped, IrValue access)
{
    IrBuilder *builder = buffer->resource.builder;
    IrValue *offset = ir_resize(builder, offset_after(buffer, skipped), buffer->start->type->bits, false);
    access.operands[0] = source_offset(builder, buffer->start, offset);
    access.alignment_code = ir_alignment_code(alignment_after(buffer->alignment, skipped));
    access.flags |= buffer->flags;
    return ir_emit(builder, access);
}

IrValue *buffer_load_at(const Buffer *buffer, uint32_t skipped, IrType *type)
{
    return access_at(buffer, skipped, (IrValue){.op = IR_LOAD, .type = type, IR_OPERANDS(NULL)});
}

void buffer_store_at(const Buffer *buffer, uint32_t skipped, IrValue *value)
{
    access_at(buffer, skipped, (IrValue){.op = IR_STORE, IR_OPERANDS(NULL, value)});
}

/* The vector of words in which a value may be partly in range, or NULL. */
static IrType *words_of(IrModule *module, IrType *type)
{
    uint32_t width = ir_total_bits(type);
    if (width <= 32 || width % 32 || ir_scalar_kind(type) == TYPE_POINTER)
        return NULL;
    return ir_scalar_bits(type) == 32 ? type : ir_vector_type(module, module->i32, width / 32);
}

IrValue *buffer_load(const Buffer *buffer, IrType *type)
{
    IrBuilder *builder = buffer->resource.builder;
    IrType *words = words_of(builder->module, type);
    SourceGuard whole = buffer_guard(buffer, 0, type->store_size);
    IrValue *value = buffer_load_at(buffer, 0, type);
    if (!words)
        return source_end_guard(builder, whole, value);
    source_otherwise(builder, &whole, value);
    IrValue **lanes = ir_values(builder, words->count);
    for (uint32_t i = 0; i < words->count; i++) {
        SourceGuard guard = buffer_guard(buffer, WORD_BYTES * i, WORD_BYTES);
        lanes[i] = source_end_guard(builder, guard, buffer_load_at(buffer, WORD_BYTES * i, words->element));
    }
    return source_end_guard(builder, whole,
                            source_reinterpret(builder, source_compose(builder, words, lanes), type));
}

void buffer_store(const Buffer *buffer, IrValue *value)
{
    IrBuilder *builder = buffer->resource.builder;
    IrType *words = words_of(builder->module, value->type);
    SourceGuard whole = buffer_guard(buffer, 0, value->type->store_size);
    buffer_store_at(buffer, 0, value);
    if (words) {
        source_otherwise(builder, &whole, NULL);
        value = source_reinterpret(builder, value, words);
    }
    for (uint32_t i = 0; words && i < words->count; i++) {
        SourceGuard guard = buffer_guard(buffer, WORD_BYTES * i, WORD_BYTES);
        buffer_store_at(buffer, WORD_BYTES * i, source_member(builder, value, i));
        source_end_guard(builder, guard, NULL);
    }
    source_end_guard(builder, whole, NULL);
}

IrValue *buffer_update(const Buffer *buffer, IrValue atomic)
{
    Buffer aligned = *buffer;
    aligned.alignment = (uint32_t)round_up_to_power_of_two(atomic.operands[1]->type->store_size);
    SourceGuard guard = buffer_guard(buffer, 0, atomic.operands[1]->type->store_size);
    return source_end_guard(buffer->resource.builder, guard, access_at(&aligned, 0, atomic));
}
