/* One form for every operation on an image, whichever language it comes from. A call that is out of range is
 * refused. */
#ifndef LL2SPV_ENTRY_TEXTURE_H
#define LL2SPV_ENTRY_TEXTURE_H

#include "builtins/handles.h"
#include "entry/entry.h"

/* The lanes of one vector, from this one on. */
typedef struct TextureGradient {
    uint8_t argument, lane;
} TextureGradient;

enum { FACE_NUMBERS = 8 }; /* A cube's layer lane is face + 8 * layer. */

/* The lanes are those of argument 0, and -1 where absent. A cube's coordinate is (s, t, face + 8 * layer),
 * with s and t from 1 to 2 across the face. Size queries give integer bits: the extent along each axis and
 * then any layers, 0 in the lanes that this leaves, and the levels in lane 3. A depth comparison (reference
 * <= texel) gives its result in every lane. A gather gives one channel of the four texels that a linear
 * filter would blend, from the nearest level: (0, 1), (1, 1), (1, 0) and (0, 0). */
typedef struct TextureAccess {
    TextureOperation operation;
    uint32_t texture; /* R600's number for it. */
    TextureShape shape;
    bool compares, gathers;
    uint8_t channel;
    uint8_t dimensions; /* The lanes that address a texel within a layer. A cube has 2. */
    int8_t first_lane;  /* Of those. */
    int8_t layer_lane;  /* A cube has its face here. */
    int8_t reference_lane;
    int8_t level_lane;       /* A bias or level of detail; an integer in a fetch, store or size query. */
    int8_t least_level_lane; /* The level of detail is raised to this. */
    int8_t offsets_lane;     /* Each byte has a signed offset in its low 6 bits, in place of `offsets`. */
    bool is_in_texels[3];    /* Otherwise normalised. Texels are those of level 0. */
    float offsets[3];        /* In texels of the level that is read. */
    TextureGradient gradients[2]; /* Along x and y, in the units of the coordinate. */
} TextureAccess;

enum { OFFSET_BITS = 6 };

/* One of TGSI's targets. Buffers and multisampled images have no shape here. */
typedef struct TextureTarget {
    TextureShape shape;
    bool compares;
    bool is_rectangle;
} TextureTarget;

TextureTarget texture_target(uint32_t number);

/* For BUILTIN_TEXTURE. */
TextureAccess texture_decode_r600(const Entry *entry, const Builtin *builtin, const IrValue *call);

/* For BUILTIN_IMAGE and the two that write, on one of the resources that the call may reach. */
TextureAccess texture_decode_image(const Entry *entry, const IrValue *call, const Resource *image);

#endif
