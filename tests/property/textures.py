"""Samples R600's texture targets, with coordinates, levels and gradients that differ between invocations.

The coordinates pass the ends of each axis, and so cross the edges and corners of a cube.
"""

import struct

from harness import Program, main

INVOCATIONS = 256
CUBE_ARRAY = 16
TARGETS = [*range(1, 14), CUBE_ARRAY]
CUBES = {4, 13, CUBE_ARRAY}
RECTANGLES = {5, 8}
LAYER_LANES = {9: 1, 10: 2, 11: 1, 12: 2}
REFERENCE_LANES = {6: 2, 7: 2, 8: 2, 11: 2, 12: 3, 13: 3}
VECTOR = "<4 x float>"


def operations(target):
    """A level has no lane left where the reference takes the last, and cubes take no gradients."""
    has_level = REFERENCE_LANES.get(target) != 3 and target not in RECTANGLES
    has_gradients = target not in CUBES | RECTANGLES
    return ["tex"] + ["txl", "txb"] * has_level + ["txd"] * has_gradients


def coordinate(rng, target):
    lanes = [rng.uniform(-0.5, 1.5) for _ in range(3)] + [rng.uniform(-1, 5)]
    if target in CUBES:
        layer = rng.randrange(3) if target == CUBE_ARRAY else 0
        lanes[:3] = rng.uniform(1, 2), rng.uniform(1, 2), rng.randrange(6) + 8 * layer
    if target in RECTANGLES:
        lanes[:2] = rng.uniform(-2, 18), rng.uniform(-2, 10)
    if target in LAYER_LANES:
        lanes[LAYER_LANES[target]] = rng.uniform(-1, 4)
    if target in REFERENCE_LANES:
        lanes[REFERENCE_LANES[target]] = rng.random()
    return lanes


def gradient(rng):
    return [rng.uniform(-1, 1) / 2**rng.randrange(5) for _ in range(4)]


def generate(rng, seed):
    target = TARGETS[seed % len(TARGETS)]
    declarations = [f"declare void @llvm.R600.store.swizzle({VECTOR}, i32, i32)"]
    lines = [f"define amdgpu_ps void @main({VECTOR} inreg %at, {VECTOR} inreg %across, {VECTOR} inreg %down) {{"]
    for number, operation in enumerate(operations(target)):
        vectors = ["%at", "%across", "%down"] if operation == "txd" else ["%at"]
        declarations.append(f"declare {VECTOR} @llvm.AMDGPU.{operation}({f'{VECTOR}, ' * len(vectors)}i32, i32, i32)")
        operands = "".join(f"{VECTOR} {name}, " for name in vectors)
        lines += [f"%{operation} = call {VECTOR} @llvm.AMDGPU.{operation}({operands}i32 0, i32 0, i32 {target})",
                  f"call void @llvm.R600.store.swizzle({VECTOR} %{operation}, i32 {number}, i32 0)"]
    registers = [coordinate(rng, target) + gradient(rng) + gradient(rng) for _ in range(INVOCATIONS)]
    return Program(f"textures-{seed}", "\n".join(declarations + lines) + "\nret void\n}\n",
                   ["--global", str(INVOCATIONS), "--seed", str(seed), "--address", rng.choice(["repeat", "clamp"]),
                    "--filter", rng.choice(["linear"] * 3 + ["nearest"])],
                   {"input": b"".join(struct.pack("<12f", *each) for each in registers)})


if __name__ == "__main__":
    main(generate, 2 * len(TARGETS))
