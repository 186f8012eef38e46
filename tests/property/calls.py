"""Random C functions that call each other: directly, through pointers and recursively. A native run gives the results.

Each takes two pointers to eight words, which may be in a buffer, a global or any caller's frame, and may be the same.
The functions are padded and called often, so that some are kept and some of those are shared. A count of calls ends
every recursion, and some programs are translated without some of the optional passes.
"""

from harness import main
from native import INVOCATIONS, WORDS, program_from_c

MOST_CALLS = 60
# Without `promote`, drivers take minutes over unoptimised code.
OPTIONAL_PASSES = ["plan-calls", "short-copies", "number-values", "reshape", "narrow", "split-64", "swizzles",
                   "share-calls"]
POINTERS = ["a", "a", "b", "b", "local", "local", "local + 2", "global", "(x & 1 ? a : local)"]

# For each type of result: what a function returns, and what its caller does with `r`.
RESULTS = {
    "void": ("", []),
    "word": ("x", ["x += r;", ""]),
    "unsigned char": ("(unsigned char)x", ["x ^= r;"]),
    "word *": ("x & 4 ? a : given", ["x += r[x & 7];", "b = r;"]),
    "Pair": ("(Pair){x, y * 0x100000001ull}", ["x += r.low;", "y ^= r.high >> 20;", "x ^= r.low + r.high;"]),
    "Block": ("(Block){{x, y, a[0], b[1], x ^ y}}", ["x += r.words[y % 5];", "y += r.words[3];"]),
}
HEAD = """typedef unsigned word;
typedef struct { word low; unsigned long long high; } Pair;
typedef struct { word words[5]; } Block;
unsigned long get_global_id(unsigned);
static word calls, global[8];
"""


class Generator:
    def __init__(self, rng):
        self.rng = rng
        self.results = [rng.choice(list(RESULTS)) for _ in range(rng.randint(2, 4))]
        self.recursion = rng.choice([0, 0, 0.5])
        self.places = rng.choice([4, 7, 9])
        self.caller = -1

    def signature(self, number):
        return f"static __attribute__((noinline)) {self.results[number]} f{number}(word *a, word *b, word x)"

    def arithmetic(self, steps):
        return " ".join(f"x = (x ^ y >> {self.rng.randint(1, 17)}) * {self.rng.getrandbits(32) | 1}u; y += x;"
                        for _ in range(steps))

    def pointer(self):
        return self.rng.choice(POINTERS[:self.places])

    def element(self):
        return f"({self.pointer()})[{self.rng.choice(['x & 7', 'y >> 29', self.rng.randrange(8)])}]"

    def callee(self):
        """Returns the type of its result and an expression for it, or None."""
        first = 0 if self.rng.random() < self.recursion else self.caller + 1
        numbers = range(first, len(self.results))
        if not numbers:
            return None
        number = self.rng.choice(numbers)
        other = self.rng.choice([n for n in numbers if self.results[n] == self.results[number]])
        table = f"(__typeof__(&f{number})[]){{f{other}, f{number}}}[y & 1]"
        return self.results[number], self.rng.choice([f"f{number}"] * 6 + [f"(x & 2 ? f{number} : f{other})", table])

    def call(self):
        callee = self.callee()
        if not callee:
            return self.arithmetic(1)
        result, function = callee
        call = f"{function}({self.pointer()}, {self.pointer()}, {self.rng.choice(['x', 'y', 'x + y', 7])});"
        uses = RESULTS[result][1]
        return f"{{ {result} r = {call} {self.rng.choice(uses)} }}" if uses else call

    def statement(self, depth):
        choice = self.rng.random() * (1 if depth < 2 else 0.75)
        if choice < 0.4:
            return self.call()
        if choice < 0.55:
            return f"{self.element()} += x; y ^= {self.element()};"
        if choice < 0.7:
            return self.arithmetic(self.rng.randint(1, 3))
        if choice < 0.75 and self.caller >= 0:
            return f"if (x % 5 == 0) return {self.returned()};"
        if choice < 0.9:
            return f"if (y & {self.rng.choice([1, 4, 24])}) {self.block(depth + 1, 2)} else {self.block(depth + 1, 1)}"
        return f"for (word i = x % 3; i < 3; i++) {self.block(depth + 1, 2)}"

    def block(self, depth, count):
        return "{\n" + "".join(f"{self.statement(depth)}\n" for _ in range(count)) + "}"

    def returned(self):
        return RESULTS[self.results[self.caller]][0]

    def function(self, number):
        self.caller = number
        return f"""{self.signature(number)} {{
word y = x * 3, *given = b, local[10] = {{x, y, 1, 2}};
if (calls >= {MOST_CALLS}) return {self.returned()};
calls++;
{self.arithmetic(self.rng.choice([0, 12, 60, 120]))}
{self.block(1, self.rng.randint(1, 3))}
a[x & 7] ^= y + local[x >> 29];
return {self.returned()};
}}
"""

    def source(self):
        kernel = f"""void kernel(word *data) {{
word *a = data + get_global_id(0) * {WORDS}, *b = a + 8, x = a[0], y = a[1], local[10] = {{x, y}};
calls = 0;
for (int i = 0; i < 8; i++) global[i] = i;
{self.block(1, self.rng.randint(6, 20))}
a[0] = x; a[1] = y; a[2] += local[x & 7] + global[y & 7];
}}
"""
        numbers = range(len(self.results))
        declarations = "".join(f"{self.signature(number)};\n" for number in numbers)
        return HEAD + declarations + kernel + "".join(map(self.function, numbers))


def generate(rng, seed):
    data = rng.randbytes(4 * INVOCATIONS * WORDS)
    source = Generator(rng).source()
    level = rng.choice(["-O0", "-O1", "-O2"])
    skipped = rng.sample(OPTIONAL_PASSES, rng.choice([0, 0, 1, 3]))
    return program_from_c(f"calls-{seed}", source, data, level, ["--skip-pass", ",".join(skipped)] if skipped else [])


if __name__ == "__main__":
    main(generate, 12)
