/* What the kernels and the host must agree on. */
#ifndef RADIX_SORT_SIZES_H
#define RADIX_SORT_SIZES_H

#define GROUP_SIZE 128
#define DIGIT_BITS 4
#define DIGIT_COUNT (1 << DIGIT_BITS)

#endif
