// Nearest leaf box along a ray, with a private stack. lo.w is the left child (the right follows it), or -1 in a leaf.
typedef struct { float4 lo, hi; } Node;
kernel void bvh(global const Node *restrict nodes, global const float4 *restrict rays, global int *restrict result) {
    uint i = get_global_id(0);
    float3 o = rays[2 * i].xyz, inv = 1.0f / rays[2 * i + 1].xyz;
    int stack[64], top = 0, hit = -1;
    float best = 1e30f;
    stack[top++] = 0;
    while (top > 0) {
        int at = stack[--top];
        Node n = nodes[at];
        float3 a = (n.lo.xyz - o) * inv, b = (n.hi.xyz - o) * inv, lo = fmin(a, b), hi = fmax(a, b);
        float near = fmax(fmax(lo.x, lo.y), fmax(lo.z, 0.0f)), far = fmin(fmin(hi.x, hi.y), fmin(hi.z, best));
        if (near > far) continue;
        int left = as_int(n.lo.w);
        if (left < 0) { best = near; hit = at; } else { stack[top++] = left + 1; stack[top++] = left; }
    }
    result[i] = hit;
}
