// GLSL, as AMD's Vulkan driver compiles it: counts a picture's pixels into four bins by their brightness, first within
// each work-group and then for all. docs/front-ends.md says how to have the driver print the IR.
//
// entry: main
// global: 8,8
// local: 8,8
// option: --parameter 1=group_id.x,2=group_id.y,3=waves,4=local_id
// option: --format 0.0=rgba8
// option: --extent 0.0=3x2
// set 0.0 = u8:0,0,0,255, 255,255,255,255, 0,255,0,255, 255,0,0,255, 0,0,255,255, 100,100,100,255
// set 0.32 = zeros:16
// expect 0.32 = u32:3,1,1,1

#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) readonly uniform image2D picture;
layout(binding = 1) buffer Totals { uint totals[4]; };
shared uint counts[4];

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    uint lane = gl_LocalInvocationIndex;
    if (lane < 4)
        counts[lane] = 0;
    barrier();
    if (all(lessThan(at, imageSize(picture)))) {
        float brightness = dot(imageLoad(picture, at).rgb, vec3(0.2126, 0.7152, 0.0722));
        atomicAdd(counts[min(uint(4 * brightness), 3)], 1);
    }
    barrier();
    if (lane < 4)
        atomicAdd(totals[lane], counts[lane]);
}
