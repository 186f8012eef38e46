#include "npy.h"

#include <stdio.h>
#include <string.h>

#include "data.h"
#include "npy_header.h"
#include "support/number.h"
#include "support/text.h"

#define MAGIC "\x93NUMPY"

/* The magic, two bytes of version, then the header's length: in two bytes in version 1, and later in four. */
enum { VERSION_AT = sizeof MAGIC - 1, LENGTH_AT = VERSION_AT + 2, HEADER_MULTIPLE = 64, NEWEST_VERSION = 3 };

bool npy_has_magic(const void *file, size_t size)
{
    return size >= LENGTH_AT + 4 && memcmp(file, MAGIC, VERSION_AT) == 0;
}

static const uint8_t *swap_bytes(Arena *arena, const Array *array)
{
    uint8_t *swapped = NEW_ARRAY(arena, uint8_t, array->size);
    for (size_t i = 0; i < array->size; i++)
        swapped[i] = array->bytes[i ^ (array->type.size - 1)];
    return swapped;
}

/* In Fortran order the first axis runs fastest. NumPy chooses it unasked for a transposed array. */
static const uint8_t *to_c_order(Arena *arena, const Array *array, const NpyHeader *header)
{
    uint8_t *ordered = NEW_ARRAY(arena, uint8_t, array->size);
    for (uint64_t from = 0; from < header->item_count; from++) {
        uint64_t rest = from;
        uint64_t to = 0;
        for (uint32_t axis = 0; axis < header->shape.count; axis++) {
            uint64_t length = header->shape.items[axis];
            to = to * length + rest % length;
            rest /= length;
        }
        memcpy(ordered + to * header->item_size, array->bytes + from * header->item_size, header->item_size);
    }
    fprintf(stderr, "note: '%s' is converted from Fortran order to C order; for columns, save a.ravel('F')\n",
            array->path);
    return ordered;
}

Array npy_decode(Arena *arena, const char *path, const uint8_t *file, size_t size)
{
    if (!npy_has_magic(file, size))
        quit(LL2SPV_CHECK_REFUSED,
             "'%s' is not a .npy file; write it with numpy.save(), or name raw bytes .bin", path);
    if (file[VERSION_AT] < 1 || file[VERSION_AT] > NEWEST_VERSION)
        quit(LL2SPV_CHECK_REFUSED, "'%s' has version %u of the .npy format, which is not known", path,
             file[VERSION_AT]);
    uint32_t length_size = file[VERSION_AT] == 1 ? 2 : 4;
    uint64_t length = value_load(file + LENGTH_AT, length_size);
    uint64_t start = LENGTH_AT + length_size + length;
    if (start > size)
        quit(LL2SPV_CHECK_REFUSED, "the header of '%s' is cut short", path);
    const char *text = arena_string(arena, (const char *)file + LENGTH_AT + length_size, (size_t)length);
    NpyHeader header = npy_header_parse(arena, path, text);

    Array array = {.path = path, .bytes = file + start, .size = size - (size_t)start, .type = header.type};
    if (header.item_count * header.item_size != array.size)
        quit(LL2SPV_CHECK_REFUSED, "the data of '%s' does not have the size that its header gives", path);
    if (header.is_big_endian)
        array.bytes = swap_bytes(arena, &array);
    if (header.is_fortran_order && header.shape.count > 1)
        array.bytes = to_c_order(arena, &array, &header);
    array.shape = header.shape.items;
    array.axis_count = header.shape.count;
    return array;
}

/* An image with one level has (layers or depth, height, width, channels), less the axes that its
 * shape lacks. */
static const char *shape_of(Arena *arena, const CheckBuffer *buffer, ValueType type)
{
    const Texture *texture = buffer->texture;
    if (!texture || texture->levels > 1)
        return text_format(arena, "%u,", buffer->size / type.size);
    Text text = {.arena = arena};
    if (texture_is_array(texture->shape) || texture_is_cube(texture->shape))
        text_print(&text, "%u, ", texture->slices);
    for (uint32_t axis = texture_dimensions(texture->shape); axis-- > 0;)
        text_print(&text, "%u, ", texture->size[axis]);
    text_print(&text, "%u", texel_formats[texture->format].channels);
    return text_string(&text);
}

void npy_save(Arena *arena, const char *path, const CheckBuffer *buffer)
{
    ValueType type = data_type_of(buffer);
    if (buffer->size % type.size)
        type = (ValueType){'u', 1};
    const char *header = text_format(arena, "{'descr': '<%c%u', 'fortran_order': False, 'shape': (%s), }",
                                     type.kind, type.size, shape_of(arena, buffer, type));
    int length = (int)round_up(LENGTH_AT + 2 + strlen(header) + 1, HEADER_MULTIPLE) - (LENGTH_AT + 2);
    Text file = {.arena = arena};
    text_append(&file, MAGIC, VERSION_AT);
    text_append(&file, (char[]){1, 0, (char)length, 0}, 4);
    text_print(&file, "%-*s\n", length - 1, header);
    text_append(&file, (const char *)buffer->bytes, buffer->size);
    data_write_file(arena, path, file.characters.items, file.characters.count);
}
