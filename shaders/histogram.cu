// CUDA: counts bytes by their top two bits, in shared memory first and then in the result.
//
//     clang-22 --cuda-device-only -nocudainc -nocudalib -O2 -S -emit-llvm -fno-discard-value-names \
//         histogram.cu -o histogram.ll
//     ll2spv-run histogram.ll --global 8 --local 4 --set bytes=u8:0,70,80,255,9 --set count=u32:5 \
//         --set totals=zeros:16
//
// entry: histogram
// global: 12
// local: 4
// set bytes = u8:0,70,80,255,9,130,64,63,100,200
// set count = u32:10
// set totals = zeros:16
// expect totals = u32:3,4,1,2

// With the CUDA toolkit's headers, these four lines are not needed.
#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define atomicAdd(address, value) __atomic_fetch_add(address, value, __ATOMIC_RELAXED)

constexpr unsigned bins = 4;

extern "C" __global__ void histogram(const unsigned char *bytes, unsigned count, unsigned *totals)
{
    __shared__ unsigned counts[bins];
    if (threadIdx.x < bins)
        counts[threadIdx.x] = 0;
    __syncthreads();

    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        atomicAdd(&counts[bytes[index] >> 6], 1);
    __syncthreads();

    if (threadIdx.x < bins)
        atomicAdd(&totals[threadIdx.x], counts[threadIdx.x]);
}
