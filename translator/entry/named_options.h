/* The options that are lists of NAME=VALUE, about an entry's parameters and resources. A later item wins. */
#ifndef LL2SPV_ENTRY_NAMED_OPTIONS_H
#define LL2SPV_ENTRY_NAMED_OPTIONS_H

#include "entry/entry.h"

/* Refuses what is wrong whatever the entry. */
void options_check_lists(Context *context, const ll2spv_options *options);

/* Refuses a name that the entry lacks, unless there may be other entries. */
void options_check_names(const Entry *entry);

typedef struct FormatOption {
    TexelFormat format;
    uint32_t stride;
} FormatOption;

/* These give zeros if the resource is not named. */
FormatOption options_format_of(Context *context, const char *formats, const Interface *interface,
                               const Resource *resource);
TextureShape options_shape_of(const Entry *entry, const Resource *resource);
TextureShape options_shape_of_unit(const Entry *entry, uint32_t texture); /* R600's. */

typedef enum RoleKind {
    ROLE_NONE,
    ROLE_SYSTEM_VALUE,
    ROLE_WAVES,
    ROLE_ARRAY,
    ROLE_POSITION,
    ROLE_FACING
} RoleKind;

typedef struct ParameterRole {
    RoleKind kind;
    IrSystemValue value;
    uint32_t axis;   /* NO_NUMBER for all three. */
    uint32_t length; /* Of an array. */
} ParameterRole;

ParameterRole options_role_of(const Entry *entry, uint32_t parameter);

/* The same for one of R600's registers, which is called register0 and so on. */
RoleKind options_role_of_register(const Entry *entry, uint32_t index);

typedef struct ArrayOption {
    uint32_t start, length;
} ArrayOption;

/* The array with that stride in which this place of a table lies. It has no length if none is named. */
ArrayOption options_array_around(const Entry *entry, uint32_t parameter, uint32_t offset, uint32_t stride);

#endif
