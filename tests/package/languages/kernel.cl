#include "step.h"

kernel void fill(global int *values)
{
    values[get_global_id(0)] = get_global_id(0) * STEP + START;
}
