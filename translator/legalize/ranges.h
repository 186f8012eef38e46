/* Bounds on the values of i64 scalars, read as signed. */
#ifndef LL2SPV_LEGALIZE_RANGES_H
#define LL2SPV_LEGALIZE_RANGES_H

#include "passes/program.h"

typedef struct Range {
    bool is_known;
    int64_t low, high;
} Range;

/* By id, in the scratch arena. Also numbers each block's parameters. */
Range *analyze_ranges(Program *program);
Range range_of(const Range *ranges, const IrValue *value);

static inline bool range_fits(Range range, bool is_signed)
{
    return range.is_known && range.low >= (is_signed ? INT32_MIN : 0) &&
           range.high <= (is_signed ? INT32_MAX : (int64_t)UINT32_MAX);
}

#endif
