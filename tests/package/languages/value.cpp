#include "step.h"

extern "C" int value_at(int index)
{
    return index * STEP + START;
}
