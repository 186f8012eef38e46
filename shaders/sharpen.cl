// OpenCL C: a picture filter, which adds to each pixel its difference from its four neighbours.
//
//     clang-22 -target spir -cl-std=CL1.2 -O2 -S -emit-llvm -fno-discard-value-names sharpen.cl
//     ll2spv-run sharpen.ll --set source=@../docs/images/ray-march.png --set amount=f32:2 --save result=sharp.png
//
// entry: sharpen
// global: 3,2
// option: --format source=r8
// option: --format result=r8
// option: --extent source=3x2
// set source = u8:100,100,100,100,120,100
// set amount = f32:1
// expect result = u8:100,95,100,95,135,95

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void sharpen(read_only image2d_t source, write_only image2d_t result, float amount)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 centre = read_imagef(source, edge, at);
    float4 around = read_imagef(source, edge, at - (int2)(1, 0)) + read_imagef(source, edge, at + (int2)(1, 0)) +
                    read_imagef(source, edge, at - (int2)(0, 1)) + read_imagef(source, edge, at + (int2)(0, 1));
    write_imagef(result, at, centre + amount * (centre - around / 4));
}
