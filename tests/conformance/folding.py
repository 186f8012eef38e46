"""Holds intrinsics against LLVM's constant folding, on the CPU reference and on Vulkan.

The translator and the reference share the table that says what each name means, so they can be wrong together. Here
`opt` folds each call on operands at the edges of their types, and both sides must then give what it gave.
"""

from __future__ import annotations

import argparse
import itertools
import math
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

OPT, LINK = "opt-22", "llvm-link-22"
LIBDEVICE = Path("/usr/local/cuda/nvvm/libdevice/libdevice.10.bc")
PTX = ["-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_80"]
TARGETS = {"llvm.amdgcn.": ["-mtriple=amdgcn--"], "llvm.nvvm.": PTX, "__nv_": PTX, "": ["-mtriple=x86_64-linux-gnu"]}
MOST_CASES = 1500
MOST_SHOWN = 3

FLOAT_FORMATS = {"half": ("e", 16, 10), "float": ("f", 32, 23), "double": ("d", 64, 52)}
MAGNITUDES = [0, 1e-10, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, 100.75, 65504, 2**23 + 1, 2**31, 2**32, 2**63, 2**64, math.inf]


def is_constant(operand: str) -> bool:
    return " " in operand and not operand.startswith("<")


def lanes(t: str) -> tuple[int, str]:
    vector = re.fullmatch(r"<(\d+) x (\w+)>", t)
    return (int(vector[1]), vector[2]) if vector else (1, t)


@dataclass(frozen=True)
class Call:
    """An operand is a type, which takes many values, or a constant such as `i1 false`."""

    result: str
    name: str
    operands: tuple[str, ...]
    member: int | None = None  # Of a result that is a struct.
    ulps: int = 0
    either_zero: bool = False  # It may give either of two zeros that it has to choose between.

    @property
    def variables(self) -> list[str]:
        return [operand for operand in self.operands if not is_constant(operand)]

    @property
    def scalar(self) -> str:
        return self.result if self.member is None else self.result.strip("{}").split(", ")[self.member]

    def __str__(self) -> str:
        member = "" if self.member is None else f"[{self.member}]"
        return f"{self.name}({', '.join(self.operands)}){member}"


def calls(result: str, names: str, *operands: str, ulps: int = 0, either_zero: bool = False) -> Iterator[Call]:
    """`names` is a prefix, a colon and words, as in `llvm.:floor ceil`. A * in the prefix is the word's place."""
    prefix, words = names.split(":")
    members = range(2) if result.startswith("{") else [None]
    for word, member in itertools.product(words.split(), members):
        name = prefix.replace("*", word) if "*" in prefix else prefix + word
        yield Call(result, name, operands, member, ulps, either_zero)


def llvm_integer_calls(t: str) -> Iterator[Call]:
    yield from calls(t, "llvm.:smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat", t, t)
    yield from calls(f"{{{t}, i1}}", "llvm.*.with.overflow:sadd uadd ssub usub smul umul", t, t)
    yield from calls("i8", "llvm.:scmp ucmp", t, t)
    yield from calls(t, "llvm.:fshl fshr", t, t, t)
    yield from calls(t, "llvm.:abs ctlz cttz", t, "i1 false")
    yield from calls(t, "llvm.:ctpop bitreverse bswap", t)
    for source in FLOAT_FORMATS:
        yield from calls(t, "llvm.:fptosi.sat fptoui.sat", source)


def llvm_float_calls(t: str) -> Iterator[Call]:
    yield from calls(t, "llvm.:fabs floor ceil trunc rint nearbyint round roundeven canonicalize", t)
    yield from calls(t, "llvm.:minnum maxnum", t, t, either_zero=True)
    yield from calls(t, "llvm.:minimum maximum minimumnum maximumnum copysign", t, t)
    yield from calls(t, "llvm.:fma", t, t, t)
    yield from calls(t, "llvm.:ldexp", t, "i32")
    yield from calls(f"{{{t}, i32}}", "llvm.:frexp", t)
    yield from calls(t, "llvm.:sqrt exp exp2 exp10 log log2 log10 sin cos sinh cosh atan", t, ulps=5)
    yield from calls(t, "llvm.:pow", t, t, ulps=16)
    yield from calls(t, "llvm.:powi", t, "i32", ulps=16)
    yield from calls(f"{{{t}, {t}}}", "llvm.:sincos", t, ulps=4)
    for classes in (0x003, 0x204, 0x0F0, 0x03C, 0x140):
        yield from calls("i1", "llvm.:is.fpclass", t, f"i32 {classes}")


def libm_calls(t: str, suffix: str) -> Iterator[Call]:
    yield from calls(t, f"*{suffix}:logb", t)
    yield from calls("i32", f"*{suffix}:ilogb", t)
    yield from calls(t, f"*{suffix}:fmod remainder", t, t)
    yield from calls(t, f"*{suffix}:acos asin tan tanh log1p erf", t, ulps=16)
    yield from calls(t, f"*{suffix}:atan2", t, t, ulps=6)


def amdgcn_calls() -> Iterator[Call]:
    for t in FLOAT_FORMATS:
        yield from calls(t, "llvm.amdgcn.:fract", t)
        yield from calls(t, "llvm.amdgcn.:rcp", t, ulps=3)
        yield from calls("i1", "llvm.amdgcn.:class", t, "i32 615")
    for t in ("half", "float"):
        yield from calls(t, "llvm.amdgcn.:fmed3", t, t, t, either_zero=True)
    yield from calls("float", "llvm.amdgcn.:fmul.legacy", "float", "float")
    yield from calls("float", "llvm.amdgcn.:cubeid cubema cubesc cubetc", "float", "float", "float")
    yield from calls("float", "llvm.amdgcn.:exp2 log", "float", ulps=256)
    yield from calls("<2 x half>", "llvm.amdgcn.:cvt.pkrtz", "float", "float")
    yield from calls("i32", "llvm.amdgcn.:ubfe sbfe", "i32", "i32", "i32")


def nvvm_calls(t: str) -> Iterator[Call]:
    letter = t[0]
    yield from calls(t, f"llvm.nvvm.*.{letter}:floor ceil trunc round saturate", t)
    yield from calls(t, f"llvm.nvvm.*.{letter}:fmin fmax add.rn mul.rn", t, t)
    yield from calls(t, f"llvm.nvvm.*.{letter}:fma.rn", t, t, t)
    yield from calls(t, "llvm.nvvm.:fabs", t)
    if t == "float":
        yield from calls(t, "llvm.nvvm.*.f:fmin.nan fmax.nan", t, t)
        yield from calls(t, "llvm.nvvm.*.f:sqrt", t, ulps=5)
    for word, integer in (("i", "i32"), ("ui", "i32"), ("ll", "i64"), ("ull", "i64")):
        yield from calls(integer, f"llvm.nvvm.{letter}2{word}.:rn rz rm rp", t)


def libdevice_calls(t: str, suffix: str) -> Iterator[Call]:
    yield from calls(t, f"__nv_*{suffix}:fabs floor ceil trunc rint nearbyint round", t)
    yield from calls(t, f"__nv_*{suffix}:fmin fmax fdim", t, t)
    yield from calls("i64", f"__nv_*{suffix}:llrint llround", t)
    for word, integer in (("int", "i32"), ("uint", "i32"), ("ll", "i64"), ("ull", "i64")):
        yield from calls(integer, f"__nv_{t}2{word}_:rn rz rd ru", t)


def libdevice_single_calls() -> Iterator[Call]:
    """Most of a transcendental function does not fold, but its special cases do."""
    t = "float"
    yield from calls(t, "__nv_*f:saturate logb", t)
    yield from calls(t, "__nv_:copysignf nextafterf fadd_rn fmul_rn fmodf remainderf", t, t)
    yield from calls(t, "__nv_:ldexpf", t, "i32")
    yield from calls(t, "__nv_*f:log sin cos tanh cbrt sinpi cospi atan erf log1p expm1 asinh", t, ulps=24)
    yield from calls(t, "__nv_*f:tgamma lgamma", t, ulps=24)
    yield from calls(t, "__nv_*f:pow atan2 hypot", t, t, ulps=24)
    yield from calls(t, "__nv_:int2float_rn uint2float_rn", "i32")
    yield from calls("i32", "__nv_:ilogbf isnanf isinff finitef signbitf", t)
    yield from calls("i32", "__nv_:min max umin umax hadd rhadd uhadd urhadd mul24", "i32", "i32")
    yield from calls("i32", "__nv_:abs clz popc brev", "i32")
    yield from calls("i32", "__nv_:clzll popcll ffsll", "i64")


def all_calls(has_libdevice: bool) -> Iterator[Call]:
    for t in ("i16", "i32", "i64"):
        yield from llvm_integer_calls(t)
    for t in FLOAT_FORMATS:
        yield from llvm_float_calls(t)
    yield from calls("i16", "llvm.vector.reduce.:add mul and or xor smin smax umin umax", "<2 x i16>")
    yield from calls("i16", "llvm.:convert.to.fp16", "float")
    yield from calls("float", "llvm.:convert.from.fp16", "i16")
    yield from amdgcn_calls()
    yield from calls("float", "llvm.nvvm.:i2f.rn ui2f.rn", "i32")
    if has_libdevice:
        yield from libdevice_single_calls()
    for t, suffix in (("float", "f"), ("double", "")):
        yield from libm_calls(t, suffix)
        yield from nvvm_calls(t)
        if has_libdevice:
            yield from libdevice_calls(t, suffix)


def width(t: str) -> int:
    count, element = lanes(t)
    return count * (FLOAT_FORMATS[element][1] if element in FLOAT_FORMATS else int(element[1:]))


def magnitude(t: str, bits: int) -> int:
    return bits & ((1 << width(t) - 1) - 1)


def least_normal(t: str) -> int:
    return 1 << FLOAT_FORMATS[t][2]


def infinity(t: str) -> int:
    return (1 << width(t) - 1) - least_normal(t)


def encode(t: str, number: float) -> int:
    try:
        return int.from_bytes(struct.pack("<" + FLOAT_FORMATS[t][0], float(number)), "little")
    except OverflowError:
        return infinity(t)


def edges(t: str) -> list[int]:
    """Values as bits. There is no signalling NaN, for which LLVM promises little and Vulkan nothing."""
    count, element = lanes(t)
    if count > 1:
        return [sum(bits << lane * width(element) for lane, bits in enumerate(vector))
                for vector in itertools.product(edges(element), repeat=count)]
    top = 1 << width(t) - 1
    if t not in FLOAT_FORMATS:
        small = [0, 1, 2, 7, 31, 32, 33, 150, 0x1234, 0x89ABCDEF76543210, top - 1, top]
        return sorted({sign * value % (2 * top) for value in small for sign in (1, -1)})
    sizes = {encode(t, number) for number in MAGNITUDES} | {1, least_normal(t), infinity(t) - 1}
    sizes |= {encode(t, number) - 1 for number in (0.5, 2**31)}
    return sorted(sign | size for size in sizes for sign in (0, top)) + [encode(t, math.nan)]


def operand_tuples(call: Call) -> list[tuple[int, ...]]:
    """All of them, or else a sample and those made only of zeros, ones, infinity and NaN."""
    tuples = list(itertools.product(*map(edges, call.variables)))
    if len(tuples) <= MOST_CASES:
        return tuples
    specials = [[encode(t, x) for x in (0.0, -0.0, 1, -1, math.inf, math.nan)] if t in FLOAT_FORMATS else [0, 1]
                for t in call.variables]
    return sorted({*itertools.product(*specials), *random.Random(0).sample(tuples, MOST_CASES)})


def is_left_open(call: Call, operands: tuple[int, ...]) -> bool:
    """Where what LLVM folds to is only one of the lawful results."""
    sizes, t = list(map(magnitude, call.variables, operands)), call.variables[0]
    if call.name == "llvm.amdgcn.fmed3":  # Its rules for an infinity and a NaN differ, and the earlier operand's wins.
        return infinity(t) in sizes and max(sizes) > infinity(t)
    return call.name == "llvm.amdgcn.log" and 0 < sizes[0] < least_normal(t)  # It flushes, as any device may.


def instructions(call: Call, words: list[str]) -> str:
    """Takes the operands from these i64 values, and leaves the result's bits in the i64 %bits."""
    lines, arguments, remaining = [], [], iter(words)
    for index, t in enumerate(call.operands):
        if not is_constant(t):
            narrow = "trunc" if width(t) < 64 else "bitcast"
            lines += [f"%n{index} = {narrow} i64 {next(remaining)} to i{width(t)}",
                      f"%x{index} = bitcast i{width(t)} %n{index} to {t}"]
        arguments.append(t if is_constant(t) else f"{t} %x{index}")
    lines.append(f"%result = call {call.result} @{call.name}({', '.join(arguments)})")
    value, integer = "%result", f"i{width(call.scalar)}"
    if call.member is not None:
        lines.append(f"%member = extractvalue {call.result} %result, {call.member}")
        value = "%member"
    lines += [f"%integer = bitcast {call.scalar} {value} to {integer}",
              f"%bits = {'bitcast' if integer == 'i64' else 'zext'} {integer} %integer to i64"]
    return "\n".join(lines)


def declaration(call: Call) -> str:
    """LLVM's reader adds an intrinsic's type suffixes, and ours does without them."""
    types = [t.split()[0] if is_constant(t) else t for t in call.operands]
    return f"declare {call.result} @{call.name}({', '.join(types)})\n"


def run(*command: str | Path, text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stderr.strip()[:500]}")
    return done.stdout


def fold(call: Call, libdevice: Path) -> dict[tuple[int, ...], int]:
    """The bits of each result that LLVM folds to a number, by operands."""
    tuples = [operands for operands in operand_tuples(call) if not is_left_open(call, operands)]
    text = declaration(call) + "".join(
        f"define i64 @case{number}() {{\n{instructions(call, [str(bits) for bits in operands])}\nret i64 %bits\n}}\n"
        for number, operands in enumerate(tuples))
    passes = "-passes=instsimplify,instcombine<no-verify-fixpoint>"
    if call.name.startswith("__nv_"):
        text, passes = run(LINK, "-S", "--only-needed", "-", libdevice, text=text), "-O2"
    target = next(options for prefix, options in TARGETS.items() if call.name.startswith(prefix))
    # A call that may set errno stays, in front of its folded result.
    folded = re.findall(r"@case(\d+)\(\).*\n(?: .*\n)*? +ret i64 (-?\d+)\n", run(OPT, "-S", passes, *target, text=text))
    return {tuples[int(number)]: int(bits) % 2**64 for number, bits in folded}


def kernel(call: Call) -> str:
    """The operands come from memory, so that the device computes each result."""
    count = len(call.variables)
    loads = "".join(f"%at{i} = getelementptr [{count} x i64], ptr %in, i32 %id, i32 {i}\n"
                    f"%word{i} = load i64, ptr %at{i}, align 8\n" for i in range(count))
    return (f"{declaration(call)}declare i32 @get_global_id(i32)\ndefine void @main(ptr %in, ptr %out) {{\n"
            f"%id = call i32 @get_global_id(i32 0)\n{loads}{instructions(call, [f'%word{i}' for i in range(count)])}\n"
            "%to = getelementptr i64, ptr %out, i32 %id\nstore i64 %bits, ptr %to, align 8\nret void\n}\n")


def execute(call: Call, tuples: list[tuple[int, ...]], side: str, programs: Path) -> list[int]:
    with tempfile.TemporaryDirectory() as scratch:
        source, inputs, outputs = (Path(scratch, name) for name in ("call.ll", "in.bin", "out.bin"))
        source.write_text(kernel(call))
        inputs.write_bytes(b"".join(struct.pack("<Q", bits) for operands in tuples for bits in operands))
        run(programs / "ll2spv-run", source, "--on", side, "--global", str(len(tuples)), "--set", f"in=@{inputs}",
            "--set", f"out=zeros:{8 * len(tuples)}", "--save", f"out={outputs}")
        return [bits for bits, in struct.iter_unpack("<Q", outputs.read_bytes())]


def agrees(call: Call, expected: int, actual: int) -> bool:
    t = call.scalar
    element = lanes(t)[1]
    if element != t:
        lane, mask = replace(call, result=element), 2 ** width(element) - 1
        return all(agrees(lane, expected >> shift & mask, actual >> shift & mask)
                   for shift in range(0, width(t), width(element)))
    if t not in FLOAT_FORMATS or expected == actual:
        return expected == actual
    size, other = magnitude(t, expected), magnitude(t, actual)
    if size > infinity(t):
        return other > infinity(t)
    if size == 0:
        return other == 0 and call.either_zero
    return size < infinity(t) and abs(expected - actual) <= call.ulps


def may_be_flushed(call: Call, operands: tuple[int, ...], expected: int) -> bool:
    """Vulkan may take a subnormal float or double for zero, also among a routine's smaller terms."""
    least_safe = 2 if call.ulps else 1
    values = [*zip(call.variables, operands), (call.scalar, expected)]
    return any(t in ("float", "double") and 0 < magnitude(t, bits) < least_safe * least_normal(t)
               for t, bits in values)


def show(t: str, bits: int) -> str:
    if t not in FLOAT_FORMATS:
        return hex(bits)
    return repr(struct.unpack("<" + FLOAT_FORMATS[t][0], bits.to_bytes(width(t) // 8, "little"))[0])


def differences(call: Call, folded: dict[tuple[int, ...], int], programs: Path) -> Iterator[str]:
    for side in ("cpu", "vulkan"):
        results = execute(call, list(folded), side, programs)
        wrong = [f"on {side}, {', '.join(map(show, call.variables, operands))} gives {show(call.scalar, actual)}, "
                 f"not {show(call.scalar, expected)}"
                 for (operands, expected), actual in zip(folded.items(), results)
                 if not agrees(call, expected, actual)
                 and not (side == "vulkan" and may_be_flushed(call, operands, expected))]
        yield from wrong[:MOST_SHOWN]
        if len(wrong) > MOST_SHOWN:
            yield f"on {side}, {len(wrong) - MOST_SHOWN} more differ"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder of ll2spv-run")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the calls whose text matches")
    parser.add_argument("--libdevice", type=Path, default=LIBDEVICE, help="CUDA's device library, as bitcode")
    options = parser.parse_args()
    if not options.libdevice.exists():
        print(f"the __nv_ functions are left out: there is no {options.libdevice}")
    chosen = [call for call in all_calls(options.libdevice.exists()) if re.search(options.only, str(call))]
    failures = values = 0
    for call in chosen:
        try:
            folded = fold(call, options.libdevice)
            problems = list(differences(call, folded, options.bin)) if folded else [f"{OPT} folds none of its cases"]
            values += len(folded)
        except RuntimeError as error:
            problems = [str(error)]
        for problem in problems:
            print(f"{call}: {problem}", flush=True)
        failures += bool(problems)
    print(f"{len(chosen) - failures} of {len(chosen)} calls agree with {OPT}, on {values} folded values")
    return int(failures > 0 or not chosen)


if __name__ == "__main__":
    sys.exit(main())
