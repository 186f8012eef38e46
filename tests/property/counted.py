"""Counted loops over small arrays and overlapping pointers, beside a native run.

These are what the passes that unroll, forward, hoist, widen and move a loop's test work on.
"""

from harness import main
from native import INVOCATIONS, WORDS, program_from_c

HEAD = f"""unsigned long get_global_id(unsigned axis);
typedef struct __attribute__((aligned(4))) {{ unsigned char x, y, z, w; }} Bytes;
typedef struct __attribute__((aligned(8))) {{ unsigned short x, y, z, w; }} Shorts;
void kernel(unsigned *data) {{
    unsigned *own = data + get_global_id(0) * {WORDS}, *other = own + own[0] % 4;
    unsigned a = own[1], b = own[2], n = own[3] % 5, row[8] = {{1, 2, 3}}, grid[3][4] = {{0}};
    Bytes *bytes = (Bytes *)(own + 4);
    Shorts *shorts = (Shorts *)(own + 4);
"""
TAIL = """own[14] ^= a;
own[15] ^= b;
for (int i = 0; i < 8; i++) own[13] = own[13] * 31 + row[i] + grid[i % 3][i / 2];
}
"""
HEADERS = ["int I = 0; I < 4; I++", "int I = 3; I >= 0; I--", "unsigned I = 0; I < n; I++", "int I = 1; I <= n; I += 2",
           "unsigned I = 8; I > 0; I /= 2", "unsigned I = 1; I < 20; I <<= 1", "long I = a % 3; I < n; I++",
           "unsigned long I = 0; I != n; I++", "int I = n; I > 0; I--", "int I = 0; I < other[0] % 4 && I < 3; I++",
           "unsigned char I = 254; I != 2; I++", "unsigned I = 0; I < 1; I++"]
DEEPEST = 2


def index(rng, counters):
    return rng.choice([str(rng.randrange(4)), *(f"(unsigned){counter}" for counter in counters * 2)])


def place(rng, counters):
    first, second = index(rng, counters), index(rng, counters)
    field = rng.choice("xyzw")
    return rng.choice(["a", "b", f"row[{first} % 8]", f"row[({first} + {second}) % 8]",
                       f"grid[{first} % 3][{second} % 4]", f"own[{first} % 8]", f"other[{first} % 8]",
                       f"bytes[{first} % 4].{field}", f"shorts[{first} % 2].{field}"])


def value(rng, counters):
    operands = [rng.choice([place(rng, counters)] * 3 + [index(rng, counters), "n"]) for _ in range(2)]
    return rng.choice(["{0} + {1}", "{0} ^ {1} * 5u", "{0} / ({1} | 1u)", "{0} * 3u - {1}"]).format(*operands)


def fields(rng, counters):
    """Most fields of one record in any order, with something else between them now and then."""
    record = rng.choice(["bytes[{} % 4]", "shorts[{} % 2]"]).format(index(rng, counters))
    action = rng.choice(["{0}.{1} = a + {2};", "b = b * 7 + {0}.{1};", "{0}.{1} += {2};"])
    lines = [action.format(record, field, rng.randrange(99)) for field in rng.sample("xyzw", rng.choice([3, 4, 4]))]
    if rng.random() < 0.4:
        lines.insert(rng.randrange(4), f"{place(rng, counters)} += {place(rng, counters)};")
    return "\n".join(lines)


def restore(rng, counters):
    """Puts back what a place held, after a write that may have changed it."""
    kept = place(rng, counters)
    return f"{{ unsigned old = {kept}; {place(rng, counters)} += a | 1; b += {kept}; {kept} = old; }}"


def statement(rng, counters):
    draw = rng.random()
    if len(counters) < DEEPEST and draw < (0.25 if counters else 0.7):
        counter = "ij"[len(counters)]
        if rng.random() < 0.3:  # The branch before it gives this loop two ways in.
            body = f"b += row[{rng.randrange(2)}];\n{statement(rng, [*counters, counter])}"
            return f"{{ unsigned {counter} = -1; if (a & 4) row[b % 2] += b;\nwhile (++{counter} < n) {{ {body} }} }}"
        return f"for ({rng.choice(HEADERS).replace('I', counter)}) {{\n{statements(rng, [*counters, counter])}}}"
    if counters and draw < 0.33:
        return f"if (({value(rng, counters)}) % 3 == 0) {rng.choice(['break', 'continue'])};"
    if draw > 0.85:
        return rng.choice([fields, fields, restore])(rng, counters)
    assignment = f"{place(rng, counters)} {rng.choice(['=', '+=', '^='])} {value(rng, counters)};"
    return f"if ({place(rng, counters)} & 1) {assignment}" if draw > 0.75 else assignment


def statements(rng, counters):
    return "".join(statement(rng, counters) + "\n" for _ in range(rng.randint(1, 3) if counters else 5))


def generate(rng, seed):
    features = rng.choice(["none,avoid-idle-accesses", "none,tune-for-gpu", "none,tune-for-gpu"])
    return program_from_c(f"counted-{seed}", HEAD + statements(rng, []) + TAIL, rng.randbytes(4 * WORDS * INVOCATIONS),
                          rng.choice(["-O0", "-O0", "-O1", "-O2"]), ["--features", features], ["-fno-unroll-loops"])


if __name__ == "__main__":
    main(generate, 12)
