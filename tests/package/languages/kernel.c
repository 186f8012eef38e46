#include <stddef.h>

size_t get_global_id(unsigned dimension);
int value_at(int index);

void fill(int *values)
{
    values[get_global_id(0)] = value_at((int)get_global_id(0));
}
