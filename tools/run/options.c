#include "options.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/values.h"
#include "interface/reports.h"
#include "support/text.h"
#include "translation_options.h"

enum { DEFAULT_TIMEOUT_SECONDS = 120, LONGEST_TIMEOUT_SECONDS = 1000000 };

static const char usage[] =
    "Usage: ll2spv-run FILE.ll|FILE.bc...|FILE.spv [OPTION]...\n"
    "Runs LLVM IR on Vulkan and on a CPU reference, and compares the results.\n"
    "\n"
    "What to run:\n"
    "  -e, --entry NAME       the function to run\n"
    "  --on both|vulkan|cpu   where to run it (default: both for IR, vulkan for SPIR-V)\n"
    "  --module FILE.spv      dispatch this module in place of a fresh translation\n"
    "  --fast-math            translate, and check, with relaxed floats\n"
    "  --report-failures      report Rust's panics as assertions are\n"
    "  --features LIST        translate for these, as ll2spv does (default: the device's)\n"
    "  --parameter NAME=ROLE  what the hardware gives an AMD shader there, as ll2spv has it\n"
    "  --stack-depth N        how deep recursive calls may nest (default: 128)\n"
    "  --skip-pass LIST       leave out passes of the translator, as ll2spv does\n"
    "  --strip-names          translate without debug names, as ll2spv does\n"
    "  --global X[,Y[,Z]]     the number of invocations (default: 64 if it reads an id, else 1)\n"
    "  --global-offset X[,Y[,Z]]\n"
    "                         what OpenCL's global ids count from\n"
    "  --local X[,Y[,Z]]      the size of a work-group\n"
    "  --image WxH            run a pixel shader with register 0 = (x + 0.5, y + 0.5, W, H)\n"
    "\n"
    "Inputs:\n"
    "  --set NAME=VALUE       VALUE is TYPE:v,v,... or zeros:BYTES or @FILE (raw, .npy or .png),\n"
    "                         or for a pointer null or same:OTHER[+BYTES]. A list may change its type\n"
    "                         and hold pointers, as in i32:1,0,ptr:OTHER+16,null\n"
    "  --buffer NAME=VALUE    a buffer that is no parameter, for pointers to point at\n"
    "  --seed N               for the inputs that are not set\n"
    "\n"
    "Images:\n"
    "  --extent NAME=WxH[xD]  the size of an image, and its depth or layers\n"
    "  --format NAME=FORMAT   its texels, such as rgba8, r32f or rg16ui (default: four of 32 bits)\n"
    "  --texture-shapes LIST  shapes that the IR leaves open, as in tex0=cube,tex3=2d-array\n"
    "  --filter linear|nearest, --address repeat|clamp|mirror|border\n"
    "                         how textures are sampled (default: linear, and repeat or for CUDA clamp)\n"
    "  --sampler NAME=WORDS   the same for one, as in tex0=nearest,clamp; CUDA's may be normalized\n"
    "\n"
    "Results:\n"
    "  --save NAME=FILE       as raw bytes or .npy, or an image or the output of --image as .png\n"
    "  --print NAME[=TYPE]    print all of a resource\n"
    "  --print-buffer BYTES   the room for what the program prints (default: 1048576)\n"
    "  --mismatch FILE.png    with --image, draw where the two sides disagree\n"
    "  --time                 report how long each side took\n"
    "  -q, --quiet            print no report, only what the program prints\n"
    "\n"
    "Devices and limits:\n"
    "  --device N|TEXT        by number, or by part of its name\n"
    "  --list-devices\n"
    "  --print-features       print the device's list for --features\n"
    "  --timeout SECONDS      how long to wait for the device (default: 120; 0 is for ever)\n"
    "  --steps N              instructions for each invocation on the CPU (default: 250000000)\n"
    "  -h, --help, --version\n"
    "\n"
    "NAME is a parameter's name or number, a global variable's name, cb0 to cb15, input,\n"
    "output, stream0 to stream3, tex0 and so on, return, or TABLE.OFFSET for a descriptor.\n"
    "TYPE is one of i8 to i64, u8 to u64, f16, f32 and f64.\n"
    "\n"
    "Exit status: 0 done and agreed, 1 input refused, no device or stack overflow, 2 wrong usage,\n"
    "3 the two sides disagree, 4 no verdict because the program's behaviour is undefined,\n"
    "5 an assertion failed.\n";

enum {
    OPTION_ADDRESS = 256,
    OPTION_BUFFER,
    OPTION_DEVICE,
    OPTION_EXTENT,
    OPTION_FAST_MATH,
    OPTION_FEATURES,
    OPTION_FILTER,
    OPTION_FORMAT,
    OPTION_GLOBAL,
    OPTION_GLOBAL_OFFSET,
    OPTION_IMAGE,
    OPTION_LIST_DEVICES,
    OPTION_LOCAL,
    OPTION_MISMATCH,
    OPTION_MODULE,
    OPTION_ON,
    OPTION_PARAMETER,
    OPTION_PRINT,
    OPTION_PRINT_BUFFER,
    OPTION_PRINT_FEATURES,
    OPTION_REPORT_FAILURES,
    OPTION_SAMPLER,
    OPTION_SAVE,
    OPTION_SEED,
    OPTION_SET,
    OPTION_SKIP_PASS,
    OPTION_STACK_DEPTH,
    OPTION_STEPS,
    OPTION_STRIP_NAMES,
    OPTION_TEXTURE_SHAPES,
    OPTION_TIME,
    OPTION_TIMEOUT,
    OPTION_VERSION,
};

static const struct option long_options[] = {
    {"address", required_argument, NULL, OPTION_ADDRESS},
    {"buffer", required_argument, NULL, OPTION_BUFFER},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"entry", required_argument, NULL, 'e'},
    {"extent", required_argument, NULL, OPTION_EXTENT},
    {"fast-math", no_argument, NULL, OPTION_FAST_MATH},
    {"features", required_argument, NULL, OPTION_FEATURES},
    {"filter", required_argument, NULL, OPTION_FILTER},
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"global", required_argument, NULL, OPTION_GLOBAL},
    {"global-offset", required_argument, NULL, OPTION_GLOBAL_OFFSET},
    {"image", required_argument, NULL, OPTION_IMAGE},
    {"list-devices", no_argument, NULL, OPTION_LIST_DEVICES},
    {"local", required_argument, NULL, OPTION_LOCAL},
    {"mismatch", required_argument, NULL, OPTION_MISMATCH},
    {"module", required_argument, NULL, OPTION_MODULE},
    {"on", required_argument, NULL, OPTION_ON},
    {"parameter", required_argument, NULL, OPTION_PARAMETER},
    {"print", required_argument, NULL, OPTION_PRINT},
    {"print-buffer", required_argument, NULL, OPTION_PRINT_BUFFER},
    {"print-features", no_argument, NULL, OPTION_PRINT_FEATURES},
    {"report-failures", no_argument, NULL, OPTION_REPORT_FAILURES},
    {"sampler", required_argument, NULL, OPTION_SAMPLER},
    {"save", required_argument, NULL, OPTION_SAVE},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"set", required_argument, NULL, OPTION_SET},
    {"skip-pass", required_argument, NULL, OPTION_SKIP_PASS},
    {"stack-depth", required_argument, NULL, OPTION_STACK_DEPTH},
    {"steps", required_argument, NULL, OPTION_STEPS},
    {"strip-names", no_argument, NULL, OPTION_STRIP_NAMES},
    {"texture-shapes", required_argument, NULL, OPTION_TEXTURE_SHAPES},
    {"time", no_argument, NULL, OPTION_TIME},
    {"timeout", required_argument, NULL, OPTION_TIMEOUT},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"help", no_argument, NULL, 'h'},
    {"quiet", no_argument, NULL, 'q'},
    {NULL, 0, NULL, 0},
};

void quit(ll2spv_check_verdict status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs(status == LL2SPV_CHECK_MISUSED ? "\nTry 'll2spv-run --help'.\n" : "\n", stderr);
    exit((int)status);
}

static const char *read_number(const char *text, uint64_t *number)
{
    return *text >= '0' && *text <= '9' ? value_parse(text, (ValueType){'u', sizeof *number}, number) : NULL;
}

static uint64_t parse_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
    uint64_t number = 0;
    const char *end = read_number(text, &number);
    if (!end || *end || number < least || number > most)
        quit(LL2SPV_CHECK_MISUSED, "%s takes a number from %llu to %llu, not '%s'", option,
             (unsigned long long)least, (unsigned long long)most, text);
    return number;
}

static void parse_sizes(const char *option, const char *text, char separator, uint32_t sizes[3])
{
    if (!value_parse_sizes(text, separator, 1, sizes))
        quit(LL2SPV_CHECK_MISUSED, "%s takes sizes of 1 or more such as 64%c8, not '%s'", option, separator,
             text);
}

/* `words` has a bar after each but the last. Returns the position of `text` among them. */
static int parse_choice(const char *option, const char *text, const char *words)
{
    int position = 0;
    for (const char *word = words; *word; position++) {
        size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncmp(text, word, length) == 0)
            return position;
        word += length + (word[length] == '|');
    }
    quit(LL2SPV_CHECK_MISUSED, "%s takes %s, not '%s'", option, words, text);
}

static void add_assignment(Arena *arena, Assignments *list, const char *option, const char *text)
{
    size_t length = strcspn(text, "=");
    if (!length || (!text[length] && strcmp(option, "--print") != 0))
        quit(LL2SPV_CHECK_MISUSED, "%s takes a name, = and a value, not '%s'", option, text);
    Assignment assignment = {arena_string(arena, text, length), text[length] ? text + length + 1 : NULL,
                             false};
    LIST_PUSH(arena, *list, assignment);
}

static void add_trait(Arena *arena, Options *options, const char *option, const char *text)
{
    Assignments one = {0};
    add_assignment(arena, &one, option, text);
    ll2spv_check_input trait = {.name = one.items->name};
    if (strcmp(option, "--extent") == 0)
        parse_sizes(option, one.items->value, 'x', trait.extent);
    else
        trait.sampler = one.items->value;
    if (check_input_fault(arena, &trait))
        quit(LL2SPV_CHECK_MISUSED,
             "--sampler takes linear or nearest, an addressing mode and normalized, with commas between, not "
             "'%s'",
             one.items->value);
    LIST_PUSH(arena, options->traits, trait);
}

static void set_global_size(ll2spv_check_job *job, bool is_image, const char *text)
{
    if (job->global[0] && is_image != ((job->flags & LL2SPV_CHECK_JOB_PIXELS) != 0))
        quit(LL2SPV_CHECK_MISUSED, "--image and --global cannot both be given");
    job->flags |= is_image ? LL2SPV_CHECK_JOB_PIXELS : 0;
    parse_sizes(is_image ? "--image" : "--global", text, is_image ? 'x' : ',', job->global);
}

static void take_option(Arena *arena, Options *options, int option, const char *text)
{
    ll2spv_check_job *job = &options->job;
    ll2spv_options *translation = &options->translation;
    switch (option) {
    case 'e': translation->entry = text; break;
    case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
    case 'q': options->is_quiet = true; break;
    case OPTION_ADDRESS:
        parse_choice("--address", text, "repeat|clamp|mirror|border");
        options->addressing = text;
        break;
    case OPTION_BUFFER:
        add_assignment(arena, &options->settings, "--buffer", text);
        LIST_LAST(options->settings).is_buffer = true;
        break;
    case OPTION_DEVICE: options->device = text; break;
    case OPTION_EXTENT: add_trait(arena, options, "--extent", text); break;
    case OPTION_SAMPLER: add_trait(arena, options, "--sampler", text); break;
    case OPTION_FAST_MATH: translation->flags |= LL2SPV_FAST_MATH; break;
    case OPTION_FEATURES: translation->features = text; break;
    case OPTION_FILTER:
        parse_choice("--filter", text, "linear|nearest");
        options->filter = text;
        break;
    case OPTION_FORMAT: translation->formats = options_join(arena, translation->formats, text); break;
    case OPTION_PARAMETER:
        translation->parameters = options_join(arena, translation->parameters, text);
        break;
    case OPTION_GLOBAL:
    case OPTION_IMAGE: set_global_size(job, option == OPTION_IMAGE, text); break;
    case OPTION_GLOBAL_OFFSET:
        job->flags |= LL2SPV_CHECK_JOB_ZERO_OFFSET;
        if (!value_parse_sizes(text, ',', 0, job->global_offset))
            quit(LL2SPV_CHECK_MISUSED, "--global-offset takes numbers below 2^31 such as 100,0, not '%s'",
                 text);
        break;
    case OPTION_LIST_DEVICES: options->lists_devices = true; break;
    case OPTION_LOCAL: parse_sizes("--local", text, ',', job->local); break;
    case OPTION_MISMATCH: options->mismatch_path = text; break;
    case OPTION_MODULE: options->module_path = text; break;
    case OPTION_ON:
        job->sides = parse_choice("--on", text, "both|vulkan|cpu");
        options->has_sides = true;
        break;
    case OPTION_PRINT: add_assignment(arena, &options->prints, "--print", text); break;
    case OPTION_PRINT_BUFFER:
        job->print_bytes = (uint32_t)parse_number("--print-buffer", text, 1, MOST_PRINT_BYTES);
        break;
    case OPTION_PRINT_FEATURES: options->prints_features = true; break;
    case OPTION_STRIP_NAMES: translation->flags |= LL2SPV_STRIP_NAMES; break;
    case OPTION_REPORT_FAILURES: translation->flags |= LL2SPV_REPORT_FAILURES; break;
    case OPTION_SAVE: add_assignment(arena, &options->saves, "--save", text); break;
    case OPTION_SEED: job->seed = parse_number("--seed", text, 0, UINT64_MAX); break;
    case OPTION_SET: add_assignment(arena, &options->settings, "--set", text); break;
    case OPTION_SKIP_PASS: translation->skip_passes = text; break;
    case OPTION_STACK_DEPTH:
        translation->stack_depth = (uint32_t)parse_number("--stack-depth", text, 1, LIMIT_STACK_DEPTH);
        break;
    case OPTION_STEPS: job->step_limit = parse_number("--steps", text, 1, UINT64_MAX); break;
    case OPTION_TEXTURE_SHAPES: translation->texture_shapes = text; break;
    case OPTION_TIME: job->flags |= LL2SPV_CHECK_JOB_TIMED; break;
    case OPTION_TIMEOUT:
        job->timeout_ms = 1000 * (uint32_t)parse_number("--timeout", text, 0, LONGEST_TIMEOUT_SECONDS);
        break;
    default: printf("ll2spv-run %s\n", ll2spv_version()); exit(EXIT_SUCCESS);
    }
}

void options_parse(Arena *arena, int count, char **arguments, Options *options)
{
    *options = (Options){.job = {.size = sizeof options->job,
                                 .options = &options->translation,
                                 .timeout_ms = 1000 * DEFAULT_TIMEOUT_SECONDS},
                         .translation.size = sizeof options->translation};
    for (int option = 0; (option = getopt_long(count, arguments, ":e:hq", long_options, NULL)) != -1;) {
        if (option == '?' && optopt && !text_after(arguments[optind - 1], "--"))
            quit(LL2SPV_CHECK_MISUSED, "the option '-%c' is not known", optopt);
        if (option == '?' || option == ':')
            quit(LL2SPV_CHECK_MISUSED, "the option '%s' %s", arguments[optind - 1],
                 option == ':' ? "needs a value" : "is not known");
        take_option(arena, options, option, optarg);
    }
    options->job.sampler =
        options->addressing ? options_join(arena, options->filter, options->addressing) : options->filter;
    bool is_image = options->job.flags & LL2SPV_CHECK_JOB_PIXELS;
    char fault[OPTIONS_FAULT_CAPACITY];
    options->paths = arguments + optind;
    options->path_count = (size_t)(count - optind);
    if (!options->path_count && !options->lists_devices && !options->prints_features)
        quit(LL2SPV_CHECK_MISUSED, "no input file is given");
    if (is_image && (!options->job.global[1] || options->job.global[2]))
        quit(LL2SPV_CHECK_MISUSED, "--image takes a width and a height, such as 640x480");
    if (options_fault(&options->translation, fault))
        quit(LL2SPV_CHECK_MISUSED, "%s", fault);
    if (options->mismatch_path && !is_image)
        quit(LL2SPV_CHECK_MISUSED, "--mismatch needs --image");
    if (options->module_path && options->job.sides == LL2SPV_CHECK_ON_CPU)
        quit(LL2SPV_CHECK_MISUSED, "--module has no use with --on cpu");
}
