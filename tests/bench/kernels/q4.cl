// Blocks of 32 four-bit weights with a half scale (18 bytes), one row for each invocation.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { half d; uchar q[16]; } Block;
kernel void q4(global const Block *restrict w, global const float *restrict x, global float *restrict result, uint blocks) {
    uint row = get_global_id(0);
    float sum = 0;
    for (uint b = 0; b < blocks; b++) {
        global const Block *p = w + row * blocks + b;
        float s = 0;
#pragma unroll
        for (uint i = 0; i < 16; i++) s += ((p->q[i] & 15) - 8) * x[b * 32 + i] + ((p->q[i] >> 4) - 8) * x[b * 32 + 16 + i];
        sum += s * (float)p->d;
    }
    result[row] = sum;
}
