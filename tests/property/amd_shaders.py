"""What the generators of AMD's compute shaders share. Each invocation reads 16 words and writes 4."""

import struct

from harness import Program

INVOCATIONS = 128
OPERANDS = 16
VECTOR = "<4 x float>"
GLSL = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Operands { float operands[]; };
layout(binding = 1) writeonly buffer Results { vec4 results[]; };
#define F(n) operands[16 * gl_GlobalInvocationID.x + n]
#define I(n) floatBitsToInt(F(n))
"""


class Shader:
    """`%f3` is an invocation's fourth word as a float and `%i3` as an integer. In the twin they are F(3) and I(3)."""

    def __init__(self, parameters):
        self.parameters = parameters
        self.lines = ["%first = shl i32 %group, 6", "%id = add i32 %first, %lane", "%start = shl i32 %id, 6"]
        self.declarations = {}
        for n in range(OPERANDS):
            self.call(f"%f{n}", "float", "raw.buffer.load.f32", "<4 x i32> %operands", "i32 %start", f"i32 {4 * n}",
                      "i32 0")
            self.lines.append(f"%i{n} = bitcast float %f{n} to i32")

    def call(self, result, result_type, name, *arguments):
        types = ", ".join(argument.rsplit(" ", 1)[0] for argument in arguments)
        self.declarations[name] = f"declare {result_type} @llvm.amdgcn.{name}({types})"
        self.lines.append(f"{result and result + ' = '}call {result_type} @llvm.amdgcn.{name}({', '.join(arguments)})")

    def widen(self, result, value_type, value):
        """Makes `result` a vector of four floats with the bits of the value in its first lanes."""
        bits = 8 * size_of(value_type)
        self.lines += [f"{result}.bits = bitcast {value_type} {value} to i{bits}",
                       f"{result}.wide = {'zext' if bits < 128 else 'bitcast'} i{bits} {result}.bits to i128",
                       f"{result} = bitcast i128 {result}.wide to {VECTOR}"]

    def program(self, name, rows, options=(), translation=(), **rest):
        """Stores `%result`. Each row has an invocation's operands, as floats and integers."""
        self.lines.append("%end = shl i32 %id, 4")
        self.call("", "void", "raw.buffer.store.v4f32", f"{VECTOR} %result", "<4 x i32> %results", "i32 %end",
                  "i32 0", "i32 0")
        text = "\n".join([f"define amdgpu_cs void @main(<4 x i32> inreg %operands, <4 x i32> inreg %results, "
                          f"{self.parameters}i32 inreg %group, i32 %lane) {{", *self.lines, "ret void", "}",
                          *self.declarations.values(), ""])
        words = [word for row in rows for word in [*row, *[0] * (OPERANDS - len(row))]]
        packed = b"".join(struct.pack("<f", x) if isinstance(x, float) else struct.pack("<I", x % 2**32) for x in words)
        buffers = {"operands": packed, "results": bytes(16 * INVOCATIONS), **rest.pop("buffers", {})}
        roles = ["--parameter", "group=group_id.x", "--parameter", "lane=local_id.x"]
        return Program(name, text, ["--global", str(INVOCATIONS), "--local", "64", *options], buffers,
                       [*roles, *translation], prelude='target triple = "amdgcn--"\n', **rest)


def size_of(value_type):
    *lanes, scalar = value_type.strip("<>").split(" x ")
    return {"half": 2, "float": 4, "i8": 1, "i16": 2, "i32": 4, "i64": 8}[scalar] * int(lanes[0] if lanes else 1)


def twin(declarations, body):
    return f"{GLSL}{declarations}\nvoid main()\n{{\n    {body}\n    results[gl_GlobalInvocationID.x] = result;\n}}\n"
