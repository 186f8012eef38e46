/* The ll2spv runtime: dispatches translated modules on Vulkan 1.1 or later.
 *
 * Open a device and load a module; make a dispatch of the two; set its resources by name; run it, or
 * queue it in a batch with other work.
 *
 * The library keeps no global state, never prints and never exits. A function that can fail returns a status
 * and, if `error` is not NULL, says why there; what it would have created is then NULL. Nothing passed by
 * pointer is retained, apart from this library's handles. The destroy functions accept NULL.
 *
 * A module never changes, so threads may share it. A device and all that is made from it belong to one thread
 * at a time. Destroy batches, dispatches, buffers, textures and samplers before their device.
 *
 * In a struct that starts with `size`, set that to the struct's sizeof and zero what you do not use. Later
 * releases only append fields, to those structs and to the ones that the library hands out. */
#ifndef LL2SPV_RUNTIME_H
#define LL2SPV_RUNTIME_H

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

#if defined(__GNUC__)
#define LL2SPV_API __attribute__((visibility("default")))
#else
#define LL2SPV_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ll2spv_device ll2spv_device;
typedef struct ll2spv_module ll2spv_module;
typedef struct ll2spv_buffer ll2spv_buffer;
typedef struct ll2spv_texture ll2spv_texture;
typedef struct ll2spv_sampler ll2spv_sampler;
typedef struct ll2spv_dispatch ll2spv_dispatch;
typedef struct ll2spv_batch ll2spv_batch;

typedef enum ll2spv_status {
    LL2SPV_OK = 0,
    LL2SPV_ERROR_ARGUMENT = 1,    /* The call is wrong on any device. */
    LL2SPV_ERROR_MODULE = 2,      /* The SPIR-V is damaged, not from ll2spv, or in a newer format. */
    LL2SPV_ERROR_NO_DEVICE = 3,   /* There is no driver, or no device matches. */
    LL2SPV_ERROR_UNSUPPORTED = 4, /* The device lacks a feature, or a limit is exceeded. */
    LL2SPV_ERROR_OUT_OF_MEMORY = 5,
    LL2SPV_ERROR_TIMEOUT = 6,
    LL2SPV_ERROR_DEVICE_LOST = 7,
    LL2SPV_ERROR_VULKAN = 8,         /* Vulkan failed in some other way. */
    LL2SPV_ERROR_STACK_OVERFLOW = 9, /* An invocation recursed too deep, so its results are missing. */
    LL2SPV_ERROR_ASSERTION = 10      /* An invocation ended at an assertion. The message has its text. */
} ll2spv_status;

/* Written only on failure: one line, with no newline. */
typedef struct ll2spv_error {
    char message[512];
} ll2spv_error;

/* Devices */

/* The optional parts of Vulkan that modules may use, named as in Vulkan. */
enum {
    LL2SPV_FEATURE_SHADER_INT8 = 1 << 0,
    LL2SPV_FEATURE_SHADER_INT16 = 1 << 1,
    LL2SPV_FEATURE_SHADER_INT64 = 1 << 2,
    LL2SPV_FEATURE_SHADER_FLOAT16 = 1 << 3,
    LL2SPV_FEATURE_SHADER_FLOAT64 = 1 << 4,
    LL2SPV_FEATURE_STORAGE_BUFFER_8BIT_ACCESS = 1 << 5,
    LL2SPV_FEATURE_STORAGE_BUFFER_16BIT_ACCESS = 1 << 6,
    LL2SPV_FEATURE_SHADER_BUFFER_INT64_ATOMICS = 1 << 7,
    LL2SPV_FEATURE_SHADER_SHARED_INT64_ATOMICS = 1 << 8,
    LL2SPV_FEATURE_IMAGE_CUBE_ARRAY = 1 << 9,
    LL2SPV_FEATURE_ROBUST_BUFFER_ACCESS = 1 << 10,
    LL2SPV_FEATURE_SHADER_FLOAT_CONTROLS = 1 << 11, /* VK_KHR_shader_float_controls; part of Vulkan 1.2. */
    LL2SPV_FEATURE_MAINTENANCE4 = 1 << 12,          /* Vulkan 1.3's LocalSizeId. */
    /* VK_EXT_shader_atomic_float */
    LL2SPV_FEATURE_SHADER_BUFFER_FLOAT32_ATOMIC_ADD = 1 << 13,
    LL2SPV_FEATURE_SHADER_SHARED_FLOAT32_ATOMIC_ADD = 1 << 14,
    /* VK_KHR_shader_float_controls2. It is used only by a build whose headers know it. */
    LL2SPV_FEATURE_SHADER_FLOAT_CONTROLS2 = 1 << 15,
    LL2SPV_FEATURE_BUFFER_DEVICE_ADDRESS = 1 << 16, /* VK_KHR_buffer_device_address; part of Vulkan 1.2. */
    /* VK_KHR_shader_integer_dot_product; part of Vulkan 1.3. */
    LL2SPV_FEATURE_SHADER_INTEGER_DOT_PRODUCT = 1 << 17,
    LL2SPV_FEATURE_SUBGROUP_SIZE_CONTROL = 1 << 18, /* VK_EXT_subgroup_size_control; part of Vulkan 1.3. */
    LL2SPV_FEATURE_SHADER_SUBGROUP_CLOCK = 1 << 19, /* VK_KHR_shader_clock */
    LL2SPV_FEATURE_SHADER_STORAGE_IMAGE_WRITE_WITHOUT_FORMAT = 1 << 20
};

typedef struct ll2spv_device_info {
    const char *name;
    const char *driver;   /* Its name and version, or "" if it does not say. */
    uint32_t index;       /* Its position in Vulkan's list; 0 if adopted. */
    uint32_t api_version; /* The Vulkan version in use. */
    uint32_t features;    /* The LL2SPV_FEATURE flags in use. */
    const VkPhysicalDeviceProperties *properties;
} ll2spv_device_info;

/* Calls `visit` for each device that could be opened. `info` lasts for that call only. */
LL2SPV_API ll2spv_status ll2spv_device_list(void (*visit)(const ll2spv_device_info *info, void *context),
                                            void *context, ll2spv_error *error);

enum {
    LL2SPV_DEVICE_FORCE_STAGING = 1 << 0 /* Copy through a staging buffer even where memory is unified. */
};

typedef struct ll2spv_device_options {
    size_t size;
    const char *select; /* An index in decimal, or part of a name in either case. NULL: any device. */
    uint32_t flags;
} ll2spv_device_options;

/* Opens the best device selected (discrete, then integrated, virtual and CPU) with every LL2SPV_FEATURE that
 * it has. `options` may be NULL. Opening and adopting both run up to two small dispatches, to see how it
 * computes. */
LL2SPV_API ll2spv_status ll2spv_device_open(const ll2spv_device_options *options, ll2spv_device **device,
                                            ll2spv_error *error);

typedef struct ll2spv_device_handles {
    size_t size;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue; /* A compute queue, which no other thread may use during a call to this library. */
    uint32_t queue_family;
    uint32_t api_version; /* What the instance was created with; at least VK_API_VERSION_1_1. */
    uint32_t features;    /* The LL2SPV_FEATURE flags that `device` was created with. */
    uint32_t flags;
} ll2spv_device_handles;

/* Works on an application's own device, which must outlive the result and is not destroyed with it. If
 * that has VK_KHR_portability_subset, enable those of the extension's features that it offers. */
LL2SPV_API ll2spv_status ll2spv_device_adopt(const ll2spv_device_handles *handles, ll2spv_device **device,
                                             ll2spv_error *error);

/* Lives as long as the device. */
LL2SPV_API const ll2spv_device_info *ll2spv_device_get_info(const ll2spv_device *device);

/* The list that the translator's `features` option takes for this device. It lives as long as the device. */
LL2SPV_API const char *ll2spv_device_get_features(const ll2spv_device *device);

/* Calls `visit` once with the driver's cache of what it has compiled. The bytes last for that call only. */
LL2SPV_API ll2spv_status ll2spv_device_save_cache(ll2spv_device *device,
                                                  void (*visit)(const void *bytes, size_t size,
                                                                void *context),
                                                  void *context, ll2spv_error *error);

/* Adds a saved cache to the device's. One that is damaged, or from another device or driver, is ignored, and
 * that is no failure: `is_used`, which may be NULL, then receives 0 instead of 1. The check is against
 * accidents. A cache holds machine code, so keep it where only its user can write. */
LL2SPV_API ll2spv_status ll2spv_device_load_cache(ll2spv_device *device, const void *bytes, size_t size,
                                                  uint32_t *is_used, ll2spv_error *error);

LL2SPV_API void ll2spv_device_destroy(ll2spv_device *device);

/* Modules */

typedef enum ll2spv_resource_kind {
    LL2SPV_RESOURCE_BUFFER = 0,    /* A pointer parameter, or what one of AMD's descriptors describes. */
    LL2SPV_RESOURCE_VALUE = 1,     /* Any other parameter: `size` bytes. */
    LL2SPV_RESOURCE_VARYING = 2,   /* A shader's per-lane parameter: a buffer. */
    LL2SPV_RESOURCE_LOCAL = 3,     /* A pointer to work-group memory: a size. */
    LL2SPV_RESOURCE_CONSTANTS = 4, /* cb0 to cb15: bytes, or a buffer of 16 KiB. */
    LL2SPV_RESOURCE_INPUT = 5,     /* This and the next three are buffers. */
    LL2SPV_RESOURCE_OUTPUT = 6,
    LL2SPV_RESOURCE_STREAM = 7,
    LL2SPV_RESOURCE_RETURN = 8,
    LL2SPV_RESOURCE_TEXTURE = 9, /* A texture, read through its own sampler. */
    LL2SPV_RESOURCE_IMAGE = 16,  /* A texture whose sampler is not used. */
    LL2SPV_RESOURCE_SAMPLER = 17
} ll2spv_resource_kind;

typedef enum ll2spv_texture_shape {
    LL2SPV_TEXTURE_NONE = 0,
    LL2SPV_TEXTURE_1D = 1,
    LL2SPV_TEXTURE_2D = 2,
    LL2SPV_TEXTURE_3D = 3,
    LL2SPV_TEXTURE_CUBE = 4,
    LL2SPV_TEXTURE_1D_ARRAY = 5,
    LL2SPV_TEXTURE_2D_ARRAY = 6,
    LL2SPV_TEXTURE_CUBE_ARRAY = 7,
    LL2SPV_TEXTURE_BUFFER = 8 /* One row of texels in a buffer. */
} ll2spv_texture_shape;

enum { LL2SPV_ACCESS_READ = 1 << 0, LL2SPV_ACCESS_WRITE = 1 << 1 };

/* Something that the caller of a module provides. */
typedef struct ll2spv_resource {
    const char *name;
    ll2spv_resource_kind kind;
    uint32_t access;       /* LL2SPV_ACCESS flags. With none, it is unused and need not be set. */
    uint32_t parameter;    /* Its position among the entry's parameters, or UINT32_MAX. */
    uint32_t binding;      /* UINT32_MAX if it has none. */
    uint32_t size;         /* The bytes that it needs whatever the dispatch... */
    uint32_t stride;       /* ...and for each invocation. */
    uint32_t maximum_size; /* The most bytes that the module can address. */
    ll2spv_texture_shape shape;
    uint32_t compares;   /* 1 for a depth texture, and for a sampler that compares. */
    VkFormat format;     /* What a texture has unless it says otherwise. A module may allow others. */
    uint32_t is_storage; /* 1 if it needs LL2SPV_TEXTURE_WRITABLE. */
} ll2spv_resource;

/* A global variable that the host may write and read: CUDA's and HIP's `__constant__` and `__device__`, or
 * one of OpenCL's program scope. */
typedef struct ll2spv_variable {
    const char *name; /* In the IR, without the @. */
    uint32_t access;  /* LL2SPV_ACCESS flags: what the entry may do to it. */
    uint32_t size;
} ll2spv_variable;

/* The function that a module runs, and what it asks of a work-group. */
typedef struct ll2spv_entry_info {
    const char *name;           /* In the IR, without the @. */
    uint32_t local_size[3];     /* The size of group that it requires, or zeros if it leaves that open. */
    uint32_t group_invocations; /* What the product of the local size must be, or 0 if it may be any. */
    uint32_t workgroup_bytes;   /* Its work-group memory, apart from LL2SPV_RESOURCE_LOCAL resources... */
    uint32_t workgroup_stride;  /* ...and this much more for each invocation of a group. */
} ll2spv_entry_info;

/* Copies a module that ll2spv wrote and reads its interface. Any words are safe to load, but this is not a
 * validator: check SPIR-V that you do not trust with spirv-val before a dispatch hands it to the driver. */
LL2SPV_API ll2spv_status ll2spv_module_load(const uint32_t *words, size_t word_count, ll2spv_module **module,
                                            ll2spv_error *error);

/* The same for one entry of a module that may have several. `name` is its name in the IR, or NULL for the
 * only one. */
LL2SPV_API ll2spv_status ll2spv_module_load_entry(const uint32_t *words, size_t word_count, const char *name,
                                                  ll2spv_module **module, ll2spv_error *error);

/* Calls `visit` with the name of each entry. A name points into `words`. */
LL2SPV_API ll2spv_status ll2spv_module_list_entries(const uint32_t *words, size_t word_count,
                                                    void (*visit)(const char *name, void *context),
                                                    void *context, ll2spv_error *error);

/* The entry that was loaded. The result lives as long as the module. */
LL2SPV_API const ll2spv_entry_info *ll2spv_module_get_entry(const ll2spv_module *module);

/* Returns NULL when `index` is past the last resource. The result lives as long as the module. */
LL2SPV_API const ll2spv_resource *ll2spv_module_get_resource(const ll2spv_module *module, size_t index);

/* The same for the variables that its entry refers to. */
LL2SPV_API const ll2spv_variable *ll2spv_module_get_variable(const ll2spv_module *module, size_t index);

LL2SPV_API void ll2spv_module_destroy(ll2spv_module *module);

/* Buffers */

/* Creates a device-local buffer holding `size` bytes of `contents`, or zeros if that is NULL. `size` may be
 * 0. Small buffers share Vulkan's allocations, so there may be many thousands. */
LL2SPV_API ll2spv_status ll2spv_buffer_create(ll2spv_device *device, const void *contents, size_t size,
                                              ll2spv_buffer **buffer, ll2spv_error *error);

/* Creates a buffer of zeros that the host reaches through `*bytes` for as long as it exists. Nothing needs
 * flushing, and nothing waits: leave alone what a submitted batch uses until you have waited for that. On a
 * discrete GPU it is in the host's memory, so copy what a kernel reads often into an ordinary buffer. */
LL2SPV_API ll2spv_status ll2spv_buffer_create_mapped(ll2spv_device *device, size_t size,
                                                     ll2spv_buffer **buffer, void **bytes,
                                                     ll2spv_error *error);

/* Refers to `size` bytes, at least 1, from `offset` in `whole`, which must exist whenever the part is used. A
 * part goes wherever a buffer does. To be bound, it must start at a multiple of the device's alignment for
 * that kind of binding, which 256 always is. Only a pointer parameter takes other offsets, on the terms of
 * ll2spv_dispatch_set_pointer(). A stray access through a part may reach the rest of `whole`. */
LL2SPV_API ll2spv_status ll2spv_buffer_create_part(ll2spv_buffer *whole, size_t offset, size_t size,
                                                   ll2spv_buffer **part, ll2spv_error *error);

/* Refers to part of an application's buffer, which must outlive the result. That needs storage usage to be
 * bound (uniform usage as a constant buffer), and transfer usage to be read, written, copied or filled. With
 * LL2SPV_FEATURE_BUFFER_DEVICE_ADDRESS it needs that usage too, if its address is asked for or a module
 * stores it. Modules access whole words, so make `size` a multiple of 4. */
LL2SPV_API ll2spv_status ll2spv_buffer_wrap(ll2spv_device *device, VkBuffer handle, VkDeviceSize offset,
                                            VkDeviceSize size, ll2spv_buffer **buffer, ll2spv_error *error);

/* These two come after all that has been submitted, and have finished when they return. */
LL2SPV_API ll2spv_status ll2spv_buffer_write(ll2spv_buffer *buffer, size_t offset, const void *bytes,
                                             size_t size, ll2spv_error *error);
LL2SPV_API ll2spv_status ll2spv_buffer_read(ll2spv_buffer *buffer, size_t offset, void *bytes, size_t size,
                                            ll2spv_error *error);

/* Gives the pointer to the buffer's first byte, for storing in a buffer, a value or a variable. It needs
 * LL2SPV_FEATURE_BUFFER_DEVICE_ADDRESS. Nothing checks the accesses that a module makes through such a
 * pointer. From then until the buffer is destroyed, the device refuses a module with `rejects_addresses`. */
LL2SPV_API ll2spv_status ll2spv_buffer_get_address(const ll2spv_buffer *buffer, uint64_t *address,
                                                   ll2spv_error *error);

LL2SPV_API void ll2spv_buffer_destroy(ll2spv_buffer *buffer);

/* Textures: images and texel buffers, each with a sampler */

enum {
    LL2SPV_TEXTURE_LINEAR = 1 << 0, /* Filter linearly, within and between levels. Otherwise nearest. */
    LL2SPV_TEXTURE_REPEAT = 1 << 1, /* Without this, MIRROR or BORDER, coordinates are clamped to the edge. */
    LL2SPV_TEXTURE_COMPARES = 1 << 2, /* Red is a depth in [0, 1]; sampling tests reference <= depth. */
    LL2SPV_TEXTURE_MIRROR = 1 << 3,
    LL2SPV_TEXTURE_BORDER = 1 << 4,     /* Zeros lie outside, in the channels that it has. */
    LL2SPV_TEXTURE_NORMALIZED = 1 << 5, /* CUDA's coordinates run from 0 to 1. Otherwise they count texels. */
    LL2SPV_TEXTURE_WRITABLE =
        1 << 6 /* Modules may write it. It has one level. This is no flag for a sampler. */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it grows at its end, past any padding. */
typedef struct ll2spv_texture_options {
    size_t size;
    ll2spv_texture_shape shape;
    uint32_t width, height, depth; /* Here and in the next two, 0 counts as 1. */
    uint32_t layers;               /* The length of an array. A cube is one layer with six faces. */
    uint32_t levels;               /* Each is half the size of the last, rounded down, but at least 1. */
    uint32_t flags;
    /* For LL2SPV_TEXTURE_BUFFER: one whose bytes are to be the texels, and which must outlive the texture. If
     * that is wrapped, it needs texel buffer usage. A width of 0 takes all of it. With NULL the texture has
     * its own. */
    ll2spv_buffer *buffer;
    /* One, two or four channels of 8, 16 or 32 bits: SFLOAT, UNORM, SNORM, UINT or SINT. The default is
     * VK_FORMAT_R32G32B32A32_SFLOAT. A texture that compares keeps only red, as VK_FORMAT_R32_SFLOAT. */
    VkFormat format;
} ll2spv_texture_options;

/* In the default format, `texels` may hold `texel_count` RGBA quadruples, ordered by level, layer, face (+x,
 * -x, +y, -y, +z, -z), z, y and x. With NULL and 0 the texture starts as zeros. */
LL2SPV_API ll2spv_status ll2spv_texture_create(ll2spv_device *device, const ll2spv_texture_options *options,
                                               const float *texels, size_t texel_count,
                                               ll2spv_texture **texture, ll2spv_error *error);

/* Refers to an application's view and sampler, which must outlive the result and suit the resource that they
 * are set for. The image must be in `layout` when a dispatch runs. */
LL2SPV_API ll2spv_status ll2spv_texture_wrap(ll2spv_device *device, VkImageView view, VkSampler sampler,
                                             VkImageLayout layout, ll2spv_texture **texture,
                                             ll2spv_error *error);

typedef struct ll2spv_texture_handles {
    size_t size;
    VkImageView image_view; /* One of these two. */
    VkBufferView buffer_view;
    VkSampler sampler;    /* Only LL2SPV_RESOURCE_TEXTURE needs one. */
    VkImageLayout layout; /* VK_IMAGE_LAYOUT_GENERAL, if it is writable. */
    VkFormat format;      /* The view's. */
    uint32_t flags;       /* As the sampler and the image were created. */
} ll2spv_texture_handles;

/* As ll2spv_texture_wrap(), for any kind of texture. */
LL2SPV_API ll2spv_status ll2spv_texture_adopt(ll2spv_device *device, const ll2spv_texture_handles *handles,
                                              ll2spv_texture **texture, ll2spv_error *error);

/* These two move all the texels of a texture that was created here, in its own format and in the order above.
 * They have finished when they return. */
LL2SPV_API ll2spv_status ll2spv_texture_write(ll2spv_texture *texture, const void *bytes, size_t size,
                                              ll2spv_error *error);
LL2SPV_API ll2spv_status ll2spv_texture_read(ll2spv_texture *texture, void *bytes, size_t size,
                                             ll2spv_error *error);

LL2SPV_API void ll2spv_texture_destroy(ll2spv_texture *texture);

/* Samplers by themselves, which AMD's shaders take. `flags` are those of textures. */

LL2SPV_API ll2spv_status ll2spv_sampler_create(ll2spv_device *device, uint32_t flags,
                                               ll2spv_sampler **sampler, ll2spv_error *error);

/* Refers to an application's sampler, which must outlive the result. `flags` say how that was created. */
LL2SPV_API ll2spv_status ll2spv_sampler_wrap(ll2spv_device *device, VkSampler handle, uint32_t flags,
                                             ll2spv_sampler **sampler, ll2spv_error *error);

LL2SPV_API void ll2spv_sampler_destroy(ll2spv_sampler *sampler);

/* Dispatches */

/* Prepares to run a compute module, which must outlive the result, or names the feature or limit that the
 * device lacks. The module's global variables belong to the dispatch and keep their values between runs. */
LL2SPV_API ll2spv_status ll2spv_dispatch_create(ll2spv_device *device, const ll2spv_module *module,
                                                ll2spv_dispatch **dispatch, ll2spv_error *error);

/* The next six set a resource: `name` is its name, or a parameter's position in decimal. A setting lasts
 * until it is replaced. Destroying a buffer, texture or sampler unsets it. */
LL2SPV_API ll2spv_status ll2spv_dispatch_set_buffer(ll2spv_dispatch *dispatch, const char *name,
                                                    ll2spv_buffer *buffer, ll2spv_error *error);
LL2SPV_API ll2spv_status ll2spv_dispatch_set_texture(ll2spv_dispatch *dispatch, const char *name,
                                                     ll2spv_texture *texture, ll2spv_error *error);
LL2SPV_API ll2spv_status ll2spv_dispatch_set_sampler(ll2spv_dispatch *dispatch, const char *name,
                                                     ll2spv_sampler *sampler, ll2spv_error *error);

/* Points a pointer parameter `offset` bytes into `buffer`, or makes it null if `buffer` is NULL. Parameters
 * may share a buffer, as they may in C, and the module sees that they do. `offset` must be a multiple of what
 * the module accesses at once through the parameter. The driver compiles once for each offset. */
LL2SPV_API ll2spv_status ll2spv_dispatch_set_pointer(ll2spv_dispatch *dispatch, const char *name,
                                                     ll2spv_buffer *buffer, size_t offset,
                                                     ll2spv_error *error);

/* For a value, exactly its size. For a constant buffer, up to 16 KiB, or 64 KiB if the module can reach
 * further; the rest reads as zero. */
LL2SPV_API ll2spv_status ll2spv_dispatch_set_bytes(ll2spv_dispatch *dispatch, const char *name,
                                                   const void *bytes, size_t size, ll2spv_error *error);

/* The bytes of work-group memory behind a pointer parameter. */
LL2SPV_API ll2spv_status ll2spv_dispatch_set_local_memory(ll2spv_dispatch *dispatch, const char *name,
                                                          size_t size, ll2spv_error *error);

/* Sets the number of invocations in each of 1 to 3 dimensions: at least 1, below 2^31, and below 2^32 in all.
 * `local` is the size of a work-group and must divide `global`; if it is NULL, the module's required size
 * is used, or one is chosen. Until this is called the size is the module's default. */
LL2SPV_API ll2spv_status ll2spv_dispatch_set_size(ll2spv_dispatch *dispatch, uint32_t dimensions,
                                                  const uint32_t *global, const uint32_t *local,
                                                  ll2spv_error *error);

/* Sets OpenCL's global offset in `dimensions` dimensions, and 0 in the others. It must keep every global id
 * below 2^31. The driver compiles once for each offset. */
LL2SPV_API ll2spv_status ll2spv_dispatch_set_global_offset(ll2spv_dispatch *dispatch, uint32_t dimensions,
                                                           const uint32_t *offset, ll2spv_error *error);

/* These two move part of a variable, and have finished when they return. A variable starts as its
 * initializer. */
LL2SPV_API ll2spv_status ll2spv_dispatch_write_variable(ll2spv_dispatch *dispatch, const char *name,
                                                        size_t offset, const void *bytes, size_t size,
                                                        ll2spv_error *error);
LL2SPV_API ll2spv_status ll2spv_dispatch_read_variable(ll2spv_dispatch *dispatch, const char *name,
                                                       size_t offset, void *bytes, size_t size,
                                                       ll2spv_error *error);

/* Gives each variable of `to` the value of the one with its name in `from`, if there is one. That carries a
 * program's state from one of its kernels to the next. It is done at once, so it is refused while a batch
 * that has `from` is waiting to be submitted. Use ll2spv_batch_copy_variables() there. */
LL2SPV_API ll2spv_status ll2spv_dispatch_copy_variables(ll2spv_dispatch *to, ll2spv_dispatch *from,
                                                        ll2spv_error *error);

/* Submits the dispatch as a batch of one, and waits for it, for at most `timeout_ms` unless that is 0. If
 * `device_seconds` is not NULL it receives the time between two timestamps on the device. Running again with
 * nothing changed but the contents of buffers allocates and records nothing.
 *
 * Vulkan cannot cancel work. After a timeout, calls that need the device fail with LL2SPV_ERROR_TIMEOUT until
 * the work ends, and the destroy functions wait for it. */
LL2SPV_API ll2spv_status ll2spv_dispatch_run(ll2spv_dispatch *dispatch, uint32_t timeout_ms,
                                             double *device_seconds, ll2spv_error *error);

/* Records the dispatch into an application's command buffer, replacing its compute pipeline, descriptor set
 * and push constants. Barriers are the application's to add, including one to VK_ACCESS_HOST_READ_BIT before
 * ll2spv_buffer_read(). Do not change or destroy the dispatch until `commands` has finished. */
LL2SPV_API ll2spv_status ll2spv_dispatch_record(ll2spv_dispatch *dispatch, VkCommandBuffer commands,
                                                ll2spv_error *error);

/* Says whether an invocation has failed since the last call, as with LL2SPV_ERROR_ASSERTION. Call it
 * when recorded commands have finished, after the same barrier as for ll2spv_buffer_read().
 * ll2spv_dispatch_run() and ll2spv_batch_wait() call it by themselves. */
LL2SPV_API ll2spv_status ll2spv_dispatch_check_status(ll2spv_dispatch *dispatch, ll2spv_error *error);

/* Calls `visit` with the text of each call of printf since this was last called, even in a run that failed.
 * The text is followed by a zero byte, and lasts for that call only. `lost_calls` receives the number that
 * found the print buffer full. Either may be NULL. After recorded commands, it needs the barrier that
 * ll2spv_dispatch_check_status() does. */
LL2SPV_API ll2spv_status ll2spv_dispatch_read_output(ll2spv_dispatch *dispatch,
                                                     void (*visit)(const char *text, size_t size,
                                                                   void *context),
                                                     void *context, size_t *lost_calls, ll2spv_error *error);

/* Sets the bytes in the print buffer, from 0 to 1 GiB. It starts with 1 MiB. A change drops what has not been
 * read. */
LL2SPV_API ll2spv_status ll2spv_dispatch_set_output_capacity(ll2spv_dispatch *dispatch, size_t size,
                                                             ll2spv_error *error);

LL2SPV_API void ll2spv_dispatch_destroy(ll2spv_dispatch *dispatch);

/* Batches: dispatches, copies and fills that are submitted together, and waited for later.
 *
 * Commands run in the order in which they were queued, and batches in the order in which they were submitted.
 * Each sees all that the earlier ones wrote, but each dispatch has variables of its own. Calls that read,
 * write or destroy a buffer, a texture or a dispatch first wait for every submitted batch, as creating one or
 * first queuing it may. None of them runs what is only queued.
 *
 * A batch is spoiled when a buffer, texture, sampler or dispatch that it uses is destroyed. So it is when
 * such a dispatch gets another output capacity, or a new value for a variable that is compiled into its code.
 * What was submitted before is not harmed, but the batch refuses to queue or submit until it is reset. A part
 * of a buffer may be destroyed as soon as it has been queued. */

enum {
    LL2SPV_BATCH_TIMED = 1 << 0 /* Put a timestamp at each end, for ll2spv_batch_wait(). */
};

typedef struct ll2spv_batch_options {
    size_t size;
    uint32_t flags;
} ll2spv_batch_options;

/* Creates an empty batch. `options` may be NULL. */
LL2SPV_API ll2spv_status ll2spv_batch_create(ll2spv_device *device, const ll2spv_batch_options *options,
                                             ll2spv_batch **batch, ll2spv_error *error);

/* The next four queue a command. One that fails queues nothing, and leaves the earlier ones in place. */

/* Queues the dispatch with the settings and the size that it has now, which may then be changed for another
 * use. The contents of buffers, textures and variables are those at the time that it runs. */
LL2SPV_API ll2spv_status ll2spv_batch_dispatch(ll2spv_batch *batch, ll2spv_dispatch *dispatch,
                                               ll2spv_error *error);

/* The two ranges must not overlap. */
LL2SPV_API ll2spv_status ll2spv_batch_copy(ll2spv_batch *batch, ll2spv_buffer *to, size_t to_offset,
                                           ll2spv_buffer *from, size_t from_offset, size_t size,
                                           ll2spv_error *error);

/* Repeats `word` over `size` bytes, which must start and end at multiples of 4 in the whole buffer. */
LL2SPV_API ll2spv_status ll2spv_batch_fill(ll2spv_batch *batch, ll2spv_buffer *buffer, size_t offset,
                                           size_t size, uint32_t word, ll2spv_error *error);

/* Does what ll2spv_dispatch_copy_variables() does, at this point of the batch. Only a variable that is
 * compiled into `to` is copied at once, and that waits for the device. */
LL2SPV_API ll2spv_status ll2spv_batch_copy_variables(ll2spv_batch *batch, ll2spv_dispatch *to,
                                                     ll2spv_dispatch *from, ll2spv_error *error);

/* Hands the commands to the device and returns. The batch then takes no more until it is reset, but may be
 * submitted again. This first waits for its own last submission, and for any other that shares with it a
 * dispatch that prints, asserts or recurses, so that each failure is told by the batch that had it. */
LL2SPV_API ll2spv_status ll2spv_batch_submit(ll2spv_batch *batch, ll2spv_error *error);

/* Waits for what the batch has submitted, with the timeout of ll2spv_dispatch_run() and its consequences.
 * Gives the first failure of a dispatch since the last wait, such as LL2SPV_ERROR_ASSERTION; the commands
 * after that one have run all the same. To look for those, a batch that prints, asserts or recurses waits for
 * later batches too. `device_seconds` must be NULL without LL2SPV_BATCH_TIMED. */
LL2SPV_API ll2spv_status ll2spv_batch_wait(ll2spv_batch *batch, uint32_t timeout_ms, double *device_seconds,
                                           ll2spv_error *error);

/* Gives 1 if what the batch has submitted has finished, and otherwise 0. It does not wait, and leaves any
 * failure of a dispatch for ll2spv_batch_wait(). */
LL2SPV_API ll2spv_status ll2spv_batch_poll(ll2spv_batch *batch, uint32_t *is_done, ll2spv_error *error);

/* Empties the batch, once what it has submitted has finished. A failure that was not waited for
 * is dropped. */
LL2SPV_API ll2spv_status ll2spv_batch_reset(ll2spv_batch *batch, ll2spv_error *error);

/* Waits for what the batch has submitted, and drops what it has not. */
LL2SPV_API void ll2spv_batch_destroy(ll2spv_batch *batch);

#ifdef __cplusplus
}
#endif

#endif
