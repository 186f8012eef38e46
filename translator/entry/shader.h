/* Decodes the many spellings of AMD's shader input and output calls into one form each. A call that
 * is out of range is refused. */
#ifndef LL2SPV_ENTRY_SHADER_H
#define LL2SPV_ENTRY_SHADER_H

#include "builtins/builtins.h"
#include "entry/entry.h"

enum { REGISTER_COUNT = 128 };

/* Whether it is an input, export or texture operation that R600 has and its successors do not. */
bool shader_is_r600_only(const Builtin *builtin);

/* Whether an `inreg` parameter of this type is a register. After R600, four i32 are a descriptor. */
bool shader_is_register(const IrModule *module, const IrType *type, bool is_r600);

/* For the three input builtins: 4 * register + channel, of the result's first lane. */
uint32_t shader_decode_input(const Entry *entry, const Builtin *builtin, const IrValue *call);

/* For the same. In the fragment stage, attributes are the varyings and are numbered apart from registers. */
static inline bool shader_reads_attribute(const Builtin *builtin)
{
    return builtin->id != BUILTIN_INPUT || builtin->variant;
}

/* The constant buffer that a descriptor stands for. */
typedef struct ConstantSource {
    uint32_t buffer;
    const IrValue *parameter; /* That it is, or is loaded through. NULL if it is undefined. */
    bool is_in_table;
} ConstantSource;

/* For BUILTIN_CONSTANT_LOAD in this function. The first returns false where the second refuses the call. */
bool shader_find_constants(const IrFunction *function, const IrValue *call, ConstantSource *source);
ConstantSource shader_decode_descriptor(const Entry *entry, const IrValue *call);

typedef struct ExportLane {
    uint8_t argument;
    uint8_t part; /* A lane of a vector argument, or the low (0) or high (1) half of a compressed one. */
} ExportLane;

typedef struct Export {
    ExportTarget target;
    int stream;          /* -1 unless it is stream output, which has no target. */
    uint32_t offset;     /* Of lane 0 in a stream's record, in bytes. */
    unsigned mask;       /* The lanes that are written. With none, it is not an export at all. */
    bool is_compressed;  /* Arguments are 32 bits holding two halves, which become floats. */
    ExportLane lanes[4]; /* An argument that is not compressed is written bit for bit. */
} Export;

/* Returns false unless the builtin is an export. */
bool shader_decode_export(const Entry *entry, const Builtin *builtin, const IrValue *call, Export *export);

/* Refuses the call unless that constant argument is below the limit. */
uint32_t shader_argument_below(const Entry *entry, const IrValue *call, uint32_t index, uint32_t limit,
                               const char *what);

#endif
