// A 3x3 binomial blur of an RGBA8 picture.
kernel void blur(global const uchar4 *restrict in, global uchar4 *restrict result, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    float4 s = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            s += convert_float4(in[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)]) * ((dx ? 1 : 2) * (dy ? 1 : 2) / 16.0f);
    result[y * w + x] = convert_uchar4_sat_rte(s);
}
