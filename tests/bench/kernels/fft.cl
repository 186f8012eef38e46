// One radix-4 Stockham pass.
static float2 twiddle(float2 v, float a) { float c = cos(a), s = sin(a); return (float2)(v.x * c - v.y * s, v.x * s + v.y * c); }
kernel void fft(global const float2 *restrict x, global float2 *restrict result, uint p) {
    uint i = get_global_id(0), t = get_global_size(0), k = i & (p - 1), j = ((i - k) << 2) + k;
    float a = -1.5707963f * k / p;
    float2 u0 = x[i], u1 = twiddle(x[i + t], a), u2 = twiddle(x[i + 2 * t], 2 * a), u3 = twiddle(x[i + 3 * t], 3 * a);
    float2 v0 = u0 + u2, v1 = u0 - u2, v2 = u1 + u3, d = u1 - u3, v3 = (float2)(d.y, -d.x);
    result[j] = v0 + v2; result[j + p] = v1 + v3; result[j + 2 * p] = v0 - v2; result[j + 3 * p] = v1 - v3;
}
