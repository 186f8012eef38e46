"""Every transcendental function in float and double, within OpenCL's bounds of the host's libm."""

import math
import re
import struct
from pathlib import Path

from harness import Program, main

TABLE = Path(__file__).resolve().parents[2] / "translator/builtins/math.def"
FUNCTIONS = re.findall(r'^MATH\(\w+, "(\w+)", \{(.*?)\}', TABLE.read_text(), re.M)
GROUPS = 4
INVOCATIONS = 512
SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -3.0, math.inf, -math.inf, math.nan]


def operand(rng):
    if rng.random() < 0.15:
        return rng.choice(SPECIAL)
    if rng.random() < 0.2:  # Reducing an angle loses the most beside a multiple of a right angle.
        return rng.getrandbits(rng.randint(1, 30)) * math.pi / 2
    return rng.uniform(-1, 1) * rng.choice([1e-20, 1e-3, 1, 1, 4, 30, 170, 1e4, 1e30])


def generate(rng, seed):
    t, letter = [("float", "f"), ("double", "d")][seed % 2]
    functions = FUNCTIONS[seed // 2 % GROUPS::GROUPS]
    declarations = []
    lines = ["define void @main(ptr %in, ptr %out) {", "%id = call i32 @get_global_id(i32 0)",
             f"%first = getelementptr [2 x {t}], ptr %in, i32 %id", f"%second = getelementptr {t}, ptr %first, i32 1",
             f"%x = load {t}, ptr %first", f"%y = load {t}, ptr %second", "%k = urem i32 %id, 13", "%n = sub i32 %k, 6"]
    for number, (name, operands) in enumerate(functions):
        mangled, arguments = {"OPERAND_FLOAT": (letter, f"{t} %x"),
                              "OPERAND_FLOAT, OPERAND_FLOAT": (2 * letter, f"{t} %x, {t} %y"),
                              "OPERAND_FLOAT, OPERAND_INTEGER": (letter + "i", f"{t} %x, i32 %n")}[operands]
        symbol = f"@_Z{len(name)}{name}{mangled}"
        declarations.append(f"declare {t} {symbol}({arguments})")
        lines += [f"%r{number} = call {t} {symbol}({arguments})",
                  f"%to{number} = getelementptr [{INVOCATIONS} x {t}], ptr %out, i32 {number}, i32 %id",
                  f"store {t} %r{number}, ptr %to{number}"]
    inputs = b"".join(struct.pack(letter, operand(rng)) for _ in range(2 * INVOCATIONS))
    text = "\n".join(declarations + lines) + "\nret void\n}\n"
    return Program(f"maths-{seed}", text, ["--global", str(INVOCATIONS)], {"in": inputs})


if __name__ == "__main__":
    main(generate, 2 * GROUPS)
