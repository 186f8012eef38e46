"""Loops whose trips read what their neighbours read or wrote in a private array, beside a native run.

Each starts as a loop whose load can be carried from the trip before, and most get one thing that may spoil that.
"""

from harness import main
from native import INVOCATIONS, WORDS, program_from_c

LENGTH = 300  # Long enough to go in a buffer on lavapipe 22, which can take minutes over a shorter one.
HEAD = f"""unsigned long get_global_id(unsigned axis);
static void poke(unsigned *word, unsigned depth) {{
    if (depth) poke(word, depth - 1), poke(word, depth / 2);
    *word += depth + 1;
}}
void kernel(unsigned *data) {{
    unsigned *own = data + get_global_id(0) * {WORDS}, a = own[0], n = own[1] % 4, row[{LENGTH}], spare[{LENGTH}];
    for (unsigned i = 0; i < {LENGTH}; i++) row[i] = spare[i] = (own[2] + i) * (own[3] ^ i);
    unsigned *middle = row + 48, *either = a & 1 ? middle : spare + 48;
    unsigned char *bytes = (unsigned char *)row;
"""
TAIL = f"""own[0] = a;
for (unsigned i = 0; i < {LENGTH}; i++) own[1] = own[1] * 31 + row[i] + spare[i];
}}
"""
LOOPS = 8
# An element's index, and how far it moves when the counter goes up by one.
INDICES = [("i", 1), ("(int)i", 1), ("i * 2", 2), ("i * 3", 3), ("i * -1", -1), ("(i << 1)", 2)]
SPOILERS = ["", "", "middle[{index} + {near}] ^= a;", "middle[{index} + {near}] ^= a;", "middle[a % 8] += 5;",
            "either[{index} + {near}] += 7;", "((unsigned char *)&middle[{index} + {near}])[1] = a;",
            "middle[i * -2 + 6] = a;", "spare[48 + {index} + {near}] ^= a;", "if (a & 8) continue;",
            "if (a % 7 == 0) break;", "if (a & 1) i += {step};", "either[{index} + {near}] = n;",
            "for (unsigned j = 0; j < n; j++) middle[{index} + {near}] += j;"]
SOURCES = ["middle[{0}] = a;", "middle[{0}] += a;", "a ^= middle[{0}];", "if (a & 2) middle[{0}] = a;",
           "*(unsigned short *)&middle[{0}] = a;"]
# Each differs in one way from a loop whose load can be carried. The seeds take them in turn.
NEAR_MISSES = [
    "for (int i = 253; i < 257 + n; i++) a = a * 33 + row[(unsigned char)i], row[i + 1] = a;",
    "for (int i = 0; i < 4 + n; i++) a = a * 33 + row[i], row[i + 1] = a, poke(&row[i + 1], n);",
    "for (int i = 0; i < 4 + n; i++) a = a * 33 + row[i], row[i + 1] = a, *(volatile unsigned *)&row[i + 1] = n;",
    "for (int i = 0; i < 4 + n; i++) a = a * 33 + row[i], row[i * 2 + 1] = a;",
    "for (int i = 0, j = 5; i < 4 + n; i++, j += 2) a = a * 33 + row[i], row[j + 1] = a;",
    "for (int i = 0, j = 0; i < 4 + n; i++, j++) a = a * 33 + (row + i)[j], (row + i)[j + 1] = a;",
    "for (int i = 0, j = 5, k = 0; k < 4 + n; k++, i = j + 1, j += 3) a = a * 33 + row[i], row[i + 1] = a;",
    "for (int i = 0; i < 4 + n; i++) a = a * 33 + bytes[i * 8 + 1], bytes[i * 8 + 9] = a, row[i * 2 + 2] = n;",
]


def loop(rng):
    step, start = rng.choice([1, 1, 2, -1]), rng.randrange(4)
    index, scale = rng.choice(INDICES[:4] if step < 0 else INDICES)  # A negative number may not be shifted.
    behind = rng.randrange(-2, 3)
    ahead = behind + step * scale
    lines = [rng.choice(["", "", "if (a & 4) "]) + f"a = a * 33 + middle[{index} + {behind}];",
             rng.choice(SOURCES).format(f"{index} + {ahead}"),
             rng.choice(SPOILERS).format(index=index, step=step, near=rng.choice([behind, ahead, ahead + 1]))]
    rng.shuffle(lines)
    first = rng.choice([start] * 5 + ["n"])
    advance = "i = i * 2 + 1" if step == 1 and rng.random() < 0.2 else f"i += {step}"
    test = f"i < {start} + (int)n + 2" if step > 0 else f"i > {start} - (int)n - 2"
    return f"for ({rng.choice(['int', 'long'])} i = {first}; {test}; {advance}) {{\n" + "\n".join(lines) + "\n}\n"


def generate(rng, seed):
    code = HEAD + "".join(loop(rng) for _ in range(LOOPS)) + NEAR_MISSES[seed % len(NEAR_MISSES)] + TAIL
    return program_from_c(f"recurrences-{seed}", code, rng.randbytes(4 * WORDS * INVOCATIONS),
                          rng.choice(["-O0", "-O0", "-O1"]), [], ["-fno-unroll-loops"])


if __name__ == "__main__":
    main(generate, 30)
