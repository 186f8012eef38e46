#include "npy.h"

#include <stdlib.h>
#include <string.h>

#include "check/values.h"
#include "data.h"
#include "support/number.h"
#include "support/text.h"

#define MAGIC "\x93NUMPY"

/* The magic, two bytes of version, then the header's length: in two bytes in version 1, and later in four. */
enum {
    VERSION_AT = sizeof MAGIC - 1,
    LENGTH_AT = VERSION_AT + 2,
    HEADER_MULTIPLE = 64,
    LONGEST_HEADER = 1024,
    RGBA = 4
};

/* The header is a Python dictionary. Returns the text of one value, or "". */
static const char *find_field(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), ": ") : "";
}

/* Returns the number of elements, and the last three dimensions from the innermost. */
static double read_shape(const char *text, unsigned long inner[3])
{
    double count = 1;
    for (char *at = (char *)text + 1; *(at += strspn(at, ", ")) >= '0' && *at <= '9';) {
        memmove(inner + 1, inner, 2 * sizeof *inner);
        inner[0] = strtoul(at, &at, 10);
        count *= (double)inner[0];
    }
    return count;
}

/* A parameter may be called `text`. */
static bool names_texture(const char *name)
{
    const char *number = text_after(name, "tex");
    return number && *number && !number[strspn(number, "0123456789")];
}

void npy_decode(const char *path, CheckSetting *setting)
{
    const uint8_t *file = setting->bytes;
    if (setting->size < LENGTH_AT + 4 || memcmp(file, MAGIC, VERSION_AT) != 0)
        quit(CHECK_REFUSED, "'%s' is not a .npy file", path);
    uint32_t length_size = file[VERSION_AT] == 1 ? 2 : 4;
    uint64_t length = value_load(file + LENGTH_AT, length_size);
    uint64_t start = LENGTH_AT + length_size + length;
    if (start > setting->size || length >= LONGEST_HEADER)
        quit(CHECK_REFUSED, "the header of '%s' is cut short or too long", path);
    char header[LONGEST_HEADER] = {0};
    memcpy(header, file + LENGTH_AT + length_size, (size_t)length);

    const char *type = find_field(header, "'descr'");
    const char *shape = find_field(header, "'shape'");
    bool is_plain = (text_after(type, "'<") || text_after(type, "'|")) && type[2] && strchr("iufb", type[2]);
    if (!is_plain || *shape != '(' || !text_after(find_field(header, "'fortran_order'"), "False"))
        quit(CHECK_REFUSED, "'%s' must hold little-endian numbers in C order", path);
    unsigned long inner[3] = {0};
    setting->bytes = file + start;
    setting->size -= (size_t)start;
    if (read_shape(shape, inner) * (double)strtoul(type + 3, NULL, 10) != (double)setting->size)
        quit(CHECK_REFUSED, "the data of '%s' does not have the size that its header gives", path);
    if (names_texture(setting->name) && !text_after(type, "'<f4"))
        quit(CHECK_REFUSED, "'%s' must hold float32 to be a texture", path);
    if (type[2] == 'f' && type[3] && strchr("248", type[3]))
        setting->element = value_element((uint32_t)(type[3] - '0'), true);
    if (inner[0] == RGBA && inner[1] <= UINT32_MAX && inner[2] <= UINT32_MAX) {
        setting->extent[0] = (uint32_t)inner[1];
        setting->extent[1] = (uint32_t)inner[2];
    }
}

void npy_save(Arena *arena, const char *path, const CheckBuffer *buffer)
{
    ValueType type = value_type_of(buffer->element);
    if (buffer->size % type.size)
        type = (ValueType){'u', 1};
    const char *header = text_format(arena, "{'descr': '<%c%u', 'fortran_order': False, 'shape': (%u,), }",
                                     type.kind, type.size, buffer->size / type.size);
    int length = (int)round_up(LENGTH_AT + 2 + strlen(header) + 1, HEADER_MULTIPLE) - (LENGTH_AT + 2);
    Text file = {.arena = arena};
    text_append(&file, MAGIC, VERSION_AT);
    text_append(&file, (char[]){1, 0, (char)length, 0}, 4);
    text_print(&file, "%-*s\n", length - 1, header);
    text_append(&file, (const char *)buffer->bytes, buffer->size);
    data_write_file(path, file.characters.items, file.characters.count);
}
