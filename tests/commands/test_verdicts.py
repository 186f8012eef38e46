"""The check agrees with right modules and refuses wrong ones, on inputs of its own, or says why it cannot."""

import re
import subprocess

from support import CLANG, TESTS, CommandTest

KERNELS = TESTS / "commands/kernels/verdicts.cl"
FLOAT_SUM = """declare i32 @get_global_id(i32)
define void @main(ptr %sum, ptr %in) {
  %id = call i32 @get_global_id(i32 0)
  %place = getelementptr float, ptr %in, i32 %id
  %term = load float, ptr %place
  atomicrmw fadd ptr %sum, float %term seq_cst
  ret void
}
"""
ONLY_IN_256 = """declare i32 @get_local_id(i32)
declare i32 @get_local_size(i32)
declare void @barrier(i32)
define void @main(ptr %out) {
  %id = call i32 @get_local_id(i32 0)
  %size = call i32 @get_local_size(i32 0)
  call void @barrier(i32 1)
  switch i32 %size, label %done [i32 256, label %work]
work:
  %place = getelementptr i32, ptr %out, i32 %id
  store i32 %id, ptr %place
  br i1 false, label %never, label %done
never:
  VALUES
  br label %done
done:
  ret void
}
"""


class Verdicts(CommandTest):
    def compile(self, source, name, *options):
        subprocess.run([CLANG, "-x", "cl", "-target", "spir", "-cl-std=CL1.2", "-fno-discard-value-names", "-S",
                        "-emit-llvm", "-", "-o", self.folder / name, *options], input=source, text=True, check=True)
        return name

    def check(self, source, *options, status=0):
        done = self.command("ll2spv-run", self.compile(source, "kernel.ll", "-O2"), *options, status=status)
        return (done.stdout + done.stderr).decode()

    def test_right_modules_agree_and_wrong_ones_do_not(self):
        source = KERNELS.read_text()
        self.compile(source, "right.ll", "-O2")
        self.compile(source, "wrong.ll", "-O2", "-DIS_WRONG")
        for kernel in re.findall(r"kernel void (\w+)", source):
            with self.subTest(kernel):
                self.assertNotIn(b"Not reached", self.command("ll2spv-run", "right.ll", "-e", kernel).stdout)
                self.command("ll2spv", "wrong.ll", "-e", kernel, "-o", "wrong.spv")
                self.command("ll2spv-run", "right.ll", "-e", kernel, "--module", "wrong.spv", status=3)

    def test_another_lawful_order_agrees(self):
        """A module that numbers its invocations backwards stands for a device that runs them so."""
        source = KERNELS.read_text()
        self.compile(source, "forwards.ll", "-O2")
        backwards = source.replace("((int)get_global_id(0))", "((int)(get_global_size(0) - 1 - get_global_id(0)))")
        self.compile(backwards, "backwards.ll", "-O2")
        for kernel in ("append", "append_inexact", "tickets", "ticket_and_item", "buckets", "elect", "mark_one",
                       "running_total", "last_one_sums"):
            with self.subTest(kernel):
                self.command("ll2spv", "backwards.ll", "-e", kernel, "-o", "backwards.spv")
                self.command("ll2spv-run", "forwards.ll", "-e", kernel, "--module", "backwards.spv",
                             "--global-offset", "0")

    def test_a_global_offset_is_tried_unless_one_is_given(self):
        source = "kernel void k(global int *out) { out[get_global_id(0) %s] = 7; }"
        self.command("ll2spv", self.compile(source % "- get_global_offset(0)", "wrong.ll", "-O2"), "-o", "wrong.spv")
        self.assertIn("--global-offset 5,3,2", self.check(source % "", "--module", "wrong.spv", status=3))
        self.check(source % "", "--module", "wrong.spv", "--global-offset", "0")
        self.check("kernel void k(global int *out) { int own[64] = {1}; own[get_global_id(0)] = 2; "
                   "out[get_global_id(0)] = own[out[get_global_id(0)] & 63]; }", "--local", "64")

    def test_a_group_that_the_reference_has_no_room_for_is_skipped(self):
        for count, status in (1, 0), (256, 4):
            values = "".join(f"%v{i} = load <1024 x i32>, ptr %out\n" for i in range(count))
            self.write("large.ll", ONLY_IN_256.replace("VALUES", values))
            done = self.command("ll2spv-run", "large.ll", status=status)
            self.assertIn(b"writes nothing" if status else b"groups of 256", done.stdout + done.stderr)

    def test_a_sum_of_floats_is_bounded(self):
        self.write("sum.ll", FLOAT_SUM)
        self.assertRegex(self.command("ll2spv-run", "sum.ll").stdout, rb"[1-9]\d* within error bounds")
        self.write("wrong.spv", self.translate(FLOAT_SUM.replace("fadd", "fsub")))
        self.command("ll2spv-run", "sum.ll", "--module", "wrong.spv", status=3)

    def test_lines_that_are_not_reached_are_listed(self):
        self.write("dead.ll", "define i32 @main(i32 %x) {\n%odd = or i32 %x, 1\n%never = icmp eq i32 %odd, 0\n"
                   "br i1 %never, label %dead, label %live\ndead:\n%y = mul i32 %x, 3\nret i32 %y\n"
                   "live:\nret i32 %odd\n}\n")
        self.assertIn(b"Not reached: dead.ll:6-7\n", self.command("ll2spv-run", "dead.ll").stdout)

    def test_relaxed_atomics_order_nothing(self):
        unfenced = KERNELS.read_text().replace("mem_fence(CLK_GLOBAL_MEM_FENCE);", "")
        self.assertIn("data race", self.check(unfenced, "-e", "last_one_sums", "--set", "done=i32:0", status=4))

    def test_the_reason_is_the_one_that_no_input_avoids(self):
        report = self.check("kernel void k(global int *out, int n) { out[0] = 100 / n + get_global_id(0); }", status=4)
        self.assertIn("data race", report)
        self.assertIn("--global 1", report)

    def test_the_input_to_blame_is_named(self):
        source = "kernel void k(global int *out, uint key, int x) { out[key * key == 1522756 ? 0 : -1] = x; }"
        report = self.check(source, "--set", "out=zeros:4", status=4)
        self.assertIn("--set key=i32:VALUE\n", report)

    def test_a_buffer_that_is_too_small_is_named(self):
        self.assertIn("--set out=zeros:24", self.check("kernel void k(global int *out) { out[5] = 1; }",
                                                       "--set", "out=zeros:4", status=4))


class Pointers(CommandTest):
    def run_pair(self, *settings, status):
        self.write("pair.ll", "define void @main(ptr %a, ptr %b, i32 %n) {\n%x = load i32, ptr %b, align 4\n"
                   "store i32 %x, ptr %a\nret void\n}\n")
        options = [part for setting in settings for part in ("--set", setting)]
        return self.command("ll2spv-run", "pair.ll", *options, status=status).stderr.decode()

    def test_a_generated_buffer_grows_for_both(self):
        self.run_pair("b=same:a+400", status=0)

    def test_what_cannot_be_meant_is_refused(self):
        self.assertIn("circle", self.run_pair("a=same:b", "b=same:a", status=2))
        self.assertIn("past its end", self.run_pair("a=zeros:8", "b=same:a+12", status=2))
        self.assertIn("no pointer", self.run_pair("n=null", status=2))
        self.assertIn("no resource 'c'", self.run_pair("a=same:c", status=2))

    def test_an_access_through_null_has_no_verdict(self):
        self.assertIn("null", self.run_pair("b=null", status=4))
