/* ll2spv-test: runs the cases that .ll files describe in their comments. */
#include <dirent.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "case.h"
#include "files.h"

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "usage: ll2spv-test [options] FOLDER|FILE.ll...\n"
    "\n"
    "Runs the cases that the files describe in their comments. Folders are searched for .ll files.\n"
    "\n"
    "  -u, --update       rewrite the golden files that differ\n"
    "      --junit FILE   also write the results as JUnit XML\n"
    "      --device NAME  a device's number, or part of its name\n"
    "  -h, --help\n"
    "      --version\n"
    "\n"
    "Directives, one to a comment line; each `entry:` starts a case:\n"
    "  ; entry: NAME    ; link: FILE       ; global: X,Y,Z    ; local: X,Y,Z    ; behaviour: undefined\n"
    "  ; global-offset: X,Y,Z\n"
    "  ; set NAME = f32:1,2.5 | zeros:BYTES | null | same:OTHER[+BYTES] | i32:1,0,ptr:OTHER+16,null\n"
    "  ; buffer NAME = VALUE\n"
    "  ; expect NAME = f32:1,_,nan [ulp N]\n"
    "  ; prints: LINE    ; fails: PART OF AN ASSERTION    ; print-buffer: BYTES\n"
    "  ; golden: asm | reflection | error | undefined | listing\n"
    "  ; stage: STAGE    ; texture-shapes: tex0=cube\n"
    "  ; option: --fast-math | -g | --strip-names | --all-entries | --features LIST | --stack-depth N\n"
    "  ; option: --print-after LIST | --skip-pass LIST | --report-failures | --opengl-clip-space\n"
    "  ; option: --format NAME=FORMAT | --extent NAME=WxH[xD] | --sampler NAME=WORDS | --parameter "
    "NAME=ROLE\n"
    "With no `expect`, `prints`, `fails` or `golden`, Vulkan is checked against the CPU.\n"
    "A case that needs a feature which the device lacks is checked without the device, and is skipped.\n"
    "\n"
    "Exit status: 0 no case failed, 1 a case failed, none was found or output was lost, 2 wrong usage.\n";

static const struct option long_options[] = {
    {"update", no_argument, NULL, 'u'},       {"junit", required_argument, NULL, 'j'},
    {"device", required_argument, NULL, 'd'}, {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},      {0}};

typedef struct Command {
    Runner runner;
    char **paths; /* Ends in NULL. */
    const char *junit_path;
    int status;
} Command;

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* Links to folders are followed only where the user names them, so that no walk can loop. */
static void find_cases(Runner *runner, const char *path, bool is_named, CaseList *cases)
{
    struct stat status;
    struct dirent **entries = NULL;
    bool is_folder = (is_named ? stat : lstat)(path, &status) == 0 && S_ISDIR(status.st_mode);
    int count = is_folder ? scandir(path, &entries, is_visible, alphasort) : -1;
    if (count < 0 && (is_named || is_folder || has_suffix(path, ".ll")))
        read_cases(runner, path, cases);
    for (int i = 0; i < count; i++) {
        const char *separator = path[strlen(path) - 1] == '/' ? "" : "/";
        find_cases(runner, text_format(runner->arena, "%s%s%s", path, separator, entries[i]->d_name), false,
                   cases);
        free(entries[i]);
    }
    free(entries);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void print_outcome(const Case *test)
{
    if (test->failure)
        printf("FAILED\n%s", test->failure);
    else if (test->lack)
        printf("%sskipped: %s\n", test->was_updated ? "updated, " : "", test->lack);
    else
        puts(test->was_updated ? "updated" : "ok");
}

static void print_summary(uint32_t count, Totals totals)
{
    printf("%u passed, %u failed", count - totals.failed - totals.skipped, totals.failed);
    if (totals.skipped)
        printf(", %u skipped", totals.skipped);
    putchar('\n');
}

static void run(void *state)
{
    Command *command = state;
    Runner *runner = &command->runner;
    CaseList cases = {0};
    for (char **path = command->paths; *path; path++)
        find_cases(runner, *path, true, &cases);
    if (!cases.count)
        fail_at(&runner->context, 0, "no file has a directive such as '; entry: NAME'; see --help");

    Totals totals = {0};
    for (uint32_t i = 0; i < cases.count; i++) {
        Case *test = &cases.items[i];
        printf("[%u/%u] %s ... ", i + 1, cases.count, test->name);
        fflush(stdout);
        double start = now();
        if (!test->failure)
            judge_case(runner, test);
        test->seconds = now() - start;
        print_outcome(test);
        totals.failed += test->failure != NULL;
        totals.skipped += test->lack != NULL;
    }
    print_summary(cases.count, totals);
    const char *xml = format_junit(runner->arena, &cases, totals);
    if (command->junit_path && !write_file(command->junit_path, xml, strlen(xml)))
        fail_at(&runner->context, 0, "cannot write %s: %s", command->junit_path, strerror(errno));
    command->status = totals.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
    guard_standard_output();
    Command command = {.status = EXIT_FAILURE};
    Runner *runner = &command.runner;
    for (int code = 0; (code = getopt_long(count, arguments, "uh", long_options, NULL)) != -1;) {
        switch (code) {
        case 'u': runner->updates = true; break;
        case 'j': command.junit_path = optarg; break;
        case 'd': runner->device_name = optarg; break;
        case 'h': fputs(usage, stdout); return EXIT_SUCCESS;
        case 'v': printf("ll2spv-test %s\n", ll2spv_version()); return EXIT_SUCCESS;
        default: fputs("Try 'll2spv-test --help'.\n", stderr); return EXIT_USAGE;
        }
    }
    if (optind == count) {
        fputs("ll2spv-test: no folder or file is given\nTry 'll2spv-test --help'.\n", stderr);
        return EXIT_USAGE;
    }
    command.paths = arguments + optind;
    context_initialize(&runner->context, SIZE_MAX / 2);
    runner->arena = &runner->context.arena;
    if (!context_try(&runner->context, run, &command))
        fprintf(stderr, "error: %s\n", runner->context.failure);
    fflush(stdout);
    if (runner->is_device_busy)
        _Exit(command.status);
    ll2spv_device_destroy(runner->device);
    context_release(&runner->context);
    return command.status;
}
