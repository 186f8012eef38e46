#define GROUP 128

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduction(global const uint *values, global uint *result, uint count)
{
    local uint sums[GROUP];
    uint lane = get_local_id(0);
    uint sum = 0;
    for (uint i = get_global_id(0); i < count; i += get_global_size(0))
        sum += values[i];
    sums[lane] = sum;
    for (uint reach = GROUP / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < reach)
            sums[lane] += sums[lane + reach];
    }
    if (lane == 0)
        atomic_add(result, sums[0]);
}
