"""Random loops over 64-bit counters, which the translator does in 32 bits wherever it can bound them.

Starts and limits lie near the edges of 32 bits, and limits may change between trips. Each trip hashes expressions
of the counter that just fit 32 bits if its bounds are right, and a second counter ends the loops that run on.
"""

import struct

from harness import Program, main

LOOPS = 24
FUEL = 24
EDGES = [0, 0, 0, 1, 5, 8, -1, -6, 2**31 - 9, 2**31 - 1, 2**31, 2**32 - 7, 2**32, -2**31, -2**31 + 4]
PREDICATES = ["ne", "slt", "sle", "ult", "ule", "sgt", "ugt", "eq"]


def mostly(rng, usual, others):
    """The bounds are subtle only near the usual loop, so each choice leaves it now and then."""
    return usual if rng.random() < 0.7 else rng.choice(others)


def operand(rng, lines, name, constant):
    """A constant, or an input that is known to fit some range."""
    if rng.random() < 0.75:
        lines.append(f"{name} = add i64 0, {constant}")
        return
    lines += [f"{name}.index = add i32 %id, {rng.randrange(64)}",
              f"{name}.place = getelementptr i32, ptr %in, i32 {name}.index",
              f"{name}.word = load i32, ptr {name}.place",
              f"{name}.low = and i32 {name}.word, {rng.choice([7, 15, -1, 2**31 - 1])}",
              f"{name} = {rng.choice(['zext', 'sext'])} i32 {name}.low to i64"]


def use(rng, name, counter):
    operation, constant = mostly(rng, ("shl", 29), [("mul", 2**28 - 1), ("add", 2**31 - 12), ("add", 2**32 - 12),
                                                    ("sub", 3), ("lshr", 1), ("ashr", 2), ("udiv", 3)])
    return [f"{name}.use = {operation} i64 {counter}, {constant}", f"{name}.scaled = mul i64 {name}.hash, 1000003",
            f"{name}.sum = add i64 {name}.scaled, {name}.use"]


def loop(rng, number):
    n = f"%l{number}"
    lines = []
    is_small = rng.random() < 0.6
    for part, small in (("start", 0), ("first", rng.randint(5, 7)), ("second", 1)):
        operand(rng, lines, f"{n}.{part}", small if is_small else rng.choice(EDGES))
    guard = mostly(rng, None, [(f"{n}.start", f"{n}.first"), (f"{n}.first", 0), (f"{n}.first", f"{n}.start")])
    enters = f"icmp {rng.choice(PREDICATES)} i64 {guard[0]}, {guard[1]}" if guard else "or i1 true, true"
    lines += [f"{n}.enters = {enters}",
              f"{n}.slot = getelementptr [{LOOPS} x i64], ptr %out, i32 %id, i32 {number}",
              f"br label {n}.before", f"l{number}.before:", f"store i64 1, ptr {n}.slot",
              f"br i1 {n}.enters, label {n}.head, label {n}.after", f"l{number}.head:"]
    phis = [f"{n}.limit = phi i64 [{n}.first, {n}.before], [{n}.{mostly(rng, 'second', ['first'])}, {n}.latch]",
            f"{n}.i = phi i64 [{n}.start, {n}.before], [{n}.next, {n}.latch]",
            f"{n}.hash = phi i64 [0, {n}.before], [{n}.sum, {n}.latch]",
            f"{n}.fuel = phi i32 [%fuel, {n}.before], [{n}.left, {n}.latch]"]
    phis = mostly(rng, phis, [phis[::-1]])
    sides = [mostly(rng, f"{n}.next", [f"{n}.i"]), mostly(rng, f"{n}.limit", [f"{n}.first"])]
    rng.shuffle(sides)
    tests = [f"icmp {mostly(rng, 'ne', PREDICATES)} i64 {sides[0]}, {sides[1]}", f"icmp ne i32 {n}.left, 0"]
    rng.shuffle(tests)
    # The stores keep the blocks apart. Merged into one condition, the two tests would bound nothing.
    return lines + phis + use(rng, n, mostly(rng, f"{n}.i", [f"{n}.limit"])) + [
        f"{n}.next = add i64 {n}.i, {mostly(rng, 1, [1, 2, 7, -1, 2**30])}", f"{n}.left = sub i32 {n}.fuel, 1",
        f"{n}.stays = {tests[0]}", f"br i1 {n}.stays, label {n}.latch, label {n}.after",
        f"l{number}.latch:", f"store i64 {n}.sum, ptr {n}.slot",
        f"{n}.repeats = {tests[1]}", f"br i1 {n}.repeats, label {n}.head, label {n}.after", f"l{number}.after:"]


def generate(rng, seed):
    lines = ["define void @main(ptr %in, ptr %out, i32 %fuel) {", "entry:", "%id = call i32 @get_global_id(i32 0)"]
    for number in range(LOOPS):
        lines += loop(rng, number)
    words = [(rng.choice(EDGES) + rng.randint(-3, 9)) % 2**32 for _ in range(128)]
    return Program(f"counters-{seed}", "\n".join(lines) + "\nret void\n}\n",
                   ["--global", "64", "--set", f"fuel=i32:{FUEL}"],
                   {"in": struct.pack("<128I", *words), "out": bytes(64 * 8 * LOOPS)})


if __name__ == "__main__":
    main(generate, 20)
