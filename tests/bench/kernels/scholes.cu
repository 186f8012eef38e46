#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
extern "C" __device__ float __nv_expf(float), __nv_logf(float), __nv_sqrtf(float), __nv_fabsf(float);
static __device__ float cnd(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * __nv_fabsf(d));
    float c = 0.39894228f * __nv_expf(-0.5f * d * d) * (k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f)))));
    return d > 0 ? 1.0f - c : c;
}
extern "C" __global__ void scholes(const float *__restrict s, const float *__restrict x, const float *__restrict t, float *__restrict result, float *__restrict put, float r, float v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float q = __nv_sqrtf(t[i]), d1 = (__nv_logf(s[i] / x[i]) + (r + 0.5f * v * v) * t[i]) / (v * q), d2 = d1 - v * q;
    float c1 = cnd(d1), c2 = cnd(d2), e = x[i] * __nv_expf(-r * t[i]);
    result[i] = s[i] * c1 - e * c2;
    put[i] = e * (1.0f - c2) - s[i] * (1.0f - c1);
}
