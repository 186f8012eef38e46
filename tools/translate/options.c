#include "options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "translation_options.h"

static const char usage[] =
    "usage: ll2spv [options] FILE.ll|FILE.bc...\n"
    "\n"
    "Links the files of LLVM IR, text or bitcode, and translates entry points to SPIR-V for Vulkan.\n"
    "A file named - is standard input or output.\n"
    "\n"
    "  -o, --output FILE      where the module goes (default: a.spv; text goes to standard output)\n"
    "  -e, --entry NAME       the function to run (default: the only kernel or shader, else main)\n"
    "                         repeat it to put several in one module, each under its own name\n"
    "      --all-entries      the same for every kernel and shader, or else every exported function\n"
    "      --list-entries     print those, one to a line, and translate nothing\n"
    "      --features LIST    what the module may use: none, default or desktop, then names to add\n"
    "                         or to remove, as in desktop,-float64; see ll2spv-run --print-features\n"
    "  -S                     write SPIR-V assembly; the same as --emit asm\n"
    "      --emit FORMAT      spv (default), asm, or c for an array to #include\n"
    "      --name NAME        the array's name under --emit c (default: from the input's name)\n"
    "      --reflect FILE     also write the module's interface as JSON\n"
    "      --validate         check every function of the text, and the module with Khronos' validator\n"
    "      --stage STAGE      compute (default), vertex or fragment\n"
    "      --opengl-clip-space\n"
    "                         turn a vertex shader's position from OpenGL's convention to Vulkan's\n"
    "      --target-env ENV   vulkan1.1 (default), vulkan1.2 or vulkan1.3\n"
    "      --descriptor-set N the set that holds the bindings (default: 0)\n"
    "      --texture-shapes LIST\n"
    "                         for textures whose IR names none, as in tex0=cube,tex1=2d-array\n"
    "      --format NAME=FORMAT\n"
    "                         an image's texels, such as rgba8 or r32ui, where the IR or the device needs "
    "it\n"
    "      --parameter NAME=ROLE\n"
    "                         what the hardware gives an AMD shader there: group_id.x, .y or .z,\n"
    "                         group_count or local_id; the manual has the rest\n"
    "      --fast-math        use the hardware's maths, and let the driver rearrange floats\n"
    "      --report-failures  report Rust's panics as assertions are, and C's under every preset\n"
    "      --stack-depth N    how deep recursive calls may nest (default: 128)\n"
    "  -g                     record source lines in the module\n"
    "      --strip-names      leave out the debug names of values, blocks and variables\n"
    "      --print-after LIST print the translator's own IR after these passes, or after all\n"
    "      --skip-pass LIST   leave out these passes, or all that are optional\n"
    "      --verify-passes    check that IR after each pass\n"
    "  -q, --quiet            do not say when other --features would spare much emulation\n"
    "  -h, --help\n"
    "      --version\n"
    "\n"
    "Exit status: 0 done, 1 input refused, 2 wrong usage.\n";

enum {
    EMIT = 256,
    NAME,
    REFLECT,
    VALIDATE,
    STAGE,
    TARGET,
    DESCRIPTOR_SET,
    TEXTURE_SHAPES,
    TEXEL_FORMAT,
    PARAMETER,
    OPENGL_CLIP_SPACE,
    FAST_MATH,
    REPORT_FAILURES,
    STRIP_NAMES,
    ALL_ENTRIES,
    LIST_ENTRIES,
    FEATURES,
    STACK_DEPTH,
    PRINT_AFTER,
    SKIP_PASS,
    VERIFY_PASSES,
    VERSION
};

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"entry", required_argument, NULL, 'e'},
    {"emit", required_argument, NULL, EMIT},
    {"name", required_argument, NULL, NAME},
    {"reflect", required_argument, NULL, REFLECT},
    {"validate", no_argument, NULL, VALIDATE},
    {"stage", required_argument, NULL, STAGE},
    {"target-env", required_argument, NULL, TARGET},
    {"descriptor-set", required_argument, NULL, DESCRIPTOR_SET},
    {"texture-shapes", required_argument, NULL, TEXTURE_SHAPES},
    {"format", required_argument, NULL, TEXEL_FORMAT},
    {"parameter", required_argument, NULL, PARAMETER},
    {"opengl-clip-space", no_argument, NULL, OPENGL_CLIP_SPACE},
    {"fast-math", no_argument, NULL, FAST_MATH},
    {"report-failures", no_argument, NULL, REPORT_FAILURES},
    {"strip-names", no_argument, NULL, STRIP_NAMES},
    {"all-entries", no_argument, NULL, ALL_ENTRIES},
    {"list-entries", no_argument, NULL, LIST_ENTRIES},
    {"features", required_argument, NULL, FEATURES},
    {"stack-depth", required_argument, NULL, STACK_DEPTH},
    {"print-after", required_argument, NULL, PRINT_AFTER},
    {"skip-pass", required_argument, NULL, SKIP_PASS},
    {"verify-passes", no_argument, NULL, VERIFY_PASSES},
    {"quiet", no_argument, NULL, 'q'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},
    {0},
};

static _Noreturn void fail_usage(const char *problem, const char *word)
{
    if (problem)
        fprintf(stderr, "ll2spv: %s%s\n", problem, word);
    fprintf(stderr, "Try 'll2spv --help'.\n");
    exit(EXIT_USAGE);
}

static int choose(const char *const words[3], const char *problem)
{
    for (int i = 0; i < 3; i++) {
        if (strcmp(optarg, words[i]) == 0)
            return i;
    }
    fail_usage(problem, optarg);
}

static uint32_t parse_number(uint32_t least, uint32_t most, const char *problem)
{
    char *end = NULL;
    unsigned long number = strtoul(optarg, &end, 10);
    if (end == optarg || *end || number < least || number > most)
        fail_usage(problem, optarg);
    return (uint32_t)number;
}

static const char *set_once(const char *earlier, const char *option)
{
    if (earlier)
        fail_usage(option, " takes one list, with commas");
    return optarg;
}

static const char *parse_identifier(void)
{
    const char *allowed = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (*optarg <= '9' || optarg[strspn(optarg, allowed)])
        fail_usage("--name takes a C identifier, not ", optarg);
    return optarg;
}

static void apply(Arena *arena, Options *options, int code)
{
    ll2spv_options *translation = &options->translation;
    switch (code) {
    case 'o': options->output = optarg; break;
    case 'e': options->entries[translation->entry_count++] = optarg; break;
    case 'S': options->format = FORMAT_ASSEMBLY; break;
    case 'g': translation->flags |= LL2SPV_DEBUG_LINES; break;
    case 'q': options->is_quiet = true; break;
    case EMIT:
        options->format = choose((const char *[]){"spv", "asm", "c"}, "--emit takes spv, asm or c, not ");
        break;
    case NAME: options->variable = parse_identifier(); break;
    case REFLECT: options->reflection = optarg; break;
    case VALIDATE:
        options->validates = true;
        options->translation.flags |= LL2SPV_READ_WHOLE_TEXT;
        break;
    case STAGE:
        translation->stage = choose((const char *[]){"compute", "vertex", "fragment"},
                                    "--stage takes compute, vertex or fragment, not ");
        break;
    case TARGET:
        translation->target = choose((const char *[]){"vulkan1.1", "vulkan1.2", "vulkan1.3"},
                                     "--target-env takes vulkan1.1, vulkan1.2 or vulkan1.3, not ");
        break;
    case DESCRIPTOR_SET:
        translation->descriptor_set =
            parse_number(0, 31, "--descriptor-set takes a number from 0 to 31, not ");
        break;
    case TEXTURE_SHAPES: translation->texture_shapes = optarg; break;
    case TEXEL_FORMAT: translation->formats = options_join(arena, translation->formats, optarg); break;
    case PARAMETER: translation->parameters = options_join(arena, translation->parameters, optarg); break;
    case OPENGL_CLIP_SPACE: translation->flags |= LL2SPV_OPENGL_CLIP_SPACE; break;
    case FAST_MATH: translation->flags |= LL2SPV_FAST_MATH; break;
    case STRIP_NAMES: translation->flags |= LL2SPV_STRIP_NAMES; break;
    case REPORT_FAILURES: translation->flags |= LL2SPV_REPORT_FAILURES; break;
    case ALL_ENTRIES: translation->flags |= LL2SPV_ALL_ENTRIES; break;
    case LIST_ENTRIES: options->lists_entries = true; break;
    case FEATURES: translation->features = optarg; break;
    case STACK_DEPTH:
        translation->stack_depth =
            parse_number(1, 65536, "--stack-depth takes a number from 1 to 65536, not ");
        break;
    case PRINT_AFTER: translation->print_after = set_once(translation->print_after, "--print-after"); break;
    case SKIP_PASS: translation->skip_passes = set_once(translation->skip_passes, "--skip-pass"); break;
    case VERIFY_PASSES: translation->flags |= LL2SPV_VERIFY_PASSES; break;
    case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
    case VERSION: printf("ll2spv %s\n", ll2spv_version()); exit(EXIT_SUCCESS);
    default: fail_usage(NULL, NULL);
    }
}

/* One --entry keeps the entry point's name "main". */
static void settle_translation(Options *options)
{
    ll2spv_options *translation = &options->translation;
    char fault[OPTIONS_FAULT_CAPACITY];
    if (translation->entry_count && translation->flags & LL2SPV_ALL_ENTRIES)
        fail_usage("--entry and --all-entries cannot both be given", "");
    translation->entries = options->entries;
    if (translation->entry_count == 1) {
        translation->entry = options->entries[0];
        translation->entry_count = 0;
    }
    if (options_fault(translation, fault))
        fail_usage(fault, "");
}

static void protect_inputs(const Options *options, const char *output)
{
    for (size_t i = 0; output && i < options->input_count; i++) {
        if (is_same_file(options->inputs[i], output))
            fail_usage("an output would replace the input ", options->inputs[i]);
    }
}

Options parse_options(Arena *arena, int count, char **arguments)
{
    Options options = {.translation.size = sizeof(ll2spv_options),
                       .entries = NEW_ARRAY(arena, const char *, count)};
    for (int code = 0; (code = getopt_long(count, arguments, "o:e:Sgqh", long_options, NULL)) != -1;)
        apply(arena, &options, code);
    if (optind == count)
        fail_usage("no input file", "");
    settle_translation(&options);
    options.inputs = arguments + optind;
    options.input_count = (size_t)(count - optind);
    if (!options.output)
        options.output = options.format == FORMAT_BINARY ? "a.spv" : "-";
    protect_inputs(&options, options.output);
    protect_inputs(&options, options.reflection);
    return options;
}
