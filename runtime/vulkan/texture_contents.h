#ifndef LL2SPV_RUNTIME_VULKAN_TEXTURE_CONTENTS_H
#define LL2SPV_RUNTIME_VULKAN_TEXTURE_CONTENTS_H

#include "texture.h"

/* Gives a new texture `count` RGBA quadruples. With none, an image gets zeros and a buffer stays as it is. */
ll2spv_status texture_start_contents(ll2spv_texture *texture, const float *texels, size_t count,
                                     ll2spv_error *error);

#endif
