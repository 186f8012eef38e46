#include "support.h"

#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ID_BOUND_WORD = 3, FIRST_INSTRUCTION_WORD = 5 };

ll2spv_error error;

void fail(const char *file, int line, const char *condition)
{
    printf("%s:%d: expected %s\nThe last error was: %s\n", file, line, condition, error.message);
    fflush(stdout);
    _Exit(1);
}

bool message_has(const char *part)
{
    return strstr(error.message, part) != NULL;
}

void insert_instruction(Spirv *spirv, uint32_t before, const uint32_t *instruction)
{
    size_t length = instruction[0] >> SpvWordCountShift;
    size_t at = FIRST_INSTRUCTION_WORD;
    while (at < spirv->count && (spirv->words[at] & SpvOpCodeMask) != before)
        at += spirv->words[at] >> SpvWordCountShift;
    EXPECT(at < spirv->count && spirv->count + length <= COUNT_OF(spirv->words));
    memmove(&spirv->words[at + length], &spirv->words[at], (spirv->count - at) * sizeof(uint32_t));
    memcpy(&spirv->words[at], instruction, length * sizeof(uint32_t));
    spirv->count += length;
}

Spirv read_shader(const char *name, const char *records)
{
    char path[64];
    snprintf(path, sizeof path, "%s.spv", name);
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    Spirv spirv = {0};
    spirv.count = fread(spirv.words, sizeof(uint32_t), COUNT_OF(spirv.words), file);
    fclose(file);

    while (*records) {
        size_t size = strcspn(records, "\n");
        uint32_t length = (uint32_t)(size / sizeof(uint32_t) + 3);
        uint32_t string[64] = {length << SpvWordCountShift | SpvOpString, spirv.words[ID_BOUND_WORD]++};
        EXPECT(length <= COUNT_OF(string));
        memcpy(&string[2], records, size);
        insert_instruction(&spirv, SpvOpSource, string);
        records += size + 1;
    }
    return spirv;
}

ll2spv_module *load_shader(const char *name, const char *records)
{
    Spirv spirv = read_shader(name, records);
    ll2spv_module *module;
    EXPECT_OK(ll2spv_module_load(spirv.words, spirv.count, &module, &error));
    return module;
}

ll2spv_device *open_device(uint32_t flags)
{
    ll2spv_device *device;
    EXPECT_OK(ll2spv_device_open(&(ll2spv_device_options){sizeof(ll2spv_device_options), NULL, flags},
                                 &device, &error));
    return device;
}

ll2spv_buffer *create_buffer(ll2spv_device *device, const void *contents, size_t size)
{
    ll2spv_buffer *buffer;
    EXPECT_OK(ll2spv_buffer_create(device, contents, size, &buffer, &error));
    return buffer;
}

uint32_t read_word(ll2spv_buffer *buffer, size_t index)
{
    uint32_t word = 0;
    EXPECT_OK(ll2spv_buffer_read(buffer, index * sizeof word, &word, sizeof word, &error));
    return word;
}

ll2spv_buffer *create_part(ll2spv_buffer *whole, size_t offset, size_t size)
{
    ll2spv_buffer *part;
    EXPECT_OK(ll2spv_buffer_create_part(whole, offset, size, &part, &error));
    return part;
}

ll2spv_dispatch *create_dispatch(ll2spv_device *device, const ll2spv_module *module)
{
    ll2spv_dispatch *dispatch;
    EXPECT_OK(ll2spv_dispatch_create(device, module, &dispatch, &error));
    return dispatch;
}

void set_word(ll2spv_dispatch *dispatch, const char *name, uint32_t word)
{
    EXPECT_OK(ll2spv_dispatch_set_bytes(dispatch, name, &word, sizeof word, &error));
}

void set_count(ll2spv_dispatch *dispatch, uint32_t invocations)
{
    EXPECT_OK(ll2spv_dispatch_set_size(dispatch, 1, &invocations, NULL, &error));
}

ll2spv_batch *create_batch(ll2spv_device *device)
{
    ll2spv_batch *batch;
    EXPECT_OK(ll2spv_batch_create(device, NULL, &batch, &error));
    return batch;
}

ll2spv_status submit_and_wait(ll2spv_batch *batch)
{
    TRY(ll2spv_batch_submit(batch, &error));
    return ll2spv_batch_wait(batch, 0, NULL, &error);
}

Scale scale_create(ll2spv_device *device, const char *shader)
{
    uint32_t values[SCALE_WORDS];
    for (uint32_t i = 0; i < SCALE_WORDS; i++)
        values[i] = i;
    Scale scale = {
        .module = load_shader(shader, SCALE_RECORDS),
        .values = create_buffer(device, values, sizeof values),
        .output = create_buffer(device, NULL, sizeof values),
    };
    EXPECT_OK(ll2spv_dispatch_create(device, scale.module, &scale.dispatch, &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "values", scale.values, &error));
    EXPECT_OK(ll2spv_dispatch_set_buffer(scale.dispatch, "output", scale.output, &error));
    EXPECT_OK(ll2spv_dispatch_set_bytes(scale.dispatch, "factor", &(uint32_t){3}, 4, &error));
    EXPECT_OK(ll2spv_dispatch_set_bytes(scale.dispatch, "cb0", &(uint32_t){7}, 4, &error));
    return scale;
}

void scale_destroy(Scale *scale)
{
    ll2spv_dispatch_destroy(scale->dispatch);
    ll2spv_buffer_destroy(scale->values);
    ll2spv_buffer_destroy(scale->output);
    ll2spv_module_destroy(scale->module);
}
