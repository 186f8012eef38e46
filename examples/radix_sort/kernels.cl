// One pass of a radix sort is these three kernels in turn. It orders the keys by the digit at `shift`, and keeps
// the order of those whose digits are equal.
#include "sizes.h"

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

static uint digit_of(uint key, uint shift)
{
    return key >> shift & (DIGIT_COUNT - 1);
}

// The table has a row for each digit, and a column for each group.
static uint place_in_table(uint digit)
{
    return digit * get_num_groups(0) + get_group_id(0);
}

GROUP_KERNEL count_digits(global const uint *keys, uint count, uint shift, global uint *table)
{
    local uint counts[DIGIT_COUNT];
    uint lane = get_local_id(0);
    if (lane < DIGIT_COUNT)
        counts[lane] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) < count)
        atomic_inc(&counts[digit_of(keys[get_global_id(0)], shift)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < DIGIT_COUNT)
        table[place_in_table(lane)] = counts[lane];
}

// One group replaces each count with the sum of those before it, which is where its keys go.
GROUP_KERNEL sum_counts(global uint *table, uint count)
{
    local uint totals[GROUP_SIZE];
    uint lane = get_local_id(0);
    uint share = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    uint first = min(lane * share, count);
    uint end = min(first + share, count);
    uint total = 0;
    for (uint i = first; i < end; i++)
        total += table[i];
    totals[lane] = total;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint sum = 0;
    for (uint i = 0; i < lane; i++)
        sum += totals[i];
    for (uint i = first; i < end; i++) {
        uint own = table[i];
        table[i] = sum;
        sum += own;
    }
}

GROUP_KERNEL move_keys(global const uint *keys, uint count, uint shift, global const uint *table,
                       global uint *moved)
{
    local uint digits[GROUP_SIZE];
    uint lane = get_local_id(0);
    bool has_key = get_global_id(0) < count;
    uint key = has_key ? keys[get_global_id(0)] : 0;
    uint digit = digit_of(key, shift);
    digits[lane] = digit;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint rank = 0;
    for (uint i = 0; i < lane; i++)
        rank += digits[i] == digit;
    if (has_key)
        moved[table[place_in_table(digit)] + rank] = key;
}
