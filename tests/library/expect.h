#ifndef LL2SPV_TESTS_LIBRARY_EXPECT_H
#define LL2SPV_TESTS_LIBRARY_EXPECT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ll2spv.h"

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)

static inline void expect(bool holds, const char *text, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
    exit(EXIT_FAILURE);
}

/* Gives most passes work: a call, an alloca, a general pointer, a loop, a wide integer and a table. */
static const char sample[] =
    "@table = constant [3 x float] [float 1.5, float 2.5, float 3.5]\n"
    "define float @pick(i64 %i) {\n"
    "  %at = getelementptr float, ptr @table, i64 %i\n"
    "  %value = load float, ptr %at\n"
    "  ret float %value\n"
    "}\n"
    "define spir_kernel void @kernel(ptr %out, ptr %other, i1 %which, i128 %wide) {\n"
    "entry:\n"
    "  %sum = alloca float\n"
    "  %target = select i1 %which, ptr %out, ptr %other\n"
    "  store float 0.25, ptr %sum\n"
    "  br label %loop\n"
    "loop:\n"
    "  %i = phi i64 [0, %entry], [%next, %loop]\n"
    "  %term = call float @pick(i64 %i)\n"
    "  %old = load float, ptr %sum\n"
    "  %new = fadd float %old, %term\n"
    "  store float %new, ptr %sum\n"
    "  %next = add i64 %i, 1\n"
    "  %again = icmp ult i64 %next, 3\n"
    "  br i1 %again, label %loop, label %done\n"
    "done:\n"
    "  %square = mul i128 %wide, %wide\n"
    "  store i128 %square, ptr %other\n"
    "  store float %new, ptr %target\n"
    "  ret void\n"
    "}\n";

/* They share a recursive function and a global. */
static const char two_kernels[] = "@steps = global i32 0\n"
                                  "define i32 @sum(i32 %n) {\n"
                                  "  store i32 %n, ptr @steps\n"
                                  "  %is_last = icmp eq i32 %n, 0\n"
                                  "  br i1 %is_last, label %last, label %deeper\n"
                                  "last:\n"
                                  "  ret i32 0\n"
                                  "deeper:\n"
                                  "  %less = sub i32 %n, 1\n"
                                  "  %rest = call i32 @sum(i32 %less)\n"
                                  "  %all = add i32 %rest, %n\n"
                                  "  ret i32 %all\n"
                                  "}\n"
                                  "define spir_kernel i32 @_Z5firsti(i32 %n) {\n"
                                  "  %all = call i32 @sum(i32 %n)\n"
                                  "  ret i32 %all\n"
                                  "}\n"
                                  "define spir_kernel i32 @second() {\n"
                                  "  %all = call i32 @sum(i32 3)\n"
                                  "  %last = load i32, ptr @steps\n"
                                  "  %both = add i32 %all, %last\n"
                                  "  ret i32 %both\n"
                                  "}\n";

static inline ll2spv_program *read_text(const char *text)
{
    return ll2spv_program_read(&(ll2spv_source){"test.ll", text, strlen(text)}, 1);
}

static inline ll2spv_result *translate_text(const char *text, const ll2spv_options *options)
{
    return ll2spv_translate(&(ll2spv_source){"test.ll", text, strlen(text)}, 1, options);
}

/* The tests run in tests/bitcode. The bytes last until the next call. */
static inline ll2spv_source stored_source(const char *name)
{
    static char bytes[1 << 16];
    FILE *file = fopen(name, "rb");
    EXPECT(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    EXPECT(feof(file) && fclose(file) == 0);
    return (ll2spv_source){name, bytes, size};
}

static inline bool same_module(const ll2spv_result *a, const ll2spv_result *b)
{
    size_t counts[2];
    const uint32_t *first = ll2spv_result_words(a, &counts[0]);
    const uint32_t *second = ll2spv_result_words(b, &counts[1]);
    return first && second && counts[0] == counts[1] && memcmp(first, second, counts[0] * sizeof *first) == 0;
}

#endif
