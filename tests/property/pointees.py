"""Random C functions that work on small arrays through pointers, as big-number code does, checked by a native run.

Most read all that they need before they write, so the arrays can be passed by value, although they often overlap. Some
are spoilt in one of the ways that forbid it. The calls are many, so that they are shared and the arrays' words must
wait in variables, across branches and loops.
"""

from harness import main
from native import INVOCATIONS, WORDS, program_from_c

ARRAYS = 5
LENGTH = 2  # The words that a function may access from a pointer. Each array has four.
TYPES = {"word": 1, "unsigned short": 2, "unsigned char": 4}  # With how many make a word.
HEAD = """typedef unsigned word;
unsigned long get_global_id(unsigned);
static word *alias, global[4];
"""


class Generator:
    def __init__(self, rng, is_heavy):
        self.rng = rng
        self.is_heavy = is_heavy
        self.count = 1 if is_heavy else rng.randint(1, 3)
        self.uses_alias = rng.random() < 0.4
        self.has_roles = rng.random() < 0.7

    def arithmetic(self, steps):
        return " ".join(f"x = (x ^ x >> {self.rng.randint(1, 17)}) * {self.rng.getrandbits(32) | 1}u;"
                        for _ in range(steps))

    def places(self, pointer):
        """Some or all of the parts of one word."""
        name = self.rng.choice(["word"] * 3 + list(TYPES))
        first = self.rng.randrange(LENGTH) * TYPES[name]
        parts = self.rng.choice([range(TYPES[name]), [self.rng.randrange(TYPES[name])]])
        return [f"(({name} *){pointer})[{first + part}]" for part in parts]

    def read(self, pointer):
        return " ".join(f"x = x * 33 + {place};" for place in self.places(pointer))

    def write(self, pointer):
        return " ".join(f"{place} = x = x * 5 + 1;" for place in self.places(pointer))

    def wipe(self, pointer):
        first = self.rng.choice([0, 0, 1, 2, 4])
        return " ".join(f"((volatile unsigned char *){pointer})[{first + i}] = {self.rng.randrange(256)};"
                        for i in range(self.rng.randint(3, 8)))

    def hazard(self):
        pointers = ["out", "a", "b"] + ["alias", "alias", "global"] * self.uses_alias
        one, other = (self.rng.choice([self.read, self.write])(self.rng.choice(pointers)) for _ in range(2))
        loop = f"for (word i = x % 3; ; i++) {{ {one} {other} if (i == 2) break; }}"
        return self.rng.choice([one, one, one, loop, loop, f"if (x & 8) {{ {one} }}", "if (x % 3 == 0) return x;"])

    def function(self, number):
        steps = [self.read(self.rng.choice(["a", "b", "b", "out"])) for _ in range(self.rng.randint(1, 5))]
        steps.append(self.arithmetic(1500 if self.is_heavy else self.rng.choice([30, 60])))
        if number:
            callee = f"f{self.rng.randrange(number)}"
            target = self.rng.choice(["own", "out"])
            steps.append(f"x += {callee}(own, a, own + 1, x); x += {callee}({target}, own, b, x);")
        steps += [self.read("own")] + [self.write("out") for _ in range(self.rng.randint(1, 4))]
        for _ in range(self.rng.choice([0, 1, 1, 2, 3])):
            steps.insert(self.rng.randint(0, len(steps)), self.hazard())
        lines = "\n".join(steps)
        return f"""static __attribute__((noinline)) word f{number}(word *out, word *a, word *b, word x) {{
word own[4] = {{x, 1, 2, 3}};
{lines}
return x;
}}
"""

    def array(self):
        return f"(v{self.rng.randrange(ARRAYS)} + {self.rng.choice([0, 0, 0, 1])})"

    def pointer(self):
        rare = ["(data + 8)", "(data + 8 + (x & 3))"] + ["global"] * self.uses_alias
        return self.rng.choice(rare) if self.rng.random() < 0.04 else self.array()

    def arguments(self):
        """A parameter that stays a pointer pins its arrays in memory. With roles, the others can still go by value."""
        if not self.has_roles:
            return f"{self.pointer()}, {self.pointer()}, {self.pointer()}"
        return "v0, v0, v0" if self.rng.random() < 0.15 else "v1, v2, v3"

    def statement(self, depth):
        choice = self.rng.random() * (1 if depth < 3 else 0.8)
        if choice < 0.6:
            return f"x ^= f{self.rng.randrange(self.count)}({self.arguments()}, x);"
        if choice < 0.8:
            step = f"v4[{self.rng.randrange(4)}] = x + {self.rng.randint(1, 9)};"
            return self.rng.choice([self.read(self.array()), self.write(self.array()), self.wipe(self.array()), step])
        if choice < 0.9:
            return f"if (x & {self.rng.choice([1, 4, 24])}) {self.block(depth + 1, 3)} else {self.block(depth + 1, 1)}"
        return f"for (word i = x % 3; i < 3; i++) {self.block(depth + 1, 3)}"

    def block(self, depth, count):
        return "{\n" + "".join(f"{self.statement(depth)}\n" for _ in range(count)) + "}"

    def source(self):
        arrays = "".join(f"word v{i}[4] = {{data[{i}], data[{i + 1}], x, {i}}};\n" for i in range(ARRAYS))
        results = "".join(f"data[{i}] = v{i}[0] + 3 * v{i}[1] + 5 * v{i}[2] + 7 * v{i}[3];\n" for i in range(ARRAYS))
        return HEAD + "".join(map(self.function, range(self.count))) + f"""void kernel(word *data) {{
data += get_global_id(0) * {WORDS};
word x = data[7];
{arrays}global[0] = global[1] = global[2] = global[3] = x;
{"alias = v0;" if self.uses_alias else ""}
{self.block(1, 30 if self.is_heavy else self.rng.randint(10, 20))}
{results}data[7] = x;
}}
"""


def generate(rng, seed):
    data = rng.randbytes(4 * INVOCATIONS * WORDS)
    # Only a heavy program has its calls shared even in loops, none of which is long enough to use up a driver's passes.
    is_heavy = rng.random() < 0.4
    features = "desktop,-avoid-loop-passes" if is_heavy else rng.choice(["default", "desktop"])
    skipped = ["--skip-pass", "number-values"] if rng.random() < 0.15 else []
    source = Generator(rng, is_heavy).source()
    return program_from_c(f"pointees-{seed}", source, data, rng.choice(["-O0", "-O1", "-O2"]),
                          ["--features", features, *skipped])


if __name__ == "__main__":
    main(generate, 8)
