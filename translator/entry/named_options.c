#include "entry/named_options.h"

#include <stdlib.h>
#include <string.h>

#include "support/text.h"

enum { LONGEST_NUMBER = 6 };

typedef struct Item {
    const char *name, *value;
} Item;

/* Takes the next item off the front of the list. One without `=` has an empty value. */
static bool take_item(Context *context, const char **list, Item *item)
{
    if (!*list || !**list)
        return false;
    size_t length = strcspn(*list, ",");
    size_t name_length = strcspn(*list, "=,");
    size_t skipped = name_length + (name_length < length);
    *item = (Item){arena_string(&context->scratch, *list, name_length),
                   arena_string(&context->scratch, *list + skipped, length - skipped)};
    *list += length + ((*list)[length] == ',');
    return true;
}

/* Returns 0 unless all of the text is a number. */
static uint32_t number_in(const char *text)
{
    size_t length = strspn(text, "0123456789");
    return length <= LONGEST_NUMBER && !text[length] ? (uint32_t)strtoul(text, NULL, 10) : 0;
}

/* FORMAT, FORMAT:STRIDE or :STRIDE */
static FormatOption read_format(Context *context, Item item)
{
    size_t length = strcspn(item.value, ":");
    FormatOption option = {format_named(item.value, length),
                           item.value[length] ? number_in(item.value + length + 1) : 0};
    if (!*item.name || (item.value[length] ? !option.stride || (length && !option.format) : !option.format))
        fail_at(context, 0,
                "expected a format such as image=rgba8, r32f, rgba16f or r32ui, found '%.40s=%.40s'",
                item.name, item.value);
    return option;
}

static TextureShape read_shape(Context *context, Item item)
{
    for (TextureShape shape = TEXTURE_1D; *item.name && shape < TEXTURE_BUFFER; shape++) {
        if (strcmp(item.value, interface_shape_words[shape]) == 0)
            return shape;
    }
    fail_at(context, 0, "expected a texture shape such as tex0=cube, found '%.40s%s%.40s'", item.name,
            *item.value ? "=" : "", item.value);
}

static ParameterRole read_role(Context *context, Item item)
{
    static const struct {
        const char *word;
        IrSystemValue value;
    } values[] = {
        {"group_id", SYSTEM_GROUP_ID}, {"group_count", SYSTEM_GROUP_COUNT}, {"local_id", SYSTEM_LOCAL_ID}};
    const char *length = text_after(item.value, "array:");
    if (length && number_in(length))
        return (ParameterRole){.kind = ROLE_ARRAY, .length = number_in(length)};
    static const char *const words[] = {
        [ROLE_WAVES] = "waves", [ROLE_POSITION] = "position", [ROLE_FACING] = "facing"};
    for (RoleKind kind = 0; kind < COUNT_OF(words); kind++) {
        if (words[kind] && strcmp(item.value, words[kind]) == 0)
            return (ParameterRole){.kind = kind};
    }
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const char *axis = text_after(item.value, values[i].word);
        if (axis && (!*axis || (*axis == '.' && axis[1] >= 'x' && axis[1] <= 'z' && !axis[2])))
            return (ParameterRole){ROLE_SYSTEM_VALUE, values[i].value,
                                   *axis ? (uint32_t)(axis[1] - 'x') : NO_NUMBER, 0};
    }
    fail_at(context, 0,
            "expected a role such as 1=group_id.x, group_count, local_id, waves, position, facing or "
            "array:4, found "
            "'%.40s=%.40s'",
            item.name, item.value);
}

void options_check_lists(Context *context, const ll2spv_options *options)
{
    Item item;
    for (const char *list = options->formats; take_item(context, &list, &item);)
        read_format(context, item);
    for (const char *list = options->parameters; take_item(context, &list, &item);)
        read_role(context, item);
}

static bool names_parameter(const Entry *entry, const char *name, uint32_t parameter)
{
    const char *own = entry->function->blocks.items[0]->parameters.items[parameter]->name;
    return strcmp(name, text_format(entry->module->scratch, "%u", parameter)) == 0 ||
           (!number_in(name) && strcmp(name, "0") != 0 && own && strcmp(name, own) == 0);
}

static bool has_name(const Entry *entry, const char *name, bool is_parameter)
{
    for (uint32_t i = 0; is_parameter && i < entry->function->type->count; i++) {
        if (names_parameter(entry, name, i))
            return true;
    }
    const Resource *registers = interface_at_binding(&entry->interface, BINDING_INPUT);
    const char *number = text_after(name, "register");
    if (is_parameter && number)
        return registers && number && number_in(number) < registers->stride / sizeof(float[4]);
    return (!is_parameter || strchr(name, '.')) && interface_find(&entry->interface, name);
}

static void check_names(const Entry *entry, const char *list, bool are_parameters, const char *option)
{
    for (Item item; take_item(entry->module->context, &list, &item);) {
        if (!has_name(entry, item.name, are_parameters))
            fail_at(entry->module->context, entry->symbol->position,
                    "%s names '%.40s', which this entry does not have", option, item.name);
    }
}

void options_check_names(const Entry *entry)
{
    if (entry->options.entry_count || entry->options.flags & LL2SPV_ALL_ENTRIES)
        return;
    check_names(entry, entry->options.parameters, true, "--parameter");
    check_names(entry, entry->options.formats, false, "--format");
}

FormatOption options_format_of(Context *context, const char *formats, const Interface *interface,
                               const Resource *resource)
{
    FormatOption option = {0};
    for (Item item; take_item(context, &formats, &item);)
        option = interface_find(interface, item.name) == resource ? read_format(context, item) : option;
    return option;
}

TextureShape options_shape_of(const Entry *entry, const Resource *resource)
{
    Context *context = entry->module->context;
    TextureShape chosen = TEXTURE_NONE;
    Item item;
    for (const char *list = entry->options.texture_shapes; take_item(context, &list, &item);) {
        TextureShape shape = read_shape(context, item);
        chosen = interface_find(&entry->interface, item.name) == resource ? shape : chosen;
    }
    return chosen;
}

TextureShape options_shape_of_unit(const Entry *entry, uint32_t texture)
{
    Context *context = entry->module->context;
    TextureShape chosen = TEXTURE_NONE;
    Item item;
    for (const char *list = entry->options.texture_shapes; take_item(context, &list, &item);) {
        TextureShape shape = read_shape(context, item);
        const char *number = text_after(item.name, "tex");
        if (!number && !entry->has_handles)
            fail_at(context, 0, "expected a texture shape such as tex0=cube, found '%.40s=%.40s'", item.name,
                    item.value);
        chosen = number && strtoul(number, NULL, 10) == texture ? shape : chosen;
    }
    return chosen;
}

static bool suits(const Entry *entry, ParameterRole role, const IrType *type)
{
    const IrType *word = entry->module->i32;
    if (role.kind == ROLE_POSITION || role.kind == ROLE_FACING)
        return type == entry->module->vec4;
    if (role.kind != ROLE_SYSTEM_VALUE || role.axis != NO_NUMBER)
        return role.kind != ROLE_ARRAY && type == word;
    return (type->element == word && type->kind == TYPE_VECTOR && type->count <= 3) ||
           (type == word && role.value == SYSTEM_LOCAL_ID);
}

ParameterRole options_role_of(const Entry *entry, uint32_t parameter)
{
    Context *context = entry->module->context;
    const IrType *type = entry->function->type->members[parameter];
    ParameterRole role = {.kind = ROLE_NONE};
    Item item;
    for (const char *list = entry->options.parameters; take_item(context, &list, &item);) {
        if (!names_parameter(entry, item.name, parameter))
            continue;
        role = read_role(context, item);
        if (!suits(entry, role, type))
            fail_at(context, entry->symbol->position,
                    "the parameter '%s' has the type %s, so it cannot be %s", item.name,
                    ir_type_name(entry->module->scratch, type), item.value);
    }
    return role;
}

RoleKind options_role_of_register(const Entry *entry, uint32_t index)
{
    Context *context = entry->module->context;
    const char *name = text_format(entry->module->scratch, "register%u", index);
    RoleKind kind = ROLE_NONE;
    Item item;
    for (const char *list = entry->options.parameters; take_item(context, &list, &item);)
        kind = strcmp(item.name, name) == 0 ? read_role(context, item).kind : kind;
    if (kind != ROLE_NONE && kind != ROLE_POSITION && kind != ROLE_FACING)
        fail_at(context, entry->symbol->position, "a register can only be the position or the facing");
    return kind;
}

ArrayOption options_array_around(const Entry *entry, uint32_t parameter, uint32_t offset, uint32_t stride)
{
    Context *context = entry->module->context;
    ArrayOption found = {0};
    Item item;
    for (const char *list = entry->options.parameters; take_item(context, &list, &item);) {
        const char *dot = strrchr(item.name, '.');
        ArrayOption array = {dot ? number_in(dot + 1) : 0, read_role(context, item).length};
        if (dot &&
            names_parameter(entry, arena_string(&context->scratch, item.name, (size_t)(dot - item.name)),
                            parameter) &&
            array.start <= offset && (offset - array.start) / stride < array.length &&
            (!found.length || array.start >= found.start))
            found = array;
    }
    return found;
}
