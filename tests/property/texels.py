"""AMD's loads, stores, atomic operations and size queries on images of each shape and format, with GLSL twins.

Some coordinates lie outside, where a load gives zeros and a store does nothing.
"""

import itertools

from amd_shaders import INVOCATIONS, VECTOR, Shader, twin
from harness import main
from sampling import vector

SHAPES = {"1d": ("1D", [100]), "2d": ("2D", [11, 9]), "3d": ("3D", [5, 4, 6]), "1darray": ("1DArray", [20, 5]),
          "2darray": ("2DArray", [7, 5, 3])}
FORMATS = ["rgba32f", "rgba8", "r32ui", "rgba16f", "rgba8i", "r32f", "rgba8_snorm", "rgba16ui", "r32i", "rgba32i",
           "rgba8ui"]
ATOMICS = {"add": "Add(image, at, x)", "sub": "Add(image, at, -x)", "and": "And(image, at, x)",
           "or": "Or(image, at, x)", "xor": "Xor(image, at, x)", "swap": "Exchange(image, at, x)",
           "umin": "Min(image, at, x)", "umax": "Max(image, at, x)", "smin": "Min(image, at, x)",
           "smax": "Max(image, at, x)", "cmpswap": "CompSwap(image, at, y, x)",
           "inc": "Exchange(image, at, old >= x ? 0 : old + 1)",
           "dec": "Exchange(image, at, old == 0 || old > x ? x : old - 1)"}
LEVEL, DATA = 3, 4


def prefix_of(texels):
    return "u" if texels.endswith("ui") else "i" if texels.endswith("i") else ""


def as_floats(prefix, value):
    return f"{prefix.replace('i', '')}intBitsToFloat({value})" if prefix else value


def places(rng, extent):
    """No two inside the image are the same."""
    found = [*itertools.product(*[range(-1, size + 1) for size in extent])]
    rng.shuffle(found)
    return (found + [[-2] * len(extent)] * INVOCATIONS)[:INVOCATIONS]


def load(shader, shape, at, texels, has_level):
    shader.call("%result", VECTOR, f"image.load{'.mip' * has_level}.{shape}.v4f32.i32", "i32 15", *at,
                *[f"i32 %i{LEVEL}"] * has_level, "<8 x i32> %image", "i32 0", "i32 0")
    return as_floats(prefix_of(texels), "texelFetch(image, at, level)")


def measure(shader, shape):
    shader.call("%result", VECTOR, f"image.getresinfo.{shape}.v4f32.i32", "i32 15", f"i32 %i{LEVEL}",
                "<8 x i32> %image", "i32 0", "i32 0")
    ones = ", 1" * (3 - len(SHAPES[shape][1]))
    return f"intBitsToFloat(ivec4(level < levels ? ivec3(size{ones}) : ivec3(0), levels))"


def store(shader, shape, at, texels):
    """It gives what was there before."""
    load(shader, shape, at, texels, False)
    shader.call("%data", VECTOR, "raw.buffer.load.v4f32", "<4 x i32> %operands", "i32 %start", f"i32 {4 * DATA}",
                "i32 0")
    shader.call("", "void", f"image.store.{shape}.v4f32.i32", f"{VECTOR} %data", "i32 15", *at, "<8 x i32> %image",
                "i32 0", "i32 0")
    prefix = prefix_of(texels)
    data = vector(f"{prefix}vec", [f"{'I' if prefix else 'F'}({DATA + i})" for i in range(4)])
    bits = int("".join(filter(str.isdigit, texels)))
    if prefix and bits < 32:
        half = 2**bits // 2
        data = f"min({data}, {2 * half - 1}u)" if prefix == "u" else f"clamp({data}, -{half}, {half - 1})"
    return f"result = {as_floats(prefix, 'imageLoad(image, at)')}; imageStore(image, at, {data});"


def update(shader, shape, at, texels, operation):
    shader.call("%old", "i32", f"image.atomic.{operation}.{shape}.i32.i32", f"i32 %i{DATA}",
                *[f"i32 %i{DATA + 1}"] * (operation == "cmpswap"), *at, "<8 x i32> %image", "i32 0", "i32 0")
    shader.widen("%result", "i32", "%old")
    scalar = "uint" if texels == "r32ui" else "int"
    return (f"{scalar} x = I({DATA}), y = I({DATA + 1}), old = imageLoad(image, at).x; "
            f"result.x = {scalar}BitsToFloat(imageAtomic{ATOMICS[operation]});")


def twin_for(shape, texels, body, is_storage, has_level):
    glsl_shape, extent = SHAPES[shape]
    integers = "int" if len(extent) == 1 else f"ivec{len(extent)}"
    at = f"{integers} at = {vector('ivec', [f'I({axis})' for axis in range(len(extent))])};"
    fits = " && ".join(f"uint(at.{axis}) < uint(size.{axis})" for axis in "xyz"[:len(extent)])
    if is_storage:
        return twin(f"layout(binding = 2, {texels}) uniform {prefix_of(texels)}image{glsl_shape} image;",
                    f"{at} {integers} size = imageSize(image); vec4 result = vec4(0); if ({fits}) {{ {body} }}")
    shifts = ["level"] * len(extent)
    shifts[-1] = "0" if shape.endswith("array") else "level"
    return twin("#extension GL_EXT_samplerless_texture_functions : require\n"
                f"layout(binding = 2) uniform {prefix_of(texels)}texture{glsl_shape} image;",
                f"{at} int level = {f'I({LEVEL})' if has_level else 0}, levels = textureQueryLevels(image); "
                f"{integers} size = max(textureSize(image, 0) >> {vector('ivec', shifts)}, 1); "
                f"bool fits = level < levels && {fits}; vec4 result = {body};")


def data_for(rng, texels):
    if prefix_of(texels):
        return [rng.choice([rng.randrange(128), rng.randrange(-300, 300), rng.getrandbits(31)]) for _ in range(4)]
    return [rng.uniform(-1.2, 1.2) for _ in range(4)]


def generate(rng, seed):
    shape = list(SHAPES)[seed % len(SHAPES)]
    extent = SHAPES[shape][1]
    operations = ["load", "load.mip", "getresinfo", *["store"] * len(FORMATS), *ATOMICS]
    operation = operations[seed % len(operations)]
    texels = "r32i" if operation in ("smin", "smax") else "r32ui" if operation in ATOMICS else \
        FORMATS[seed % len(operations) % len(FORMATS)]
    shader = Shader("<8 x i32> inreg %image, ")
    at = [f"i32 %i{axis}" for axis in range(len(extent))]
    if operation == "store":
        body = store(shader, shape, at, texels)
    elif operation in ATOMICS:
        body = update(shader, shape, at, texels, operation)
    elif operation == "getresinfo":
        body = measure(shader, shape)
    else:
        body = f"fits ? {load(shader, shape, at, texels, operation == 'load.mip')} : vec4(0)"
    spots = places(rng, extent)
    rows = [[*spot, *[0] * (3 - len(spot)), rng.choice([0, 0, 1, 2, 9]), *data_for(rng, texels)] for spot in spots]
    sizes = [extent[0], 1, extent[1]] if shape == "1darray" else extent
    return shader.program(f"texels-{seed}", rows, ["--extent", "image=" + "x".join(map(str, sizes))],
                          ["--format", f"image={texels}"],
                          twin=twin_for(shape, texels, body, operation == "store" or operation in ATOMICS,
                                        operation != "load"))


if __name__ == "__main__":
    main(generate, 54)
