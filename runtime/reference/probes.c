#include "reference/probes.h"

#include <math.h>

#include "reference/actions.h"

Probe *probes_find(const Machine *machine, const void *site)
{
    const uint32_t *number = map_get(&machine->job.sites->numbers, (uintptr_t)site);
    return number ? &machine->job.probes[*number] : NULL;
}

static unsigned relation_between(const Step *step, const Cell *a, const Cell *b)
{
    unsigned bits = step->operands->bits;
    if (step->op == IR_FCMP) {
        double x = float_decode(a->bits, bits);
        double y = float_decode(b->bits, bits);
        return isunordered(x, y) ? IR_UNORDERED : relation_of(x < y, x == y);
    }
    const Object *first = a->note.kind == NOTE_ADDRESS ? a->note.object : NULL;
    if (first != (b->note.kind == NOTE_ADDRESS ? b->note.object : NULL))
        return IR_GT;
    uint64_t flip = step->variant & IR_SIGNED ? sign_bit(bits) : 0;
    return relation_of((a->bits ^ flip) < (b->bits ^ flip), a->bits == b->bits);
}

static void probe_comparison(Machine *machine, const Step *step)
{
    for (uint32_t i = 0; i < step->lanes; i++) {
        const Cell *a = operand_lane(machine, step, 0, i);
        const Cell *b = operand_lane(machine, step, 1, i);
        *step->probe =
            (Probe){(uint8_t)(step->probe->seen | relation_between(step, a, b)), true, {a->bits, b->bits}};
    }
    step->probed_action(machine, step);
}

static void probe_number(Machine *machine, const Step *step)
{
    step->probed_action(machine, step);
    step->probe->seen |= cells_of(machine, &step->result)->bits ? IR_GT : IR_EQ;
}

void probes_attach(const Machine *machine, Step *step)
{
    step->probe = probes_find(machine, step->source);
    if (!step->probe)
        return;
    step->probed_action = step->action;
    step->action = step->op == IR_ICMP || step->op == IR_FCMP ? probe_comparison : probe_number;
}

void probes_finish(const Machine *machine)
{
    for (uint32_t i = 0; i < machine->job.sites->all.count; i++) {
        uint8_t *seen = &machine->job.probes[i].seen;
        if (machine->job.sites->all.items[i].kind == SITE_COMPARISON && (*seen == IR_LT || *seen == IR_GT))
            *seen |= *seen << SEEN_ALWAYS_SHIFT;
    }
}
