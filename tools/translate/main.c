/* The ll2spv command. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "output.h"
#include "support/context.h"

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
    bool is_output_taken =
        strcmp(options->output, "-") == 0 || (options->reflection && strcmp(options->reflection, "-") == 0);
    fputs(ll2spv_result_listing(result), is_output_taken ? stderr : stdout);
    if (error)
        fputs(error, stderr);
    bool is_done = !error && write_outputs(options, result);
    if (is_done && !options->is_quiet && ll2spv_result_advice(result))
        fprintf(stderr, "ll2spv: %s", ll2spv_result_advice(result));
    ll2spv_result_destroy(result);
    return is_done;
}

static bool list_entries(const Options *options, const ll2spv_source *sources)
{
    ll2spv_program *program = ll2spv_program_read(sources, options->input_count);
    const char *error = ll2spv_program_error(program);
    if (error)
        fputs(error, stderr);
    const ll2spv_entry *entry = NULL;
    for (size_t i = 0; (entry = ll2spv_program_get_entry(program, i)); i++) {
        bool is_mangled = strcmp(entry->name, entry->readable_name) != 0;
        printf("%s%s%s\n", entry->name, is_mangled ? "\t" : "", is_mangled ? entry->readable_name : "");
    }
    ll2spv_program_destroy(program);
    return !error;
}

typedef struct Command {
    int count;
    char **arguments;
    Context context;
    bool is_done;
} Command;

static void run(void *state)
{
    Command *command = state;
    Options options = parse_options(&command->context.arena, command->count, command->arguments);
    ll2spv_source *sources = NEW_ARRAY(&command->context.arena, ll2spv_source, options.input_count);
    command->is_done = read_sources(&options, sources) &&
                       (options.lists_entries ? list_entries : translate)(&options, sources);
    for (size_t i = 0; i < options.input_count; i++)
        free((char *)sources[i].text);
}

int main(int count, char **arguments)
{
    guard_standard_output();
    Command command = {.count = count, .arguments = arguments};
    context_initialize(&command.context, SIZE_MAX / 2);
    if (!context_try(&command.context, run, &command))
        fprintf(stderr, "ll2spv: %s\n", command.context.failure);
    context_release(&command.context);
    return command.is_done ? EXIT_SUCCESS : EXIT_REFUSED;
}
