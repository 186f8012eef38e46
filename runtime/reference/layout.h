/* Where the cells of a value lie in memory. */
#ifndef LL2SPV_REFERENCE_LAYOUT_H
#define LL2SPV_REFERENCE_LAYOUT_H

#include "ir/type.h"

typedef struct Leaf {
    uint32_t offset_bits;
    uint8_t bits;
    uint8_t kind;   /* IrTypeKind */
    bool is_packed; /* In a vector whose lanes are not whole bytes. */
} Leaf;

/* One leaf for each cell. A type that no value may have has none. */
typedef LIST(Leaf) Layout;

typedef struct Layouts {
    Arena *arena;
    Map by_type;
} Layouts;

const Layout *layout_of(Layouts *layouts, const IrType *type);

/* The first cell of a member of an aggregate. */
uint32_t layout_member_start(Layouts *layouts, const IrType *type, uint64_t index);

#endif
