/* The promises of ll2spv.h. */
#include <stddef.h>

#include "expect.h"

static bool fails_with(ll2spv_result *result, const char *text)
{
    size_t count = 1;
    const char *error = ll2spv_result_error(result);
    bool matches = error && strstr(error, text) && !ll2spv_result_words(result, &count) && count == 0 &&
                   !ll2spv_result_reflection(result);
    ll2spv_result_destroy(result);
    return matches;
}

static void test_options_can_grow(const ll2spv_result *plain)
{
    struct {
        ll2spv_options known;
        uint64_t later;
    } future = {.known.size = sizeof future};
    ll2spv_result *result = translate_text(sample, &future.known);
    EXPECT(same_module(result, plain));
    ll2spv_result_destroy(result);

    future.later = 1;
    EXPECT(fails_with(translate_text(sample, &future.known), "this release does not have"));
    ll2spv_options without_list = {.size = sizeof without_list, .entry_count = 2};
    EXPECT(fails_with(translate_text(sample, &without_list), "entry_count"));
    EXPECT(fails_with(translate_text(sample, &(ll2spv_options){.entry = "kernel"}), "size is not set"));
}

static void test_text_needs_no_terminator(const ll2spv_result *plain)
{
    size_t size = strlen(sample);
    char *exact = malloc(size);
    EXPECT(exact);
    memcpy(exact, sample, size); /* NOLINT(bugprone-not-null-terminated-result) */
    ll2spv_result *result = ll2spv_translate(&(ll2spv_source){NULL, exact, size}, 1, NULL);
    free(exact);
    EXPECT(same_module(result, plain));
    ll2spv_result_destroy(result);
}

static void test_only_what_is_reached_is_read(void)
{
    static const char text[] = "define void @main() { ret void }\n define void @faulty() { ret i32 0 }";
    ll2spv_result *result = translate_text(text, NULL);
    EXPECT(!ll2spv_result_error(result));
    ll2spv_result_destroy(result);
    ll2spv_options whole = {.size = sizeof whole, .flags = LL2SPV_READ_WHOLE_TEXT};
    EXPECT(fails_with(translate_text(text, &whole), "this function returns void"));
}

static void test_options_of_the_first_release(const ll2spv_result *plain)
{
    ll2spv_options options = {.size = offsetof(ll2spv_options, features), .features = "never read"};
    ll2spv_result *result = translate_text(sample, &options);
    EXPECT(same_module(result, plain));
    ll2spv_result_destroy(result);
}

static void test_a_program_lists_its_entries(void)
{
    ll2spv_program *program = read_text(two_kernels);
    EXPECT(!ll2spv_program_error(program));
    EXPECT(strcmp(ll2spv_program_get_entry(program, 0)->name, "_Z5firsti") == 0);
    EXPECT(strcmp(ll2spv_program_get_entry(program, 0)->readable_name, "first(int)") == 0);
    EXPECT(strcmp(ll2spv_program_get_entry(program, 1)->readable_name, "second") == 0);
    EXPECT(!ll2spv_program_get_entry(program, 2));
    ll2spv_program_destroy(program);

    program = read_text("define void @f() {");
    EXPECT(strstr(ll2spv_program_error(program), "test.ll:1:") && !ll2spv_program_get_entry(program, 0));
    EXPECT(fails_with(ll2spv_program_translate(program, NULL), "test.ll:1:"));
    ll2spv_program_destroy(program);
    EXPECT(fails_with(ll2spv_program_translate(NULL, NULL), "out of memory"));
}

static void test_no_entry_leaves_a_trace(void)
{
    static const char *const names[] = {"first", "second", "missing", "first", "second"};
    ll2spv_program *program = read_text(two_kernels);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        ll2spv_options options = {.size = sizeof options, .entry = names[i]};
        ll2spv_result *again = ll2spv_program_translate(program, &options);
        ll2spv_result *fresh = translate_text(two_kernels, &options);
        EXPECT(strcmp(names[i], "missing") == 0 ? ll2spv_result_error(again) != NULL
                                                : same_module(again, fresh));
        ll2spv_result_destroy(again);
        ll2spv_result_destroy(fresh);
    }
    ll2spv_program_destroy(program);
}

static void test_advice_names_what_would_spare_emulation(const ll2spv_result *plain)
{
    static const char quotient[] = "define double @f(double %x, double %y) {\n"
                                   "  %z = fdiv double %x, %y\n  ret double %z\n}\n";
    ll2spv_options options = {.size = sizeof options, .features = "none"};
    ll2spv_result *result = translate_text(quotient, &options);
    EXPECT(strstr(ll2spv_result_advice(result), "float64"));
    ll2spv_result_destroy(result);
    EXPECT(!ll2spv_result_advice(plain) && !ll2spv_result_advice(NULL));
}

int main(void)
{
    ll2spv_result *plain = translate_text(sample, NULL);
    EXPECT(!ll2spv_result_error(plain));
    EXPECT(strstr(ll2spv_result_reflection(plain), "\"name\": \"kernel\""));
    test_options_can_grow(plain);
    test_options_of_the_first_release(plain);
    test_text_needs_no_terminator(plain);
    test_only_what_is_reached_is_read();
    test_a_program_lists_its_entries();
    test_no_entry_leaves_a_trace();
    test_advice_names_what_would_spare_emulation(plain);
    ll2spv_result_destroy(plain);

    EXPECT(fails_with(NULL, "out of memory"));
    EXPECT(fails_with(ll2spv_translate(NULL, 0, NULL), "defines no function"));
    EXPECT(fails_with(translate_text("define void @f() {\n  ret i32 0\n}\n", NULL), "test.ll:2:3: error:"));
    return 0;
}
