/* Decodes the many spellings of AMD's shader input, output and texture calls into one form each. A call that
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

/* For BUILTIN_CONSTANT_LOAD: the constant buffer that its descriptor stands for. */
uint32_t shader_decode_descriptor(const Entry *entry, const IrValue *call);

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

/* The coordinate is argument 0. A cube's is (s, t, face + 8 * layer), with s and t from 1 to 2 across the
 * face. Size queries give integer bits: the extent along each axis and then any layers, 0 in the lanes that
 * this leaves, and the levels in lane 3. A depth comparison (reference <= texel) gives its result in every
 * lane. */
typedef struct TextureAccess {
    TextureOperation operation;
    uint32_t texture;
    TextureShape shape;
    bool compares;
    uint8_t dimensions; /* The lanes that address a texel within a layer. A cube has 2. */
    int8_t layer_lane;  /* -1 where absent, as are the next two. A cube has its face here. */
    int8_t reference_lane;
    int8_t level_lane;              /* A bias or level of detail; an integer in a fetch or size query. */
    bool is_in_texels[3];           /* Otherwise normalised. Texels are those of level 0. */
    int32_t offsets[3];             /* In whole texels of the level that is read. */
    uint8_t gradient_x, gradient_y; /* The arguments that hold them, in the units of the coordinate. */
} TextureAccess;

TextureAccess shader_decode_texture(const Entry *entry, const Builtin *builtin, const IrValue *call);

#endif
