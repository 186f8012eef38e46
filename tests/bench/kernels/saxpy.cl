kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void saxpy(global const float *x, global float *result, float a, uint count)
{
    size_t i = get_global_id(0);
    if (i < count)
        result[i] = a * x[i] + result[i];
}
