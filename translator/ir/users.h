/* Use lists, for an analysis that follows a change from a value to those that are computed from it. They last
 * as long as the scratch arena, and do not follow changes to the function. */
#ifndef LL2SPV_IR_USERS_H
#define LL2SPV_IR_USERS_H

#include "ir/ir.h"

typedef struct IrUse {
    IrValue *user; /* An instruction that has the value as an operand, or a parameter that it is passed to. */
    const struct IrUse *next;
} IrUse;

typedef struct IrUsers {
    const IrUse **by_id; /* Constants have none. */
} IrUsers;

/* Lists the users that `is_wanted` picks, or all if that is NULL. */
IrUsers ir_find_users(IrModule *module, const IrFunction *function, bool (*is_wanted)(const IrValue *user));

#endif
