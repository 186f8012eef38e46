"""nvcuda::wmma beside a product that is computed here. Small whole numbers keep every order of summing exact."""

import random
import struct
from typing import NamedTuple

from support import CommandTest

CODES = {"f16": "e", "f32": "f", "tf32": "f", "f64": "d", "s8": "b", "u8": "B", "s32": "i"}
REGISTERS = {"f16": "<2 x half>", "f32": "float", "f64": "double"}
PADDING = 16
LARGEST = 2**31 - 1


class Matrix(NamedTuple):
    letter: str
    type: str
    layout: str
    rows: int
    columns: int
    padding: int

    def stride(self):
        return (self.columns if self.layout == "row" else self.rows) + self.padding

    def pack(self, number_at):
        lines = self.rows if self.layout == "row" else self.columns
        places = [(i, j) if self.layout == "row" else (j, i) for i in range(lines) for j in range(self.stride())]
        numbers = [number_at(i, j) if i < self.rows and j < self.columns else 0 for i, j in places]
        if self.type == "bf16":
            return b"".join(struct.pack("<f", number)[2:] for number in numbers)
        return struct.pack(f"<{len(numbers)}{CODES[self.type]}", *numbers)

    def registers(self):
        size = struct.calcsize(CODES.get(self.type, "h"))
        is_repeated = self.type == "f16" and self.letter in "ab"
        return [REGISTERS.get(self.type, "i32")] * (
            8 if is_repeated else self.rows * self.columns * size // (32 * max(size, 4)))

    def fragment(self):
        registers = self.registers()
        return "{" + ", ".join(registers) + "}" if len(registers) > 1 else registers[0]


def kernel(shape, product, a, b, c, d):
    body, declarations = [], []

    def call(result, type, name, arguments):
        name = f"@llvm.nvvm.wmma.{shape}.{name}"
        declarations.append(f"declare {type} {name}({', '.join(argument[0] for argument in arguments)})")
        body.append(f"{result} call {type} {name}({', '.join(' '.join(argument) for argument in arguments)})")

    def members(matrix):
        whole, registers = f"%{matrix.letter}.whole", matrix.registers()
        if len(registers) == 1:
            return [(registers[0], whole)]
        body.extend(f"{whole}{i} = extractvalue {matrix.fragment()} {whole}, {i}" for i in range(len(registers)))
        return [(type, f"{whole}{i}") for i, type in enumerate(registers)]

    def access(result, type, verb, matrix, values):
        name = f"{verb}.{matrix.letter}.{matrix.layout}{'.stride' if matrix.padding else ''}.{matrix.type}.p0"
        stride = [("i32", str(matrix.stride()))] if matrix.padding else []
        call(result, type, name, [("ptr", f"%{matrix.letter}"), *values, *stride])

    for matrix in (a, b, c):
        access(f"%{matrix.letter}.whole =", matrix.fragment(), "load", matrix, [])
    call("%d.whole =", d.fragment(), f"mma.{a.layout}.{b.layout}.{product}", members(a) + members(b) + members(c))
    access("", "void", "store", d, members(d))
    return "\n".join(['target triple = "nvptx64-nvidia-cuda"',
                      "define ptx_kernel void @main(ptr %a, ptr %b, ptr %c, ptr %d) {", *body, "ret void\n}",
                      *declarations])


class Matrices(CommandTest):
    def multiply(self, m, n, k, product, types, layouts, padding=PADDING, bias=0):
        sizes = [(m, k), (k, n), (m, n), (m, n)]
        matrices = [Matrix(*parts, *size, padding)
                    for *parts, size in zip("abcd", types.split(), layouts.split(), sizes)]
        generator = random.Random(1)
        least = 200 if matrices[0].type == "u8" else -5
        a, b, c = ([[generator.randrange(least, least + 11) + offset for _ in range(columns)] for _ in range(rows)]
                   for (rows, columns), offset in zip(sizes, (0, 0, bias)))
        for matrix, numbers in zip(matrices, (a, b, c)):
            self.write(matrix.letter, matrix.pack(lambda i, j: numbers[i][j]))
        expected = matrices[3].pack(lambda i, j: min(c[i][j] + sum(a[i][x] * b[x][j] for x in range(k)), LARGEST))
        self.write("input.ll", kernel(f"m{m}n{n}k{k}", product, *matrices))
        self.command("ll2spv-run", "input.ll", "--global", "32", "--local", "32", "--set", "a=@a", "--set", "b=@b",
                     "--set", "c=@c", "--set", f"d=zeros:{len(expected)}", "--save", "d=d.bin")
        self.assertEqual((self.folder / "d.bin").read_bytes(), expected)

    def test_halves(self):
        self.multiply(8, 32, 16, "f16.f32", "f16 f16 f32 f16", "row col col row")

    def test_bfloats(self):
        self.multiply(16, 16, 16, "bf16", "bf16 bf16 f32 f32", "col row row col", padding=0)

    def test_tf32(self):
        self.multiply(16, 16, 8, "tf32", "tf32 tf32 f32 f32", "row row row row")

    def test_doubles(self):
        self.multiply(8, 8, 4, "f64", "f64 f64 f64 f64", "col col row row")

    def test_signed_bytes_that_saturate(self):
        self.multiply(32, 8, 16, "s8.satfinite", "s8 s8 s32 s32", "row col row col", bias=LARGEST - 5)

    def test_unsigned_bytes(self):
        self.multiply(8, 32, 16, "u8", "u8 u8 s32 s32", "row col row row")

    def test_a_fault_is_placed_at_its_call(self):
        matrices = [Matrix(letter, "s32" if letter in "cd" else "u8", "row", 16, 16, 0) for letter in "abcd"]
        self.write("input.ll", kernel("m16n16k16", "u8", *matrices))
        done = self.command("ll2spv-run", "input.ll", "--on", "cpu", "--set", "b=zeros:16", status=4)
        self.assertRegex(done.stderr, b"^input.ll:4:.* is outside 'b'")

    def test_too_many_products_are_refused(self):
        product = "{double, double} @llvm.nvvm.wmma.m8n8k4.mma.row.col.f64(" + ", ".join(["double %x"] * 4) + ")\n"
        source = ("define void @some(double %x) {\n" + f"call {product}" * 64 + "ret void\n}\n"
                  "define ptx_kernel void @main(double %x) {\n" + "call void @some(double %x)\n" * 33 +
                  f"ret void\n}}\ndeclare {product.replace(' %x', '')}")
        self.assertIn("input.ll:2:1: error: this entry passes the limit of 2048 matrix", self.refusal(source))

    def test_other_forms_are_refused(self):
        matrices = [Matrix(letter, "f64", "row", 8, 4 if letter in "ab" else 8, 0) for letter in "abcd"]
        for shape, product in (("m8n8k4", "rz.f64"), ("m8n8k32", "f64"), ("m16n16k16", "f64"), ("m8n8k4", "f32")):
            with self.subTest(shape + product):
                self.assertRegex(self.refusal(kernel(shape, product, *matrices)), "@llvm.nvvm.wmma.* is not supported")
        matrices = [Matrix(*pair, "row", 16, 16, 0) for pair in zip("abcd", ("f16", "f16", "f32", "s32"))]
        self.assertIn("is not supported", self.refusal(kernel("m16n16k16", "s32.f32", *matrices)))
