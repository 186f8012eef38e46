/* The interface as records in the module, and as JSON. Both walk the same tables of fields. */
#include <string.h>

#include "spirv/writer.h"
#include "support/text.h"

enum { DATA_RECORD_BYTES = 16384 };

static uint32_t field_value(const void *record, const Field *field)
{
    uint32_t value = 0;
    memcpy(&value, (const char *)record + field->offset, sizeof value);
    return value;
}

static void write_string(Writer *writer, const Text *text)
{
    spirv_write_text(writer, SECTION_STRINGS, SpvOpString, WORDS(spirv_new_id(writer)), text_string(text));
}

static void write_record(Writer *writer, const char *kind, const void *record, const Field *fields,
                         const char *name)
{
    Text text = {.arena = writer->scratch};
    text_print(&text, "%s", kind);
    for (const Field *field = fields; field->key; field++) {
        uint32_t value = field_value(record, field);
        if (value != field->absent && field->words)
            text_print(&text, " %s=%s", field->key, field->words[value]);
        else if (value != field->absent)
            text_print(&text, " %s=%u", field->key, value);
    }
    text_print(&text, " name=%.60000s", name);
    write_string(writer, &text);
}

static void print_hexadecimal(Text *text, const uint8_t *data, uint32_t size)
{
    static const char digits[] = "0123456789abcdef";
    char *characters = text_extend(text, 2 * (size_t)size);
    for (size_t i = 0; i < size; i++) {
        characters[2 * i] = digits[data[i] >> 4];
        characters[2 * i + 1] = digits[data[i] & 15];
    }
}

static void write_data(Writer *writer, const uint8_t *data, uint32_t size)
{
    for (uint32_t start = 0; start < size; start += DATA_RECORD_BYTES) {
        Text text = {.arena = writer->scratch};
        text_print(&text, RECORD_DATA " ");
        print_hexadecimal(&text, data + start, MINIMUM(size - start, DATA_RECORD_BYTES));
        write_string(writer, &text);
    }
}

/* In hexadecimal, since a program may print what is not UTF-8. */
static void write_known_strings(Writer *writer, const Interface *interface)
{
    for (uint32_t i = 0; i < interface->string_count; i++) {
        Text text = {.arena = writer->scratch};
        text_print(&text, RECORD_STRING " ");
        print_hexadecimal(&text, (const uint8_t *)interface->strings[i],
                          (uint32_t)strlen(interface->strings[i]));
        write_string(writer, &text);
    }
}

/* SPIR-V declares them only for the whole module. */
static void write_capabilities(Writer *writer)
{
    for (uint32_t i = 0; i < writer->entry.capabilities.count; i++) {
        Text text = {.arena = writer->scratch};
        text_print(&text, RECORD_CAPABILITY " %u", writer->entry.capabilities.items[i]);
        write_string(writer, &text);
    }
}

void spirv_describe(Writer *writer)
{
    const Interface *interface = writer->interface;
    write_record(writer, RECORD_MODULE, interface, interface_module_fields, interface->name);
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        const Resource *resource = &interface->resources[i];
        write_record(writer, resource->kind == RESOURCE_VARIABLE ? RECORD_VARIABLE : RECORD_RESOURCE,
                     resource, interface_resource_fields, resource->name);
    }
    write_data(writer, interface->data, interface->data_size);
    write_known_strings(writer, interface);
    if (interface->version != FIRST_INTERFACE_VERSION)
        write_capabilities(writer);
}

static void print_json_string(Text *json, const char *text)
{
    text_append(json, "\"", 1);
    while (*text) {
        unsigned length = text_character_length(text);
        if ((uint8_t)*text < ' ' || *text == '"' || *text == '\\' || *text == 0x7F)
            text_print(json, "\\u%04x", (unsigned)*text);
        else
            text_append(json, length ? text : "?", MAXIMUM(length, 1));
        text += MAXIMUM(length, 1);
    }
    text_append(json, "\"", 1);
}

static void print_json_fields(Text *json, const void *record, const Field *fields, const char *name,
                              const char *separator)
{
    text_print(json, "\"name\": ");
    print_json_string(json, name);
    for (const Field *field = fields; field->key; field++) {
        uint32_t value = field_value(record, field);
        if (value != field->absent && field->words)
            text_print(json, ",%s\"%s\": \"%s\"", separator, field->key, field->words[value]);
        else if (value != field->absent)
            text_print(json, ",%s\"%s\": %u", separator, field->key, value);
    }
}

/* A list of the variables, if there are any, or of the other resources. */
static void print_json_resources(Text *json, const Interface *interface, bool lists_variables,
                                 const char *new_line)
{
    Text items = {.arena = json->arena};
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        const Resource *resource = &interface->resources[i];
        if ((resource->kind == RESOURCE_VARIABLE) != lists_variables)
            continue;
        text_print(&items, "%s%s  {", items.characters.count ? "," : "", new_line);
        print_json_fields(&items, resource, interface_resource_fields, resource->name, " ");
        text_print(&items, "}");
    }
    if (items.characters.count || !lists_variables)
        text_print(json, ",%s\"%s\": [%s%s]", new_line, lists_variables ? "variables" : "resources",
                   text_string(&items), new_line);
}

void spirv_reflect(Text *json, const Interface *interface, const char *indent)
{
    const char *new_line = text_format(json->arena, "\n%s  ", indent);
    text_print(json, "{%s", new_line);
    print_json_fields(json, interface, interface_module_fields, interface->name, new_line);
    print_json_resources(json, interface, false, new_line);
    print_json_resources(json, interface, true, new_line);
    if (interface->data_size) {
        /* With room for what follows it, or the next character would double a text of up to 128 MiB. */
        size_t room = 2 * (size_t)interface->data_size + interface->data_size / 16;
        LIST_RESERVE(json->arena, json->characters, json->characters.count + room);
        text_print(json, ",%s\"data\": \"", new_line);
        print_hexadecimal(json, interface->data, interface->data_size);
        text_print(json, "\"");
    }
    for (uint32_t i = 0; i < interface->string_count; i++) {
        text_print(json, ",%s%s", i ? " " : new_line, i ? "" : "\"strings\": [");
        print_json_string(json, interface->strings[i]);
        text_print(json, "%s", i + 1 < interface->string_count ? "" : "]");
    }
    text_print(json, "\n%s}", indent);
}
