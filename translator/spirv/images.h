/* Each takes a resource of the writer's own interface, which is the one that has its access and
 * final format. */
#ifndef LL2SPV_SPIRV_IMAGES_H
#define LL2SPV_SPIRV_IMAGES_H

#include "spirv/writer.h"

/* Vulkan wants the channels of a signed image in a signed type, which nothing else here has. */
uint32_t spirv_channel_type(Writer *writer, TexelType type, uint32_t lanes);

uint32_t spirv_image_type(Writer *writer, const Resource *image);
uint32_t spirv_sampled_image_type(Writer *writer, const Resource *image);

/* These are for samplers too. */
uint32_t spirv_image_variable(Writer *writer, const Resource *resource);
uint32_t spirv_load_resource(Writer *writer, const Resource *resource);

#endif
