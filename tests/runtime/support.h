/* Assertions and fixtures for the runtime's tests. A test stops at its first failure. */
#ifndef LL2SPV_TESTS_RUNTIME_SUPPORT_H
#define LL2SPV_TESTS_RUNTIME_SUPPORT_H

#include "runtime/vulkan/status.h"

#include <stdbool.h>

/* Calls inside EXPECT_OK and EXPECT_REFUSED pass `&error`. */
extern ll2spv_error error;

#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define EXPECT_OK(call) EXPECT((call) == LL2SPV_OK)
#define EXPECT_REFUSED(call, status, part) EXPECT((call) == LL2SPV_ERROR_##status && message_has(part))

/* Starts the definition of what the linker's --wrap calls in place of `name`, and declares the real one. */
#define INTERPOSE(Result, name, ...)                                                                         \
    Result __real_##name(__VA_ARGS__);                                                                       \
    Result __wrap_##name(__VA_ARGS__)

_Noreturn void fail(const char *file, int line, const char *condition);
bool message_has(const char *part);

typedef struct Spirv {
    uint32_t words[4096];
    size_t count;
} Spirv;

/* Reads a compiled shader, and adds each line of `records` to it as an OpString. */
Spirv read_shader(const char *name, const char *records);
ll2spv_module *load_shader(const char *name, const char *records);

/* Inserts an instruction ahead of the first one with the opcode `before`. */
void insert_instruction(Spirv *spirv, uint32_t before, const uint32_t *instruction);

#define MODULE_RECORD(fields) "ll2spv.module version=1 stage=compute descriptor_set=0 " fields " name=test\n"

#define SCALE_RESOURCES                                                                                      \
    "ll2spv.resource kind=buffer parameter=0 binding=0 maximum_size=65536 access=read name=values\n"         \
    "ll2spv.resource kind=value parameter=1 offset=16 size=4 access=read name=factor\n"                      \
    "ll2spv.resource kind=buffer parameter=2 binding=1 access=none name=not used\n"                          \
    "ll2spv.resource kind=constants binding=64 size=16384 access=read name=cb0\n"                            \
    "ll2spv.resource kind=output binding=81 stride=4 access=write element=i32 name=output\n"
#define SCALE_RECORDS MODULE_RECORD("argument_bytes=20 default_global=64 partial_groups=1") SCALE_RESOURCES

#define STATE_RECORDS                                                                                        \
    "ll2spv.module version=1 stage=compute descriptor_set=2 argument_bytes=176 name=state\n"                 \
    "ll2spv.resource kind=value parameter=0 offset=16 size=160 access=read name=table\n"                     \
    "ll2spv.resource kind=local parameter=1 specialization=3 access=read-write name=tile\n"                  \
    "ll2spv.resource kind=return binding=86 stride=16 access=write name=return\n"                            \
    "ll2spv.resource kind=arguments binding=87 size=176 access=read name=arguments\n"                        \
    "ll2spv.resource kind=globals binding=88 size=16 access=read-write name=globals\n"                       \
    "ll2spv.resource kind=scratch binding=89 stride=32 access=read-write name=scratch\n"                     \
    "ll2spv.data 0a\n"                                                                                       \
    "ll2spv.data 01\n"

#define WIDE_RECORDS                                                                                         \
    "ll2spv.module version=1 stage=compute descriptor_set=0 default_global=8 workgroup_bytes=8 name=wide\n"  \
    "ll2spv.resource kind=buffer parameter=0 binding=0 size=9 access=read-write name=sums\n"

ll2spv_device *open_device(uint32_t flags);
ll2spv_buffer *create_buffer(ll2spv_device *device, const void *contents, size_t size);
uint32_t read_word(ll2spv_buffer *buffer, size_t index);
ll2spv_buffer *create_part(ll2spv_buffer *whole, size_t offset, size_t size);
ll2spv_dispatch *create_dispatch(ll2spv_device *device, const ll2spv_module *module);
void set_word(ll2spv_dispatch *dispatch, const char *name, uint32_t word);
void set_count(ll2spv_dispatch *dispatch, uint32_t invocations);
ll2spv_batch *create_batch(ll2spv_device *device);
ll2spv_status submit_and_wait(ll2spv_batch *batch);

/* A dispatch of scale.comp with everything set: values[i] = i, factor = 3 and cb0[0].x = 7. */
typedef struct Scale {
    ll2spv_module *module;
    ll2spv_dispatch *dispatch;
    ll2spv_buffer *values, *output;
} Scale;

enum { SCALE_WORDS = 2048 };

Scale scale_create(ll2spv_device *device, const char *shader);
void scale_destroy(Scale *scale);

#endif
