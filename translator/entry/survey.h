/* What the functions that an entry may call ask of its interface. */
#ifndef LL2SPV_ENTRY_SURVEY_H
#define LL2SPV_ENTRY_SURVEY_H

#include "entry/shader.h"

typedef struct Survey {
    uint32_t register_count;
    bool constant_buffers[CONSTANT_BUFFER_COUNT];
    const IrValue *constant_tables[CONSTANT_BUFFER_COUNT]; /* The parameters that they are found through. */
    const IrValue *constant_descriptors[CONSTANT_BUFFER_COUNT]; /* Or those that are their descriptors. */
    IrValueList handle_calls;
    bool exports[EXPORT_KIND_COUNT][REGISTER_COUNT];
    uint32_t stream_strides[STREAM_COUNT];
    struct {
        uint8_t shape;
        bool compares;
    } textures[TEXTURE_COUNT];
    bool is_r600;
    bool sees_warps, has_amd_lanes, has_volatile, has_acquiring_load;
    bool reads_id;
    bool sees_groups;
    Position first_kernel_feature; /* Where one of those two was first set. */
} Survey;

/* Also fills in the entry's lists of symbols, `dynamic_shared` and flags. */
Survey *survey_entry(Entry *entry);

#endif
