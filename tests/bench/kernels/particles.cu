#include <__clang_cuda_builtin_vars.h>
#define __global__ __attribute__((global))
struct Particle { float x, y, z, mass, vx, vy, vz, life; };
extern "C" __global__ void particles(Particle *result, float dt, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        Particle q = result[i];
        float drag = 1.0f - 0.1f * dt / q.mass;
        q.vx *= drag; q.vy = q.vy * drag - 9.8f * dt; q.vz *= drag;
        q.x += q.vx * dt; q.y += q.vy * dt; q.z += q.vz * dt; q.life -= dt;
        if (q.y < 0) { q.y = -q.y; q.vy *= -0.5f; }
        result[i] = q;
    }
}
