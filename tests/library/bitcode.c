/* Bitcode through the library: entries that a program has not read, and every way of cutting a file short or
 * of spoiling one of its bytes. */
#include "expect.h"

static const ll2spv_options later = {.size = sizeof later, .entry = "later"};

/* The file has no kernel, so reading it reads no function. */
static void translates_an_unread_entry(void)
{
    ll2spv_source source = stored_source("typed-11.bc");
    ll2spv_program *program = ll2spv_program_read(&source, 1);
    source = stored_source("typed.ll"); /* That overwrites the bytes, of which the program has a copy. */
    ll2spv_result *expected = ll2spv_translate(&source, 1, &later);
    ll2spv_result *result = ll2spv_program_translate(program, &later);
    EXPECT(same_module(result, expected));
    ll2spv_result_destroy(expected);
    ll2spv_result_destroy(result);

    result = ll2spv_program_translate(program, &(ll2spv_options){.size = sizeof later, .entry = "absent"});
    EXPECT(strstr(ll2spv_result_error(result), "no function is named 'absent'"));
    ll2spv_result_destroy(result);
    ll2spv_program_destroy(program);
}

static void refuses_every_beginning(const char *name)
{
    ll2spv_source source = stored_source(name);
    while (--source.size >= 4) {
        ll2spv_result *result = ll2spv_translate(&source, 1, &later);
        EXPECT(ll2spv_result_error(result) && strstr(ll2spv_result_error(result), "the bitcode is damaged"));
        ll2spv_result_destroy(result);
    }
}

/* Bitcode has no checksum, so some of these are other programs. */
static void survives_spoilt_bytes(const char *name)
{
    enum { STRIDE = 7 };
    ll2spv_source source = stored_source(name);
    unsigned char *bytes = (unsigned char *)source.text;
    size_t refusals = 0;
    for (size_t i = 4; i < source.size; i += STRIDE) {
        bytes[i] ^= 0xFF;
        ll2spv_result *result = ll2spv_translate(&source, 1, &later);
        const char *error = ll2spv_result_error(result);
        EXPECT(!error || !strstr(error, "internal error"));
        refusals += error != NULL;
        ll2spv_result_destroy(result);
        bytes[i] ^= 0xFF;
    }
    EXPECT(refusals > 0);
}

int main(void)
{
    translates_an_unread_entry();
    refuses_every_beginning("typed-3.8.bc");
    refuses_every_beginning("typed-11.bc");
    survives_spoilt_bytes("typed-3.8.bc");
    return 0;
}
