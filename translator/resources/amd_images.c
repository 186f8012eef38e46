/* AMD's image intrinsics, by LLVM's IntrinsicsAMDGPU.td and the "Image Memory" chapter of its instruction
 * sets.
 *
 * Since LLVM 7 the name gives the shape, and each part of the address is an argument. Before that the address
 * was one vector, and only the descriptor knew the shape. */
#include <string.h>

#include "entry/texture.h"
#include "resources/image.h"
#include "resources/resources.h"
#include "support/number.h"

enum { LONGEST_ADDRESS = 16, ALL_CHANNELS = 15 };

typedef struct Call {
    Image image;
    CallSite site;
    const char *name; /* What is left of it. */
    TextureOperation operation;
} Call;

static IrValue *take(Call *call)
{
    IrValue *argument = site_take(&call->site);
    site_require(&call->site, ir_total_bits(argument->type) && !argument->type->unsupported_part);
    return argument;
}

static uint32_t take_constant(Call *call)
{
    const IrValue *argument = take(call);
    site_require(&call->site, argument->op == IR_CONSTANT && argument->type->bits <= 32);
    return (uint32_t)argument->bits;
}

static IrValue *take_handle(Call *call, uint32_t words)
{
    IrValue *descriptor = take(call);
    site_require(&call->site, ir_total_bits(descriptor->type) == 32 * words);
    return image_handle(call->site.builder, descriptor);
}

/* A cube's texels are addressed as six layers. */
static bool take_shape(Call *call, bool is_sampled)
{
    static const struct {
        const char *word;
        TextureShape shape;
    } shapes[] = {{"1d", TEXTURE_1D},
                  {"2d", TEXTURE_2D},
                  {"3d", TEXTURE_3D},
                  {"cube", TEXTURE_CUBE},
                  {"1darray", TEXTURE_1D_ARRAY},
                  {"2darray", TEXTURE_2D_ARRAY}};
    HandleUse *use = &call->image.use;
    if (strstr(call->name, "msaa"))
        fail_at(call->site.builder->module->context, call->site.builder->position,
                "multisampled images are not supported");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (!amd_take(&call->name, shapes[i].word))
            continue;
        use->shape = shapes[i].shape == TEXTURE_CUBE && !is_sampled ? TEXTURE_2D_ARRAY : shapes[i].shape;
        use->shape_certainty = use->shape == TEXTURE_CUBE ? CERTAINTY_GUESS : CERTAINTY_KNOWN;
        return true;
    }
    return false;
}

static void guess_texel_type(Call *call, IrType *data)
{
    site_require(&call->site, (ir_scalar_bits(data) == 32 || ir_scalar_bits(data) == 16) &&
                                  ir_scalar_kind(data) != TYPE_POINTER);
    call->image.use.texel_type = ir_scalar_kind(data) == TYPE_FLOAT ? TEXEL_FLOAT : TEXEL_UINT;
    call->image.use.type_certainty = CERTAINTY_GUESS;
}

/* A call that asks whether its texels were resident gets that as a second result. */
static IrType *data_type(const Call *call)
{
    IrType *type = call->site.source->type;
    site_require(&call->site, type->kind != TYPE_STRUCT || type->count == 2);
    return type->kind == TYPE_STRUCT ? type->members[0] : type;
}

/* The channels that `mask` picks fill the result from its first lane. */
static IrValue *give_channels(const Call *call, IrValue *channels, uint32_t mask)
{
    IrBuilder *builder = call->site.builder;
    IrType *type = data_type(call);
    IrValue *texel_type = ir_scalar_bits(type) == 16 ? image_query(&call->image, QUERY_TEXEL_TYPE) : NULL;
    IrValue **lanes = ir_values(builder, ir_lane_count(type));
    mask &= ALL_CHANNELS;
    for (uint32_t i = 0; i < ir_lane_count(type); i++, mask &= mask - 1)
        lanes[i] = mask ? image_narrow(builder, source_member(builder, channels, trailing_zeros(mask)),
                                       texel_type, ir_scalar_type(type))
                        : ir_zero(builder->module, ir_scalar_type(type));
    IrValue *data = source_compose(builder, type, lanes);
    IrType *result = call->site.source->type;
    return result == type ? data : source_compose(builder, result, (IrValue *[]){data, ir_word(builder, 0)});
}

static IrValue *take_index(Call *call)
{
    IrValue *index = take(call);
    site_require(&call->site, index->type->kind == TYPE_INTEGER);
    return index->op == IR_UNDEF ? ir_word(call->site.builder, 0)
                                 : ir_resize(call->site.builder, index, 32, false);
}

static Texel take_texel(Call *call, bool has_level)
{
    Texel texel = {0};
    for (uint32_t axis = 0; axis < image_axes(&call->image); axis++)
        texel.at[axis] = take_index(call);
    texel.level = has_level ? take_index(call) : NULL;
    call->image.use.reads_levels = has_level;
    call->image.handle = take_handle(call, IMAGE_WORDS);
    return texel;
}

static IrValue *load(Call *call)
{
    bool has_level = amd_take(&call->name, "mip");
    site_require(&call->site, take_shape(call, false));
    guess_texel_type(call, data_type(call));
    uint32_t mask = take_constant(call);
    Texel texel = take_texel(call, has_level);
    return give_channels(call, image_fetch(&call->image, texel, call->site.builder->module->f32), mask);
}

/* The channels that the mask leaves out become 0. */
static IrValue *store(Call *call)
{
    IrBuilder *builder = call->site.builder;
    bool has_level = amd_take(&call->name, "mip");
    site_require(&call->site, take_shape(call, false) && call->site.source->type->kind == TYPE_VOID);
    IrValue *data = take(call);
    guess_texel_type(call, data->type);
    uint32_t mask = take_constant(call);
    Texel texel = take_texel(call, has_level);
    IrValue *texel_type =
        ir_scalar_bits(data->type) == 16 ? image_query(&call->image, QUERY_TEXEL_TYPE) : NULL;
    IrValue *channels[TEXEL_CHANNELS];
    for (uint32_t i = 0, lane = 0; i < TEXEL_CHANNELS; i++)
        channels[i] = mask >> i & 1 && lane < ir_lane_count(data->type)
                          ? image_widen(builder, source_member(builder, data, lane++), texel_type)
                          : ir_zero(builder->module, builder->module->f32);
    image_store(&call->image, texel, source_compose(builder, builder->module->vec4, channels));
    return NULL;
}

static IrValue *update(Call *call)
{
    int operation = amd_take_atomic(&call->name);
    site_require(&call->site, operation >= 0 && take_shape(call, false));
    IrValue *operand = take(call);
    IrValue *expected = operation == TEXEL_COMPARE_EXCHANGE ? take(call) : NULL;
    if (operand->type != call->site.builder->module->i32)
        fail_at(call->site.builder->module->context, call->site.builder->position,
                "atomic operations on images are supported only for 32-bit integers");
    site_require(&call->site, call->site.source->type == operand->type);
    call->image.use.texel_type = TEXEL_UINT;
    call->image.use.type_certainty = CERTAINTY_KNOWN;
    Texel texel = take_texel(call, false);
    return image_update(&call->image, texel, (unsigned)operation, expected ? expected : operand,
                        expected ? operand : NULL);
}

/* A cube counts its faces as layers. A level that does not exist has no size. */
static IrValue *measure(Call *call)
{
    IrBuilder *builder = call->site.builder;
    site_require(&call->site, take_shape(call, true) && ir_scalar_bits(data_type(call)) == 32);
    uint32_t mask = take_constant(call);
    IrValue *level = take_index(call);
    call->image.handle = take_handle(call, IMAGE_WORDS);
    call->image.use.reads_levels = true;
    IrValue *levels = source_member(builder, image_size(&call->image, NULL), 3);
    SourceGuard guard = source_begin_guard(builder, ir_icmp(builder, IR_LT, level, levels));
    IrValue *size = image_size(&call->image, level);
    IrValue *lanes[] = {NULL, NULL, NULL, levels};
    for (uint32_t axis = 0; axis < 3; axis++) {
        IrValue *extent = source_member(builder, size, axis);
        lanes[axis] =
            ir_select(builder, ir_icmp_with(builder, IR_EQ, extent, 0), ir_word(builder, 1), extent);
    }
    if (call->image.use.shape == TEXTURE_CUBE)
        lanes[2] = ir_with(builder, IR_MUL, lanes[2], CUBE_FACES);
    size = source_end_guard(builder, guard, source_compose(builder, size->type, lanes));
    for (uint32_t axis = 0; axis < 3; axis++)
        lanes[axis] = source_member(builder, size, axis);
    return give_channels(call, source_compose(builder, size->type, lanes), mask);
}

static void take_modifiers(Call *call)
{
    HandleUse *use = &call->image.use;
    use->builtin.compares = amd_take(&call->name, "c");
    use->is_level_zero = amd_take(&call->name, "lz");
    if (use->is_level_zero || amd_take(&call->name, "l"))
        call->operation = TEXTURE_LEVEL;
    else if (amd_take(&call->name, "b"))
        call->operation = TEXTURE_BIAS;
    else if (amd_take(&call->name, "d") || amd_take(&call->name, "cd"))
        call->operation = TEXTURE_GRADIENT;
    use->has_clamp = amd_take(&call->name, "cl");
    use->has_offsets = amd_take(&call->name, "o");
}

static uint32_t address_length(const Call *call)
{
    const HandleUse *use = &call->image.use;
    uint32_t levels = call->operation == TEXTURE_GRADIENT
                          ? 2 * texture_dimensions(use->shape)
                          : call->operation != TEXTURE_SAMPLE && !use->is_level_zero;
    return use->has_offsets + use->builtin.compares + use->has_clamp + levels + image_axes(&call->image) +
           (use->shape == TEXTURE_CUBE);
}

static void add_to_address(const Call *call, IrValueList *address, IrValue *part)
{
    IrBuilder *builder = call->site.builder;
    if (part->op == IR_UNDEF)
        part = ir_zero(builder->module, builder->module->f32);
    part = part->type->kind == TYPE_FLOAT ? ir_resize_float(builder, part, 32)
                                          : source_reinterpret(builder, part, builder->module->f32);
    LIST_PUSH(builder->module->scratch, *address, part);
}

static IrValue *finish_sampling(Call *call, IrValueList address, IrValue *sampler, uint32_t mask)
{
    IrModule *module = call->site.builder->module;
    HandleUse *use = &call->image.use;
    site_require(&call->site,
                 !use->gathers || (use->shape != TEXTURE_3D && texture_dimensions(use->shape) == 2));
    use->channel = (uint8_t)(use->builtin.compares ? 0 : trailing_zeros(mask | 1 << (TEXEL_CHANNELS - 1)));
    use->reads_levels = true;
    guess_texel_type(call, data_type(call));
    /* There must be room for whatever shape the image turns out to have. */
    uint32_t length = use->shape_certainty == CERTAINTY_KNOWN || use->shape == TEXTURE_CUBE
                          ? address_length(call)
                          : LONGEST_ADDRESS;
    while (address.count < length)
        LIST_PUSH(module->scratch, address, ir_zero(module, module->f32));
    IrValue *channels = image_sample(&call->image, call->operation, address, sampler, module->f32);
    return give_channels(call, channels, use->gathers ? ALL_CHANNELS : mask);
}

static IrValueList take_whole_address(Call *call)
{
    IrValue *vector = take(call);
    IrValueList address = {0};
    site_require(&call->site,
                 ir_scalar_bits(vector->type) == 32 && ir_lane_count(vector->type) <= LONGEST_ADDRESS);
    for (uint32_t i = 0; i < ir_lane_count(vector->type); i++)
        add_to_address(call, &address,
                       vector->op == IR_UNDEF ? vector : source_member(call->site.builder, vector, i));
    return address;
}

/* address, image, sampler, mask, whether in texels, and then flags, of which one says whether there are
 * layers */
static IrValue *sample_without_shape(Call *call)
{
    enum { LAYERS_IN_SI = 6, LAYERS_IN_AMDGCN = 8 };
    HandleUse *use = &call->image.use;
    IrValueList address = take_whole_address(call);
    call->image.handle = take_handle(call, IMAGE_WORDS);
    IrValue *sampler = take_handle(call, SAMPLER_WORDS);
    uint32_t mask = take_constant(call);
    use->is_in_texels = take_constant(call);
    call->site.taken =
        call->site.source->operands[call->site.taken - 1]->type->bits == 1 ? LAYERS_IN_AMDGCN : LAYERS_IN_SI;
    bool has_layers = take_constant(call);
    use->shape = has_layers ? TEXTURE_2D_ARRAY : TEXTURE_2D;
    if (address.count < address_length(call) && !use->gathers)
        use->shape = has_layers ? TEXTURE_1D_ARRAY : TEXTURE_1D;
    use->shape_certainty = CERTAINTY_GUESS;
    return finish_sampling(call, address, sampler, mask);
}

static IrValue *sample(Call *call)
{
    take_modifiers(call);
    if (!take_shape(call, true))
        return sample_without_shape(call);
    uint32_t mask = take_constant(call);
    IrValueList address = {0};
    while (address.count < address_length(call))
        add_to_address(call, &address, take(call));
    call->image.handle = take_handle(call, IMAGE_WORDS);
    IrValue *sampler = take_handle(call, SAMPLER_WORDS);
    call->image.use.is_in_texels = take_constant(call);
    return finish_sampling(call, address, sampler, mask);
}

static IrValue *gather(Call *call)
{
    call->image.use.gathers = true;
    return sample(call);
}

/* [mask], address, image, sampler, one of R600's targets */
static IrValue *sample_target(Call *call)
{
    HandleUse *use = &call->image.use;
    uint32_t mask = call->site.source->operand_count > 5 ? take_constant(call) : ALL_CHANNELS;
    IrValueList address = take_whole_address(call);
    call->image.handle = take_handle(call, IMAGE_WORDS);
    IrValue *sampler = take_handle(call, SAMPLER_WORDS);
    TextureTarget target = texture_target(take_constant(call));
    site_require(&call->site, target.shape != TEXTURE_NONE);
    use->shape = target.shape;
    use->shape_certainty = CERTAINTY_KNOWN;
    use->builtin.compares = target.compares;
    use->is_in_texels = target.is_rectangle;
    return finish_sampling(call, address, sampler, mask);
}

static const struct Intrinsic {
    const char *name;
    IrValue *(*restate)(Call *call);
    TextureOperation operation;
} intrinsics[] = {
    {"image.sample", sample, TEXTURE_SAMPLE},     {"image.gather4", gather, TEXTURE_SAMPLE},
    {"image.load", load, TEXTURE_FETCH},          {"image.store", store, TEXTURE_FETCH},
    {"image.atomic", update, TEXTURE_FETCH},      {"image.getresinfo", measure, TEXTURE_SIZE},
    {"gather4", gather, TEXTURE_SAMPLE},          {"sample", sample_target, TEXTURE_SAMPLE},
    {"sampleb", sample_target, TEXTURE_BIAS},     {"samplel", sample_target, TEXTURE_LEVEL},
    {"sampled", sample_target, TEXTURE_GRADIENT},
};

static const struct Intrinsic *take_intrinsic(const char **name)
{
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        if (amd_take(name, intrinsics[i].name))
            return &intrinsics[i];
    }
    return NULL;
}

bool is_amd_image_intrinsic(const char *name)
{
    return take_intrinsic(&name) != NULL;
}

IrValue *restate_amd_image(IrBuilder *builder, const IrValue *call, const char *name)
{
    const struct Intrinsic *intrinsic = take_intrinsic(&name);
    Call state = {.image = {.builder = builder, .use = {.kind = RESOURCE_IMAGE, .is_descriptor = true}},
                  .site = {.builder = builder, .source = call},
                  .name = name,
                  .operation = intrinsic->operation};
    return intrinsic->restate(&state);
}
