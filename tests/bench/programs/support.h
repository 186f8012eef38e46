/* What the programs that time Vulkan share. Any failure ends the program. */
#ifndef LL2SPV_TESTS_BENCH_SUPPORT_H
#define LL2SPV_TESTS_BENCH_SUPPORT_H

#include "runtime/vulkan/module_interface.h"

/* Calls inside REQUIRE_OK pass `&error`. */
extern ll2spv_error error;

#define REQUIRE(condition) ((condition) ? (void)0 : give_up("failed", #condition))
#define REQUIRE_OK(call) ((call) == LL2SPV_OK ? (void)0 : give_up("error", error.message))

_Noreturn void give_up(const char *subject, const char *reason);

/* Of all threads, so that a software driver's work counts. */
double cpu_seconds(void);

uint32_t parse_count(const char *text);

/* The result is the caller's to free. */
void *read_whole_file(const char *path, size_t *size);

/* `fallback` is the interface for a module that has none of its own, or NULL. */
ll2spv_module *load_module(const char *path, const Interface *fallback);

/* Prints "device NAME". */
ll2spv_device *open_device(void);

#endif
