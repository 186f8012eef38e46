/* ll2spv: translates textual LLVM IR to SPIR-V that Vulkan runs.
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

/* One file of IR. `text` needs no terminator. `name` appears in messages, and may be NULL. */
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
    LL2SPV_FAST_MATH = 1 << 0,  /* Use the hardware's maths functions, and let the driver rearrange floats. */
    LL2SPV_DEBUG_LINES = 1 << 1 /* Emit OpLine: the original source's line if the IR has it, else the IR's. */
};

/* Set `size` to sizeof(ll2spv_options) and the rest to zero for the defaults. Later releases only append
 * fields. */
typedef struct ll2spv_options {
    size_t size;
    const char *entry; /* NULL: the only kernel or shader, else `main`, else the only definition. */
    uint32_t flags;
    ll2spv_stage stage;
    ll2spv_target target;
    uint32_t descriptor_set;
    /* The shapes of textures whose IR names none, as in "tex0=cube,tex3=2d-array". The others are 2D. */
    const char *texture_shapes;
} ll2spv_options;

/* A module with its reflection, or the reason why there is none. */
typedef struct ll2spv_result ll2spv_result;

/* Links `count` sources by name and translates what the entry reaches. Nothing passed in is retained, and
 * NULL `options` selects the defaults. Returns NULL only when out of memory. */
LL2SPV_API ll2spv_result *ll2spv_translate(const ll2spv_source *sources, size_t count,
                                           const ll2spv_options *options);

/* The accessors take a NULL result as having run out of memory. What they return lives as long as the result.
 */

/* NULL on success. Otherwise "file:line:column: error: why", the line and a caret, each ending in a newline.
 */
LL2SPV_API const char *ll2spv_result_error(const ll2spv_result *result);

/* The module's words, and their number in `word_count`. NULL and 0 on failure. */
LL2SPV_API const uint32_t *ll2spv_result_words(const ll2spv_result *result, size_t *word_count);

/* The module's interface as JSON. NULL on failure. */
LL2SPV_API const char *ll2spv_result_reflection(const ll2spv_result *result);

LL2SPV_API void ll2spv_result_destroy(ll2spv_result *result);

/* "major.minor.patch" */
LL2SPV_API const char *ll2spv_version(void);

#ifdef __cplusplus
}
#endif

#endif
