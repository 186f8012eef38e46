/* A device in the translator's terms. */
#ifndef LL2SPV_RUNTIME_VULKAN_TRAITS_H
#define LL2SPV_RUNTIME_VULKAN_TRAITS_H

#include "interface/target.h"
#include "physical.h"

/* The features that are enabled on it, and the work-arounds that its driver is not known to do without. */
Target traits_of_device(const Physical *physical);

/* See seams.h. */
bool traits_lose_cube_edges(const Physical *physical);

#endif
