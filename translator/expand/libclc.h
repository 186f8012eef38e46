/* libclc's scalar maths as textual IR, which tools/libclc takes out of its bitcode. It is empty without
 * libclc. */
#ifndef LL2SPV_EXPAND_LIBCLC_H
#define LL2SPV_EXPAND_LIBCLC_H

#include <stddef.h>

extern const unsigned char libclc_text[]; /* Padded as a Source is. */
extern const size_t libclc_size;

#endif
