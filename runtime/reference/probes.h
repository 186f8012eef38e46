/* Records a run's coverage. */
#ifndef LL2SPV_REFERENCE_PROBES_H
#define LL2SPV_REFERENCE_PROBES_H

#include "reference/machine.h"

/* `site` is an instruction, an edge or a function. Returns NULL if it is no site. */
Probe *probes_find(const Machine *machine, const void *site);

/* Makes a decoded step report to its probe, if it has one. */
void probes_attach(const Machine *machine, Step *step);

/* Adds what can be told only from a whole run. */
void probes_finish(const Machine *machine);

#endif
