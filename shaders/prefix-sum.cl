// OpenCL C: running totals within each work-group, through local memory and barriers.
//
//     clang-22 -target spir -cl-std=CL1.2 -O2 -S -emit-llvm -fno-discard-value-names prefix-sum.cl
//     ll2spv-run prefix-sum.ll --global 8 --set values=i32:3,1,4,1,5,9,2,6
//
// entry: prefix_sum
// global: 16
// local: 8
// set values = i32:3,1,4,1,5,9,2,6,5,3,5,8,9,7,9,3
// expect values = i32:3,4,8,9,14,23,25,31,5,8,13,21,30,37,46,49

#define GROUP 8

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void prefix_sum(global int *values)
{
    local int sums[GROUP];
    size_t lane = get_local_id(0);
    int sum = values[get_global_id(0)];
    for (size_t reach = 1; reach < GROUP; reach *= 2) {
        sums[lane] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane >= reach)
            sum += sums[lane - reach];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    values[get_global_id(0)] = sum;
}
