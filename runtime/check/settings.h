/* A job's inputs, once their text has been read. */
#ifndef LL2SPV_CHECK_SETTINGS_H
#define LL2SPV_CHECK_SETTINGS_H

#include "check/check.h"

/* The 8 bytes at `offset` in a setting point `addend` bytes into the buffer `name`. */
typedef struct CheckAddress {
    const char *name;
    uint32_t offset, addend;
} CheckAddress;

/* The contents that an input gives. */
typedef struct CheckSetting {
    const char *name;
    const void *bytes; /* An image takes texels in its format. */
    size_t size;
    uint32_t extent[3]; /* Those that are 0 follow from the rest. */
    const CheckAddress *addresses;
    size_t address_count;
    bool is_buffer; /* It makes a buffer that is no parameter. */

    /* In place of bytes, a pointer parameter may be null, or point `offset` bytes past another. */
    bool is_null;
    const char *owner;
    uint32_t offset;
} CheckSetting;

/* What is said of an image or a sampler besides its contents. Zeros say nothing. */
typedef struct CheckTrait {
    const char *name;
    uint32_t extent[3];
    uint32_t sampler; /* SAMPLER_ bits. */
} CheckTrait;

/* Returns NULL, or else what is wrong with the input's contents. Zeros are left without `bytes`. */
const char *settings_read(Arena *arena, const ll2spv_check_input *input, CheckSetting *setting);

#endif
