#include "reader/reach.h"

#include "reader/input.h"

void read_reached(IrModule *module, IrSymbolList roots)
{
    LIST_DETACH(module->arena, roots);
    for (uint32_t i = 0; i < roots.count; i++) {
        IrSymbol *symbol = roots.items[i];
        IrUnread *definition = symbol->unread;
        if (!definition)
            continue;
        symbol->unread = NULL;
        definition->input->reached = &roots;
        definition->input->read(definition);
        definition->input->reached = NULL;
        arena_reset(module->scratch);
    }
}

bool has_unread_symbols(const IrModule *module)
{
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        if (module->symbols.items[i]->unread)
            return true;
    }
    return false;
}
