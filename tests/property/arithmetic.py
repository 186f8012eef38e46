"""Every operation at one type for each seed, on edge values and random ones, as run-time inputs and as constants."""

import struct

from harness import Program, main

INVOCATIONS = 256
SLOT = 64  # bytes for each operand and result
INTEGERS = ["i1", "i7", "i8", "i16", "i24", "i32", "i33", "i64", "i65", "i96", "i130", "<3 x i32>", "<4 x i1>"]
FLOATS = {"half": (16, 10), "float": (32, 23), "double": (64, 52)}
TYPES = INTEGERS + list(FLOATS)


def edge_integer(rng, bits):
    power = 1 << rng.randrange(bits)
    return rng.choice([0, 1, -1, 1 << bits - 1, power, power - 1, -power, rng.getrandbits(bits),
                       rng.getrandbits(bits), rng.getrandbits(bits) >> rng.randrange(bits)]) % (1 << bits)


def edge_float(rng, bits, fraction_bits):
    top = (1 << bits - 1 - fraction_bits) - 1
    exponent = rng.choice([0, 1, top, top - 1, rng.randrange(top), *(top // 2 + rng.randint(-9, 12) for _ in range(9))])
    return rng.getrandbits(1) << bits - 1 | exponent << fraction_bits | edge_integer(rng, fraction_bits)


def integer_operations(t):
    """Pairs of a result type and the text that computes it from %a, %b and %c."""
    scalar = t.strip("<>").split()[-1]
    bits = int(scalar[1:])

    def shaped(lane):
        return t.replace(scalar, lane)

    def constant(value):
        return f"splat ({scalar} {value})" if t != scalar else value

    setup = [f"%zero = icmp eq {t} %b, zeroinitializer", f"%minus = icmp eq {t} %b, {constant(-1)}",
             f"%bad = or {shaped('i1')} %zero, %minus", f"%d = select {shaped('i1')} %bad, {t} {constant(3)}, {t} %b",
             f"%s = urem {t} %b, {constant(bits)}"]
    operations = [(t, f"{name} {t} %a, %b") for name in "add sub mul and or xor".split()]
    operations += [(t, f"{name} {t} %a, %d") for name in "udiv urem".split() + ["sdiv", "srem"] * (bits > 1)]
    operations += [(t, f"{name} {t} %a, %s") for name in "shl lshr ashr".split()]
    operations += [(shaped("i1"), f"icmp {name} {t} %a, %b") for name in "eq ne ult ule ugt slt sle sge".split()]
    for name in "smin umax sadd.sat uadd.sat ssub.sat usub.sat".split():
        operations.append((t, f"call {t} @llvm.{name}({t} %a, {t} %b)"))
    operations += [(t, f"call {t} @llvm.{name}({t} %a, {t} %s)") for name in ("sshl.sat", "ushl.sat")]
    operations += [(t, f"call {t} @llvm.{name}({t} %a, {t} %b, {t} %c)") for name in ("fshl", "fshr")]
    operations += [(t, f"call {t} @llvm.{name}({t} %a, i1 false)") for name in ("abs", "ctlz", "cttz")]
    for name in ["ctpop", "bitreverse"] + ["bswap"] * (bits % 16 == 0):
        operations.append((t, f"call {t} @llvm.{name}({t} %a)"))
    for name in "sadd uadd ssub usub smul umul".split():
        pair = f"{{{t}, {shaped('i1')}}}"
        operations.append((pair, f"call {pair} @llvm.{name}.with.overflow({t} %a, {t} %b)"))
    for other in {1, 8, 32, 40, 64, 100} - {bits}:
        names = ["trunc"] if other < bits else ["zext", "sext"]
        operations += [(shaped(f"i{other}"), f"{name} {t} %a to {shaped(f'i{other}')}") for name in names]
    operations += [(shaped(to), f"{name} {t} %a to {shaped(to)}") for name in ("uitofp", "sitofp") for to in FLOATS]
    return setup, operations


def float_operations(t):
    operations = [(t, f"{name} {t} %a, %b") for name in "fadd fsub fmul fdiv frem".split()] + [(t, f"fneg {t} %a")]
    operations += [(t, f"{name} {t} {pair}") for name in ("fadd", "fsub", "fmul") for pair in ("%a, 0.0", "0.0, %a")]
    for name in "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split():
        operations.append(("i1", f"fcmp {name} {t} %a, %b"))
    operations += [(t, f"call {t} @llvm.{name}({t} %a)") for name in "fabs floor ceil trunc rint round sqrt".split()]
    for name in "minnum maxnum minimum maximum minimumnum copysign".split():
        operations.append((t, f"call {t} @llvm.{name}({t} %a, {t} %b)"))
    operations += [(t, f"call {t} @llvm.{name}({t} %a, {t} %b, {t} %c)") for name in ("fma", "fmuladd")]
    operations += [(t, f"call {t} @llvm.fma({t} %a, {t} %b, {t} %opposite)"),
                   (t, f"call {t} @llvm.ldexp({t} %a, i32 %n)"), (t, f"call {t} @nextafter({t} %a, {t} %b)"),
                   (f"{{{t}, i32}}", f"call {{{t}, i32}} @llvm.frexp({t} %a)")]
    operations += [("i1", f"call i1 @llvm.is.fpclass({t} %a, i32 {mask})") for mask in (3, 0x1F8, 0x90, 0x155, 0x2A8)]
    for to in ("i8", "i32", "i64", "i128"):
        operations += [(to, f"{name} {t} %a to {to}") for name in ("fptosi", "fptoui")]
        operations += [(to, f"call {to} @llvm.{name}.sat({t} %a)") for name in ("fptosi", "fptoui")]
    for to in FLOATS.keys() - {t}:
        operations.append((to, f"{'fpext' if FLOATS[to] > FLOATS[t] else 'fptrunc'} {t} %a to {to}"))
    setup = [f"%product = fmul {t} %a, %b", f"%opposite = fneg {t} %product", "%n = sub i32 %id, 128"]
    return setup, sorted(operations)


def generate(rng, seed):
    t = TYPES[seed % len(TYPES)]
    setup, operations = float_operations(t) if t in FLOATS else integer_operations(t)

    def operand():
        if t in FLOATS:
            return edge_float(rng, *FLOATS[t]).to_bytes(SLOT, "little")
        if t == "<3 x i32>":
            return struct.pack("<16I", *(edge_integer(rng, 32) for _ in range(16)))
        return edge_integer(rng, 4 if t == "<4 x i1>" else int(t[1:])).to_bytes(SLOT, "little")

    # The second body reads a constant, so the translator folds what the first computes on the device.
    folded = b"".join(operand() for _ in range(3))
    lines = [f"declare {t} @nextafter({t}, {t})", "define void @all(ptr %operands, ptr %results, i32 %id) {"]
    for number, name in enumerate("abc"):
        lines += [f"%at{name} = getelementptr i8, ptr %operands, i32 {SLOT * number}",
                  f"%{name} = load {t}, ptr %at{name}"]
    lines += setup
    for number, (result, text) in enumerate(operations):
        lines += [f"%r{number} = {text}", f"%to{number} = getelementptr i8, ptr %results, i32 {SLOT * number}",
                  f"store {result} %r{number}, ptr %to{number}"]
    row = f"[{len(operations) * SLOT} x i8]"
    lines += ["ret void", "}", f'@folded = constant [{len(folded)} x i8] c"\\{folded.hex(chr(92))}", align {SLOT}',
              "define void @main(ptr %in, ptr %out) {", "%id = call i32 @get_global_id(i32 0)",
              f"%operands = getelementptr [{3 * SLOT} x i8], ptr %in, i32 %id",
              f"%first = getelementptr [2 x {row}], ptr %out, i32 %id, i32 0",
              f"%second = getelementptr [2 x {row}], ptr %out, i32 %id, i32 1",
              "call void @all(ptr %operands, ptr %first, i32 %id)", "call void @all(ptr @folded, ptr %second, i32 125)",
              "ret void", "}"]
    inputs = b"".join(operand() for _ in range(3 * INVOCATIONS))
    # With every buffer set, the check makes one run and does not search for inputs.
    buffers = {"in": inputs, "out": rng.randbytes(2 * len(operations) * SLOT * INVOCATIONS)}
    return Program(f"arithmetic-{seed}", "\n".join(lines) + "\n", ["--global", str(INVOCATIONS)], buffers)


if __name__ == "__main__":
    main(generate, len(TYPES))
