/* OpenCL C's image functions. The mangled name gives the kind of image, since a typed pointer does not. */
#include <string.h>

#include "resources/opencl_sampler.h"
#include "resources/resources.h"
#include "support/text.h"

/* CLK_R, and the first of the CLK_ data types of each kind. */
enum { ORDER_R = 0x10B0, ORDER_RG = 0x10B2, ORDER_RGBA = 0x10B5, ORDER_DEPTH = 0x10BD };
enum { DATA_SNORM = 0x10D0, DATA_UNORM = 0x10D2, DATA_INT = 0x10D7, DATA_UINT = 0x10DA, DATA_HALF = 0x10DD };

#define SAMPLER_INITIALIZER "__translate_sampler_initializer"

typedef struct Function Function;

typedef struct Call {
    Image image;
    CallSite site;
    const Function *function;
    IrValue *const *arguments;
    uint32_t count;
    bool is_depth;
} Call;

struct Function {
    const char *name;
    IrValue *(*restate)(const Call *call);
    uint32_t variant; /* A TexelType, or an axis. */
};

static void read_coordinates(const Call *call, IrValue *vector, IrValue *coordinates[3])
{
    site_require(&call->site, ir_scalar_bits(vector->type) == 32 &&
                                  ir_scalar_kind(vector->type) != TYPE_POINTER &&
                                  ir_lane_count(vector->type) >= image_axes(&call->image));
    for (uint32_t axis = 0; axis < image_axes(&call->image); axis++)
        coordinates[axis] = source_member(call->site.builder, vector, axis);
}

static Texel read_texel(const Call *call, IrValue *vector)
{
    Texel texel = {0};
    site_require(&call->site, ir_scalar_kind(vector->type) == TYPE_INTEGER);
    read_coordinates(call, vector, texel.at);
    return texel;
}

static IrValue *read_sampler(const Call *call, IrValue *sampler)
{
    IrBuilder *builder = call->site.builder;
    if (sampler->op == IR_INTTOPTR && sampler->operands[0]->op == IR_CONSTANT)
        return ir_word(builder, (int64_t)sampler->operands[0]->bits);
    Image holder = {
        builder, ir_resize(builder, ir_to_bits(builder, sampler), 32, false), {.kind = RESOURCE_VALUE}};
    return image_query(&holder, QUERY_OPENCL_SAMPLER);
}

/* That of a depth image is a scalar. */
static void require_colour(const Call *call, const IrType *type)
{
    bool is_float = call->function->variant == TEXEL_FLOAT;
    site_require(&call->site, ir_scalar_kind(type) == (is_float ? TYPE_FLOAT : TYPE_INTEGER) &&
                                  (ir_scalar_bits(type) == 32 || (is_float && ir_scalar_bits(type) == 16)) &&
                                  ir_lane_count(type) == (type->kind == TYPE_VECTOR ? TEXEL_CHANNELS : 1));
}

static Image with_texel_type(const Call *call)
{
    Image image = call->image;
    image.use.texel_type = call->function->variant;
    image.use.type_certainty = CERTAINTY_KNOWN;
    return image;
}

static IrValue *read_image(const Call *call)
{
    IrBuilder *builder = call->site.builder;
    IrType *result = call->site.source->type;
    Image image = with_texel_type(call);
    site_require(&call->site, call->count == 2 || call->count == 3);
    require_colour(call, result);
    IrType *channel = image.use.texel_type == TEXEL_FLOAT ? builder->module->f32 : builder->module->i32;
    IrValue *colour = NULL;
    if (call->count == 2) {
        colour = image_fetch(&image, read_texel(call, call->arguments[1]), channel);
    } else {
        IrValue *coordinates[3] = {0};
        read_coordinates(call, call->arguments[2], coordinates);
        colour = opencl_sample(&image, read_sampler(call, call->arguments[1]), coordinates, channel);
    }
    colour = result->kind == TYPE_VECTOR ? colour : source_member(builder, colour, 0);
    return channel->kind == TYPE_FLOAT ? ir_resize_float(builder, colour, ir_scalar_bits(result)) : colour;
}

static IrValue *write_image(const Call *call)
{
    IrBuilder *builder = call->site.builder;
    Image image = with_texel_type(call);
    site_require(&call->site, call->count == 3 && call->site.source->type->kind == TYPE_VOID);
    IrValue *colour = call->arguments[2];
    require_colour(call, colour->type);
    colour = image.use.texel_type == TEXEL_FLOAT ? ir_resize_float(builder, colour, 32) : colour;
    if (colour->type->kind != TYPE_VECTOR)
        colour = source_compose(builder, ir_vector_type(builder->module, colour->type, TEXEL_CHANNELS),
                                (IrValue *[]){colour, colour, colour, colour});
    image_store(&image, read_texel(call, call->arguments[1]), colour);
    return NULL;
}

static IrValue *give_integer(const Call *call, IrValue *value)
{
    site_require(&call->site, call->site.source->type->kind == TYPE_INTEGER);
    return ir_resize(call->site.builder, value, call->site.source->type->bits, false);
}

static IrValue *get_extent(const Call *call)
{
    return give_integer(
        call, source_member(call->site.builder, image_size(&call->image, NULL), call->function->variant));
}

static IrValue *get_layers(const Call *call)
{
    uint32_t lane = texture_dimensions(call->image.use.shape);
    return give_integer(call, source_member(call->site.builder, image_size(&call->image, NULL), lane));
}

static IrValue *get_extents(const Call *call)
{
    IrType *result = call->site.source->type;
    site_require(&call->site,
                 ir_scalar_type(result) == call->site.builder->module->i32 && ir_lane_count(result) <= 4);
    IrValue *size = image_size(&call->image, NULL);
    IrValue *lanes[4];
    for (uint32_t axis = 0; axis < COUNT_OF(lanes); axis++)
        lanes[axis] = axis < texture_dimensions(call->image.use.shape)
                          ? source_member(call->site.builder, size, axis)
                          : ir_word(call->site.builder, 0);
    return source_compose(call->site.builder, result, lanes);
}

/* choices[index] */
static IrValue *look_up(IrBuilder *builder, IrValue *index, const uint32_t *choices, uint32_t count)
{
    IrValue *chosen = ir_word(builder, choices[0]);
    for (uint32_t i = 1; i < count; i++)
        chosen =
            ir_select(builder, ir_icmp_with(builder, IR_EQ, index, i), ir_word(builder, choices[i]), chosen);
    return chosen;
}

static IrValue *get_order(const Call *call)
{
    static const uint32_t orders[] = {ORDER_R, ORDER_R, ORDER_RG, ORDER_RGBA - 1, ORDER_RGBA};
    if (call->is_depth)
        return give_integer(call, ir_word(call->site.builder, ORDER_DEPTH));
    IrValue *channels = image_format_field(&call->image, FORMAT_CHANNELS_SHIFT);
    return give_integer(call, look_up(call->site.builder, channels, orders, COUNT_OF(orders)));
}

/* The types of one kind are numbered in order of width: 8, 16 and 32 bits. */
static IrValue *get_data_type(const Call *call)
{
    static const uint32_t bytewide[] = {[CHANNEL_FLOAT] = DATA_HALF - 1,
                                        [CHANNEL_UINT] = DATA_UINT,
                                        [CHANNEL_INT] = DATA_INT,
                                        [CHANNEL_UNORM] = DATA_UNORM,
                                        [CHANNEL_SNORM] = DATA_SNORM};
    IrBuilder *builder = call->site.builder;
    IrValue *first =
        look_up(builder, image_format_field(&call->image, FORMAT_KIND_SHIFT), bytewide, COUNT_OF(bytewide));
    IrValue *step = ir_with(builder, IR_LSHR, image_format_field(&call->image, FORMAT_BITS_SHIFT), 4);
    return give_integer(call, ir_add(builder, first, step));
}

static const Function functions[] = {
    {"_Z11read_imagef", read_image, TEXEL_FLOAT},
    {"_Z11read_imageh", read_image, TEXEL_FLOAT},
    {"_Z11read_imagei", read_image, TEXEL_INT},
    {"_Z12read_imageui", read_image, TEXEL_UINT},
    {"_Z12write_imagef", write_image, TEXEL_FLOAT},
    {"_Z12write_imageh", write_image, TEXEL_FLOAT},
    {"_Z12write_imagei", write_image, TEXEL_INT},
    {"_Z13write_imageui", write_image, TEXEL_UINT},
    {"_Z15get_image_width", get_extent, 0},
    {"_Z16get_image_height", get_extent, 1},
    {"_Z15get_image_depth", get_extent, 2},
    {"_Z13get_image_dim", get_extents, 0},
    {"_Z20get_image_array_size", get_layers, 0},
    {"_Z23get_image_channel_order", get_order, 0},
    {"_Z27get_image_channel_data_type", get_data_type, 0},
};

static const Function *function_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (text_after(name, functions[i].name))
            return &functions[i];
    }
    return NULL;
}

/* SPIR 1.2 spells the names without underscores. */
static TextureShape shape_in(const char *name)
{
    static const struct {
        const char *name;
        TextureShape shape;
    } shapes[] = {{"1d_array", TEXTURE_1D_ARRAY},
                  {"1darray", TEXTURE_1D_ARRAY},
                  {"1d_buffer", TEXTURE_BUFFER},
                  {"1dbuffer", TEXTURE_BUFFER},
                  {"1d", TEXTURE_1D},
                  {"2d_array", TEXTURE_2D_ARRAY},
                  {"2darray", TEXTURE_2D_ARRAY},
                  {"2d", TEXTURE_2D},
                  {"3d", TEXTURE_3D}};
    const char *type = strstr(name, "ocl_image");
    for (size_t i = 0; type && !strstr(type, "msaa") && i < COUNT_OF(shapes); i++) {
        if (text_after(type + strlen("ocl_image"), shapes[i].name))
            return shapes[i].shape;
    }
    return TEXTURE_NONE;
}

bool is_opencl_image_function(const char *name)
{
    return *name == '_' &&
           (strcmp(name, SAMPLER_INITIALIZER) == 0 || (function_named(name) && shape_in(name)));
}

IrValue *restate_opencl_image(IrBuilder *builder, const IrValue *call, const char *name)
{
    Call state = {.site = {.builder = builder, .source = call},
                  .function = function_named(name),
                  .arguments = call->operands,
                  .count = call->operand_count - 1,
                  .is_depth = strstr(name, "ocl_image") && strstr(strstr(name, "ocl_image"), "depth")};
    site_require(&state.site, state.count && !ir_is_composite(call->operands[0]->type));
    if (!state.function)
        return ir_emit(builder,
                       (IrValue){.op = IR_INTTOPTR, .type = call->type, IR_OPERANDS(call->operands[0])});
    state.image =
        (Image){builder,
                image_handle(builder, call->operands[0]),
                {.kind = RESOURCE_IMAGE, .shape = shape_in(name), .shape_certainty = CERTAINTY_KNOWN}};
    return state.function->restate(&state);
}
