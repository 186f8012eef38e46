/* What C11 lacks and most compilers have. Each has a stand-in in plain C, which LL2SPV_PLAIN_C chooses with
 * any compiler. */
#ifndef LL2SPV_SUPPORT_COMPILER_H
#define LL2SPV_SUPPORT_COMPILER_H

#if defined(__GNUC__) && !defined(LL2SPV_PLAIN_C)
#define HAS_GNU_BUILTINS 1
#else
#define HAS_GNU_BUILTINS 0
#endif

/* These only bear on warnings and on speed. */
#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch((const void *)(address)) /* NOLINT */
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define NEVER_NULL __attribute__((returns_nonnull))
#define MAYBE_UNUSED __attribute__((unused))
#define NEVER_INLINED __attribute__((noinline))
#define ALWAYS_INLINED __attribute__((always_inline))
#else
#define PREFETCH(address) (void)(address)
#define PRINTF_LIKE(format_index)
#define NEVER_NULL
#define MAYBE_UNUSED
#define NEVER_INLINED
#define ALWAYS_INLINED
#endif

#endif
