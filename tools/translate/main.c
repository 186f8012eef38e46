/* The ll2spv command. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "output.h"

static bool read_sources(const Options *options, ll2spv_source *sources)
{
    for (size_t i = 0; i < options->input_count; i++) {
        const char *path = options->inputs[i];
        char *text = NULL;
        if (!read_file(path, &text, &sources[i].size)) {
            fprintf(stderr, "%s: error: cannot read: %s\n", path, strerror(errno));
            return false;
        }
        sources[i].name = strcmp(path, "-") == 0 ? "<stdin>" : path;
        sources[i].text = text;
    }
    return true;
}

static bool translate(const Options *options, const ll2spv_source *sources)
{
    ll2spv_result *result = ll2spv_translate(sources, options->input_count, &options->translation);
    const char *error = ll2spv_result_error(result);
    if (error)
        fputs(error, stderr);
    bool is_done = !error && write_outputs(options, result);
    ll2spv_result_destroy(result);
    return is_done;
}

int main(int count, char **arguments)
{
    guard_standard_output();
    Options options = parse_options(count, arguments);
    ll2spv_source *sources = calloc(options.input_count, sizeof *sources);
    if (!sources) {
        perror("ll2spv");
        return EXIT_REFUSED;
    }
    bool is_done = read_sources(&options, sources) && translate(&options, sources);
    for (size_t i = 0; i < options.input_count; i++)
        free((char *)sources[i].text);
    free(sources);
    return is_done ? EXIT_SUCCESS : EXIT_REFUSED;
}
