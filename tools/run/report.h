/* What the command prints on standard output. */
#ifndef LL2SPV_TOOLS_RUN_REPORT_H
#define LL2SPV_TOOLS_RUN_REPORT_H

#include "options.h"

/* `device` is NULL on the CPU alone. */
void report_summary(Arena *arena, const Options *options, const ll2spv_check *check,
                    const ll2spv_device *device);

/* For --print. */
void report_resource(const CheckResults *results, Assignment print);

void report_device(const ll2spv_device_info *info, void *unused);

#endif
