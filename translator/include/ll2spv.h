/* ll2spv: translates LLVM IR, as text or bitcode, to SPIR-V that Vulkan runs.
 *
 * The library needs only libc. It keeps no global state, never prints and never exits, and any number of
 * threads may translate at once. */
#ifndef LL2SPV_H
#define LL2SPV_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define LL2SPV_API __attribute__((visibility("default")))
#else
#define LL2SPV_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* One file of IR. `text` needs no terminator, and may be bitcode, which is known by its first bytes. `name`
 * appears in messages, and may be NULL. */
typedef struct ll2spv_source {
    const char *name;
    const char *text;
    size_t size;
} ll2spv_source;

typedef enum ll2spv_stage {
    LL2SPV_STAGE_COMPUTE = 0,
    LL2SPV_STAGE_VERTEX = 1,
    LL2SPV_STAGE_FRAGMENT = 2
} ll2spv_stage;

typedef enum ll2spv_target {
    LL2SPV_TARGET_VULKAN_1_1 = 0, /* SPIR-V 1.3 */
    LL2SPV_TARGET_VULKAN_1_2 = 1, /* SPIR-V 1.5 */
    LL2SPV_TARGET_VULKAN_1_3 = 2  /* SPIR-V 1.6 */
} ll2spv_target;

enum {
    LL2SPV_FAST_MATH = 1 << 0, /* Use the hardware's maths functions, and let the driver rearrange floats. */
    LL2SPV_DEBUG_LINES = 1 << 1,   /* Emit OpLine, for the original source's lines or else the IR's. */
    LL2SPV_ALL_ENTRIES = 1 << 2,   /* As if `entries` named all that ll2spv_program_get_entry() gives. */
    LL2SPV_VERIFY_PASSES = 1 << 3, /* Check the translator's own IR after each pass. It is slower. */
    /* Report Rust's panics as assertions are reported, and C's assertions under the `default` preset too. */
    LL2SPV_REPORT_FAILURES = 1 << 4,
    /* A vertex shader's position has y upwards and z from -w to w, and is to be converted for Vulkan. */
    LL2SPV_OPENGL_CLIP_SPACE = 1 << 5,
    /* Leave out OpName and OpMemberName. The interface keeps its names, and the reflection is the same. */
    LL2SPV_STRIP_NAMES = 1 << 6,
    /* Report faults in the text of functions that no entry reaches, which are otherwise passed over. */
    LL2SPV_READ_WHOLE_TEXT = 1 << 7
};

/* Set `size` to sizeof(ll2spv_options) and the rest to zero for the defaults. Later releases only append
 * fields. */
typedef struct ll2spv_options {
    size_t size;
    /* The function to translate, by its name in the IR or in C++ or Rust. Its entry point is named "main".
     * NULL: the only kernel or shader, else `main`, else the only exported function. */
    const char *entry;
    uint32_t flags;
    ll2spv_stage stage;
    ll2spv_target target;
    uint32_t descriptor_set;
    /* The shapes of textures whose IR names none, as in "tex0=cube,tex3=2d-array". The others are 2D. */
    const char *texture_shapes;
    /* What the module may use: a preset and then changes to it, as in "desktop,-float64". NULL is "default".
     * The runtime's ll2spv_device_get_features() gives the list for a device. */
    const char *features;
    /* In place of `entry`: functions for one module, in which each entry point has its name in the IR. */
    const char *const *entries;
    uint32_t entry_count;
    uint32_t stack_depth; /* How deep recursive calls may nest. The default is 128. */
    /* Passes, as in "promote,narrow" or "all": those after which the IR goes to the result's listing, and
     * those to leave out. Their names and the listing may change from release to release. */
    const char *print_after;
    const char *skip_passes;
    /* The formats of images, as in "source=rgba8,0.32=r32ui". That of one of AMD's buffers may be followed,
     * or replaced, by a colon and its stride in bytes. */
    const char *formats;
    /* The parameters of an AMD shader that the hardware fills, as in "1=group_id.x,2=local_id". */
    const char *parameters;
} ll2spv_options;

/* A module with its reflection, or the reason why there is none. */
typedef struct ll2spv_result ll2spv_result;

/* Links `count` sources by name and translates what the entry reaches. Nothing passed in is retained, and
 * NULL `options` selects the defaults. Returns NULL only when out of memory. */
LL2SPV_API ll2spv_result *ll2spv_translate(const ll2spv_source *sources, size_t count,
                                           const ll2spv_options *options);

/* The accessors take a NULL result as having run out of memory. What they return lives as long as
 * the result. */

/* NULL on success. Otherwise "file:line:column: error: why", the line and a caret, each ending in a newline.
 * Those lines repeat for each further obstacle, and "note: how" follows one whose cure is known. */
LL2SPV_API const char *ll2spv_result_error(const ll2spv_result *result);

/* The module's words, and their number in `word_count`. NULL and 0 on failure. */
LL2SPV_API const uint32_t *ll2spv_result_words(const ll2spv_result *result, size_t *word_count);

/* The module's interface as JSON. NULL on failure. */
LL2SPV_API const char *ll2spv_result_reflection(const ll2spv_result *result);

/* What `print_after` asked for, as far as translation got. It may be empty, but is never NULL. */
LL2SPV_API const char *ll2spv_result_listing(const ll2spv_result *result);

/* NULL unless the module pays heavily for emulating what its target lacks, or is limited by that. Then it has
 * a line for each such matter, with a newline, that names the features which would help. */
LL2SPV_API const char *ll2spv_result_advice(const ll2spv_result *result);

LL2SPV_API void ll2spv_result_destroy(ll2spv_result *result);

/* Sources that have been read and linked, from which any number of entries can be translated. A program never
 * changes, so threads may share it. The functions that take one take NULL as having run out of memory. */
typedef struct ll2spv_program ll2spv_program;

/* A function that is worth offering as an entry. Later releases only append fields. */
typedef struct ll2spv_entry {
    const char *name;          /* In the IR, such as "_Z5saxpyfPf". */
    const char *readable_name; /* Such as "saxpy(float, float*)". It is `name` if that is not mangled. */
} ll2spv_entry;

/* Nothing passed in is retained. Returns NULL only when out of memory. It reads text whole. Of bitcode it
 * reads the kernels and shaders, and what they reach. To translate any other function, the program reads its
 * copy again. */
LL2SPV_API ll2spv_program *ll2spv_program_read(const ll2spv_source *sources, size_t count);

/* NULL if the sources could be read. Otherwise a message like that of ll2spv_result_error(). */
LL2SPV_API const char *ll2spv_program_error(const ll2spv_program *program);

/* The kernels and shaders, or without any the functions that the sources export. Returns NULL when `index` is
 * past the last. The result lives as long as the program. */
LL2SPV_API const ll2spv_entry *ll2spv_program_get_entry(const ll2spv_program *program, size_t index);

/* Gives what ll2spv_translate() would for the program's sources. The result may outlive the program. */
LL2SPV_API ll2spv_result *ll2spv_program_translate(const ll2spv_program *program,
                                                   const ll2spv_options *options);

LL2SPV_API void ll2spv_program_destroy(ll2spv_program *program);

/* "major.minor.patch" */
LL2SPV_API const char *ll2spv_version(void);

#ifdef __cplusplus
}
#endif

#endif
