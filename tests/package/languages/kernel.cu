#include "step.h"

__device__ __forceinline__ int value_at(int index)
{
    return index * STEP + START;
}

__global__ void __launch_bounds__(64) fill(int *values)
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    values[index] = value_at(index);
}
