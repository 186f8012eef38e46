/* Draws two instances of a quad off-screen, binding cb0 and tex0 by hand as an application would. */
#ifndef LL2SPV_TESTS_GRAPHICS_RENDERER_H
#define LL2SPV_TESTS_GRAPHICS_RENDERER_H

#include "context.h"

enum { PICTURE_SIDE = 96, PIXEL_COUNT = PICTURE_SIDE * PICTURE_SIDE, TEXTURE_LEVELS = 8 };
enum { ATTACHMENT_COLOUR, ATTACHMENT_DEPTH, ATTACHMENT_COUNT };

/* Where nothing is drawn, the colour is 0 and the depth is 1. */
typedef struct Picture {
    float colours[PIXEL_COUNT][4];
    float depths[PIXEL_COUNT];
} Picture;

typedef struct Renderer {
    Context context;
    Buffer constants; /* cb0, for the caller to fill. */
    Buffer vertices;
    Buffer picture;
    Image texture; /* Red and green are ramps; blue is the level's number divided by TEXTURE_LEVELS. */
    Image attachments[ATTACHMENT_COUNT];
    VkSampler sampler;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
} Renderer;

Renderer renderer_create(void);
void renderer_destroy(const Renderer *renderer);

/* The quad spans -1 to 1 in x and y at Location 0, and 0 to 1 at Location 1. */
void renderer_draw(const Renderer *renderer, const char *vertex_path, const char *fragment_path,
                   Picture *picture);

#endif
