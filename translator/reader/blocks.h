/* Builds a function's blocks for either reader: their exits, references to values that come later, and phis,
 * which become block parameters. The reader puts the position of an exit in its block before it sets one. */
#ifndef LL2SPV_READER_BLOCKS_H
#define LL2SPV_READER_BLOCKS_H

#include "ir/ir.h"

typedef struct PhiEntry {
    IrValue *phi, *value;
    IrBlock *predecessor;
    uint32_t parameter_index;
    Position position;
} PhiEntry;

/* One may be used for function after function. It needs the scratch arena until body_finish(). */
typedef struct Body {
    IrModule *module;
    IrFunction *function; /* NULL between functions. */
    IrBlock *block;       /* The one that is being read. */
    Map switch_edges;     /* A block and a successor -> the index of that edge. */
    IrValueList forward_references;
    IrValueList early_users;    /* The instructions that have one of those as an operand. */
    LIST(PhiEntry) phi_entries; /* Those that are on no edge yet. */
    uint32_t waiting_count;     /* Of those, how many wait for the end of the function. */
} Body;

/* A zeroed one collects the successors of an exit that is not supported. */
typedef struct Switch {
    IrValue *selector;
    LIST(IrEdge) edges;
    LIST(IrCase) cases;
    Map seen;
} Switch;

/* Returns the entry block, which has the function's parameters. */
IrBlock *body_begin(Body *body, IrModule *module, IrFunction *function, Position position);
IrBlock *body_add_block(Body *body, Position position);

/* Takes an instruction or a phi. Returns whether it has a result. */
bool body_append(Body *body, IrValue *value, Position position);

void body_check_type(const Body *body, const IrValue *value, const IrType *used_as, Position position);

/* Stands for a value that comes later. Nothing may keep it after body_finish(). */
IrValue *body_forward_reference(Body *body, IrType *type, Position position);
void body_resolve(const Body *body, IrValue *reference, IrValue *definition);

/* An entry belongs to the last phi. */
IrValue *body_add_phi(Body *body, IrType *type, Position position);
void body_add_phi_entry(Body *body, IrValue *value, IrBlock *predecessor, Position position);

void body_set_return(Body *body, IrValue *value);
void body_set_branch(Body *body, IrValue *condition, IrBlock *if_true, IrBlock *if_false);
void body_set_invoke(Body *body, IrBlock *normal, IrBlock *unwind);

/* The first successor is the default. Adding one returns the index of its edge. */
Switch body_begin_switch(const Body *body, IrValue *selector);
uint32_t body_add_successor(Body *body, Switch *choice, IrBlock *target);
void body_add_case(Body *body, Switch *choice, IrValue *value, IrBlock *target, Position position);
void body_set_switch(Body *body, const Switch *choice);

/* Checks that all is defined, and moves the phis' entries to the edges. Blocks and references have names by
 * now. */
void body_finish(Body *body);

#endif
