// 64x64 tile of C for each 16x16 group, 4x4 in registers, float4 loads, explicit fma. A is stored transposed.
__attribute__((reqd_work_group_size(16, 16, 1)))
kernel void sgemm(global const float4 *restrict a, global const float4 *restrict b, global float4 *restrict result, uint n4) {
    local float4 as[16][16], bs[16][16];
    uint tx = get_local_id(0), ty = get_local_id(1), gx = get_group_id(0), gy = get_group_id(1);
    float4 acc[4] = {0, 0, 0, 0};
    for (uint k0 = 0; k0 < n4 * 4; k0 += 16) {
        as[ty][tx] = a[(k0 + ty) * n4 + gy * 16 + tx];
        bs[ty][tx] = b[(k0 + ty) * n4 + gx * 16 + tx];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint k = 0; k < 16; k++) {
            float4 x = as[k][ty], y = bs[k][tx];
            acc[0] = fma((float4)x.x, y, acc[0]); acc[1] = fma((float4)x.y, y, acc[1]);
            acc[2] = fma((float4)x.z, y, acc[2]); acc[3] = fma((float4)x.w, y, acc[3]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint i = 0; i < 4; i++) result[(gy * 64 + ty * 4 + i) * n4 + gx * 16 + tx] = acc[i];
}
