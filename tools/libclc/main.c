/* usage: embed-libclc OUTPUT.c [LIBCLC.bc]
 *
 * Takes the scalar maths routines out of libclc, with the tables that they use, and writes them as the text
 * that expand/libclc.h declares. They are a twentieth of the library, and in that form a translation parses
 * only those that it calls. Without a library the text is empty. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bitcode/bitcode.h"
#include "expand/routine_names.h"
#include "print.h"
#include "reader/reach.h"
#include "support/diagnostic.h"

enum { BYTES_PER_LINE = 32 };

static const MathInfo functions[] = {
#define MATH(id, ...) {__VA_ARGS__},
#include "builtins/math.def"
#undef MATH
};

typedef struct Job {
    Context context;
    const char *output, *library;
    FILE *input;
    Text text;
} Job;

static IrModule *open_library(Job *job)
{
    Context *context = &job->context;
    long size = job->input && fseek(job->input, 0, SEEK_END) == 0 ? ftell(job->input) : -1;
    char *bytes = arena_allocate(&context->arena, (size_t)MAXIMUM(size, 0), 1);
    if (size < 0 || fseek(job->input, 0, SEEK_SET) != 0 || fread(bytes, 1, size, job->input) != (size_t)size)
        fail_at(context, 0, "cannot read %s", job->library);
    if (!is_bitcode(bytes, size))
        fail_at(context, 0, "%s is not LLVM bitcode", job->library);
    IrModule *module = ir_module_create(context);
    bitcode_open(module, job->library, bytes, size);
    ir_layout_finish(module);
    return module;
}

static IrSymbol *find_routine(const IrModule *module, const char *name)
{
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        IrSymbol *symbol = module->symbols.items[i];
        if (symbol->function && ir_is_defined(symbol) && strcmp(symbol->name, name) == 0)
            return symbol;
    }
    fail_at(module->context, module->context->sources.items[0]->start, "there is no routine @%s", name);
}

static void add_routines(IrModule *module, IrSymbolList *routines, const MathInfo *function)
{
    for (uint32_t bits = 32; bits <= 64; bits *= 2)
        LIST_PUSH(module->arena, *routines,
                  find_routine(module, routine_name(module->arena, function, bits)));
}

static void extract(Job *job)
{
    IrModule *module = open_library(job);
    IrSymbolList routines = {0};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        add_routines(module, &routines, &functions[i]);
    add_routines(module, &routines, &remquo_info);
    add_routines(module, &routines, &lgamma_r_info);
    read_reached(module, routines);
    print_library(&job->text, module, routines);
}

static bool write_source(const char *path, const Text *text)
{
    FILE *output = fopen(path, "w");
    if (!output)
        return false;
    fputs("/* Generated from libclc; see third_party/README.md. */\n#include \"expand/libclc.h\"\n"
          "const unsigned char libclc_text[] = {",
          output);
    for (uint32_t i = 0; i < text->characters.count; i++)
        fprintf(output, "%s%u,", i % BYTES_PER_LINE ? "" : "\n", (unsigned char)text->characters.items[i]);
    fprintf(output, "[%u] = 0};\nconst size_t libclc_size = %u;\n",
            text->characters.count + SOURCE_PADDING - 1, text->characters.count);
    bool has_failed = ferror(output);
    return fclose(output) == 0 && !has_failed;
}

static void run(void *state)
{
    Job *job = state;
    if (job->library)
        extract(job);
    if (!write_source(job->output, &job->text))
        fail_at(&job->context, 0, "cannot write %s", job->output);
}

int main(int count, char **arguments)
{
    if (count != 2 && count != 3) {
        fputs("usage: embed-libclc OUTPUT.c [LIBCLC.bc]\n", stderr);
        return 2;
    }
    Job job = {.output = arguments[1], .library = arguments[2]};
    context_initialize(&job.context, LIMIT_MEMORY_BYTES);
    job.text.arena = &job.context.arena;
    job.input = job.library ? fopen(job.library, "rb") : NULL;
    bool has_succeeded = context_try(&job.context, run, &job);
    if (!has_succeeded) {
        char error[DIAGNOSTIC_CAPACITY];
        diagnostic_format(&job.context, job.context.failure_position, "error", job.context.failure, error);
        fprintf(stderr,
                "%snote: name another libclc with -DLL2SPV_LIBCLC_FILE, or do without: -DLL2SPV_LIBCLC=OFF\n",
                error);
    }
    if (job.input)
        fclose(job.input);
    context_release(&job.context);
    return has_succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
