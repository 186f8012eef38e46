"""Random nests of loops with spin locks in them, which the invocations of one vector contend for.

A critical section holds any statement, and releases its lock on each way out of it. Other loops only look
like waits: they branch on an atomic that is the invocation's own.
"""

import loops
from harness import main

LOCKS_A_LEVEL = 4
FIRST_TOTAL = 32  # The locks and the totals that they guard are both in `sums`.


class Writer(loops.Writer):
    def __init__(self, rng):
        super().__init__(rng)
        self.synchronizes = rng.random() < 0.5
        self.held = 0  # Each level has locks of its own, so the program itself has no deadlock.

    def condition(self):
        if not self.synchronizes or self.rng.random() < 0.6:
            return super().condition()
        own = self.compute("getelementptr i32, ptr %own, i32 %id")
        count = self.compute(f"atomicrmw add ptr {own}, i32 1 monotonic")
        return self.compute(f"icmp eq i32 {self.compute(f'urem i32 {count}, 3')}, 1")

    def synchronize(self):
        self.compute(f"atomicrmw add ptr {self.compute('getelementptr i32, ptr %own, i32 %id')}, i32 2 monotonic")

    def try_lock(self, lock):
        if self.rng.random() < 0.5:
            return self.compute(f"icmp eq i32 {self.compute(f'atomicrmw xchg ptr {lock}, i32 1 acquire')}, 0")
        pair = self.compute(f"cmpxchg ptr {lock}, i32 0, i32 1 acquire monotonic")
        return self.compute(f"extractvalue {{ i32, i1 }} {pair}, 1")

    def acquire(self, lock):
        again = self.name()
        self.run_into(again)
        if self.rng.random() < 0.3:
            seen = self.compute(f"load atomic i32, ptr {lock} monotonic, align 4")
            self.leave_if(self.compute(f"icmp ne i32 {seen}, 0"), again)
        self.leave_if(self.compute(f"xor i1 {self.try_lock(lock)}, true"), again)

    def section(self, depth):
        index = self.compute(f"urem i32 {self.variable()}, {self.rng.randint(1, LOCKS_A_LEVEL)}")
        lock = self.element("sums", self.compute(f"add i32 {index}, {LOCKS_A_LEVEL * self.held}"))
        total = self.compute(f"getelementptr i32, ptr {lock}, i32 {FIRST_TOTAL}")
        self.acquire(lock)
        added = self.compute(f"add i32 {self.compute(f'load i32, ptr {total}')}, {self.variable()}")

        after = self.name()
        outer_loops, outer_end = self.loops, self.end
        ways_out = {target: self.name() for target in (after, self.end, *sum(self.loops, ()))}
        self.loops = [tuple(ways_out[target] for target in loop) for loop in self.loops]
        self.end = ways_out[self.end]
        self.held += 1
        self.statements(depth + 1)
        self.held -= 1
        self.loops, self.end = outer_loops, outer_end

        self.lines.append(f"br label {ways_out[after]}")
        for target, way_out in ways_out.items():
            self.start(way_out)
            self.lines += [f"store i32 {added}, ptr {total}", f"store atomic i32 0, ptr {lock} release, align 4",
                           f"br label {target}"]
        self.start(after)

    def phase(self):
        outer_end, self.end = self.end, self.name()
        self.section(1)
        self.run_into(self.end)
        self.lines += ["call void @barrier(i32 3)"] * self.rng.randint(1, 2)
        self.end = outer_end

    def rounds_of_phases(self):
        counter, head = self.name(), self.name()
        self.allocas.append(counter)
        self.lines.append(f"store i32 1, ptr {counter}")
        self.run_into(head)
        for _ in range(self.rng.randint(1, 2)):
            self.phase()
        trip = self.compute(f"load i32, ptr {counter}")
        self.lines.append(f"store i32 {self.compute(f'add i32 {trip}, 2')}, ptr {counter}")
        self.leave_if(self.compute(f"icmp ult i32 {trip}, %n"), head)

    def statements(self, depth):
        if not depth and self.synchronizes:
            self.synchronize()
        if not depth and self.rng.random() < 0.4:
            self.rounds_of_phases()
        if depth < loops.DEEPEST and self.rng.random() < (0.3 if depth else 1):
            self.section(depth)
        super().statements(depth)


def generate(rng, seed):
    """One group, since no device promises to run a second while the first waits."""
    return loops.program(f"waits-{seed}", Writer(rng), 32)


if __name__ == "__main__":
    main(generate, 20)
