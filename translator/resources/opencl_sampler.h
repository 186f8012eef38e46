/* OpenCL's samplers, by "Image Addressing and Filtering" in its specification.
 *
 * They are built from fetches and not left to the device. A program may read one image through many samplers,
 * constant or not, which would each take a binding; and not every device can filter 32-bit floats. */
#ifndef LL2SPV_RESOURCES_OPENCL_SAMPLER_H
#define LL2SPV_RESOURCES_OPENCL_SAMPLER_H

#include "resources/image.h"

/* `coordinates` are floats or i32, one for each of image_axes(). `sampler` is an i32. */
IrValue *opencl_sample(const Image *image, IrValue *sampler, IrValue *const *coordinates, IrType *channel);

#endif
