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

/* Graphics stages have Locations in place of per-invocation buffers, and the runtime's own buffers exist only
 * if the code uses them. */
static bool is_listed(const Interface *interface, const Resource *resource)
{
    if (resource->kind == RESOURCE_GLOBALS || resource->kind == RESOURCE_SCRATCH)
        return resource->access != ACCESS_NONE;
    return interface->stage == STAGE_COMPUTE || !resource->stride;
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
    for (uint32_t i = 0; i < size; i++)
        text_append(text, (const char[]){digits[data[i] >> 4], digits[data[i] & 15]}, 2);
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

void spirv_describe(Writer *writer)
{
    Interface *interface = &writer->entry->interface;
    if (interface_at_binding(interface, BINDING_GLOBALS)->access == ACCESS_NONE)
        interface->data_size = 0;
    write_record(writer, RECORD_MODULE, interface, interface_module_fields, interface->name);
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        if (is_listed(interface, &interface->resources[i]))
            write_record(writer, RECORD_RESOURCE, &interface->resources[i], interface_resource_fields,
                         interface->resources[i].name);
    }
    write_data(writer, interface->data, interface->data_size);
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

const char *spirv_reflect(const Entry *entry)
{
    const Interface *interface = &entry->interface;
    Text json = {.arena = entry->module->arena};
    text_print(&json, "{\n  ");
    print_json_fields(&json, interface, interface_module_fields, interface->name, "\n  ");
    text_print(&json, ",\n  \"resources\": [");
    const char *separator = "";
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        if (!is_listed(interface, &interface->resources[i]))
            continue;
        text_print(&json, "%s\n    {", separator);
        print_json_fields(&json, &interface->resources[i], interface_resource_fields,
                          interface->resources[i].name, " ");
        text_print(&json, "}");
        separator = ",";
    }
    text_print(&json, "\n  ]");
    if (interface->data_size) {
        text_print(&json, ",\n  \"data\": \"");
        print_hexadecimal(&json, interface->data, interface->data_size);
        text_print(&json, "\"");
    }
    text_print(&json, "\n}\n");
    return text_string(&json);
}
