"""Random nests of loops that invocations leave on different trips.

Nothing is stored until the end, so a value that does not survive its loop shows. The loops also hold atomics,
ordered or not, and fences, and a work-group has several vectors' worth of invocations.
"""

import struct

from harness import Program, main

VARIABLES = 5
DEEPEST = 3


class Writer:
    """Keeps the variables in allocas, so that the translator itself finds what leaves each loop."""

    def __init__(self, rng):
        self.rng = rng
        self.lines = []
        self.allocas = [f"%v{index}" for index in range(VARIABLES)]
        self.loops = []  # The labels to break and to continue to.
        self.end = "%end"
        self.synchronizes = rng.random() < 0.6
        self.has_array = rng.random() < 0.5
        self.ends_at_barrier = rng.random() < 0.3

    def name(self):
        self.lines.append("")
        return f"%t{len(self.lines)}"

    def compute(self, text):
        name = self.name()
        self.lines.append(f"{name} = {text}")
        return name

    def start(self, label):
        self.lines.append(f"{label[1:]}:")

    def run_into(self, label):
        self.lines.append(f"br label {label}")
        self.start(label)

    def place(self):
        if self.has_array and self.rng.random() < 0.3:
            return self.compute(f"getelementptr i32, ptr %array, i32 {self.rng.choice(['%cell', '1', '2'])}")
        return f"%v{self.rng.randrange(VARIABLES)}"

    def variable(self):
        return self.compute(f"load i32, ptr {self.place()}")

    def assign(self, value):
        self.lines.append(f"store i32 {value}, ptr {self.place()}")

    def element(self, buffer, index):
        return self.compute(f"getelementptr i32, ptr %{buffer}, i32 {self.compute(f'and i32 {index}, 63')}")

    def value(self):
        if self.rng.random() < 0.3:
            return self.compute(f"load i32, ptr {self.element('in', self.variable())}")
        operation = self.rng.choice(["add", "sub", "xor", "mul", "lshr"])
        other = self.rng.randrange(1, 9) if operation in ("mul", "lshr") else self.variable()
        return self.compute(f"{operation} i32 {self.variable()}, {other}")

    def condition(self):
        source = self.rng.choice([self.variable, self.variable, self.value, lambda: "%vector", lambda: "%n"])()
        return self.compute(f"icmp eq i32 {self.compute(f'urem i32 {source}, 3')}, {self.rng.randrange(3)}")

    def leave_if(self, condition, target):
        onward = self.name()
        self.lines.append(f"br i1 {condition}, label {target}, label {onward}")
        self.start(onward)

    def synchronize(self):
        ordering = self.rng.choice(["monotonic", "acq_rel", "seq_cst"])
        kind = self.rng.randrange(4)
        if kind == 0:
            self.lines.append("fence seq_cst")
        elif kind == 1:
            self.compute(f"atomicrmw add ptr {self.element('sums', self.variable())}, i32 3 {ordering}")
        else:
            own = self.compute("getelementptr i32, ptr %own, i32 %id")
            operation = self.rng.choice(["add", "nand"])  # The second takes a retry loop.
            self.assign(self.compute(f"atomicrmw {operation} ptr {own}, i32 {self.variable()} {ordering}"))

    def selection(self, depth):
        join = self.name()
        self.leave_if(self.condition(), join)
        self.statements(depth + 1)
        self.run_into(join)

    def loop(self, depth):
        counter, head, latch, after = (self.name() for _ in range(4))
        self.allocas.append(counter)
        source = self.rng.choice([self.variable, lambda: "%vector", lambda: "%n"])()
        limit = self.compute(f"urem i32 {source}, 6")
        self.lines.append(f"store i32 0, ptr {counter}")
        self.run_into(head)
        trip = self.compute(f"load i32, ptr {counter}")
        self.lines.append(f"store i32 {self.compute(f'add i32 {trip}, 1')}, ptr {counter}")
        is_over = self.compute(f"icmp uge i32 {trip}, {limit}")
        tests_first = self.rng.random() < 0.4
        if tests_first:
            self.leave_if(is_over, after)
        self.loops.append((after, latch))
        self.statements(depth + 1)
        self.loops.pop()
        self.run_into(latch)
        self.lines.append(f"br label {head}" if tests_first else f"br i1 {is_over}, label {after}, label {head}")
        self.start(after)

    def statements(self, depth):
        for _ in range(self.rng.randint(2, 4)):
            draw = self.rng.random()
            if depth < DEEPEST and draw < (0.25 if depth else 0.8):
                self.loop(depth)
            elif depth < DEEPEST and draw < 0.35:
                self.selection(depth)
            elif self.loops and draw < 0.55:
                loop = self.rng.choice(self.loops + self.loops[-1:] * 3)
                self.leave_if(self.condition(), self.rng.choice([loop[0], loop[0], loop[1], self.end]))
            elif self.synchronizes and draw < 0.7:
                self.synchronize()
            else:
                self.assign(self.value())

    def function(self):
        for index in range(VARIABLES):
            self.lines.append(f"store i32 {self.compute(f'mul i32 %id, {7 * index + 1}')}, ptr %v{index}")
        self.statements(0)
        self.run_into("%end")
        if self.ends_at_barrier:
            self.lines.append("call void @barrier(i32 1)")
        for index in range(3):
            cell = self.compute(f"load i32, ptr {self.compute(f'getelementptr i32, ptr %array, i32 {index}')}")
            mixed = self.compute(f"xor i32 {cell}, {self.compute(f'load i32, ptr %v{index}')}")
            self.lines.append(f"store i32 {mixed}, ptr %v{index}")
        for index in range(VARIABLES):
            place = self.compute(f"getelementptr [{VARIABLES} x i32], ptr %out, i32 %id, i32 {index}")
            self.lines.append(f"store i32 {self.compute(f'load i32, ptr %v{index}')}, ptr {place}")
        head = ["declare i32 @get_local_size(i32)",
                "define void @main(ptr %in, ptr %out, ptr %sums, ptr %own, i32 %n) {", "entry:",
                *(f"{name} = alloca i32" for name in self.allocas),
                "%array = alloca [3 x i32]", "store [3 x i32] [i32 4, i32 5, i32 6], ptr %array",
                "%id = call i32 @get_global_id(i32 0)", "%vector = lshr i32 %id, 3",
                # Zero, which the driver finds and the translator does not, so the array is the driver's to promote.
                "%size = call i32 @get_local_size(i32 1)",
                "%cell = sub i32 %size, 1"]
        return "\n".join(head + [line for line in self.lines if line] + ["ret void", "}", ""])


def program(name, writer, invocations):
    inputs = struct.pack("<64I", *(writer.rng.getrandbits(32) for _ in range(64)))
    options = ["--global", str(invocations), "--local", "32", "--set", f"n=i32:{writer.rng.randrange(2, 6)}"]
    return Program(name, writer.function(), options,
                   {"in": inputs, "sums": bytes(256), "own": bytes(256), "out": bytes(256 * VARIABLES)})


def generate(rng, seed):
    return program(f"loops-{seed}", Writer(rng), 64)


if __name__ == "__main__":
    main(generate, 30)
