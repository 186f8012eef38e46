static float at(global const float *field, int side, int x, int y)
{
    return field[clamp(y, 0, side - 1) * side + clamp(x, 0, side - 1)];
}

kernel __attribute__((reqd_work_group_size(8, 8, 1)))
void stencil(global const float *field, global float *result, int side, float rate)
{
    int x = get_global_id(0), y = get_global_id(1);
    float centre = at(field, side, x, y);
    float around = at(field, side, x - 1, y) + at(field, side, x + 1, y) + at(field, side, x, y - 1) +
                   at(field, side, x, y + 1);
    result[y * side + x] = centre + rate * (around - 4 * centre);
}
