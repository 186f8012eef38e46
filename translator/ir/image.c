#include "ir/image.h"

#include <string.h>

#include "ir/bytes.h"
#include "support/limits.h"
#include "support/number.h"

typedef struct Writer {
    IrModule *module;
    const IrSymbol *variable;
    IrImage *image;
} Writer;

/* What a linker can compute: a number, or an address plus one. */
typedef struct Address {
    IrSymbol *target;
    uint64_t offset;
} Address;

bool ir_gep_constant_offset(const IrValue *gep, int64_t *offset)
{
    const IrType *type = gep->subject;
    uint64_t sum = 0;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        uint64_t index = 0;
        if (!ir_get_constant(gep->operands[i], &index))
            return false;
        index = (uint64_t)sign_extend(index, ir_scalar_bits(gep->operands[i]->type));
        if (i > 1 && (!ir_is_composite(type) || (type->kind == TYPE_STRUCT && index >= type->count)))
            return false; /* desugar/ asks before the verifier has refused this. */
        sum += i == 1 ? index * type->size : ir_member_offset(type, index);
        type = i == 1 ? type : ir_member_type(type, index);
    }
    *offset = (int64_t)sum;
    return true;
}

/* Adds or subtracts `second`. Returns false if the result is not an Address. */
static bool combine(IrOp op, Address *first, Address second)
{
    if (op == IR_ADD ? first->target && second.target : second.target && second.target != first->target)
        return false;
    if (second.target)
        first->target = op == IR_ADD ? second.target : NULL;
    first->offset = op == IR_ADD ? first->offset + second.offset : first->offset - second.offset;
    return true;
}

static bool keeps_bits(const IrValue *cast, Address operand)
{
    if (cast->op == IR_PTRTOINT)
        return !operand.target || cast->type->bits >= cast->operands[0]->type->bits;
    return cast->op == IR_BITCAST || cast->op == IR_ADDRSPACECAST || cast->op == IR_INTTOPTR;
}

static Address evaluate(const Writer *writer, const IrValue *value)
{
    int64_t offset = 0;
    uint64_t bits = 0;
    if (ir_get_constant(value, &bits) || value->op == IR_UNDEF)
        return (Address){NULL, bits};
    if (value->op == IR_SYMBOL) {
        IrSymbol *symbol = value->symbol->definition;
        return symbol->aliasee ? evaluate(writer, symbol->aliasee) : (Address){symbol, 0};
    }
    if (value->operand_count && !ir_is_composite(value->type) && value->type->bits <= 64 &&
        !ir_is_composite(value->operands[0]->type)) {
        Address first = evaluate(writer, value->operands[0]);
        bool is_sum = value->op == IR_ADD || value->op == IR_SUB;
        if (keeps_bits(value, first) ||
            (is_sum && combine(value->op, &first, evaluate(writer, value->operands[1]))))
            return first;
        if (value->op == IR_GEP && ir_gep_constant_offset(value, &offset))
            return (Address){first.target, first.offset + (uint64_t)offset};
    }
    fail_at(writer->module->context, value->position ? value->position : writer->variable->position,
            "this '%s' is not supported in the initializer of @%s", ir_ops[value->op].text,
            writer->variable->name);
}

static uint8_t *allocated(const Writer *writer, uint8_t **bytes)
{
    if (!*bytes)
        *bytes = NEW_ARRAY(writer->module->arena, uint8_t, writer->image->size);
    return *bytes;
}

/* Lanes narrower than a byte are packed, so positions are in bits. */
static void write_bits(const Writer *writer, uint8_t **bytes, uint64_t start, uint32_t count, uint32_t bits)
{
    uint64_t shifted = (bits & low_mask(count)) << start % 8;
    for (uint64_t at = start / 8; shifted; at++, shifted >>= 8)
        allocated(writer, bytes)[at] |= (uint8_t)shifted;
}

static void write_scalar(const Writer *writer, const IrValue *value, uint64_t start)
{
    IrImage *image = writer->image;
    uint32_t bits = value->type->bits;
    bool is_literal = value->op == IR_CONSTANT || value->op == IR_UNDEF;
    Address address = is_literal ? (Address){0} : evaluate(writer, value);
    if (address.target) {
        IrRelocation relocation = {(uint32_t)(start / 8), bits / 8, address.target, (int64_t)address.offset};
        LIST_PUSH(writer->module->arena, image->relocations, relocation);
        return;
    }
    for (uint32_t done = 0; done < bits; done += 32) {
        uint32_t limb = value->op == IR_UNDEF      ? UINT32_MAX
                        : value->op == IR_CONSTANT ? ir_constant_limb(value, done / 32)
                                                   : (uint32_t)(address.offset >> done);
        write_bits(writer, value->op == IR_UNDEF ? &image->undefined : &image->bytes, start + done,
                   MINIMUM(32, bits - done), limb);
    }
}

static void write_elements(const Writer *writer, const IrValue *bytes, uint64_t offset)
{
    const IrType *type = bytes->type;
    size_t stride = ir_bytes_stride(type);
    uint8_t *to = allocated(writer, &writer->image->bytes) + offset;
    if (stride == type->element->size) {
        memcpy(to, bytes->text, type->size);
        return;
    }
    for (uint64_t i = 0; i < type->count; i++)
        memcpy(to + ir_member_offset(type, i), bytes->text + i * stride, stride);
}

static void write_value(const Writer *writer, const IrValue *value, uint64_t start)
{
    const IrType *type = value->type;
    if (value->op == IR_ZERO || !type->store_size)
        return;
    if (value->op == IR_UNSUPPORTED)
        fail_at(writer->module->context, value->position, "%s", value->text);
    if (value->op == IR_BYTES) {
        write_elements(writer, value, start / 8);
    } else if (value->op == IR_UNDEF && ir_is_composite(type)) {
        memset(allocated(writer, &writer->image->undefined) + start / 8, 0xFF, type->store_size);
    } else if (value->op == IR_COMPOSE) {
        for (uint32_t i = 0; i < value->operand_count; i++) {
            uint64_t offset =
                type->kind == TYPE_VECTOR ? (uint64_t)i * type->element->bits : 8 * ir_member_offset(type, i);
            write_value(writer, value->operands[i], start + offset);
        }
    } else {
        write_scalar(writer, value, start);
    }
}

IrImage *ir_image_of(IrModule *module, const IrSymbol *variable)
{
    if (!variable->initializer || variable->initializer->op == IR_UNDEF)
        return NULL;
    Writer writer = {module, variable, NEW(module->arena, IrImage)};
    writer.image->size = ir_object_size(module, variable->type, 1, variable->position);
    write_value(&writer, variable->initializer, 0);
    return writer.image;
}

bool ir_starts_blank(const IrSymbol *variable)
{
    const IrValue *start = variable->initializer;
    return start && (start->op == IR_ZERO || ir_is_constant(start, 0));
}

static bool has_symbol(const IrValue *constant)
{
    bool has = constant->op == IR_SYMBOL;
    for (uint32_t i = 0; !has && i < constant->operand_count; i++)
        has = has_symbol(constant->operands[i]);
    return has;
}

bool ir_starts_with_address(const IrSymbol *variable)
{
    return has_symbol(variable->initializer);
}

const IrRelocation *ir_image_relocation_from(const IrImage *image, uint64_t offset)
{
    uint32_t low = 0;
    uint32_t high = image->relocations.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const IrRelocation *relocation = &image->relocations.items[middle];
        if (relocation->offset + relocation->size <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < image->relocations.count ? &image->relocations.items[low] : NULL;
}

uint32_t ir_object_size(IrModule *module, const IrType *type, uint64_t count, Position position)
{
    if (count && type->size > LIMIT_OBJECT_BYTES / count)
        fail_at(module->context, position, "this object passes the limit of %d MiB",
                LIMIT_OBJECT_BYTES >> 20);
    return (uint32_t)(type->size * count);
}
