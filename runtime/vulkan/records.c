#include "records.h"

#include <stdlib.h>
#include <string.h>

#define NAME_KEY "name="

/* Specialisation constants: for one record, apart from a variable's words, and for the module's own. */
enum { MOST_CONSTANTS_EACH = 4, MOST_MODULE_CONSTANTS = 6, MOST_VARIABLE_WORDS = 1 << 24 };

typedef struct Span {
    const char *text;
    size_t length;
} Span;

static bool span_is(Span span, const char *word)
{
    return strlen(word) == span.length && memcmp(span.text, word, span.length) == 0;
}

/* If the instruction is a record of this type, returns the rest of its text. */
static const char *record_body(const uint32_t *instruction, const char *type)
{
    const char *text = words_opcode(instruction) == SpvOpString ? words_string(instruction, 2) : NULL;
    if (!text || !span_is((Span){text, strcspn(text, " ")}, type))
        return NULL;
    text += strlen(type);
    return text + strspn(text, " ");
}

static bool parse_number(Span span, uint32_t *value)
{
    uint64_t number = 0;
    for (size_t i = 0; i < span.length; i++) {
        if (span.text[i] < '0' || span.text[i] > '9')
            return false;
        number = number * 10 + (uint64_t)(span.text[i] - '0');
        if (number > UINT32_MAX)
            return false;
    }
    *value = (uint32_t)number;
    return span.length > 0;
}

static bool parse_word(Span span, const char *const *words, uint32_t *value)
{
    for (uint32_t i = 0; words[i]; i++) {
        if (span_is(span, words[i])) {
            *value = i;
            return true;
        }
    }
    return false;
}

static uint32_t *field_in(void *target, const Field *field)
{
    return (uint32_t *)((char *)target + field->offset);
}

/* item: KEY "=" VALUE. Returns false only for a bad value under a known key. */
static bool parse_item(Span item, const Field *fields, void *target)
{
    const char *equals = memchr(item.text, '=', item.length);
    if (!equals)
        return true;
    Span key = {item.text, (size_t)(equals - item.text)};
    Span value = {equals + 1, item.length - key.length - 1};
    for (const Field *field = fields; field->key; field++) {
        if (span_is(key, field->key))
            return field->words ? parse_word(value, field->words, field_in(target, field))
                                : parse_number(value, field_in(target, field));
    }
    return true;
}

/* body: (item " ")* "name=" NAME */
static ll2spv_status parse_body(const char *text, const Field *fields, void *target, const char **name,
                                ll2spv_error *error)
{
    for (const Field *field = fields; field->key; field++)
        *field_in(target, field) = field->absent;
    while (strncmp(text, NAME_KEY, strlen(NAME_KEY)) != 0) {
        Span item = {text, strcspn(text, " ")};
        if (item.length == 0)
            return FAIL_DAMAGED(error, "an interface record has no name");
        if (!parse_item(item, fields, target))
            return FAIL_DAMAGED(error, "an interface record says '%.*s'", (int)item.length, item.text);
        text += item.length + strspn(text + item.length, " ");
    }
    *name = text + strlen(NAME_KEY);
    return LL2SPV_OK;
}

static const char *resource_body(const uint32_t *instruction)
{
    const char *body = record_body(instruction, RECORD_RESOURCE);
    return body ? body : record_body(instruction, RECORD_VARIABLE);
}

bool records_is_record(const uint32_t *instruction)
{
    return record_body(instruction, RECORD_MODULE) || resource_body(instruction) ||
           record_body(instruction, RECORD_DATA) || record_body(instruction, RECORD_STRING) ||
           record_body(instruction, RECORD_CAPABILITY);
}

bool records_capability(const uint32_t *instruction, uint32_t *capability)
{
    const char *body = record_body(instruction, RECORD_CAPABILITY);
    return body && parse_number((Span){body, strlen(body)}, capability);
}

const char *records_entry_name(const uint32_t *instruction)
{
    const char *body = record_body(instruction, RECORD_MODULE);
    const char *name = NULL;
    if (body)
        parse_body(body, &(Field){0}, NULL, &name, NULL);
    return name;
}

static const char *find_module_record(Words words)
{
    const char *body = NULL;
    for (const uint32_t *at = words_next(words, NULL); at && !body; at = words_next(words, at))
        body = record_body(at, RECORD_MODULE);
    return body;
}

bool records_present(Words words)
{
    return find_module_record(words) != NULL;
}

static ll2spv_status read_module_record(Words words, Interface *interface, ll2spv_error *error)
{
    const char *body = find_module_record(words);
    if (!body)
        return FAIL(
            error, LL2SPV_ERROR_MODULE,
            "the module has no interface records: ll2spv did not write it, or its strings were stripped");
    ll2spv_status status = parse_body(body, interface_module_fields, interface, &interface->name, error);
    /* The version comes first, and explains whatever could not be read after it. */
    if (interface->version > INTERFACE_VERSION)
        return FAIL(error, LL2SPV_ERROR_MODULE,
                    "the module's interface is version %u; this runtime reads up to %d", interface->version,
                    INTERFACE_VERSION);
    if (status == LL2SPV_OK && interface->version == 0)
        return FAIL_DAMAGED(error, "its interface has no version");
    return status;
}

static ll2spv_status read_resources(Words words, Interface *interface, ll2spv_error *error)
{
    size_t count = 0;
    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at))
        count += resource_body(at) != NULL;
    interface->resources = calloc(count + 1, sizeof(Resource));
    if (!interface->resources)
        return FAIL_OUT_OF_MEMORY(error);

    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at)) {
        const char *body = resource_body(at);
        if (!body)
            continue;
        Resource *resource = &interface->resources[interface->resource_count++];
        TRY(parse_body(body, interface_resource_fields, resource, &resource->name, error));
    }
    return LL2SPV_OK;
}

static int hexadecimal_digit(char character)
{
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = character ? strchr(digits, character) : NULL;
    return found ? (int)(found - digits) % 16 : -1;
}

/* `digits` may be NULL. */
static ll2spv_status append_bytes(const char *digits, uint8_t *bytes, uint32_t *size, ll2spv_error *error)
{
    for (const char *pair = digits; pair && *pair; pair += 2) {
        int high = hexadecimal_digit(pair[0]);
        int low = hexadecimal_digit(pair[1]);
        if (high < 0 || low < 0)
            return FAIL_DAMAGED(error, "a data record is not whole bytes in hexadecimal");
        bytes[(*size)++] = (uint8_t)(high * 16 + low);
    }
    return LL2SPV_OK;
}

static ll2spv_status read_data(Words words, Interface *interface, ll2spv_error *error)
{
    size_t digits = 0;
    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at)) {
        const char *body = record_body(at, RECORD_DATA);
        digits += body ? strlen(body) : 0;
    }
    uint8_t *data = calloc(digits / 2 + 1, 1);
    if (!data)
        return FAIL_OUT_OF_MEMORY(error);
    interface->data = data;

    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at))
        TRY(append_bytes(record_body(at, RECORD_DATA), data, &interface->data_size, error));
    return LL2SPV_OK;
}

/* The texts follow their table, in one allocation. */
static ll2spv_status read_strings(Words words, Interface *interface, ll2spv_error *error)
{
    size_t count = 0;
    size_t digits = 0;
    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at)) {
        const char *body = record_body(at, RECORD_STRING);
        count += body != NULL;
        digits += body ? strlen(body) : 0;
    }
    const char **strings = calloc(count * (sizeof *strings + 1) + digits / 2 + 1, 1);
    if (!strings)
        return FAIL_OUT_OF_MEMORY(error);
    interface->strings = strings;

    uint8_t *texts = (uint8_t *)(strings + count);
    uint32_t size = 0;
    for (const uint32_t *at = words_next(words, NULL); at; at = words_next(words, at)) {
        if (!record_body(at, RECORD_STRING))
            continue;
        strings[interface->string_count++] = (const char *)texts + size;
        TRY(append_bytes(record_body(at, RECORD_STRING), texts, &size, error));
        size++;
    }
    return LL2SPV_OK;
}

ll2spv_status records_read(Words words, Interface *interface, ll2spv_error *error)
{
    TRY(read_module_record(words, interface, error));
    TRY(read_resources(words, interface, error));
    TRY(read_strings(words, interface, error));
    return read_data(words, interface, error);
}

uint32_t records_constant_count(const Interface *interface)
{
    uint64_t words = 0;
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        const Resource *resource = &interface->resources[i];
        if (resource->kind == RESOURCE_VARIABLE && resource->specialization != NO_NUMBER)
            words += variable_word_count(resource);
    }
    return SPECIALIZATION_FIRST_LISTED + MOST_MODULE_CONSTANTS +
           MOST_CONSTANTS_EACH * interface->resource_count +
           (uint32_t)(words < MOST_VARIABLE_WORDS ? words : MOST_VARIABLE_WORDS);
}

static bool is_optional_constant(const Interface *interface, uint32_t id)
{
    return id == NO_NUMBER || (id >= SPECIALIZATION_FIRST_LISTED &&
                               id <= records_constant_count(interface) - MOST_CONSTANTS_EACH);
}

static const char *variable_fault(const Interface *interface, const Resource *variable)
{
    const Resource *globals = interface_at_binding(interface, BINDING_GLOBALS);
    uint32_t words = variable_word_count(variable);
    if (variable->binding != NO_NUMBER || variable->identity || variable->address_specialization != NO_NUMBER)
        return "has a wrong binding";
    if (!globals || globals->kind != RESOURCE_GLOBALS ||
        variable->offset + 4 * (uint64_t)words > globals->size)
        return "lies outside `globals`";
    if (variable->specialization != NO_NUMBER &&
        (variable->specialization < SPECIALIZATION_FIRST_LISTED ||
         (uint64_t)variable->specialization + words > records_constant_count(interface)))
        return "has a wrong specialisation constant";
    return NULL;
}

/* Returns what is wrong with the resource, or NULL. */
static const char *resource_fault(const Interface *interface, const Resource *resource)
{
    if (resource->kind == NO_NUMBER || resource->access == NO_NUMBER)
        return "has no kind or no access";
    if (resource->kind == RESOURCE_VARIABLE)
        return variable_fault(interface, resource);
    bool bindable = resource->kind != RESOURCE_VALUE && resource->kind != RESOURCE_LOCAL;
    if (resource->binding != NO_NUMBER && (!bindable || resource->binding >= BINDING_COUNT))
        return "has a wrong binding";
    if (resource->binding != NO_NUMBER && interface_at_binding(interface, resource->binding) != resource)
        return "shares its binding";
    if ((resource->kind == RESOURCE_REPORTS) != (resource->binding == BINDING_REPORTS))
        return "has a wrong binding";
    if (resource->kind == RESOURCE_GLOBALS && interface->data_size > resource->size)
        return "is smaller than its first contents";
    if (!is_optional_constant(interface, resource->specialization) ||
        !is_optional_constant(interface, resource->place_specialization) ||
        !is_optional_constant(interface, resource->address_specialization) ||
        (resource->identity &&
         (resource->kind != RESOURCE_BUFFER || resource->place_specialization == NO_NUMBER)))
        return "has a wrong specialisation constant";
    if (resource->access == ACCESS_NONE)
        return NULL;

    if (bindable && resource->binding == NO_NUMBER)
        return "has no binding";
    if (resource->kind == RESOURCE_VALUE &&
        (resource->offset < ARGUMENT_HEADER_BYTES ||
         (uint64_t)resource->offset + resource->size > interface->argument_bytes))
        return "lies outside the argument block";
    if (resource->kind == RESOURCE_LOCAL && resource->specialization == NO_NUMBER)
        return "has a wrong specialisation constant";
    if (resource_has_texels(resource->kind) && resource->shape == TEXTURE_NONE)
        return "has no shape";
    return NULL;
}

ll2spv_status records_check(const Interface *interface, ll2spv_error *error)
{
    const uint32_t *local = interface->local_size;
    if (interface->stage == NO_NUMBER || interface->descriptor_set == NO_NUMBER)
        return FAIL_DAMAGED(error, "its interface has no stage or no descriptor set");
    if (!local[0] != !local[1] || !local[0] != !local[2])
        return FAIL_DAMAGED(error, "its local size is %u,%u,%u", local[0], local[1], local[2]);
    if (!is_optional_constant(interface, interface->fence_specialization))
        return FAIL_DAMAGED(error, "its fences have a wrong specialisation constant");
    if (!is_optional_constant(interface, interface->offset_specialization))
        return FAIL_DAMAGED(error, "its global offset has a wrong specialisation constant");
    for (uint32_t i = 0; i < interface->resource_count; i++) {
        const char *fault = resource_fault(interface, &interface->resources[i]);
        if (fault)
            return FAIL_DAMAGED(error, "'%s' %s", interface->resources[i].name, fault);
    }
    return LL2SPV_OK;
}
