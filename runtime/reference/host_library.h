/* The host's functions that only glibc has in long double. Elsewhere the reference makes do with doubles.
 * Include this first, since it asks the C library for more than C11. */
#ifndef LL2SPV_REFERENCE_HOST_LIBRARY_H
#define LL2SPV_REFERENCE_HOST_LIBRARY_H

/* NOLINTBEGIN(bugprone-reserved-identifier): the C libraries fix these names. */
#define _DEFAULT_SOURCE
#ifndef _REENTRANT
#define _REENTRANT /* For Apple's lgamma_r. */
#endif
/* NOLINTEND(bugprone-reserved-identifier) */
#include <math.h>

#if defined(__GLIBC__) && !defined(LL2SPV_PLAIN_C)
#define HOST_JN(order, x) jnl(order, x)
#define HOST_YN(order, x) ynl(order, x)
#define HOST_LGAMMA(x, sign) lgammal_r(x, sign)
#else
#define HOST_JN(order, x) jn(order, (double)(x))
#define HOST_YN(order, x) yn(order, (double)(x))
#define HOST_LGAMMA(x, sign) lgamma_r((double)(x), sign)
#endif

#endif
