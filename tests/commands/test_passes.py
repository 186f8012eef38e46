"""The options that show the passes, and what keeping functions saves."""

import re

from support import STORE, TESTS, CommandTest

GOLDEN = TESTS / "golden" / "passes"
COUNT_DOWN = """define i32 @main(i32 %n) {
  %is_last = icmp eq i32 %n, 1
  br i1 %is_last, label %last, label %deeper
last:
  ret i32 1
deeper:
  %less = sub i32 %n, 1
  %rest = call i32 @main(i32 %less)
  %sum = add i32 %rest, %n
  ret i32 %sum
}
"""


class Passes(CommandTest):
    def names(self, option):
        done = self.command("ll2spv", self.write("k.ll", STORE), option, "no-such-pass", status=2)
        return re.search(r"choose from: all, (.*)", done.stderr.decode())[1].split(", ")

    def test_each_has_a_golden_file_in_which_it_does_something(self):
        names = self.names("--print-after")
        self.assertEqual(sorted(names), sorted(path.stem for path in GOLDEN.glob("*.ll")))
        for name in names:
            self.assertIn(f"; main after {name}\n", (GOLDEN / f"{name}.ir").read_text())

    def test_a_skipped_one_does_not_run(self):
        for name in self.names("--skip-pass"):
            with self.subTest(name):
                done = self.command("ll2spv", GOLDEN / f"{name}.ll", "-e", "main", "--validate", "--verify-passes",
                                    "--skip-pass", name, "--print-after", name)
                self.assertIn(f"gave {name} nothing to do".encode(), done.stdout)

    def test_no_result_depends_on_the_optional_ones(self):
        self.command("ll2spv-run", self.write("k.ll", COUNT_DOWN), "--set", "n=i32:9", "--skip-pass", "all")

    def test_pointers_alone_send_no_array_to_the_scratch_buffer(self):
        choices = "".join(f"%c{i} = icmp eq i32 %x, {i}\n%p{i + 1} = select i1 %c{i}, ptr %{'ab'[i % 2]}, ptr %p{i}\n"
                          for i in range(400))
        text = ("define i32 @main(i32 %x) {\n%a = alloca [32 x i32]\n%b = alloca [32 x i32]\n"
                f"%p0 = getelementptr i32, ptr %a, i32 %x\n{choices}store i32 %x, ptr %p400\n"
                "%result = load i32, ptr %b\nret i32 %result\n}\n")
        self.assertNotIn("%scratch", self.assembly(text))


def chained_sines(count):
    return "".join(f"%x{i + 1} = call float @sinf(float %x{i})\n" for i in range(count))


FIFTY_SINES = f"declare float @sinf(float)\ndefine float @main(float %x0) {{\n{chained_sines(50)}ret float %x50\n}}\n"


class Functions(CommandTest):
    def test_the_stack_has_the_stated_depth(self):
        self.write("k.ll", COUNT_DOWN)
        for side in ("both", "vulkan"):
            with self.subTest(side):
                run = ["ll2spv-run", "k.ll", "--on", side, "--stack-depth", "10", "--print", "return", "--set"]
                self.assertIn(b"55", self.command(*run, "n=i32:10").stdout)
                self.assertIn(b"--stack-depth", self.command(*run, "n=i32:11", status=1).stderr)

    def test_a_deep_stack(self):
        self.write("k.ll", COUNT_DOWN)
        done = self.command("ll2spv-run", "k.ll", "--stack-depth", "5000", "--set", "n=i32:5000")
        self.assertIn(b"12502500", done.stdout)

    def test_many_calls_leave_the_driver_one(self):
        self.assertLess(len(self.translate(FIFTY_SINES)), 60_000)
        self.assertEqual(self.assembly(FIFTY_SINES).count("OpFunctionCall"), 1)

    def test_the_variables_of_a_large_function_are_kept_in_memory_where_that_is_asked(self):
        self.assertIn("OpCopyMemory %site %site", self.assembly(FIFTY_SINES))
        self.assertNotIn("OpCopyMemory", self.assembly(FIFTY_SINES, "--features", "-avoid-large-arrays"))

    def calls_left_in_a_loop(self, count, *options):
        calls = chained_sines(count)
        text = ("declare float @sinf(float)\ndefine float @main(float %x) {\nentry:\nbr label %loop\nloop:\n"
                f"%x0 = phi float [%x, %entry], [%x{count}, %loop]\n{calls}%again = fcmp ogt float %x{count}, 0.5\n"
                f"br i1 %again, label %loop, label %done\ndone:\nret float %x{count}\n}}\n")
        return self.assembly(text, *options).count("OpFunctionCall")

    def test_calls_in_a_loop_are_shared_only_for_a_very_large_saving(self):
        self.assertEqual(self.calls_left_in_a_loop(20, "--features", "desktop,-avoid-loop-passes"), 20)
        self.assertEqual(self.calls_left_in_a_loop(400, "--features", "desktop,-avoid-loop-passes"), 1)

    def test_calls_in_a_loop_use_no_loop_passes_where_those_are_counted(self):
        self.assertEqual(self.calls_left_in_a_loop(400), 400)

    def test_every_stage_can_hide_constants(self):
        text = (GOLDEN / "hide-constants.ll").read_text().replace("float @main", "void @main")
        text = text.replace("ret float %b", "store float %b, ptr %out\nret void").replace("main(", "main(ptr %out, ")
        for stage, built_in in [("compute", "WorkgroupId"), ("vertex", "InstanceIndex"), ("fragment", "FragCoord")]:
            with self.subTest(stage):
                self.assertIn(built_in, self.assembly(text, "--stage", stage))


class Waits(CommandTest):
    def test_a_call_under_a_lock_has_several_results(self):
        steps = "".join(f"%v{n + 1} = call i32 @llvm.fshl.i32(i32 %v{n}, i32 %v{n // 2}, i32 {n % 31 + 1})\n"
                        for n in range(150))
        calls = "".join(f"%pair{n} = call {{ i32, i32 }} @mix(ptr %count, i32 %x{n})\n"
                        f"%low{n} = extractvalue {{ i32, i32 }} %pair{n}, 0\n"
                        f"%high{n} = extractvalue {{ i32, i32 }} %pair{n}, 1\n"
                        f"%x{n + 1} = add i32 %low{n}, %high{n}\n" for n in range(14))
        source = f"""define internal {{ i32, i32 }} @mix(ptr %count, i32 %v0) {{
            {steps}%old = load i32, ptr %count
            %new = add i32 %old, 1
            store i32 %new, ptr %count
            %first = insertvalue {{ i32, i32 }} poison, i32 %v150, 0
            %both = insertvalue {{ i32, i32 }} %first, i32 %v149, 1
            ret {{ i32, i32 }} %both
            }}
            define void @main(ptr %lock, ptr %count, ptr %out, i32 %x0) {{
              br label %spin
            spin:
              %held = atomicrmw xchg ptr %lock, i32 1 seq_cst
              %is.busy = icmp ne i32 %held, 0
              br i1 %is.busy, label %spin, label %work
            work:
              store atomic i32 0, ptr %lock seq_cst, align 4
              {calls}%is.odd = trunc i32 %x14 to i1
              br i1 %is.odd, label %odd, label %done
            odd:
              store i32 %x14, ptr %out
              br label %done
            done:
              ret void
            }}"""
        options = ["--features", "desktop", "--skip-pass", "share-calls", "--verify-passes"]
        self.assertIn("OpFunctionCall", self.assembly(source, *options))
