/* A dispatch moves through three files. settings.c notes what the caller sets; prepare.c checks it as a whole
 * and hands it to the pipeline; dispatch.c records it. Each step is repeated only after a change. */
#ifndef LL2SPV_RUNTIME_VULKAN_DISPATCH_H
#define LL2SPV_RUNTIME_VULKAN_DISPATCH_H

#include "pipeline.h"
#include "slices.h"

/* What is set for one resource. */
typedef struct Setting {
    bool is_set;
    bool is_lost;          /* Unless it is set again: what was set has been destroyed. */
    ll2spv_buffer *buffer; /* NULL for a null pointer. */
    size_t offset;
    /* The dispatch's: for constants given as bytes, and what it provides itself. */
    ll2spv_buffer *own_buffer;
    ll2spv_texture *texture;
    ll2spv_sampler *sampler;
    uint32_t local_bytes;
} Setting;

struct ll2spv_dispatch {
    ll2spv_dispatch *next; /* In the device's list. */
    ll2spv_device *device;
    const ll2spv_module *module;
    Setting *settings; /* In the order of the interface's resources. */
    uint32_t setting_count;
    uint8_t *arguments; /* The argument block, padded to at least PUSH_CONSTANT_BYTES. */
    Grid grid;          /* Zero until a size is set. */
    uint32_t global_offset[3];
    uint32_t print_words; /* The capacity of `reports`. */
    Slices slices;

    Pipeline pipeline;
    bool is_prepared;
    bool has_specialized_variables; /* The pipeline has their present values. */
    bool can_fail;                  /* The module has somewhere to report that. */

    ll2spv_batch *batch; /* For running it by itself, and for the descriptor set of recorded commands. */
    bool is_batch_current;
    bool has_new_objects; /* A buffer, texture or sampler has been set since the batch was current. */
};

static inline void dispatch_change(ll2spv_dispatch *dispatch)
{
    dispatch->is_prepared = dispatch->is_batch_current = false;
}

static inline Setting *dispatch_setting(const ll2spv_dispatch *dispatch, const Resource *resource)
{
    return &dispatch->settings[resource - dispatch->module->interface.resources];
}

/* settings.c: call this before destroying a buffer, texture or sampler. It is unset wherever it is set. */
void dispatches_forget(ll2spv_device *device, const void *object);

/* own_buffers.c. The first makes sure that a resource which is the runtime's own has its `own_buffer`. */
ll2spv_status dispatch_provide(ll2spv_dispatch *dispatch, const Resource *resource, ll2spv_error *error);
ll2spv_status dispatch_upload_constants(ll2spv_dispatch *dispatch, const Resource *resource,
                                        const void *bytes, size_t size, ll2spv_error *error);

/* variables.c: gives the pipeline the words of the variables that have specialisation constants. */
ll2spv_status dispatch_specialize_variables(ll2spv_dispatch *dispatch, ll2spv_error *error);

typedef struct VariableCopies {
    ll2spv_buffer *to, *from; /* The two `globals`, if there is any region. */
    VkBufferCopy *regions;    /* The caller frees them, even after a failure. */
    uint32_t count;
} VariableCopies;

/* Lists the variables that the device can copy, and copies now those that are compiled into `to`. */
ll2spv_status dispatch_plan_variable_copies(ll2spv_dispatch *to, ll2spv_dispatch *from,
                                            VariableCopies *copies, ll2spv_error *error);

/* images.c. The first two say whether what is being set suits its resource. */
ll2spv_status dispatch_check_texture(const Resource *resource, const ll2spv_texture *texture,
                                     ll2spv_error *error);
ll2spv_status dispatch_check_sampler(const Resource *resource, const ll2spv_sampler *sampler,
                                     ll2spv_error *error);
ll2spv_status dispatch_bind_image(ll2spv_dispatch *dispatch, const Resource *resource, ll2spv_error *error);

/* prepare.c */
uint64_t dispatch_bytes_needed(const ll2spv_dispatch *dispatch, const Resource *resource);
uint64_t dispatch_most_scratch_bytes(const ll2spv_dispatch *dispatch);
ll2spv_status dispatch_check_addressable(const ll2spv_dispatch *dispatch, const Resource *resource,
                                         uint64_t size, ll2spv_error *error);

/* Refuses a module with `rejects_addresses` while device addresses are in use. */
ll2spv_status dispatch_check_addresses(const ll2spv_dispatch *dispatch, ll2spv_error *error);

/* After this succeeds the pipeline is ready to be bound. */
ll2spv_status dispatch_prepare(ll2spv_dispatch *dispatch, ll2spv_error *error);

/* dispatch.c: `set` is from uses_add_dispatch(). */
void dispatch_record_prepared(const ll2spv_dispatch *dispatch, VkDescriptorSet set, VkCommandBuffer commands,
                              Current *current);

#endif
