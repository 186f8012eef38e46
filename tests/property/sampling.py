"""Each of AMD's sampling operations on each shape, and CUDA's, held against a GLSL twin as well as the reference.

Where GLSL lacks the operation, the twin gets there another way: with a constant for an offset that the shader loads,
or with single texels for a gather from a later level.
"""

import itertools
import struct

from amd_shaders import INVOCATIONS, VECTOR, Shader, twin
from harness import Program, main

SHAPES = {"1d": ("1D", 1, 0), "2d": ("2D", 2, 0), "3d": ("3D", 3, 0), "1darray": ("1DArray", 1, 1),
          "2darray": ("2DArray", 2, 1), "cube": ("Cube", 2, 1)}
FORMATS = {"rgba32f": "", "rgba16f": "", "rgba8": "", "r32f": "", "rg16": "", "rgba8_snorm": "", "rgba16ui": "u",
           "r32i": "i"}
ADDRESSING = ["repeat", "clamp", "mirror", "border"]
LEVEL, REFERENCE, LEAST, OFFSETS, ACROSS, DOWN = 4, 5, 6, 7, 8, 11


def is_possible(action, shape, compares, level, offsets):
    if action == "gather4" and (SHAPES[shape][1] != 2 or level.startswith("d")):
        return False
    if shape == "cube" and (offsets or (action == "gather4" and level not in ("", "lz"))):
        return False
    return not (compares and shape == "3d")


AMD = [each for each in itertools.product(["sample", "gather4"], SHAPES, ["", "c"],
                                          ["", "lz", "l", "b", "cl", "b.cl", "d", "d.cl"], ["", "o"])
       if is_possible(*each)]
CUDA = [("tex", "1d"), ("tex", "2d"), ("tex", "3d"), ("tex", "a1d"), ("tex", "a2d"), ("tex", "cube"),
        ("tex.level", "2d"), ("tex.grad", "2d"), ("tld4.g", "2d")]


def vector(kind, items):
    return f"{kind}{len(items)}({', '.join(map(str, items))})" if len(items) > 1 else str(items[0])


def floats(first, count):
    return [f"F({first + i})" for i in range(count)]


def face_coordinates(shader):
    """From a direction, as Mesa works them out."""
    for name in "sc", "tc", "ma", "id":
        shader.call("%face" if name == "id" else f"%{name}", "float", f"cube{name}", "float %f0", "float %f1",
                    "float %f2")
    shader.declarations["fabs"] = "declare float @llvm.fabs.f32(float)"
    shader.lines.append("%size = call float @llvm.fabs.f32(float %ma)")
    for name in "sc", "tc":
        shader.lines += [f"%{name}.part = fdiv float %{name}, %size", f"%{name}.at = fadd float %{name}.part, 1.5"]
    return ["float %sc.at", "float %tc.at", "float %face"]


def address(shader, shape, compares, level, offsets):
    _, dimensions, layers = SHAPES[shape]
    parts = [offsets] if offsets else []
    parts += [f"float %f{LEVEL}"] * level.startswith("b") + [f"float %f{REFERENCE}"] * bool(compares)
    if level.startswith("d"):
        parts += [f"float %f{first + axis}" for first in (ACROSS, DOWN) for axis in range(dimensions)]
    parts += face_coordinates(shader) if shape == "cube" else [f"float %f{i}" for i in range(dimensions + layers)]
    return parts + [f"float %f{LEVEL}"] * (level == "l") + [f"float %f{LEAST}"] * level.endswith("cl")


def twin_level(level):
    value = f"F({LEVEL})" if level[:1] in ("l", "b") and level != "lz" else "0.0"
    return f"max({value}, F({LEAST}))" if level.endswith("cl") else value


def twin_sample(shape, compares, level, offset):
    """Most depth samplers take no level, but all take gradients."""
    dimensions, layers = SHAPES[shape][1:]
    at = floats(0, dimensions + layers) + ["0"] * (bool(compares) and shape == "1d") + floats(REFERENCE, len(compares))
    ending = "Offset" if offset else ""
    if level == "d" and shape != "cube":
        middle, name = [vector("vec", floats(first, dimensions)) for first in (ACROSS, DOWN)], "textureGrad"
    elif level.startswith("d") or (compares and shape in ("2darray", "cube")):
        return None
    else:
        middle, name = [twin_level(level)], "textureLod"
    return f"{name}{ending}({', '.join(['S', vector('vec', at), *middle, *offset])})"


def twin_gather(shape, compares, level, offset, channel):
    at = vector("vec", floats(0, 2 + SHAPES[shape][2]))
    if level in ("", "lz"):
        moved = f" + {'vec3' if shape == '2darray' else ''}(vec2({offset[0]}) / vec2(textureSize(S, 0))" \
                f"{', 0' * (shape == '2darray')})" if offset else ""
        return "", f"textureGather(S, {at}{moved}, {f'F({REFERENCE})' if compares else channel})"
    if compares or shape != "2d":
        return "", None
    setup = f"""int level = int(ceil(clamp({twin_level(level)}, 0, textureQueryLevels(S) - 1) + 0.5)) - 1;
    ivec2 size = max(textureSize(S, 0) >> level, 1);
    ivec2 first = ivec2(floor({at} * size - 0.5)) + {offset[0] if offset else 0};"""
    corners = [f"texelFetch(S, clamp(first + ivec2({x}, {y}), ivec2(0), size - 1), level)[{channel}]"
               for x, y in ((0, 1), (1, 1), (1, 0), (0, 0))]
    return setup, vector("vec", corners)


def operands(rng, shape):
    at = [rng.uniform(-0.5, 1.5) for _ in range(4)]
    if shape.endswith("array") or shape.startswith("a"):
        at[int(shape.strip("ardy")[0])] = rng.uniform(-1, 4)
    if shape == "cube":
        at = [rng.uniform(-1, 1) for _ in range(4)]
    gradients = [rng.uniform(-1, 1) / 2**rng.randrange(5) for _ in range(6)]
    return [*at, rng.uniform(-1, 5), rng.random(), rng.uniform(-1, 3), 0, *gradients]


def amd_program(rng, seed, action, shape, compares, level, has_offsets):
    glsl_shape, dimensions, _ = SHAPES[shape]
    texels = "r32f" if compares else rng.choice(list(FORMATS))
    prefix = FORMATS[texels]
    steps = [rng.randrange(-8, 8) for _ in range(dimensions)] if has_offsets else []
    packed = sum(step % 64 << 8 * axis for axis, step in enumerate(steps))
    channel = rng.randrange(4)
    shader = Shader("<8 x i32> inreg %image, <4 x i32> inreg %sampler, ")
    parts = address(shader, shape, compares, level, has_offsets and rng.choice([f"i32 {packed}", f"i32 %i{OFFSETS}"]))
    name = ".".join(filter(None, ["image", action, compares, level, has_offsets, shape, "v4f32.f32"]))
    mask = 15 if action == "sample" and not compares else 1 if compares else 1 << channel
    shader.call("%result", VECTOR, name, f"i32 {mask}", *parts, "<8 x i32> %image", "<4 x i32> %sampler", "i1 false",
                "i32 0", "i32 0")

    offset = [vector("ivec", steps)] if steps else []
    setup, value = ("", twin_sample(shape, compares, level, offset)) if action == "sample" else \
        twin_gather(shape, compares, level, offset, channel)
    if value and compares and action == "sample":
        value = f"vec4({value}, 0, 0, 0)"
    if value and prefix:
        value = f"{prefix.replace('i', '')}intBitsToFloat({prefix}vec4({value}))"
    shadow = "Shadow" * len(compares)
    declarations = f"""layout(binding = 2) uniform {prefix}texture{glsl_shape} image;
layout(binding = 3) uniform sampler{shadow} filtering;
#define S {prefix}sampler{glsl_shape}{shadow}(image, filtering)"""
    words = ["nearest" if prefix or rng.random() < 0.25 else "linear", "clamp" if setup else rng.choice(ADDRESSING)]
    rows = [operands(rng, shape) for _ in range(INVOCATIONS)]
    for row in rows:
        row[OFFSETS] = packed
    return shader.program(f"sampling-{seed}", rows, ["--sampler", f"sampler={','.join(words)}", "--seed", str(seed)],
                          ["--format", f"image={texels}"], twin_needs="avoid-level-offsets" * bool(steps),
                          twin=value and twin(declarations, f"{setup} vec4 result = {value};") or "")


def cuda_program(rng, seed, operation, shape):
    """A layer is an integer, and comes first."""
    is_array, is_normalized = shape.startswith("a"), shape == "cube" or rng.random() < 0.5
    dimensions = 3 if shape == "cube" else int(shape[-2])
    places = ["$%d" % (5 + i) for i in range(dimensions)]
    places = ["$9"] * is_array + places
    places += places[-1:] * (len(places) == 3)
    extra = {"tex.level": ", $8", "tex.grad": ", {$7, $8}, {$8, $7}"}.get(operation, "")
    results = "{float, float, float, float}"
    lines = ["define ptx_kernel void @main(ptr %operands, ptr %results, i64 %image) {",
             "%id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()"]
    for n in range(4):
        lines += [f"%p{n} = getelementptr [16 x float], ptr %operands, i32 %id, i32 {n}",
                  f"%f{n} = load float, ptr %p{n}"]
    lines += ["%layer = urem i32 %id, 4",
              f'%texel = call {results} asm "{operation}.{shape}.v4.f32.f32 {{$0, $1, $2, $3}}, '
              f'[$4, {{{", ".join(places)}}}]{extra};", "=f,=f,=f,=f,l,f,f,f,f,r"'
              "(i64 %image, float %f0, float %f1, float %f2, float %f3, i32 %layer)",
              f"%to = getelementptr {results}, ptr %results, i32 %id", f"store {results} %texel, ptr %to", "ret void",
              "}", "declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()", ""]
    unit = "1.0" if is_normalized else f"vec3(textureSize(S, 0){', 1' * (3 - dimensions - is_array)})" \
                                       f".{'xyz'[:dimensions]}"
    at = f"{vector('vec', floats(0, dimensions))} / {unit}"
    at = f"vec{dimensions + 1}({at}, gl_GlobalInvocationID.x % 4)" if is_array else at
    value = {"tex": f"textureLod(S, {at}, 0)", "tex.level": f"textureLod(S, {at}, F(3))",
             "tld4.g": f"textureGather(S, {at}, 1)",
             "tex.grad": f"textureGrad(S, {at}, vec2(F(2), F(3)) / {unit}, vec2(F(3), F(2)) / {unit})"}[operation]
    glsl_shape = "Cube" if shape == "cube" else f"{dimensions}D{'Array' * is_array}"
    scale = 1 if is_normalized else 8
    rows = [[rng.uniform(-1, 1.5) * scale for _ in range(16)] for _ in range(64)]
    words = [rng.choice(["linear", "nearest"]), rng.choice(ADDRESSING if is_normalized else ["clamp", "border"])]
    return Program(f"sampling-{seed}", "\n".join(lines),
                   ["--global", "64", "--local", "64", "--sampler",
                    "image=" + ",".join(words + ["normalized"] * is_normalized)],
                   {"operands": b"".join(struct.pack("<16f", *row) for row in rows), "results": bytes(1024)},
                   prelude='target triple = "nvptx64-nvidia-cuda"\n',
                   twin=twin(f"layout(binding = 2) uniform sampler{glsl_shape} S;", f"vec4 result = {value};"))


def generate(rng, seed):
    """A stride that shares no factor with their number takes a short run through all kinds of operation."""
    if seed % 8 == 7:
        return cuda_program(rng, seed, *CUDA[seed // 8 % len(CUDA)])
    return amd_program(rng, seed, *AMD[(seed - seed // 8) * 101 % len(AMD)])


if __name__ == "__main__":
    main(generate, 72)
