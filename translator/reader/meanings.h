/* The attributes, linkages, calling conventions and metadata that mean something here, in text or in bitcode.
 * The others are skipped, so that those of a later LLVM do no harm. */
#ifndef LL2SPV_READER_MEANINGS_H
#define LL2SPV_READER_MEANINGS_H

#include "ir/ir.h"

typedef struct Attributes {
    IrLinkage linkage;
    IrRole role;
    bool is_declaration;
    bool is_set_by_host;
    bool never_returns;
    bool is_by_value;
    IrArgument argument;
    uint32_t alignment;
    uint32_t address_space;
    uint32_t warp_width, group_invocations;
    uint16_t flags;
    struct Name *group; /* Only in text. */
} Attributes;

/* `word` is LLVM's spelling. */
void meaning_of_word(Attributes *attributes, const char *word);
void meaning_of_convention(Attributes *attributes, uint64_t number);
void meaning_of_string(IrModule *module, Attributes *attributes, const char *key, const char *value);

/* Adds to what the function has already. */
void meaning_for_function(IrFunction *function, const Attributes *attributes);

/* `pointee` is that of a typed pointer, or NULL. */
IrArgument meaning_for_parameter(IrModule *module, const Attributes *attributes, const IrType *type,
                                 IrType *pointee, Position position);

/* Takes note of a function that returns a typed pointer. */
void meaning_of_typed_result(IrModule *module, const IrSymbol *symbol);

/* Older front ends mark a kernel by putting a tuple of it and its properties in one of these lists. */
typedef enum KernelList { KERNEL_LIST_OPENCL, KERNEL_LIST_NVIDIA, KERNEL_LIST_COUNT } KernelList;

/* Returns KERNEL_LIST_COUNT for other named metadata. */
KernelList meaning_of_list(const char *name);

/* Whether a tuple in that list makes its function a kernel. `has_key` is whether it holds METADATA_KERNEL. */
bool meaning_lists_kernel(KernelList list, bool has_key);

/* One operand of METADATA_LOCAL_SIZE, or 0 if it is missing. */
void meaning_of_local_size(IrFunction *function, uint32_t axis, uint32_t size);

/* One of METADATA_MODULE_FLAGS that is a number. */
void meaning_of_module_flag(IrModule *module, const char *key, uint32_t value);

#define METADATA_MODULE_FLAGS "llvm.module.flags"
#define METADATA_KERNEL "kernel"

/* The kinds of metadata that give a kernel's local size and the width of its warps. */
#define METADATA_LOCAL_SIZE "reqd_work_group_size"
#define METADATA_WARP_WIDTH "intel_reqd_sub_group_size"

#endif
