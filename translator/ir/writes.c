#include "ir/writes.h"

void ir_note_write(IrWrites *writes, IrValue *write)
{
    void **place = map_place(writes->arena, &writes->seen, (uintptr_t)write->detail);
    if (!*place)
        LIST_PUSH(writes->arena, writes->list, write);
    *place = write;
}

void ir_note_private_stores(IrWrites *writes, IrValue *instruction)
{
    if (instruction->op == IR_VIEW_STORE && instruction->view->region->space == SPACE_PRIVATE)
        ir_note_write(writes, instruction);
    if (instruction->op != IR_FUNCTION_CALL)
        return;
    for (uint32_t i = 0; i < instruction->callee->private_writes.count; i++)
        ir_note_write(writes, instruction->callee->private_writes.items[i]);
}
