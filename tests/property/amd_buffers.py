"""AMD's buffer operations in each spelling, and its packing instructions, against models in Python and GLSL.

Some accesses lie partly or wholly past the end. Each word of those reads zero or is not written.
"""

import struct

from amd_shaders import INVOCATIONS, VECTOR, Shader, size_of, twin
from harness import main

TYPES = {"f32": "float", "v2f32": "<2 x float>", "v3i32": "<3 x i32>", "v4f32": VECTOR, "i8": "i8", "i16": "i16",
         "v4f16": "<4 x half>"}
FORMS = ["raw.buffer", "struct.buffer", "buffer", "raw.ptr.buffer", "struct.ptr.buffer"]
STRIDE = 32
RECORDS = 100
ATOMICS = {"add": lambda a, b, c: a + b, "sub": lambda a, b, c: a - b, "and": lambda a, b, c: a & b,
           "or": lambda a, b, c: a | b, "xor": lambda a, b, c: a ^ b, "swap": lambda a, b, c: b,
           "umin": lambda a, b, c: min(a, b), "umax": lambda a, b, c: max(a, b),
           "smin": lambda a, b, c: min(a, b, key=lambda x: x ^ 2**31),
           "smax": lambda a, b, c: max(a, b, key=lambda x: x ^ 2**31),
           "inc": lambda a, b, c: 0 if a >= b else a + 1, "dec": lambda a, b, c: b if a == 0 or a > b else a - 1,
           "cmpswap": lambda a, b, c: b if a == c else a}
FORMATS = {"rgba8": "unpackUnorm4x8(a)", "rgba8_snorm": "unpackSnorm4x8(a)", "rg16": "vec4(unpackUnorm2x16(a), 0, 1)",
           "rgba16f": "vec4(unpackHalf2x16(a), unpackHalf2x16(b))", "rg32f": "vec4(uintBitsToFloat(uvec2(a, b)), 0, 1)",
           "rg16i": "intBitsToFloat(ivec4(int(a) << 16 >> 16, int(a) >> 16, 0, 1))"}
PACKING = {"cvt.pknorm.u16": ("float %f", "packUnorm2x16(vec2(F(0), F(1)))"),
           "cvt.pknorm.i16": ("float %f", "packSnorm2x16(vec2(F(0), F(1)))"),
           "cvt.pk.u16": ("i32 %i", "min(uint(I(0)), 65535) | min(uint(I(1)), 65535) << 16"),
           "cvt.pk.i16": ("i32 %i", "uint(clamp(I(0), -32768, 32767) & 65535 | clamp(I(1), -32768, 32767) << 16)")}
DATA = "layout(binding = 2) readonly buffer Data { uint data[]; };"


def open_buffer(form):
    """Word 0 is a record and word 1 an offset in it. The raw forms get their product."""
    descriptor = f"{'ptr addrspace(8)' if '.ptr.' in form else '<4 x i32>'} %data"
    shader = Shader(descriptor.replace(" %", " inreg %") + ", ")
    shader.lines.append(f"%record = mul i32 %i0, {STRIDE}")
    if form == "buffer":
        return shader, [descriptor, "i32 %i0", "i32 %i1", "i1 false", "i1 false"]
    place = ["i32 %record", "i32 %i1"] if form.startswith("raw") else ["i32 %i0", "i32 %i1", "i32 0"]
    return shader, [descriptor, *place, "i32 0"]


def stride_option(form):
    return [] if form.startswith("raw") else ["--format", f"data=:{STRIDE}"]


def pieces(row, size, length):
    """The parts of an access that are in range: where each is in the value, where in the buffer, and its size."""
    start, step = STRIDE * row[0] + row[1], min(size, 4)
    return [(at, start + at, step) for at in range(0, size, step) if start + at + step <= length]


def transfer(rng, seed, form, suffix, stores):
    value_type = TYPES[suffix]
    size = size_of(value_type)
    data = bytearray(rng.randrange(64) for _ in range(STRIDE * RECORDS - 24))
    rows = [[record, rng.randrange(0, 17, min(size, 4)), *(rng.getrandbits(32) & 0x3F3F3F3F for _ in range(4))]
            for record in rng.sample(range(INVOCATIONS), INVOCATIONS)]
    shader, place = open_buffer(form)
    if stores:
        shader.call("%value", value_type, f"raw.buffer.load.{suffix}", "<4 x i32> %operands", "i32 %start", "i32 8",
                    "i32 0")
        shader.call("", "void", f"{form}.store.{suffix}", f"{value_type} %value", *place)
    else:
        shader.call("%value", value_type, f"{form}.load.{suffix}", *place)
    shader.widen("%result", value_type, "%value")
    after, results = bytearray(data), bytearray(16 * INVOCATIONS)
    for number, row in enumerate(rows):
        for at, start, step in pieces(row, size, len(data)):
            results[16 * number + at:16 * number + at + step] = data[start:start + step]
            after[start:start + step] = struct.pack("<4I", *row[2:])[at:at + step]
    return shader.program(f"amd-buffers-{seed}", rows, translation=stride_option(form),
                          buffers={"data": data}, expected={"data": after} if stores else {"results": results})


def atomic(rng, seed, form, operation):
    def word():
        return rng.choice([0, 1, 2, 2**31, 2**32 - 1, rng.getrandbits(32)])
    words = [word() for _ in range(STRIDE * RECORDS // 4)]
    rows = [[record, 4 * rng.randrange(8), word(), word()] for record in range(INVOCATIONS)]
    shader, place = open_buffer(form)
    shader.call("%old", "i32", f"{form}.atomic.{operation}.i32", "i32 %i2", *["i32 %i3"] * (operation == "cmpswap"),
                *(place[:-1] if form == "buffer" else place))
    shader.widen("%result", "i32", "%old")
    after, results = list(words), [0] * 4 * INVOCATIONS
    for record, offset, operand, expected in rows[:RECORDS]:
        index = (STRIDE * record + offset) // 4
        results[4 * record], after[index] = words[index], ATOMICS[operation](words[index], operand, expected) % 2**32

    def pack(items):
        return struct.pack(f"<{len(items)}I", *items)
    return shader.program(f"amd-buffers-{seed}", rows, translation=stride_option(form),
                          buffers={"data": pack(words)}, expected={"data": pack(after), "results": pack(results)})


def formatted(rng, seed, texels):
    """A twin may be an ulp from the shader's own arithmetic, so results go through a coarser grid."""
    shader, place = open_buffer("struct.buffer")
    is_normalized = not texels.endswith(("f", "i"))
    shader.call("%texel" if is_normalized else "%result", VECTOR, "struct.buffer.load.format.v4f32", *place)
    value = FORMATS[texels]
    if is_normalized:
        steps = 127 if "snorm" in texels else 255 if "8" in texels else 65535
        shader.declarations["rint"] = f"declare {VECTOR} @llvm.rint.v4f32({VECTOR})"
        shader.lines += [f"%steps = fmul {VECTOR} %texel, <{', '.join([f'float {steps}.0'] * 4)}>",
                         f"%result = call {VECTOR} @llvm.rint.v4f32({VECTOR} %steps)"]
        value = f"round({value} * {steps})"
    body = f"uint a = data[8 * I(0)], b = data[8 * I(0) + 1]; vec4 result = {value};"
    return shader.program(f"amd-buffers-{seed}", [[rng.randrange(RECORDS)] for _ in range(INVOCATIONS)],
                          translation=["--format", f"data={texels}:{STRIDE}"], twin=twin(DATA, body),
                          buffers={"data": bytes(rng.randrange(256) & 0xBF | 4 for _ in range(STRIDE * RECORDS))})


def packing(rng, seed, name):
    operand, value = PACKING[name]
    shader = Shader("")
    shader.call("%pair", "<2 x i16>", name, f"{operand}0", f"{operand}1")
    shader.widen("%result", "<2 x i16>", "%pair")
    draw = (lambda: rng.randrange(-40, 40) / 31) if "norm" in name else (lambda: rng.randrange(-90000, 90000))
    return shader.program(f"amd-buffers-{seed}", [[draw(), draw()] for _ in range(INVOCATIONS)],
                          twin=twin("", f"vec4 result = uintBitsToFloat(uvec4({value}, 0, 0, 0));"))


CASES = [*[(transfer, FORMS[i % len(FORMS)], suffix, stores)
           for i, (suffix, stores) in enumerate((suffix, stores) for suffix in TYPES for stores in (False, True))],
         *[(atomic, FORMS[i % len(FORMS)], operation) for i, operation in enumerate(ATOMICS)],
         *[(formatted, texels) for texels in FORMATS], *[(packing, name) for name in PACKING]]


def generate(rng, seed):
    build, *arguments = CASES[seed % len(CASES)]
    return build(rng, seed, *arguments)


if __name__ == "__main__":
    main(generate, len(CASES))
