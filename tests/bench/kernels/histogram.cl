#define GROUP 128
#define BINS 256

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void histogram(global const uchar *bytes, global uint *result, uint count)
{
    local uint counts[BINS];
    for (uint bin = get_local_id(0); bin < BINS; bin += GROUP)
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < count; i += get_global_size(0))
        atomic_inc(&counts[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < BINS; bin += GROUP)
        atomic_add(&result[bin], counts[bin]);
}
