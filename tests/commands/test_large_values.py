"""Tables that are kept as bytes, aggregates that are drafted, and long chains of phis."""

import resource

from support import CommandTest


def function(*lines):
    return "\n".join(["define void @main(ptr %out, i32 %x) {", "entry:", *lines, "ret void", "}", ""])


def stores(*values):
    return [f"%to{i} = getelementptr i32, ptr %out, i32 {i}\nstore i32 {value}, ptr %to{i}"
            for i, value in enumerate(values)]


def expecting(x, *numbers):
    listed = ",".join(map(str, numbers))
    return f"; set x = i32:{x}\n; set out = zeros:{4 * len(numbers)}\n; expect out = i32:{listed}\n"


def chain_of_phis(n, *lines):
    phis = [f"%p{i} = phi ptr [%out, %entry], [%p{i + 1}, %loop]" for i in range(n)]
    return function("br label %loop", "loop:", *phis, f"%p{n} = phi ptr [%out, %entry], [%next, %loop]", *lines,
                    "%v = load i32, ptr %p0", "%c = icmp ult i32 %v, %x", "br i1 %c, label %loop, label %exit",
                    "exit:", "store i32 %v, ptr %out")


class LargeValues(CommandTest):
    def run_case(self, text):
        self.command("ll2spv-test", self.write("case.ll", text))

    def test_tables_in_memory_and_as_operands(self):
        tables = """target datalayout = "e-i16:32"
@padded = constant [3 x i16] [i16 1, i16 -2, i16 3]
@odd = constant [3 x i24] [i24 1, i24 -1, i24 3]
@rows = constant [2 x [2 x float]] [[2 x float] [float 1.0, float 2.0], [2 x float] [float 3.0, float 4.5e1]]
@mixed = constant [4 x i32] [i32 5, i32 6, i32 undef, i32 add (i32 3, i32 4)]
"""
        lines = ["%pa = getelementptr i16, ptr @padded, i32 %x", "%va = load i16, ptr %pa", "%a = sext i16 %va to i32",
                 "%pb = getelementptr i24, ptr @odd, i32 %x", "%vb = load i24, ptr %pb", "%b = zext i24 %vb to i32",
                 "%pc = getelementptr [2 x float], ptr @rows, i32 %x, i32 1", "%vc = load float, ptr %pc",
                 "%c = fptosi float %vc to i32",
                 "%pd = getelementptr i32, ptr @mixed, i32 %x", "%d = load i32, ptr %pd",
                 "%e = load i32, ptr getelementptr (i32, ptr @mixed, i32 3)",
                 "%is_one = icmp eq i32 %x, 1",
                 "%pair = select i1 %is_one, [2 x i64] [i64 1, i64 38654705664], [2 x i64] [i64 3, i64 4]",
                 "%vf = extractvalue [2 x i64] %pair, 1", "%high = lshr i64 %vf, 32", "%f = trunc i64 %high to i32"]
        self.run_case(expecting(1, -2, 0xFFFFFF, 45, 6, 7, 9) + tables +
                      function(*lines, *stores("%a", "%b", "%c", "%d", "%e", "%f")))

    def test_a_phi_repeats_a_table_for_each_case(self):
        self.translate("""define void @main(ptr %out, i32 %x) {
            entry:
              switch i32 %x, label %other [ i32 0, label %join  i32 1, label %join ]
            other:
              br label %join
            join:
              %pair = phi [2 x i32] [ [i32 1, i32 2], %entry ], [ [i32 1, i32 2], %entry ], [ zeroinitializer, %other ]
              store [2 x i32] %pair, ptr %out
              ret void
            }""")

    def test_earlier_versions_of_an_aggregate_keep_their_members(self):
        row = "[100 x i32]"
        kind = f"{{i32, [2 x {row}]}}"
        lines = [f"%a = insertvalue {kind} zeroinitializer, i32 %x, 1, 1, 99",
                 f"%b = insertvalue {kind} %a, i32 5, 1, 1, 99",
                 f"%row = extractvalue {kind} %a, 1, 1",
                 f"%edited = insertvalue {row} %row, i32 7, 64",
                 f"%c = insertvalue {kind} %b, {row} %edited, 1, 0",
                 "%is_three = icmp eq i32 %x, 3",
                 f"%d = select i1 %is_three, {kind} %c, {kind} %a",
                 f"%e = insertvalue {kind} %d, i32 8, 1, 0, 0"]
        reads = ["%a, 1, 1, 99", "%b, 1, 1, 99", "%c, 1, 0, 99", "%b, 1, 0, 64", "%e, 1, 0, 64", "%e, 1, 0, 0", "%e, 0"]
        lines += [f"%r{i} = extractvalue {kind} {read}" for i, read in enumerate(reads)]
        self.run_case(expecting(3, 3, 5, 3, 0, 7, 8, 0) + function(*lines, *stores(*(f"%r{i}" for i in range(7)))))

    def seconds(self, text):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        self.command("ll2spv", self.write("input.ll", text), "-o", "input.spv")
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    def test_pointers_pass_along_phis_in_linear_time(self):
        for step in ("%next = getelementptr i32, ptr %p{}, i32 1", "%next = load ptr, ptr %p{}"):
            with self.subTest(step):
                short, long = (self.seconds(chain_of_phis(n, step.format(n))) for n in (2000, 20000))
                self.assertLess(long, 30 * short + 0.5)
