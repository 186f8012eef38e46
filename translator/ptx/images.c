/* PTX's "Texture Instructions" and "Surface Instructions", on CUDA's texture and surface objects. */
#include "entry/texture.h"
#include "ptx/instruction.h"
#include "resources/image.h"
#include "support/number.h"

#define PTX_SINGLE ((PtxType){PTX_FLOAT, 32, 1})
#define PTX_OBJECT ((PtxType){PTX_UNSIGNED, 64, 1})

/* [object, {coordinates}]. A layer comes first among those. */
typedef struct Place {
    Image image;
    PtxOperandList coordinates;
    bool is_layered;
} Place;

static PtxOperandList items_of(Ptx *ptx, PtxOperand *operand, uint32_t least)
{
    PtxOperandList list = {.items = operand, .count = 1};
    if (operand->kind == PTX_LIST)
        list = (PtxOperandList){.items = operand->items.items, .count = operand->items.count};
    if (list.count < least)
        ptx_refuse(ptx);
    return list;
}

static TextureShape take_shape(Ptx *ptx)
{
    static const TextureShape shapes[] = {TEXTURE_1D,       TEXTURE_2D,   TEXTURE_3D,        TEXTURE_1D_ARRAY,
                                          TEXTURE_2D_ARRAY, TEXTURE_CUBE, TEXTURE_CUBE_ARRAY};
    return shapes[ptx_require_one(ptx, PTX_WORDS("1d", "2d", "3d", "a1d", "a2d", "cube", "acube"))];
}

static Place take_place(Ptx *ptx, HandleUse use)
{
    PtxOperand *operand = ptx_next(ptx);
    if (operand->kind != (use.shape ? PTX_TEXEL : PTX_ADDRESS) || operand->items.count != (use.shape ? 2 : 1))
        ptx_refuse(ptx);
    use.shape_certainty = use.shape ? CERTAINTY_KNOWN : CERTAINTY_NONE;
    IrValue *handle = image_handle(ptx->builder, ptx_read(ptx, operand->items.items, PTX_OBJECT));
    Place place = {{ptx->builder, handle, use}, .is_layered = texture_is_array(use.shape)};
    if (use.shape)
        place.coordinates =
            items_of(ptx, &operand->items.items[1], image_axes(&place.image) + texture_is_cube(use.shape));
    return place;
}

static IrValue *coordinate(Ptx *ptx, const Place *place, uint32_t axis, PtxType type)
{
    return ptx_read(ptx, &place->coordinates.items[axis + place->is_layered], type);
}

static IrValue *layer_of(Ptx *ptx, const Place *place)
{
    return ptx_read(ptx, place->coordinates.items, PTX_WORD);
}

static IrValue *as_real(Ptx *ptx, IrValue *word)
{
    return ir_cast(ptx->builder, IR_SITOFP, word, ptx->module->f32);
}

static void add(Ptx *ptx, IrValueList *address, IrValue *part)
{
    LIST_PUSH(ptx->module->scratch, *address, part);
}

static IrValue *sampler_has(const Place *place, uint32_t bit)
{
    IrBuilder *builder = place->image.builder;
    return ir_icmp_with(builder, IR_NE,
                        ir_with(builder, IR_AND, image_query(&place->image, QUERY_SAMPLER), bit), 0);
}

/* What a length along an axis is divided by to normalise it. */
static IrValue *unit_of(Ptx *ptx, const Place *place, uint32_t axis)
{
    IrValue *extent = as_real(ptx, source_member(ptx->builder, image_size(&place->image, NULL), axis));
    return ir_select(ptx->builder, sampler_has(place, SAMPLER_NORMALIZED),
                     ir_real_like(ptx->builder, extent, 1), extent);
}

/* Whole numbers are usual, and lie between texels. So a point moves to where dividing cannot take it across a
 * boundary: the centre of its texel, or for a gather the corner between its four. */
static IrValue *normalize(Ptx *ptx, const Place *place, uint32_t axis, IrValue *x)
{
    IrBuilder *builder = ptx->builder;
    bool gathers = place->image.use.gathers;
    IrValue *whole =
        source_apply(builder, BUILTIN_FLOOR, gathers ? ir_with_real(builder, IR_FADD, x, 0.5) : x);
    IrValue *safe = gathers ? whole : ir_with_real(builder, IR_FADD, whole, 0.5);
    IrValue *moved = gathers ? safe : ir_select(builder, sampler_has(place, SAMPLER_LINEAR), x, safe);
    return ir_select(builder, sampler_has(place, SAMPLER_NORMALIZED), x,
                     ir_fdiv(builder, moved, unit_of(ptx, place, axis)));
}

static void add_direction(Ptx *ptx, const Place *place, IrValueList *address)
{
    enum { DOWN, ACROSS, TWICE_MAJOR, FACE };
    IrBuilder *builder = ptx->builder;
    IrValue *direction[3];
    IrValue *parts[4];
    for (uint32_t axis = 0; axis < COUNT_OF(direction); axis++)
        direction[axis] = coordinate(ptx, place, axis, PTX_SINGLE);
    for (uint32_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = ptx_apply(ptx, PTX_BUILTIN(CUBE, .variant = (uint16_t)i), ptx->module->f32, 3, direction);
    IrValue *side = source_apply(builder, BUILTIN_FABS, parts[TWICE_MAJOR]);
    add(ptx, address, ir_with_real(builder, IR_FADD, ir_fdiv(builder, parts[ACROSS], side), 1.5));
    add(ptx, address, ir_with_real(builder, IR_FADD, ir_fdiv(builder, parts[DOWN], side), 1.5));
    if (place->is_layered) {
        IrValue *layer = PTX_CALL(ptx, PTX_BUILTIN(MIN), ptx->module->i32, layer_of(ptx, place),
                                  ir_word(builder, UINT16_MAX));
        parts[FACE] =
            ir_fadd(builder, parts[FACE], as_real(ptx, ir_with(builder, IR_MUL, layer, FACE_NUMBERS)));
    }
    add(ptx, address, parts[FACE]);
}

static void add_coordinates(Ptx *ptx, const Place *place, PtxType type, IrValueList *address)
{
    if (texture_is_cube(place->image.use.shape)) {
        add_direction(ptx, place, address);
        return;
    }
    for (uint32_t axis = 0; axis < texture_dimensions(place->image.use.shape); axis++) {
        IrValue *x = coordinate(ptx, place, axis, type);
        add(ptx, address, normalize(ptx, place, axis, ptx_is_float(type) ? x : as_real(ptx, x)));
    }
    if (place->is_layered)
        add(ptx, address, ir_cast(ptx->builder, IR_UITOFP, layer_of(ptx, place), ptx->module->f32));
}

static IrValue *sample(Ptx *ptx, const Place *place, TextureOperation operation, PtxType coordinates,
                       IrType *channel)
{
    IrValueList address = {0};
    uint32_t dimensions = texture_dimensions(place->image.use.shape);
    if (operation == TEXTURE_GRADIENT && texture_is_cube(place->image.use.shape))
        ptx_refuse(ptx);
    for (uint32_t i = 0; operation == TEXTURE_GRADIENT && i < 2; i++) {
        PtxOperandList gradient = items_of(ptx, ptx_next(ptx), dimensions);
        for (uint32_t axis = 0; axis < dimensions; axis++)
            add(ptx, &address,
                ir_fdiv(ptx->builder, ptx_read(ptx, &gradient.items[axis], PTX_SINGLE),
                        unit_of(ptx, place, axis)));
    }
    add_coordinates(ptx, place, coordinates, &address);
    if (operation == TEXTURE_LEVEL)
        add(ptx, &address, ptx_read_next(ptx, PTX_SINGLE));
    return image_sample(&place->image, operation, address, NULL, channel);
}

/* tex1Dfetch() reads linear memory, which gives zeros past its end. */
static void read_texture(Ptx *ptx, const PtxRow *row)
{
    static const TextureOperation operations[] = {TEXTURE_SAMPLE, TEXTURE_SAMPLE, TEXTURE_LEVEL,
                                                  TEXTURE_GRADIENT};
    HandleUse use = {.kind = RESOURCE_TEXTURE, .gathers = row->variant, .type_certainty = CERTAINTY_KNOWN};
    TextureOperation operation = operations[1 + ptx_take_one(ptx, PTX_WORDS("base", "level", "grad"))];
    use.channel = use.gathers ? (uint8_t)ptx_require_one(ptx, PTX_WORDS("r", "g", "b", "a")) : 0;
    use.shape = take_shape(ptx);
    ptx_require_one(ptx, PTX_WORDS("v4"));
    PtxType type = ptx_take_type(ptx);
    PtxType coordinates = ptx_take_type(ptx);
    bool is_fetch = !ptx_is_float(coordinates) && use.shape == TEXTURE_1D;
    if (type.bits * type.lanes != 32 || type.lanes != 1 || coordinates.bits != 32 ||
        (!ptx_is_float(coordinates) && (operation != TEXTURE_SAMPLE || texture_is_cube(use.shape))) ||
        (use.gathers && texture_dimensions(use.shape) != 2))
        ptx_refuse(ptx);
    use.texel_type = ptx_is_float(type) ? TEXEL_FLOAT : type.kind == PTX_SIGNED ? TEXEL_INT : TEXEL_UINT;
    use.reads_levels = operation != TEXTURE_SAMPLE;
    use.kind = is_fetch ? RESOURCE_IMAGE : use.kind;
    use.shape = is_fetch ? TEXTURE_BUFFER : use.shape;

    PtxOperandList results = items_of(ptx, ptx_next(ptx), TEXEL_CHANNELS);
    Place place = take_place(ptx, use);
    IrType *channel = ptx_ir_type(ptx, type);
    IrValue *texel =
        is_fetch ? image_fetch(&place.image, (Texel){.at = {coordinate(ptx, &place, 0, PTX_WORD)}}, channel)
                 : sample(ptx, &place, operation, coordinates, channel);
    for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
        ptx_write(ptx, &results.items[i], type, source_member(ptx->builder, texel, i));
}

/* A surface is accessed as bytes, a whole texel at a time. */
typedef struct Surface {
    HandleUse use;
    PtxType part;
    uint32_t part_count;
    int boundary;
} Surface;

enum { BOUNDARY_TRAP, BOUNDARY_CLAMP, BOUNDARY_ZERO };

static Surface take_surface(Ptx *ptx)
{
    Surface surface = {
        .use = {.kind = RESOURCE_IMAGE, .texel_type = TEXEL_UINT, .type_certainty = CERTAINTY_KNOWN}};
    ptx_require_one(ptx, PTX_WORDS("b"));
    surface.use.shape = take_shape(ptx);
    ptx_take_one(ptx, PTX_WORDS("ca", "cg", "cs", "cv", "wb", "wt"));
    surface.part_count = 1U << (1 + ptx_take_one(ptx, PTX_WORDS("v2", "v4")));
    surface.part = ptx_take_type(ptx);
    surface.boundary = (int)ptx_require_one(ptx, PTX_WORDS("trap", "clamp", "zero"));
    surface.use.raw_format = format_of_bytes(surface.part_count * surface.part.bits / 8);
    if (!surface.use.raw_format || surface.part.kind != PTX_BITS || texture_is_cube(surface.use.shape))
        ptx_refuse(ptx);
    return surface;
}

static Texel locate(Ptx *ptx, const Surface *surface, const Place *place)
{
    IrBuilder *builder = ptx->builder;
    uint32_t dimensions = texture_dimensions(surface->use.shape);
    Texel texel = {0};
    for (uint32_t axis = 0; axis < image_axes(&place->image); axis++)
        texel.at[axis] = axis < dimensions ? coordinate(ptx, place, axis, PTX_WORD) : layer_of(ptx, place);
    texel.at[0] =
        ir_with(builder, IR_ASHR, texel.at[0], trailing_zeros(format_bytes(surface->use.raw_format)));
    for (uint32_t axis = 0; surface->boundary == BOUNDARY_CLAMP && axis < image_axes(&place->image); axis++) {
        IrValue *last =
            ir_with(builder, IR_SUB, source_member(builder, image_size(&place->image, NULL), axis), 1);
        texel.at[axis] = PTX_CALL(ptx, PTX_BUILTIN(CLAMP, .is_signed = true), last->type, texel.at[axis],
                                  ir_word(builder, 0), last);
    }
    if (surface->boundary == BOUNDARY_TRAP) {
        IrBlock *inside = ir_begin_if(builder, ir_not(builder, image_is_inside(&place->image, texel)));
        source_intrinsic(builder, "llvm.trap", ptx->module->void_type, 0, NULL);
        ir_end_if(builder, inside);
    }
    return texel;
}

/* The texel as the instruction's parts, and as its format's channels. */
static IrType *parts_type(const Ptx *ptx, const Surface *surface)
{
    return ir_vector_type(ptx->module, ptx_ir_type(ptx, surface->part), surface->part_count);
}

static IrType *channels_type(const Ptx *ptx, const Surface *surface)
{
    TexelFormatInfo format = texel_formats[surface->use.raw_format];
    return ir_vector_type(ptx->module, ir_integer_type(ptx->module, format.bits), format.channels);
}

static void load_surface(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    IrBuilder *builder = ptx->builder;
    Surface surface = take_surface(ptx);
    PtxOperandList results = items_of(ptx, ptx_next(ptx), surface.part_count);
    Place place = take_place(ptx, surface.use);
    IrValue *texel = image_fetch(&place.image, locate(ptx, &surface, &place), ptx->module->i32);
    IrType *type = channels_type(ptx, &surface);
    IrValue *channels[TEXEL_CHANNELS] = {0};
    for (uint32_t i = 0; i < type->count; i++)
        channels[i] = ir_resize(builder, source_member(builder, texel, i), type->element->bits, false);
    IrValue *parts =
        source_reinterpret(builder, source_compose(builder, type, channels), parts_type(ptx, &surface));
    for (uint32_t i = 0; i < surface.part_count; i++)
        ptx_write(ptx, &results.items[i], surface.part, source_member(builder, parts, i));
}

static void store_surface(Ptx *ptx, const PtxRow *row)
{
    (void)row;
    IrBuilder *builder = ptx->builder;
    Surface surface = take_surface(ptx);
    Place place = take_place(ptx, surface.use);
    PtxOperandList sources = items_of(ptx, ptx_next(ptx), surface.part_count);
    IrValue *lanes[TEXEL_CHANNELS] = {0};
    for (uint32_t i = 0; i < surface.part_count; i++)
        lanes[i] = ptx_read(ptx, &sources.items[i], surface.part);
    IrType *type = channels_type(ptx, &surface);
    IrValue *channels =
        source_reinterpret(builder, source_compose(builder, parts_type(ptx, &surface), lanes), type);
    for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
        lanes[i] = i < type->count ? ir_resize(builder, source_member(builder, channels, i), 32, false)
                                   : ir_word(builder, 0);
    IrValue *texel =
        source_compose(builder, ir_vector_type(ptx->module, ptx->module->i32, TEXEL_CHANNELS), lanes);
    image_store(&place.image, locate(ptx, &surface, &place), texel);
}

static void query(Ptx *ptx, const PtxRow *row)
{
    uint32_t axis = ptx_require_one(ptx, PTX_WORDS("width", "height", "depth"));
    ptx_require_one(ptx, PTX_WORDS("b32"));
    const PtxOperand *result = ptx_next(ptx);
    Place place = take_place(ptx, (HandleUse){.kind = row->variant});
    ptx_write(ptx, result, PTX_WORD, source_member(ptx->builder, image_size(&place.image, NULL), axis));
}

const PtxRow ptx_image_rows[] = {
    {"tex", .handle = read_texture},
    {"tld4", .handle = read_texture, .variant = true},
    {"txq", .handle = query, .variant = RESOURCE_TEXTURE},
    {"suq", .handle = query, .variant = RESOURCE_IMAGE},
    {"suld", .handle = load_surface, .has_effect = true},
    {"sust", .handle = store_surface, .has_effect = true},
    {0},
};
