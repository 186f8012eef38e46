#ifndef LL2SPV_MEMORY_LOWER_H
#define LL2SPV_MEMORY_LOWER_H

#include "passes/program.h"

/* Replaces pointers by integers, and accesses by those of views. */
bool lower_memory(Program *program);

#endif
