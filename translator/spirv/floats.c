/* By default Vulkan may reassociate floats, and assume that there is no -0, infinity or NaN. With the second
 * float controls, each instruction has LLVM's own permissions instead. Without them, an instruction can only
 * forbid all rearranging, and the special values are kept for a whole width. */
#include "spirv/needs.h"
#include "spirv/writer.h"

/* No flag lets a conversion be dropped, as Mesa would in `(double)(float)x`. */
static uint16_t usable_flags(const IrValue *instruction)
{
    return instruction->flags & ~(ir_has(instruction, OP_CAST) ? FLAG_REASSOCIATE : 0);
}

#ifdef LL2SPV_HAS_FLOAT_CONTROLS2
static void state_permissions(Writer *writer, const IrValue *instruction)
{
    static const struct {
        uint16_t flags;
        uint32_t mask;
    } permissions[] = {
        {FLAG_NO_NANS, SpvFPFastMathModeNotNaNMask},
        {FLAG_NO_INFINITIES, SpvFPFastMathModeNotInfMask},
        {FLAG_NO_SIGNED_ZEROS, SpvFPFastMathModeNSZMask},
        /* SPIR-V lets a driver rearrange only what it may also contract. */
        {FLAG_REASSOCIATE, SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask |
                               SpvFPFastMathModeAllowTransformMask},
    };
    uint32_t mask = 0;
    for (size_t i = 0; i < COUNT_OF(permissions); i++)
        mask |= usable_flags(instruction) & permissions[i].flags ? permissions[i].mask : 0;
    if (mask && float_width(instruction))
        spirv_decorate(writer, WORDS(spirv_value(writer, instruction), SpvDecorationFPFastMathMode, mask));
}

static void permit_nothing_by_default(Writer *writer, uint32_t function, uint32_t width)
{
    spirv_require(writer, SpvCapabilityFloatControls2);
    spirv_write(writer, SECTION_MODES, SpvOpExecutionModeId,
                WORDS(function, SpvExecutionModeFPFastMathDefault,
                      spirv_type(writer, ir_float_type(writer->module, width)),
                      spirv_word(writer, SpvFPFastMathModeMaskNone)));
}
#endif

void spirv_limit_freedom(Writer *writer, const IrValue *instruction)
{
#ifdef LL2SPV_HAS_FLOAT_CONTROLS2
    if (target_has(writer->module->target, FEATURE_FLOAT_CONTROLS2)) {
        state_permissions(writer, instruction);
        return;
    }
#endif
    writer->entry.strict_widths |= strict_float_width(writer->program, instruction);
    if (ir_has(instruction, OP_ROUNDS) && !(usable_flags(instruction) & FLAG_REASSOCIATE))
        spirv_decorate(writer, WORDS(spirv_value(writer, instruction), SpvDecorationNoContraction));
}

void spirv_float_modes(Writer *writer, uint32_t function)
{
    const EntryState *entry = &writer->entry;
    for (uint32_t width = 16; width <= 64; width *= 2) {
#ifdef LL2SPV_HAS_FLOAT_CONTROLS2
        if (entry->float_widths & width && target_has(writer->module->target, FEATURE_FLOAT_CONTROLS2))
            permit_nothing_by_default(writer, function, width);
#endif
        if (entry->strict_widths & width) {
            spirv_require(writer, SpvCapabilitySignedZeroInfNanPreserve);
            spirv_write(writer, SECTION_MODES, SpvOpExecutionMode,
                        WORDS(function, SpvExecutionModeSignedZeroInfNanPreserve, width));
        }
        /* Left to itself, AMD's driver rounds to a half toward zero. Halves and doubles share a mode. */
        if (entry->float_widths & 16 && entry->float_widths & width && width != 32) {
            spirv_require(writer, SpvCapabilityRoundingModeRTE);
            spirv_write(writer, SECTION_MODES, SpvOpExecutionMode,
                        WORDS(function, SpvExecutionModeRoundingModeRTE, width));
        }
    }
}
