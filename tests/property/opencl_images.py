"""OpenCL's samplers on each kind of image, against a model of "Image Addressing and Filtering" in its specification.

Texels are small whole numbers and coordinates are eighths, so that no step rounds and results must be equal.
"""

import itertools
import math
import struct

from harness import Program, main

INVOCATIONS = 64
NORMALIZED, NEAREST, LINEAR = 1, 0x10, 0x20
EDGE, BORDER, REPEAT, MIRROR = 2, 4, 6, 8
SHAPES = {"1d": ([8], 0), "2d": ([4, 8], 0), "3d": ([4, 2, 8], 0), "1d_array": ([8], 3), "2d_array": ([2, 4], 3)}
SAMPLERS = [scale | mode | blend for scale in (0, NORMALIZED) for blend in (NEAREST, LINEAR)
            for mode in (EDGE, BORDER, REPEAT, MIRROR) if scale or mode in (EDGE, BORDER)]


def taps(s, size, sampler):
    """The texels along one axis, with their weights. None is the border."""
    mode = sampler & 0xE
    if mode == REPEAT:
        s -= math.floor(s)
    elif mode == MIRROR:
        s = abs(s - 2 * round(s / 2))
    u = s * size if sampler & NORMALIZED else s
    first = math.floor(u - 0.5)
    found = [(first, 1 - (u - 0.5 - first)), (first + 1, u - 0.5 - first)] if sampler & LINEAR else [(math.floor(u), 1)]
    if mode == BORDER:
        return [(i if 0 <= i < size else None, weight) for i, weight in found]
    return [(i % size if mode == REPEAT else min(max(i, 0), size - 1), weight) for i, weight in found]


def sample(texels, channels, extent, layers, sampler, at):
    layer = min(max(round(at[len(extent)]), 0), layers - 1) if layers else 0
    colour = [0.0] * 4
    for corner in itertools.product(*[taps(s, size, sampler) for s, size in zip(at, extent)]):
        texel = [0, 0, 0, int(channels < 4)]
        if all(i is not None for i, _ in corner):
            index = layer
            for (i, _), size in reversed(list(zip(corner, extent))):
                index = index * size + i
            texel[:channels] = texels[channels * index:channels * (index + 1)]
        colour = [total + math.prod(weight for _, weight in corner) * x for total, x in zip(colour, texel)]
    return colour


def kernel(shape, lanes, sampler, has_target_types):
    """clang 14 has pointers to opaque structs where later ones have target types."""
    image, holder = ('target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)', 'target("spirv.Sampler")') \
        if has_target_types else ("%opencl.image_t addrspace(1)*", "%opencl.sampler_t addrspace(2)*")
    at = f"<{lanes} x float>" if lanes > 1 else "float"
    name = f"ocl_image{shape}_ro"
    read = f"@_Z11read_imagef{len(name)}{name}11ocl_sampler{f'Dv{lanes}_f' if lanes > 1 else 'f'}"
    made = f"%sampler = call {holder} @__translate_sampler_initializer(i32 {sampler})" if sampler else ""
    return f"""%opencl.image_t = type opaque
%opencl.sampler_t = type opaque
declare {holder} @__translate_sampler_initializer(i32)
declare <4 x float> {read}({image}, {holder}, {at})
define spir_kernel void @main({image} %image, ptr %places, ptr %results{"" if sampler else f", {holder} %sampler"}) {{
  %id = call i32 @get_global_id(i32 0)
  %from = getelementptr <4 x float>, ptr %places, i32 %id
  %at = load {at}, ptr %from
  {made}
  %colour = call <4 x float> {read}({image} %image, {holder} %sampler, {at} %at)
  %to = getelementptr <4 x float>, ptr %results, i32 %id
  store <4 x float> %colour, ptr %to
  ret void
}}
"""


def generate(rng, seed):
    shape = list(SHAPES)[seed % len(SHAPES)]
    extent, layers = SHAPES[shape]
    sampler = SAMPLERS[seed % len(SAMPLERS)]
    name, channels, code = rng.choice([("rgba32f", 4, "f"), ("r32f", 1, "f"), ("rg16f", 2, "e")])
    texels = [rng.randrange(1, 64) for _ in range(channels * math.prod(extent) * max(layers, 1))]
    places = [[rng.randrange(-12 * size, 20 * size) / 8 / (size if sampler & NORMALIZED else 1) for size in extent]
              + [rng.randrange(-8, 32) / 8] * (4 - len(extent)) for _ in range(INVOCATIONS)]
    results = [sample(texels, channels, extent, layers, sampler, at) for at in places]
    is_constant = rng.random() < 0.5
    sizes = [*extent, *[1] * (2 - len(extent)), layers] if layers else extent
    options = ["--global", str(INVOCATIONS), "--extent", "image=" + "x".join(map(str, sizes)), "--format",
               f"image={name}", *["--set", f"sampler=u32:{sampler}"] * (not is_constant)]
    lanes = {1: 1, 2: 2, 3: 4}[len(extent) + bool(layers)]
    return Program(f"opencl-images-{seed}", kernel(shape, lanes, is_constant and sampler, rng.random() < 0.5), options,
                   {"image": struct.pack(f"<{len(texels)}{code}", *texels), "results": bytes(16 * INVOCATIONS),
                    "places": b"".join(struct.pack("<4f", *at) for at in places)},
                   expected={"results": b"".join(struct.pack("<4f", *colour) for colour in results)})


if __name__ == "__main__":
    main(generate, len(SHAPES) * len(SAMPLERS))
