/* Kinds of memory that this machine may not have. The linker's --wrap puts a mock between the library and the
 * driver. It shows its own types, each of which can be filled, and keeps them all in one real type. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
    MAPPABLE = VISIBLE | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    TYPE_COUNT = 4,
    MOST_ALLOCATIONS = 32, /* Far fewer than any driver allows. */
    MEBIBYTE = 1 << 20,
};

typedef struct Machine {
    VkPhysicalDeviceType kind;
    VkMemoryPropertyFlags types[TYPE_COUNT];
} Machine;

static const Machine discrete = {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                                 {LOCAL, MAPPABLE, MAPPABLE | CACHED, LOCAL | MAPPABLE}};

/* What the host caches is not coherent, and the first type is not for ordinary use. */
static const Machine phone = {
    VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
    {LOCAL | VK_MEMORY_PROPERTY_PROTECTED_BIT, LOCAL, LOCAL | MAPPABLE, LOCAL | VISIBLE | CACHED}};

typedef struct Memory {
    VkDeviceMemory handle;
    uint32_t type;
    size_t size;
    void *real, *cache; /* If it is not coherent, the library is given the second. */
} Memory;

static const Machine *machine;
static VkPhysicalDeviceMemoryProperties real_memory;
static uint32_t real_buffer_types, real_types; /* The second is for what was last asked about. */
static Memory memories[MOST_ALLOCATIONS];
static size_t room[TYPE_COUNT];
static uint32_t last_type, copies;

static Memory *find(VkDeviceMemory handle)
{
    for (size_t i = 0; i < MOST_ALLOCATIONS; i++) {
        if (memories[i].handle == handle)
            return &memories[i];
    }
    return NULL;
}

/* A mappable type if there is one: a GPU's images may need another. */
static uint32_t real_type(void)
{
    uint32_t chosen = 0;
    for (uint32_t i = real_memory.memoryTypeCount; i-- > 0;) {
        bool is_mappable = (real_memory.memoryTypes[i].propertyFlags & MAPPABLE) == MAPPABLE;
        if ((real_types >> i & 1) && (is_mappable || real_types != real_buffer_types))
            chosen = i;
    }
    return chosen;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
INTERPOSE(void, vkGetPhysicalDeviceProperties, VkPhysicalDevice device,
          VkPhysicalDeviceProperties *properties)
{
    __real_vkGetPhysicalDeviceProperties(device, properties);
    properties->deviceType = machine->kind;
}

INTERPOSE(void, vkGetPhysicalDeviceMemoryProperties, VkPhysicalDevice device,
          VkPhysicalDeviceMemoryProperties *memory)
{
    (void)device;
    *memory = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = TYPE_COUNT, .memoryHeapCount = 1, .memoryHeaps = {{.size = 1024 * MEBIBYTE}}};
    for (int i = 0; i < TYPE_COUNT; i++)
        memory->memoryTypes[i].propertyFlags = machine->types[i];
}

INTERPOSE(VkResult, vkCreateDevice, VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
          const VkAllocationCallbacks *allocator, VkDevice *device)
{
    __real_vkGetPhysicalDeviceMemoryProperties(physical, &real_memory);
    return __real_vkCreateDevice(physical, info, allocator, device);
}

INTERPOSE(void, vkGetBufferMemoryRequirements, VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs)
{
    __real_vkGetBufferMemoryRequirements(device, buffer, needs);
    real_types = real_buffer_types = needs->memoryTypeBits;
    needs->memoryTypeBits = (1 << TYPE_COUNT) - 1;
}

INTERPOSE(void, vkGetImageMemoryRequirements, VkDevice device, VkImage image, VkMemoryRequirements *needs)
{
    __real_vkGetImageMemoryRequirements(device, image, needs);
    real_types = needs->memoryTypeBits;
    needs->memoryTypeBits = (1 << TYPE_COUNT) - 1;
}

INTERPOSE(VkResult, vkAllocateMemory, VkDevice device, const VkMemoryAllocateInfo *info,
          const VkAllocationCallbacks *allocator, VkDeviceMemory *handle)
{
    Memory *memory = find(VK_NULL_HANDLE);
    EXPECT(!(machine->types[info->memoryTypeIndex] & VK_MEMORY_PROPERTY_PROTECTED_BIT));
    if (!memory)
        return VK_ERROR_TOO_MANY_OBJECTS;
    if (info->allocationSize > room[info->memoryTypeIndex])
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = real_type();
    EXPECT(__real_vkAllocateMemory(device, &real, allocator, handle) == VK_SUCCESS);
    *memory = (Memory){.handle = *handle, .type = info->memoryTypeIndex, .size = info->allocationSize};
    room[memory->type] -= memory->size;
    last_type = memory->type;
    return VK_SUCCESS;
}

INTERPOSE(void, vkFreeMemory, VkDevice device, VkDeviceMemory handle, const VkAllocationCallbacks *allocator)
{
    Memory *memory = handle ? find(handle) : NULL;
    if (memory) {
        room[memory->type] += memory->size;
        free(memory->cache);
        *memory = (Memory){0};
    }
    __real_vkFreeMemory(device, handle, allocator);
}

INTERPOSE(VkResult, vkMapMemory, VkDevice device, VkDeviceMemory handle, VkDeviceSize offset,
          VkDeviceSize size, VkMemoryMapFlags flags, void **bytes)
{
    Memory *memory = find(handle);
    EXPECT(memory && (machine->types[memory->type] & VISIBLE));
    EXPECT(__real_vkMapMemory(device, handle, offset, size, flags, &memory->real) == VK_SUCCESS);
    if ((machine->types[memory->type] & MAPPABLE) != MAPPABLE) {
        memory->cache = calloc(1, memory->size);
        memset(memory->real, 0xEE, memory->size); /* It might hold the right answer from an earlier case. */
    }
    *bytes = memory->cache ? memory->cache : memory->real;
    return VK_SUCCESS;
}

INTERPOSE(VkResult, vkFlushMappedMemoryRanges, VkDevice device, uint32_t count,
          const VkMappedMemoryRange *ranges)
{
    const Memory *memory = find(ranges->memory);
    EXPECT(memory && memory->cache);
    memcpy(memory->real, memory->cache, memory->size);
    return __real_vkFlushMappedMemoryRanges(device, count, ranges);
}

INTERPOSE(VkResult, vkInvalidateMappedMemoryRanges, VkDevice device, uint32_t count,
          const VkMappedMemoryRange *ranges)
{
    const Memory *memory = find(ranges->memory);
    EXPECT(memory && memory->cache);
    memcpy(memory->cache, memory->real, memory->size);
    return __real_vkInvalidateMappedMemoryRanges(device, count, ranges);
}

INTERPOSE(void, vkCmdCopyBuffer, VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
          const VkBufferCopy *regions)
{
    copies++;
    __real_vkCmdCopyBuffer(commands, from, to, count, regions);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static ll2spv_device *open_machine(const Machine *chosen, uint32_t flags)
{
    machine = chosen;
    for (int i = 0; i < TYPE_COUNT; i++)
        room[i] = 1024 * MEBIBYTE;
    return open_device(flags);
}

static void close_machine(ll2spv_device *device)
{
    ll2spv_device_destroy(device);
    for (size_t i = 0; i < MOST_ALLOCATIONS; i++)
        EXPECT(!memories[i].handle);
}

static void shares_allocations(void)
{
    enum { BUFFERS = 5000, MOST_WORDS = 700 };
    static ll2spv_buffer *buffers[BUFFERS];
    ll2spv_device *device = open_machine(&phone, 0);
    ll2spv_batch *batch = create_batch(device);
    ll2spv_buffer *gathered = create_buffer(device, NULL, sizeof(uint32_t[BUFFERS][2]));
    uint32_t words[MOST_WORDS];
    for (uint32_t i = 0; i < BUFFERS; i++) {
        for (uint32_t j = 0; j < MOST_WORDS; j++)
            words[j] = i + 1;
        buffers[i] = create_buffer(device, words, sizeof(uint32_t) * (1 + i % MOST_WORDS));
    }
    for (uint32_t i = 0; i < BUFFERS; i += 3) {
        ll2spv_buffer_destroy(buffers[i]);
        buffers[i] = create_buffer(device, NULL, sizeof(uint32_t) * (1 + i % MOST_WORDS));
    }
    for (uint32_t i = 0; i < BUFFERS; i += 7) {
        EXPECT_OK(ll2spv_batch_copy(batch, gathered, 8 * i, buffers[i], 0, 4, &error));
        EXPECT_OK(ll2spv_batch_copy(batch, gathered, 8 * i + 4, buffers[i], 4 * (i % MOST_WORDS), 4, &error));
    }
    EXPECT_OK(submit_and_wait(batch));
    static uint32_t ends[BUFFERS][2];
    EXPECT_OK(ll2spv_buffer_read(gathered, 0, ends, sizeof ends, &error));
    for (uint32_t i = 0; i < BUFFERS; i += 7)
        EXPECT(ends[i][0] == (i % 3 ? i + 1 : 0) && ends[i][1] == ends[i][0]);
    ll2spv_batch_destroy(batch);
    ll2spv_buffer_destroy(gathered);
    for (uint32_t i = 0; i < BUFFERS; i++)
        ll2spv_buffer_destroy(buffers[i]);
    close_machine(device);
}

static void tries_each_type_in_turn(void)
{
    static const uint32_t best_first[TYPE_COUNT] = {0, 3, 1, 2};
    ll2spv_device *device = open_machine(&discrete, 0);
    ll2spv_buffer *buffers[TYPE_COUNT];
    ll2spv_buffer_destroy(create_buffer(device, "now there is staging memory", 4));
    for (uint32_t i = 0; i < TYPE_COUNT; i++)
        room[i] = 3 * MEBIBYTE;
    for (uint32_t i = 0; i < TYPE_COUNT; i++) {
        buffers[i] = create_buffer(device, NULL, 3 * MEBIBYTE - 4096);
        EXPECT(last_type == best_first[i]);
        EXPECT_OK(ll2spv_buffer_write(buffers[i], 8, &i, sizeof i, &error));
        EXPECT(read_word(buffers[i], 2) == i);
    }
    ll2spv_buffer *buffer;
    EXPECT_REFUSED(ll2spv_buffer_create(device, NULL, 3 * MEBIBYTE, &buffer, &error), OUT_OF_MEMORY,
                   "out of device memory");

    /* There is no room for a whole block, but there is for this. */
    buffer = create_buffer(device, NULL, 100);
    EXPECT(last_type == 0);
    ll2spv_buffer_destroy(buffer);
    for (uint32_t i = 0; i < TYPE_COUNT; i++)
        ll2spv_buffer_destroy(buffers[i]);
    close_machine(device);
}

static void expect_round_trips(ll2spv_device *device)
{
    Scale scale = scale_create(device, "scale");
    EXPECT_OK(ll2spv_dispatch_run(scale.dispatch, 0, NULL, &error));
    copies = 0;
    EXPECT(read_word(scale.output, 63) == 189 && copies == 1);
    scale_destroy(&scale);

    ll2spv_texture_options options = {.size = sizeof options, .shape = LL2SPV_TEXTURE_2D};
    ll2spv_texture *texture;
    float texel[4] = {0};
    EXPECT_OK(ll2spv_texture_create(device, &options, (float[]){1, 2, 3, 4}, 1, &texture, &error));
    EXPECT_OK(ll2spv_texture_read(texture, texel, sizeof texel, &error));
    EXPECT(texel[3] == 4 && (machine->types[last_type] & CACHED));
    ll2spv_texture_destroy(texture);
}

static void reads_through_cached_memory(const Machine *chosen, uint32_t flags)
{
    ll2spv_device *device = open_machine(chosen, flags);
    expect_round_trips(device);
    bool has_staging = false;
    for (size_t i = 0; i < MOST_ALLOCATIONS; i++) { /* Nothing else is left. */
        EXPECT(!memories[i].handle || (machine->types[memories[i].type] & CACHED));
        has_staging |= memories[i].handle != VK_NULL_HANDLE;
    }
    EXPECT(has_staging);
    close_machine(device);
}

int main(void)
{
    shares_allocations();
    tries_each_type_in_turn();
    reads_through_cached_memory(&discrete, 0);
    reads_through_cached_memory(&phone, 0);
    reads_through_cached_memory(&phone, LL2SPV_DEVICE_FORCE_STAGING);
    return 0;
}
