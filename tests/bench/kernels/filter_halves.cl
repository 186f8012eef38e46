// A 9-tap half4 filter with a leaky ReLU, all in half precision.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void filter_halves(global const half4 *restrict x, global const half4 *restrict w, global half4 *restrict result) {
    uint i = get_global_id(0);
    half4 s = w[9];
    for (uint k = 0; k < 9; k++) s += x[i + k] * w[k];
    result[i] = fmax(s, s * (half)0.125f);
}
