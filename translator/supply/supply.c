#include "supply/supply.h"

#include "ir/verify.h"

Library *supply_open(IrModule *module, const Text *text)
{
    size_t size = text->characters.count;
    return library_open(module, "<built-in>",
                        arena_copy_padded(module->arena, text_string(text), size, SOURCE_PADDING), size);
}

static IrSymbol *definition_for(IrModule *module, IrSymbol *declared)
{
    static Supplier *const suppliers[] = {supply_complex_function, supply_dispatch_record, supply_lane_move,
                                          supply_rocm_setting, supply_spirv_variable};
    for (size_t i = 0; i < COUNT_OF(suppliers); i++) {
        IrSymbol *definition = suppliers[i](module, declared);
        if (definition) {
            definition->is_address_taken |= declared->is_address_taken;
            return definition;
        }
    }
    return declared;
}

void supply_definitions(IrModule *module)
{
    uint32_t count = module->symbols.count;
    for (uint32_t i = 0; i < count; i++) {
        IrSymbol *symbol = module->symbols.items[i];
        if (symbol->definition == symbol && !ir_is_defined(symbol))
            symbol->definition = definition_for(module, symbol);
    }
    for (uint32_t i = 0; i < count; i++)
        module->symbols.items[i]->definition = module->symbols.items[i]->definition->definition;
    for (uint32_t i = count; i < module->symbols.count; i++) {
        IrFunction *function = module->symbols.items[i]->function;
        if (function && function->blocks.count)
            ir_verify_function(module, function);
    }
    supply_relative_loads(module);
    arena_reset(module->scratch);
}
