#include "renderer.h"

#include "files.h"
#include "interface/interface.h"

#include <stdlib.h>
#include <string.h>

enum { TEXTURE_SIDE = 1 << (TEXTURE_LEVELS - 1), CORNER_COUNT = 4, INSTANCE_COUNT = 2 };

typedef struct Vertex {
    float corner[4];
    float place[4];
} Vertex;

typedef struct Texel {
    uint8_t red, green, blue, alpha;
} Texel;

static const Vertex quad[CORNER_COUNT] = {
    {{-1, -1, 0, 1}, {0, 0}}, {{1, -1, 0, 1}, {1, 0}}, {{-1, 1, 0, 1}, {0, 1}}, {{1, 1, 0, 1}, {1, 1}}};

static const struct {
    VkFormat format;
    VkImageUsageFlags usage;
    VkImageLayout layout;
    VkDeviceSize offset; /* In a Picture. */
} targets[ATTACHMENT_COUNT] = {
    {VK_FORMAT_R32G32B32A32_SFLOAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
     VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, offsetof(Picture, colours)},
    {VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
     VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, offsetof(Picture, depths)},
};

static VkBufferImageCopy whole_level(const Image *image, uint32_t level, uint32_t side, VkDeviceSize offset)
{
    return (VkBufferImageCopy){
        .bufferOffset = offset,
        .imageSubresource = {.aspectMask = image->range.aspectMask, .mipLevel = level, .layerCount = 1},
        .imageExtent = {side, side, 1},
    };
}

static void upload_texture(const Context *context, const Image *texture)
{
    Buffer staging = buffer_create(context, sizeof(Texel) * 2 * TEXTURE_SIDE * TEXTURE_SIDE);
    Texel *texels = staging.contents;
    VkBufferImageCopy copies[TEXTURE_LEVELS];
    size_t count = 0;
    for (uint32_t level = 0; level < TEXTURE_LEVELS; level++) {
        uint32_t side = TEXTURE_SIDE >> level;
        copies[level] = whole_level(texture, level, side, count * sizeof(Texel));
        for (uint32_t i = 0; i < side * side; i++)
            texels[count++] =
                (Texel){i % side * 256 / side, i / side * 256 / side, level * 256 / TEXTURE_LEVELS, 255};
    }
    VkCommandBuffer commands = context_begin(context);
    image_transition(commands, texture, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, staging.handle, texture->handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                           TEXTURE_LEVELS, copies);
    image_transition(commands, texture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                     VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    context_submit(context);
    buffer_destroy(context, &staging);
}

static void create_texture(Renderer *renderer)
{
    const Context *context = &renderer->context;
    renderer->texture = image_create(context, VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_SAMPLED_BIT,
                                     TEXTURE_SIDE, TEXTURE_LEVELS);
    upload_texture(context, &renderer->texture);
    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                   .maxLod = VK_LOD_CLAMP_NONE};
    EXPECT_VULKAN(vkCreateSampler(context->device, &sampler, NULL, &renderer->sampler));
}

static void create_render_pass(Renderer *renderer)
{
    VkAttachmentDescription attachments[ATTACHMENT_COUNT];
    VkAttachmentReference references[ATTACHMENT_COUNT];
    for (uint32_t i = 0; i < ATTACHMENT_COUNT; i++) {
        attachments[i] = (VkAttachmentDescription){.format = targets[i].format,
                                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                   .finalLayout = targets[i].layout};
        references[i] = (VkAttachmentReference){i, targets[i].layout};
    }
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments = &references[ATTACHMENT_COLOUR],
                                    .pDepthStencilAttachment = &references[ATTACHMENT_DEPTH]};
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = ATTACHMENT_COUNT,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    EXPECT_VULKAN(vkCreateRenderPass(renderer->context.device, &pass, NULL, &renderer->pass));
}

static void create_framebuffer(Renderer *renderer)
{
    VkImageView views[ATTACHMENT_COUNT];
    for (uint32_t i = 0; i < ATTACHMENT_COUNT; i++) {
        renderer->attachments[i] =
            image_create(&renderer->context, targets[i].format, targets[i].usage, PICTURE_SIDE, 1);
        views[i] = renderer->attachments[i].view;
    }
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = renderer->pass,
                                           .attachmentCount = ATTACHMENT_COUNT,
                                           .pAttachments = views,
                                           .width = PICTURE_SIDE,
                                           .height = PICTURE_SIDE,
                                           .layers = 1};
    EXPECT_VULKAN(vkCreateFramebuffer(renderer->context.device, &framebuffer, NULL, &renderer->framebuffer));
}

static void create_layouts(Renderer *renderer)
{
    VkDevice device = renderer->context.device;
    const VkDescriptorSetLayoutBinding bindings[] = {
        {BINDING_CONSTANTS, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL_GRAPHICS, NULL},
        {BINDING_TEXTURES, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
    };
    VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = 2,
                                           .pBindings = bindings};
    EXPECT_VULKAN(vkCreateDescriptorSetLayout(device, &set, NULL, &renderer->set_layout));
    VkPipelineLayoutCreateInfo pipeline = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = 1,
                                           .pSetLayouts = &renderer->set_layout};
    EXPECT_VULKAN(vkCreatePipelineLayout(device, &pipeline, NULL, &renderer->layout));
}

static void create_descriptor_set(Renderer *renderer)
{
    VkDevice device = renderer->context.device;
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                          {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1}};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = 2,
                                       .pPoolSizes = sizes};
    EXPECT_VULKAN(vkCreateDescriptorPool(device, &pool, NULL, &renderer->descriptor_pool));
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = renderer->descriptor_pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &renderer->set_layout};
    EXPECT_VULKAN(vkAllocateDescriptorSets(device, &set, &renderer->set));

    VkDescriptorBufferInfo constants = {renderer->constants.handle, 0, VK_WHOLE_SIZE};
    VkDescriptorImageInfo texture = {renderer->sampler, renderer->texture.view,
                                     VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkWriteDescriptorSet writes[] = {
        {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
         .dstSet = renderer->set,
         .dstBinding = BINDING_CONSTANTS,
         .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
         .pBufferInfo = &constants},
        {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
         .dstSet = renderer->set,
         .dstBinding = BINDING_TEXTURES,
         .descriptorCount = 1,
         .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         .pImageInfo = &texture},
    };
    vkUpdateDescriptorSets(device, 2, writes, 0, NULL);
}

Renderer renderer_create(void)
{
    Renderer renderer = {.context = context_create()};
    renderer.constants = buffer_create(&renderer.context, CONSTANT_BUFFER_BYTES);
    renderer.vertices = buffer_create(&renderer.context, sizeof quad);
    renderer.picture = buffer_create(&renderer.context, sizeof(Picture));
    memcpy(renderer.vertices.contents, quad, sizeof quad);
    create_texture(&renderer);
    create_render_pass(&renderer);
    create_framebuffer(&renderer);
    create_layouts(&renderer);
    create_descriptor_set(&renderer);
    return renderer;
}

void renderer_destroy(const Renderer *renderer)
{
    const Context *context = &renderer->context;
    vkDestroyDescriptorPool(context->device, renderer->descriptor_pool, NULL);
    vkDestroyPipelineLayout(context->device, renderer->layout, NULL);
    vkDestroyDescriptorSetLayout(context->device, renderer->set_layout, NULL);
    vkDestroyFramebuffer(context->device, renderer->framebuffer, NULL);
    vkDestroyRenderPass(context->device, renderer->pass, NULL);
    vkDestroySampler(context->device, renderer->sampler, NULL);
    for (uint32_t i = 0; i < ATTACHMENT_COUNT; i++)
        image_destroy(context, &renderer->attachments[i]);
    image_destroy(context, &renderer->texture);
    buffer_destroy(context, &renderer->picture);
    buffer_destroy(context, &renderer->vertices);
    buffer_destroy(context, &renderer->constants);
    context_destroy(context);
}

static VkPipelineShaderStageCreateInfo load_stage(VkDevice device, VkShaderStageFlagBits bit,
                                                  const char *path)
{
    char *code;
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    EXPECT(read_file(path, &code, &module.codeSize));
    module.pCode = (const void *)code;
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = bit, .pName = "main"};
    EXPECT_VULKAN(vkCreateShaderModule(device, &module, NULL, &stage.module));
    free(code);
    return stage;
}

static const VkPipelineVertexInputStateCreateInfo vertex_input = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
    .vertexBindingDescriptionCount = 1,
    .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof(Vertex)},
    .vertexAttributeDescriptionCount = 2,
    .pVertexAttributeDescriptions =
        (VkVertexInputAttributeDescription[]){{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, corner)},
                                              {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, place)}},
};
static const VkPipelineInputAssemblyStateCreateInfo assembly = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
};
static const VkPipelineViewportStateCreateInfo viewport = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
    .viewportCount = 1,
    .pViewports = &(VkViewport){.width = PICTURE_SIDE, .height = PICTURE_SIDE, .maxDepth = 1},
    .scissorCount = 1,
    .pScissors = &(VkRect2D){.extent = {PICTURE_SIDE, PICTURE_SIDE}},
};
static const VkPipelineRasterizationStateCreateInfo rasterization = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
    .lineWidth = 1,
};
static const VkPipelineMultisampleStateCreateInfo multisample = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
};
static const VkPipelineDepthStencilStateCreateInfo depth = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
    .depthTestEnable = VK_TRUE,
    .depthWriteEnable = VK_TRUE,
    .depthCompareOp = VK_COMPARE_OP_LESS,
};
static const VkPipelineColorBlendStateCreateInfo blend = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf},
};

static VkPipeline create_pipeline(const Renderer *renderer, const char *vertex_path,
                                  const char *fragment_path)
{
    VkDevice device = renderer->context.device;
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(device, VK_SHADER_STAGE_VERTEX_BIT, vertex_path),
        load_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_path),
    };
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &vertex_input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .layout = renderer->layout,
        .renderPass = renderer->pass,
    };
    VkPipeline pipeline;
    EXPECT_VULKAN(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(device, stages[0].module, NULL);
    vkDestroyShaderModule(device, stages[1].module, NULL);
    return pipeline;
}

static void record_pass(const Renderer *renderer, VkCommandBuffer commands, VkPipeline pipeline)
{
    const VkClearValue clear[ATTACHMENT_COUNT] = {[ATTACHMENT_DEPTH] = {.depthStencil = {.depth = 1}}};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = renderer->pass,
                                   .framebuffer = renderer->framebuffer,
                                   .renderArea = *viewport.pScissors,
                                   .clearValueCount = ATTACHMENT_COUNT,
                                   .pClearValues = clear};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer->layout, 0, 1, &renderer->set,
                            0, NULL);
    vkCmdBindVertexBuffers(commands, 0, 1, &renderer->vertices.handle, &(VkDeviceSize){0});
    vkCmdDraw(commands, CORNER_COUNT, INSTANCE_COUNT, 0, 0);
    vkCmdEndRenderPass(commands);
}

static void record_readback(const Renderer *renderer, VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < ATTACHMENT_COUNT; i++) {
        const Image *image = &renderer->attachments[i];
        VkBufferImageCopy copy = whole_level(image, 0, PICTURE_SIDE, targets[i].offset);
        image_transition(commands, image, targets[i].layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        vkCmdCopyImageToBuffer(commands, image->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                               renderer->picture.handle, 1, &copy);
    }
}

void renderer_draw(const Renderer *renderer, const char *vertex_path, const char *fragment_path,
                   Picture *picture)
{
    VkPipeline pipeline = create_pipeline(renderer, vertex_path, fragment_path);
    VkCommandBuffer commands = context_begin(&renderer->context);
    record_pass(renderer, commands, pipeline);
    record_readback(renderer, commands);
    context_submit(&renderer->context);
    memcpy(picture, renderer->picture.contents, sizeof *picture);
    vkDestroyPipeline(renderer->context.device, pipeline, NULL);
}
