/* What a module expects of whoever dispatches it. The translator writes this into the module and the runtime
 * reads it back. It is a stored format: docs/interface.md specifies it, and nothing here may change meaning.
 *
 * In a module it is a series of OpString instructions, one record each:
 *
 *     ll2spv.module version=1 stage=compute ... name=ENTRY
 *     ll2spv.resource kind=buffer binding=0 ... name=NAME
 *     ll2spv.variable kind=variable offset=16 size=4 ... name=NAME
 *     ll2spv.data HEXADECIMAL
 *     ll2spv.string HEXADECIMAL
 *
 * `name` comes last and runs to the end of the string. A field that is left out has the value that its
 * table gives. Readers skip the fields and records that they do not know. The data records, joined, are the
 * first bytes of the `globals` buffer; the rest of it starts as zero. In a module with several entries, the
 * records of each run from its module record to the next. */
#ifndef LL2SPV_INTERFACE_INTERFACE_H
#define LL2SPV_INTERFACE_INTERFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "interface/formats.h"

#define NO_NUMBER UINT32_MAX
#define RECORD_MODULE "ll2spv.module"
#define RECORD_RESOURCE "ll2spv.resource"
#define RECORD_VARIABLE "ll2spv.variable"
#define RECORD_DATA "ll2spv.data"
#define RECORD_STRING "ll2spv.string"
#define RECORD_CAPABILITY "ll2spv.capability"

enum {
    FIRST_INTERFACE_VERSION = 1,
    /* Adds named entries, of which there may be several, `status`, `reports`, `needs_`, `address_access`, and
     * what docs/images.md and AMD's descriptors need. */
    INTERFACE_VERSION = 2,
    VEC4_BYTES = 16, /* Of a register, an export or an element of a constant buffer. */
    CONSTANT_BUFFER_COUNT = 16,
    CONSTANT_BUFFER_BYTES = 1024 * VEC4_BYTES,
    LARGEST_CONSTANT_BUFFER = 4096 * VEC4_BYTES, /* R600's own. Vulkan only promises the size above. */
    STREAM_COUNT = 4,
    CUBE_FACES = 6,
    TEXTURE_COUNT = 160,
};

enum Binding {
    BINDING_PARAMETERS = 0, /* The n-th parameter that takes a buffer. */
    BINDING_CONSTANTS = 64,
    BINDING_INPUT = 80,
    BINDING_OUTPUT = 81,
    BINDING_STREAMS = 82,
    BINDING_RETURN = 86,
    BINDING_ARGUMENTS = 87,
    BINDING_GLOBALS = 88,
    BINDING_SCRATCH = 89,
    BINDING_STATUS = 90,
    BINDING_REPORTS = 91,
    BINDING_TEXTURES = 96, /* R600's, and whatever is found in a table or a struct. */
};

/* The argument block starts with four uint32: the global size in x, y and z, and the number of dimensions.
 * The `value` resources follow. It is the push constants if it fits, and otherwise the `arguments` buffer. */
enum { ARGUMENT_HEADER_BYTES = 16, PUSH_CONSTANT_BYTES = 128 };

/* Specialisation constants: the local size in x, y and z, then those whose ids the records give. */
enum {
    SPECIALIZATION_LOCAL_SIZE = 0,
    SPECIALIZATION_FIRST_LISTED = 3,
    DEFAULT_LOCAL_X = 64,
    DEFAULT_LOCAL_BYTES = 1024
};

/* A `buffer` may have two constants, if the module compares its address: an identity, which is 0 for null and
 * equal for parameters in one buffer, and its offset in that buffer. `scratch` has three: powers of two that
 * an invocation's x, y and z are taken modulo to find its part. This is the default of each of those. */
#define WHOLE_SPAN 0x80000000U

/* The `status` buffer is one word that starts as zero. An invocation that fails stores why, and ends. */
enum { STATUS_STACK_OVERFLOW = 1 };

typedef enum ResourceKind {
    RESOURCE_BUFFER,    /* A pointer parameter: a storage buffer of any size. */
    RESOURCE_VALUE,     /* Any other parameter: `size` bytes at `offset` in the argument block. */
    RESOURCE_VARYING,   /* A shader's per-lane parameter: a storage buffer. */
    RESOURCE_LOCAL,     /* Work-group memory whose size in bytes is the constant `specialization`. */
    RESOURCE_CONSTANTS, /* cb0 to cb15: a uniform buffer. */
    RESOURCE_INPUT,     /* The rest are storage buffers, but for textures. */
    RESOURCE_OUTPUT,
    RESOURCE_STREAM,
    RESOURCE_RETURN,
    RESOURCE_TEXTURE, /* A combined image sampler. */
    RESOURCE_ARGUMENTS,
    RESOURCE_GLOBALS,
    RESOURCE_SCRATCH,
    RESOURCE_STATUS,
    /* A global variable: `size` bytes at `offset` in `globals`. If it has a `specialization`, the code takes
     * its words from that constant and the following ones instead. It has a record of its own type. */
    RESOURCE_VARIABLE,
    RESOURCE_REPORTS, /* See reports.h. */
    RESOURCE_IMAGE,   /* One with no sampler of its own. */
    RESOURCE_SAMPLER,
    RESOURCE_KIND_COUNT
} ResourceKind;

typedef enum Access { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE, ACCESS_READ_WRITE } Access;

typedef enum Element {
    ELEMENT_UNKNOWN,
    ELEMENT_I8,
    ELEMENT_I16,
    ELEMENT_I32,
    ELEMENT_I64,
    ELEMENT_F16,
    ELEMENT_F32,
    ELEMENT_F64
} Element;

typedef enum TextureShape {
    TEXTURE_NONE,
    TEXTURE_1D,
    TEXTURE_2D,
    TEXTURE_3D,
    TEXTURE_CUBE,
    TEXTURE_1D_ARRAY,
    TEXTURE_2D_ARRAY,
    TEXTURE_CUBE_ARRAY,
    TEXTURE_BUFFER
} TextureShape;

typedef enum Stage { STAGE_COMPUTE, STAGE_VERTEX, STAGE_FRAGMENT } Stage;

typedef struct Resource {
    const char *name;              /* A parameter without one has its number. */
    uint32_t kind;                 /* ResourceKind */
    uint32_t parameter;            /* Optional: its position among the entry's parameters. */
    uint32_t binding;              /* Optional. */
    uint32_t specialization;       /* Optional. */
    uint32_t place_specialization; /* Optional: the first of the constants that say where it is. */
    uint32_t identity; /* The default of a buffer's first constant, or 0 if it has no constants. */
    uint32_t address_specialization; /* Optional: the low word of its device address. The high one is next. */
    uint32_t offset;
    uint32_t size;         /* The bytes that it needs, whatever the dispatch... */
    uint32_t stride;       /* ...and for each invocation, in the order x + width * (y + height * z). */
    uint32_t maximum_size; /* Optional: the most that the module can address. */
    uint32_t access;       /* Access. With none, the module does not declare it and nothing need be bound. */
    uint32_t element;      /* Element: how best to print it. */
    uint32_t shape;        /* TextureShape */
    uint32_t compares;     /* 1 for a depth texture with a comparing sampler. */
    uint32_t holds_addresses; /* 1 for a variable that starts with pointers which only this module knows. */

    uint32_t table;      /* Optional: the parameter in which its descriptor is at `offset`. */
    uint32_t descriptor; /* Optional: the parameter that is the descriptor of these constants, and is
                            otherwise idle. */
    uint32_t is_bounded; /* 1 for a buffer whose size the module can tell. */
    /* These are for what has texels. Such a resource's `specialization` is an image's format_code(), or else
     * the bits of its sampler. */
    uint32_t texel_type; /* TexelType */
    uint32_t format;     /* The TexelFormat that it must have, if it is known. */
    uint32_t is_raw;     /* 1 if only the size of that format matters. */
    uint32_t is_storage; /* 1 if it is declared so that it can be written. */
    uint32_t is_sampled; /* 1 if the device's samplers read it. */
    uint32_t has_levels; /* 1 if levels past the first may be read. */
} Resource;

typedef struct Interface {
    const char *name;
    uint32_t version;
    uint32_t stage; /* Stage */
    uint32_t descriptor_set;
    uint32_t argument_bytes;    /* The argument block's size, a multiple of 4. */
    uint32_t local_size[3];     /* What the source requires. If zero, it is specialised. */
    uint32_t group_invocations; /* If not 0, what the product of that size must be. */
    uint32_t default_global;    /* The invocations to run when the user does not say. */
    /* 1 if no result can depend on the size of a work-group, as in `out[get_global_id(0)] = 1`. Then
     * invocations past the global size in x do nothing, so 1,000 of them can run as 16 groups of 64. */
    uint32_t partial_groups;
    uint32_t workgroup_bytes;       /* Without the `local` resources... */
    uint32_t workgroup_stride;      /* ...and this many more for each invocation of a group. */
    uint32_t fence_specialization;  /* Optional: the constant that turns the module's fences off when 0. */
    uint32_t offset_specialization; /* Optional: the first of three constants, OpenCL's global offset. */
    uint32_t stack_depth;           /* How deep recursive calls may nest, if it has any. */
    uint32_t address_access;        /* Access: what it does through device addresses. */
    uint32_t rejects_addresses;     /* 1 if it could take a device address for a pointer of its own. */
    /* 1 where its results depend on more than Vulkan promises: on the features `fused-fma`, `fused-fma16`,
     * `special-values` and `float16` of its target. */
    uint32_t needs_fused_fma, needs_fused_fma16, needs_special_values, needs_exact_halves;
    uint32_t needs_subgroup_width; /* If not 0, each run of this many invocations must be in one subgroup. */

    Resource *resources;
    uint32_t resource_count;
    const uint8_t *data;
    uint32_t data_size;
    const char *const *strings; /* Those that reports name by number. */
    uint32_t string_count;
} Interface;

/* One uint32 field of a record, for the writer, the reader and the reflection. */
typedef struct Field {
    const char *key; /* NULL ends a table. */
    size_t offset;
    uint32_t absent;          /* Its value when left out. */
    const char *const *words; /* If not NULL, the spelling of each value, ending in NULL. */
} Field;

extern const Field interface_module_fields[];
extern const Field interface_resource_fields[];
extern const char *const interface_shape_words[];
extern const char *const interface_stage_words[];

/* Whether the runtime provides it itself, so that a user never sees it. */
bool resource_is_runtime_owned(ResourceKind kind);

/* Whether it is one of the entry's parameters, a variable, a constant buffer or a shader's
 * input registers. */
bool resource_is_input(ResourceKind kind);

/* In bytes, and 0 for an unknown element. */
uint32_t element_size(Element element);
bool element_is_float(Element element);

/* ELEMENT_UNKNOWN if there is none such. */
Element element_with_size(uint64_t size, bool is_float);

bool texture_is_array(TextureShape shape);
bool texture_is_cube(TextureShape shape);

/* The slices that make one layer. */
uint32_t texture_faces(TextureShape shape);

/* The axes within one layer or face. */
uint32_t texture_dimensions(TextureShape shape);

static inline bool resource_has_texels(ResourceKind kind)
{
    return kind == RESOURCE_TEXTURE || kind == RESOURCE_IMAGE;
}

/* Whether the module depends on what the host gives for it: on its contents, or only on where it lies. */
static inline bool resource_is_used(const Resource *resource)
{
    return resource->access != ACCESS_NONE || resource->identity ||
           resource->address_specialization != NO_NUMBER;
}

static inline bool resource_is_r600_texture(const Resource *resource)
{
    return resource->kind == RESOURCE_TEXTURE && resource->parameter == NO_NUMBER &&
           resource->table == NO_NUMBER;
}

/* The most bytes of a constant buffer that the module can read. */
static inline uint32_t constants_reach(const Resource *constants)
{
    return constants->maximum_size == LARGEST_CONSTANT_BUFFER ? LARGEST_CONSTANT_BUFFER : constants->size;
}

Element format_element(TexelFormat format);

/* With none of the optional numbers but `binding`. */
Resource resource_create(ResourceKind kind, const char *name, uint32_t binding);

/* What a user can set: by name, a parameter by its number, or as TABLE.OFFSET. A variable comes last, unless
 * its name has the IR's @ before it. Returns NULL if there is none. */
Resource *interface_find(const Interface *interface, const char *name);
/* The same, but the name of an idle descriptor gives its constant buffer. */
Resource *interface_find_contents(const Interface *interface, const char *name);
Resource *interface_find_variable(const Interface *interface, const char *name);

/* The specialisation constants that stand for a variable. */
static inline uint32_t variable_word_count(const Resource *variable)
{
    return variable->size / 4 + (variable->size % 4 != 0);
}

/* Returns NULL if nothing has this binding. */
Resource *interface_at_binding(const Interface *interface, uint32_t binding);

/* Its `needs_` fields, as the traits of a Target. */
uint32_t interface_tried_features(const Interface *interface);

#endif
