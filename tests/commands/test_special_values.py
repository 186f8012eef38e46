"""Strict code must not depend on what a driver happens to give where Vulkan promises nothing.

Each module is rewritten to behave as the worst lawful driver would, and must still agree with the CPU reference.
"""

import itertools
import math
import re
import struct
import subprocess

from support import CommandTest

NUMBERS = [sign * size for size in (0.0, 0.25, 0.5, 1.0, 2.5, 200.0, 3e9, 3e38, math.inf) for sign in (1, -1)]
PAIRS = list(itertools.product([*NUMBERS, math.nan], repeat=2))

# In these T is the type, and the operands are %x and %y. A call needs only its name and operands.
EXACT = [
    *(f"llvm.{name} %x" for name in "fabs floor ceil trunc rint round sqrt amdgcn.rsq amdgcn.fract".split()),
    *(f"llvm.{name} %x %y" for name in "minnum maxnum nvvm.fmin nvvm.fmax".split()),
    "llvm.maxnum %x 1.0", "llvm.minnum -0.0 %x", "llvm.nvvm.fmax %x 0.0", "llvm.nvvm.fmin %x 0.0",
    "llvm.nvvm.saturate %x", "llvm.fmuladd %x %y %y", "llvm.amdgcn.fmed3 %x %y 1.0",
    "nnan llvm.maxnum %x %y", "ninf llvm.floor %x", "nsz llvm.sqrt %x", "nnan ninf llvm.ceil %x",
]
HARDWARE = [*(f"afn llvm.{name} %x" for name in "exp exp2 log log2 sin cos".split()), "afn llvm.pow %x %y"]
LIBRARY = ["llvm.exp %x", "llvm.log %x", "llvm.sin %x", "llvm.pow %x %y", "hypot %x %y", "asin %x"]

# What is known of one step's result, or of its uses, decides how the next is guarded.
CHAINS = [
    ["fmul T %x, %x", "llvm.fmuladd %y %y %", "llvm.sqrt %"],
    ["fmul T %x, %y", "llvm.fabs %", "llvm.amdgcn.rsq %"],
    ["llvm.maxnum %x -0.5", "llvm.minnum % 0.5", "llvm.ceil %", "fdiv T 1.0, %"],
    ["llvm.maxnum %x %y", "llvm.minnum % 2.0", "llvm.sqrt %"],
    ["llvm.minnum %x 2.0", "llvm.maxnum % 1.0", "fmul T %, %y", "llvm.floor %"],
    ["llvm.trunc %x", "fneg T %", "fmul T %, %y"],
    ["llvm.fabs %x", "fsub T %, %y", "llvm.rint %", "llvm.maxnum % %y"],
    ["uitofp i32 %id to T", "fsub T %, 3.0", "llvm.sqrt %"],
    ["uitofp i32 %id to T", "llvm.fmuladd % -0.25 0.5", "llvm.trunc %"],
    ["fptosi T %x to i32", "sitofp i32 % to T"],
    ["fptoui T %x to i32", "uitofp i32 % to T"],
]

SHADER = """declare float @llvm.FUNCTION.f32(float)
define amdgpu_ps <2 x float> @main(float %x) {
  %y = call float @llvm.FUNCTION.f32(float %x)
  %both = insertelement <2 x float> <float 1.0, float 1.0>, float %y, i32 0
  ret <2 x float> %both
}
"""

FLOAT_TYPE = re.compile(r"%(v\d)?(float|double)")


def instruction(step, t, declarations):
    if re.search(r"\bT\b", step):
        return re.sub(r"\bT\b", t, step)
    words = step.split()
    at = next(index for index, word in enumerate(words) if word not in ("nnan", "ninf", "nsz", "afn", "fast"))
    operands = words[at + 1:]
    declarations.add(f"declare {t} @{words[at]}({', '.join([t] * len(operands))})\n")
    return f"call {' '.join(words[:at])} {t} @{words[at]}({', '.join(f'{t} {x}' for x in operands)})"


def kernel(t, chains):
    """Stores the last result of each chain. A % by itself is the result of the step before."""
    declarations = {"declare i32 @get_global_id(i32)\n"}
    lines = ["%id = call i32 @get_global_id(i32 0)"]
    for index, name in enumerate("xy"):
        lines += [f"%at.{name} = getelementptr [2 x {t}], ptr %in, i32 %id, i32 {index}",
                  f"%{name} = load {t}, ptr %at.{name}"]
    for number, chain in enumerate(chains):
        for index, step in enumerate(chain):
            text = re.sub(r"%(?!\w)", f"%r{number}.{index - 1}", instruction(step, t, declarations))
            lines.append(f"%r{number}.{index} = {text}")
        lines += [f"%to{number} = getelementptr [{len(PAIRS)} x {t}], ptr %out, i32 {number}, i32 %id",
                  f"store {t} %r{number}.{len(chain) - 1}, ptr %to{number}"]
    body = "\n".join(lines)
    return "".join(sorted(declarations)) + f"define void @main(ptr %in, ptr %out) {{\n{body}\nret void\n}}\n"


class Saboteur:
    """Rewrites the disassembly of a module whose floats are scalars.

    An extended instruction gives a wrong number if an operand or its result is not finite, and the other zero for a
    zero. A conversion that is out of range is undefined behaviour, so it spoils every float that is stored after it.
    """

    def __init__(self, assembly):
        self.types = dict(re.findall(r"(%\w+) = Op\w+ (%\w+)", assembly))
        self.constants = {}
        self.lines = []
        for line in assembly.splitlines():
            self.rewrite(line, *line.split())

    def text(self):
        header = [f"{name} = OpConstant {t} {number}" for (t, number), name in self.constants.items()]
        header += ["%sound = OpConstantFalse %bool", "%flag = OpTypePointer Private %bool",
                   "%is_spoilt = OpVariable %flag Private %sound"]
        start = next(index for index, line in enumerate(self.lines) if " OpFunction " in line)
        return "\n".join(self.lines[:start] + header + self.lines[start:])

    def constant(self, t, number):
        return self.constants.setdefault((t, number), f"%number{len(self.constants)}")

    def emit(self, *words):
        name = f"%hostile{len(self.lines)}"
        self.lines.append(" ".join([name, "=", *words]))
        return name

    def rewrite(self, line, *words):
        if words[2:3] == ("OpExtInst",) and FLOAT_TYPE.fullmatch(words[3]):
            self.extended(words[0], words[3], self.emit(*words[2:]), words[6:])
        elif words[2:3] in (("OpConvertFToS",), ("OpConvertFToU",)):
            self.conversion(words[4], words[2] == "OpConvertFToS", 64 if "long" in words[3] else 32)
            self.lines.append(line)
        elif words[:1] == ("OpStore",) and FLOAT_TYPE.fullmatch(t := self.types.get(words[2], "")):
            value = self.emit("OpSelect", t, self.emit("OpLoad %bool %is_spoilt"), self.constant(t, 77), words[2])
            self.lines.append(f"OpStore {words[1]} {value}")
        else:
            self.lines.append(line)

    def extended(self, name, t, result, operands):
        is_zero = self.emit("OpFOrdEqual %bool", result, self.constant(t, 0))
        value = self.emit("OpSelect", t, is_zero, self.emit("OpFNegate", t, result), result)
        for x, test in itertools.product([result, *operands], ["OpIsNan", "OpIsInf"]):
            value = self.emit("OpSelect", t, self.emit(test, "%bool", x), self.constant(t, 77), value)
        self.lines.append(f"{name} = OpCopyObject {t} {value}")

    def conversion(self, x, is_signed, bits):
        t, limit = self.types[x], 2.0 ** (bits - is_signed)
        is_spoilt = self.emit("OpLoad %bool %is_spoilt")
        below = ("OpFUnordLessThan", -limit) if is_signed else ("OpFUnordLessThanEqual", -1)
        for test, bound in (below, ("OpFUnordGreaterThanEqual", limit)):
            is_spoilt = self.emit("OpLogicalOr %bool", is_spoilt, self.emit(test, "%bool", x, self.constant(t, bound)))
        self.lines.append(f"OpStore %is_spoilt {is_spoilt}")


class SpecialValues(CommandTest):
    def assemble(self, assembly):
        subprocess.run(["spirv-as", "--target-env", "vulkan1.1", "-", "-o", self.folder / "hostile.spv"],
                       input=assembly, text=True, check=True)

    def check(self, t, chains, *options, status=0):
        self.assemble(Saboteur(self.assembly(kernel(t, chains), *options)).text())
        self.write("in.bin", b"".join(struct.pack("<2" + t[0], *pair) for pair in PAIRS))
        self.command("ll2spv-run", "input.ll", "--module", "hostile.spv", "--global", str(len(PAIRS)),
                     "--set", "in=@in.bin", status=status)

    def extended_instructions(self, *chain):
        """Their names, and the number of selects around them."""
        assembly = self.assembly(kernel("float", [chain]))
        return re.findall(r"OpExtInst %float %\w+ (\w+)", assembly), assembly.count("OpSelect ")

    def test_exact_operations(self):
        for t in ("float", "double"):
            with self.subTest(t):
                self.check(t, [[step] for step in EXACT] + CHAINS)

    def test_hardware_functions_in_a_kernel(self):
        self.check("float", [[step] for step in HARDWARE])

    def test_library_routines(self):
        self.check("float", [[step] for step in LIBRARY])

    def test_an_unguarded_module_fails(self):
        for step in ("llvm.maxnum %x %y", "llvm.floor %x", "afn llvm.exp2 %x"):
            with self.subTest(step):
                self.check("float", [[step]], "--fast-math", status=3)

    def test_a_shader_is_only_held_to_finite_values(self):
        for function, operand, status in (("exp2", "nan", 0), ("log2", "0", 0), ("exp2", "2", 3), ("log2", "3", 3)):
            with self.subTest(f"{function}({operand})"):
                assembly = self.assembly(SHADER.replace("FUNCTION", function))
                self.assemble(assembly.replace(f" {function.title()} ", " Cosh "))
                self.command("ll2spv-run", "input.ll", "--module", "hostile.spv", "--global", "1",
                             "--set", f"x=f32:{operand}", status=status)

    def test_no_guard_where_none_is_needed(self):
        self.assertEqual(self.extended_instructions("fast llvm.maxnum %x %y"), (["NMax"], 0))
        self.assertEqual(self.extended_instructions("nnan ninf nsz llvm.fmuladd %x %y %y"), (["Fma"], 0))
        self.assertEqual(self.extended_instructions("uitofp i32 %id to T", "llvm.maxnum % 1.0", "llvm.sqrt %"),
                         (["NMax", "Sqrt"], 0))
        self.assertEqual(self.extended_instructions("uitofp i32 %id to T", "llvm.sqrt %", "fadd T %, 1.0"),
                         (["Sqrt"], 0))
        self.assertEqual(self.extended_instructions("llvm.maxnum %x 0.0"), ([], 1))

    def test_doubles_need_no_wide_integers(self):
        steps = ["llvm.fabs %x", "llvm.floor %x", "llvm.sqrt %x", "llvm.nvvm.fmin %x %y"]
        self.assertNotIn("Int64", self.assembly(kernel("double", [[step] for step in steps])))

    def test_nothing_is_merged_across_a_fence(self):
        chain = ["fadd fast T %x, %y", "llvm.arithmetic.fence %", "fsub fast T %, %y"]
        self.assertEqual(self.assembly(kernel("float", [chain]), "--fast-math").count("NoContraction"), 2)
        self.assertNotIn("NoContraction", self.assembly(kernel("float", [chain[::2]]), "--fast-math"))
