#define TILE 8

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matrix(global const float *left, global const float *right, global float *result, uint side)
{
    local float left_tile[TILE][TILE], right_tile[TILE][TILE];
    uint x = get_local_id(0), y = get_local_id(1);
    uint column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (uint start = 0; start < side; start += TILE) {
        left_tile[y][x] = left[row * side + start + x];
        right_tile[y][x] = right[(start + y) * side + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < TILE; k++)
            sum += left_tile[y][k] * right_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    result[row * side + column] = sum;
}
