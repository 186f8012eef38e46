/* Restates each front end's operations on images and buffers in plain IR, around those of builtins/handles.h.
 * A `restate_` function gives the instruction's result, or NULL if it has none, or fails the context. */
#ifndef LL2SPV_RESOURCES_RESOURCES_H
#define LL2SPV_RESOURCES_RESOURCES_H

#include "desugar/source.h"

/* What has to be known of a whole function before any of it is restated. */
typedef struct ResourcePlan {
    bool is_shader;
    bool has_constant_buffers; /* Its constant loads stay as they are, and read cb0 to cb15. */
    Map bases;                 /* By id: the pointer of the make.buffer.rsrc that an access goes through. */
} ResourcePlan;

ResourcePlan plan_resources(IrModule *module, const IrSymbol *function);

bool is_resource_operation(const ResourcePlan *plan, const IrValue *instruction);
IrValue *restate_resource_operation(IrBuilder *builder, const ResourcePlan *plan, const IrValue *instruction);

/* The rest is for this folder. The tests take the callee's name, which for AMD's is without its prefix. */

bool is_opencl_image_function(const char *name);
IrValue *restate_opencl_image(IrBuilder *builder, const IrValue *call, const char *name);

bool is_amd_image_intrinsic(const char *name);
IrValue *restate_amd_image(IrBuilder *builder, const IrValue *call, const char *name);

bool is_amd_buffer_intrinsic(const char *name);
IrValue *restate_amd_buffer(IrBuilder *builder, const IrValue *call, const char *name, IrValue *base);

/* On the pointers of address spaces 7 to 9, and those that a shader widens from 32 bits. */
bool is_amd_pointer_operation(const ResourcePlan *plan, const IrValue *instruction);
IrValue *restate_amd_pointer(IrBuilder *builder, const IrValue *instruction, IrValue *base);
void find_made_descriptors(IrModule *module, const IrFunction *function, Map *bases);

/* Returns NULL unless the instruction calls one of AMD's intrinsics. */
const char *amd_intrinsic_name(const IrValue *instruction);

/* Takes a word, and the dot after it, off the front of the name. */
bool amd_take(const char **name, const char *word);

/* Takes the name of an atomic operation. Gives an IrAtomic or TEXEL_COMPARE_EXCHANGE, or else -1. */
int amd_take_atomic(const char **name);

/* As a vector of that many words. */
IrValue *amd_descriptor(IrBuilder *builder, IrValue *value, uint32_t words);

/* A call that is being restated, and how many of its arguments have been taken. */
typedef struct CallSite {
    IrBuilder *builder;
    const IrValue *source;
    uint32_t taken;
} CallSite;

/* Refuses the call's operands unless the condition holds. */
void site_require(const CallSite *site, bool condition);

/* Gives the next argument, and refuses a call that has no more. */
IrValue *site_take(CallSite *site);

_Noreturn void refuse_operands(IrBuilder *builder, const IrValue *call);

#endif
