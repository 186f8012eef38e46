#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ll2spv.h>

int main(void)
{
    static const char text[] = "this is not IR";
    ll2spv_source source = {.name = "prose.ll", .text = text, .size = sizeof text - 1};
    ll2spv_result *result = ll2spv_translate(&source, 1, NULL);
    const char *error = ll2spv_result_error(result);
    int status = error && strstr(error, "prose.ll:1:1: error") ? EXIT_SUCCESS : EXIT_FAILURE;
    fputs(error ? error : "accepted\n", stderr);
    ll2spv_result_destroy(result);
    return status;
}
