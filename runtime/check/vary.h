/* Derives new inputs from those of an earlier attempt. */
#ifndef LL2SPV_CHECK_VARY_H
#define LL2SPV_CHECK_VARY_H

#include "check/attempt.h"

/* Changes what made `parent` stop, or else aims at something that no run in `seen`, by site, has done. The
 * result is a function of `number` and has not been run. */
Attempt *vary_attempt(const Check *check, const Attempt *parent, const uint8_t *seen, uint32_t number);

#endif
