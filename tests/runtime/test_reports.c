/* What a batch's dispatches print, how they fail and what they keep in variables, and which batch is told. */
#include "support.h"

#include <string.h>

#define RECORDS(fields)                                                                                      \
    "ll2spv.module version=2 stage=compute descriptor_set=0 argument_bytes=20 stack_depth=9 " fields         \
    " name=report\n"                                                                                         \
    "ll2spv.resource kind=value parameter=0 offset=16 size=4 access=read name=x\n"                           \
    "ll2spv.resource kind=globals binding=88 size=16 access=read-write name=globals\n"                       \
    "ll2spv.resource kind=status binding=90 size=4 access=write name=status\n"                               \
    "ll2spv.resource kind=reports binding=91 size=4096 access=read-write name=reports\n"                     \
    "ll2spv.variable kind=variable offset=0 size=4 access=read-write name=digits\n"                          \
    "ll2spv.variable kind=variable offset=4 size=4 specialization=3 access=read name=bias\n"                 \
    "ll2spv.string 3c25753e\n" /* <%u> */

enum { ASSERTS, OVERFLOWS, TEXT_CAPACITY = 64 };

static void queue_digit(ll2spv_batch *batch, ll2spv_dispatch *dispatch, uint32_t digit)
{
    set_word(dispatch, "x", digit);
    EXPECT_OK(ll2spv_batch_dispatch(batch, dispatch, &error));
}

static void append(const char *text, size_t size, void *context)
{
    size_t length = strlen(context);
    EXPECT(length + size < TEXT_CAPACITY);
    memcpy((char *)context + length, text, size + 1);
}

static void expect_history(ll2spv_dispatch *dispatch, const char *printed, uint32_t digits)
{
    char text[TEXT_CAPACITY] = "";
    uint32_t kept = 0;
    EXPECT_OK(ll2spv_dispatch_read_output(dispatch, append, text, NULL, &error));
    EXPECT_OK(ll2spv_dispatch_read_variable(dispatch, "digits", 0, &kept, sizeof kept, &error));
    EXPECT(strcmp(text, printed) == 0 && kept == digits);
}

static void goes_on_after_a_failure(ll2spv_device *device, const ll2spv_module *module)
{
    ll2spv_dispatch *dispatches[] = {create_dispatch(device, module), create_dispatch(device, module)};
    ll2spv_batch *batch = create_batch(device);
    queue_digit(batch, dispatches[0], 5);
    queue_digit(batch, dispatches[0], ASSERTS);
    queue_digit(batch, dispatches[1], OVERFLOWS);
    queue_digit(batch, dispatches[0], 6);
    EXPECT_REFUSED(submit_and_wait(batch), ASSERTION, "<0>");
    EXPECT_OK(ll2spv_batch_wait(batch, 0, NULL, &error));
    expect_history(dispatches[0], "<5><0><6>", 506);
    expect_history(dispatches[1], "<1>", 1);
    ll2spv_batch_destroy(batch);
    for (size_t i = 0; i < COUNT_OF(dispatches); i++) {
        EXPECT_OK(ll2spv_dispatch_check_status(dispatches[i], &error));
        ll2spv_dispatch_destroy(dispatches[i]);
    }
}

static void blames_the_batch_that_failed(ll2spv_device *device, const ll2spv_module *module)
{
    enum { BATCHES = 3 };
    static const uint32_t digits[BATCHES] = {OVERFLOWS, 7, ASSERTS};
    ll2spv_dispatch *dispatch = create_dispatch(device, module);
    ll2spv_batch *batches[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        batches[i] = create_batch(device);
        queue_digit(batches[i], dispatch, digits[i]);
        EXPECT_OK(ll2spv_batch_submit(batches[i], &error));
    }
    set_word(dispatch, "x", 8);
    EXPECT_OK(ll2spv_dispatch_run(dispatch, 0, NULL, &error));
    EXPECT_OK(ll2spv_batch_wait(batches[1], 0, NULL, &error));
    EXPECT_REFUSED(ll2spv_batch_wait(batches[2], 0, NULL, &error), ASSERTION, "<0>");
    EXPECT_REFUSED(ll2spv_batch_wait(batches[0], 0, NULL, &error), STACK_OVERFLOW, "9 deep");
    expect_history(dispatch, "<1><7><0><8>", 1708);

    /* Resetting drops a failure. */
    EXPECT_OK(ll2spv_batch_reset(batches[1], &error));
    queue_digit(batches[1], dispatch, ASSERTS);
    EXPECT_OK(ll2spv_batch_submit(batches[1], &error));
    EXPECT_OK(ll2spv_batch_reset(batches[1], &error));
    EXPECT_OK(submit_and_wait(batches[1]));
    set_word(dispatch, "x", 8);

    /* A failure goes with its batch, and outlasts its dispatch. */
    EXPECT_OK(ll2spv_batch_submit(batches[2], &error));
    ll2spv_batch_destroy(batches[2]);
    EXPECT_OK(ll2spv_dispatch_run(dispatch, 0, NULL, &error));
    EXPECT_OK(ll2spv_batch_submit(batches[0], &error));
    ll2spv_dispatch_destroy(dispatch);
    EXPECT_REFUSED(ll2spv_batch_wait(batches[0], 0, NULL, &error), STACK_OVERFLOW, "9 deep");
    ll2spv_batch_destroy(batches[0]);
    ll2spv_batch_destroy(batches[1]);
}

static void refuses_what_commands_cannot_follow(ll2spv_device *device, const ll2spv_module *module)
{
    ll2spv_dispatch *dispatch = create_dispatch(device, module);
    ll2spv_batch *batch = create_batch(device);
    queue_digit(batch, dispatch, 2);
    EXPECT_OK(ll2spv_dispatch_write_variable(dispatch, "digits", 0, &(uint32_t){4}, 4, &error));
    uint32_t bias = 0;
    EXPECT_OK(ll2spv_dispatch_read_variable(dispatch, "bias", 0, &bias, sizeof bias, &error));
    /* No change. */
    EXPECT_OK(ll2spv_dispatch_write_variable(dispatch, "bias", 0, &bias, sizeof bias, &error));
    EXPECT_OK(ll2spv_batch_submit(batch, &error));
    EXPECT_OK(ll2spv_dispatch_write_variable(dispatch, "bias", 0, &(uint32_t){5}, 4, &error));
    EXPECT_REFUSED(ll2spv_batch_submit(batch, &error), ARGUMENT, "a variable that is compiled into it");
    EXPECT_OK(ll2spv_batch_reset(batch, &error));

    queue_digit(batch, dispatch, ASSERTS);
    EXPECT_OK(ll2spv_batch_submit(batch, &error));
    expect_history(dispatch, "<2><0>", 425);
    EXPECT_OK(ll2spv_dispatch_set_output_capacity(dispatch, 1000, &error));
    EXPECT_REFUSED(ll2spv_batch_submit(batch, &error), ARGUMENT, "another output capacity");
    EXPECT_REFUSED(ll2spv_batch_wait(batch, 0, NULL, &error), ASSERTION, "<0>");
    ll2spv_batch_destroy(batch);
    ll2spv_dispatch_destroy(dispatch);
}

static void copies_variables_between_batches(ll2spv_device *device, const ll2spv_module *module)
{
    ll2spv_dispatch *first = create_dispatch(device, module);
    ll2spv_dispatch *second = create_dispatch(device, module);
    ll2spv_batch *batch = create_batch(device);
    queue_digit(batch, first, 2);
    EXPECT_REFUSED(ll2spv_dispatch_copy_variables(second, first, &error), ARGUMENT, "submit its batch first");
    EXPECT_OK(ll2spv_batch_submit(batch, &error));
    EXPECT_OK(ll2spv_dispatch_copy_variables(second, first, &error));
    EXPECT_OK(ll2spv_batch_reset(batch, &error));
    queue_digit(batch, second, 3);
    EXPECT_OK(submit_and_wait(batch));
    expect_history(second, "<3>", 23);
    ll2spv_batch_destroy(batch);
    ll2spv_dispatch_destroy(first);
    ll2spv_dispatch_destroy(second);
}

static void rejects_addresses_taken_after_queuing(ll2spv_device *device)
{
    ll2spv_module *module = load_shader("report", RECORDS("rejects_addresses=1"));
    ll2spv_dispatch *dispatch = create_dispatch(device, module);
    ll2spv_buffer *buffer = create_buffer(device, NULL, 16);
    ll2spv_buffer *part = create_part(buffer, 4, 4);
    ll2spv_batch *batch = create_batch(device);
    queue_digit(batch, dispatch, 2);
    EXPECT_OK(ll2spv_buffer_get_address(part, &(uint64_t){0}, &error));
    ll2spv_buffer_destroy(part);
    EXPECT_REFUSED(ll2spv_batch_submit(batch, &error), UNSUPPORTED, "addresses are in use");
    ll2spv_buffer_destroy(buffer);
    EXPECT_OK(submit_and_wait(batch));
    ll2spv_batch_destroy(batch);
    ll2spv_dispatch_destroy(dispatch);
    ll2spv_module_destroy(module);
}

int main(void)
{
    ll2spv_module *module = load_shader("report", RECORDS(""));
    for (uint32_t flags = 0; flags <= LL2SPV_DEVICE_FORCE_STAGING; flags++) {
        ll2spv_device *device = open_device(flags);
        goes_on_after_a_failure(device, module);
        blames_the_batch_that_failed(device, module);
        refuses_what_commands_cannot_follow(device, module);
        copies_variables_between_batches(device, module);
        if (ll2spv_device_get_info(device)->features & LL2SPV_FEATURE_BUFFER_DEVICE_ADDRESS)
            rejects_addresses_taken_after_queuing(device);
        ll2spv_device_destroy(device);
    }
    ll2spv_module_destroy(module);
    return 0;
}
