#include "desugar/assertions.h"

#include <string.h>

/* From the last to the first. Each call takes the result of the one before it. */
enum { PIECE_EXPRESSION, PIECE_FUNCTION, PIECE_LINE, PIECE_FILE, PIECE_FORMAT, PIECE_START, PIECE_COUNT };

static bool find_pieces(const IrValue *call, const IrValue *pieces[PIECE_COUNT])
{
    for (int i = 0; i < PIECE_COUNT; i++) {
        const char *name = i == PIECE_START  ? "__ockl_fprintf_stderr_begin"
                           : i == PIECE_LINE ? "__ockl_fprintf_append_args"
                                             : "__ockl_fprintf_append_string_n";
        const IrSymbol *callee = call->op == IR_CALL ? ir_direct_callee(call) : NULL;
        if (!callee || strcmp(callee->name, name) != 0 || builtin_of(call).id == BUILTIN_NONE)
            return false;
        pieces[i] = call;
        call = call->operands[0];
    }
    return true;
}

bool ends_hip_assertion(const IrValue *instruction)
{
    const IrValue *pieces[PIECE_COUNT];
    return find_pieces(instruction, pieces);
}

IrValue *restate_hip_assertion(IrBuilder *builder, const IrValue *last)
{
    const IrValue *pieces[PIECE_COUNT];
    if (find_pieces(last, pieces)) {
        IrValue *arguments[] = {pieces[PIECE_EXPRESSION]->operands[1], pieces[PIECE_FILE]->operands[1],
                                pieces[PIECE_LINE]->operands[2], pieces[PIECE_FUNCTION]->operands[1]};
        source_intrinsic(builder, "__assertfail", builder->module->void_type, COUNT_OF(arguments), arguments);
    }
    return ir_undefined(builder->module, last->type);
}
