"""printf, assertions and panics."""

import json
import subprocess

from support import CLANG, CommandTest

# The same text runs natively, which says what it must print.
FORMATS = r"""
int printf(const char *, ...);
void k(const int *n) {
    char word[] = "stone", unended[2] = {'o', 'k'};
    word[2] += n[0];
    printf("%d %+5i|%-5d|%05d % d %.3d %hhd %hu %#o %#X\n", n[1], n[0], n[0], n[1], n[0], n[0], n[2], n[1], n[2], n[2]);
    printf("%ld %llu %zx\n", (long)n[1] << 35, (unsigned long long)n[1], (unsigned long)n[2] << 32);
    printf("%f %10.2e %-8g| %G %a %.0f\n", n[1] * .25, n[2] * 1e10, n[0] * .5, n[2] * 1e-9, n[0] * .375, n[0] * 2.5);
    printf("[%*d] [%-*.*s] [%.2s] [%7s] %c%% %s\n", n[1], n[0], 6, n[0], word, unended, "abc", 'a' + n[0], word);
    if (n[1] < 0) printf("below by %d\n", n[1]); else printf("above by %d\n", n[1]);
    printf("%s\n", n[0] & 1 ? "odd" : "even");
    printf("%300d\xe9", n[0]);
    printf("\n");
}
"""
NUMBERS = "3,-7,1000"
OPENCL = "kernel void k(global int *counter) { int i = get_global_id(0); %s }"
ASSERTS = "#include <assert.h>\n#include <stdio.h>\nvoid k(int *n) { %s; assert(*n > 0); *n = 9; }"
PANIC = """@file = constant [7 x i8] c"main.rs"
@place = constant <{ ptr, i64, i32, i32 }> <{ ptr @file, i64 7, i32 12, i32 5 }>
define void @main(i64 %index) {
  call void @_ZN4core9panicking18panic_bounds_check17h0123456789abcdefE(i64 %index, i64 4, ptr @place)
  unreachable
}
declare void @_ZN4core9panicking18panic_bounds_check17h0123456789abcdefE(i64, i64, ptr)
"""
HIP_ASSERTION = r"""target triple = "amdgcn-amd-amdhsa"
@format = constant [13 x i8] c"%s %u %s %s\0A\00"
@file = constant [6 x i8] c"k.hip\00"
@function = constant [2 x i8] c"k\00"
@expression = constant [6 x i8] c"n > 0\00"
declare i64 @__ockl_fprintf_stderr_begin()
declare i64 @__ockl_fprintf_append_string_n(i64, ptr, i64, i32)
declare i64 @__ockl_fprintf_append_args(i64, i32, i64, i64, i64, i64, i64, i64, i64, i32)
define internal void @__assert_fail() {
  %a = call i64 @__ockl_fprintf_stderr_begin()
  %b = call i64 @__ockl_fprintf_append_string_n(i64 %a, ptr @format, i64 13, i32 0)
  %c = call i64 @__ockl_fprintf_append_string_n(i64 %b, ptr @file, i64 6, i32 0)
  %d = call i64 @__ockl_fprintf_append_args(i64 %c, i32 1, i64 7, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i32 0)
  %e = call i64 @__ockl_fprintf_append_string_n(i64 %d, ptr @function, i64 2, i32 0)
  %f = call i64 @__ockl_fprintf_append_string_n(i64 %e, ptr @expression, i64 6, i32 1)
  unreachable
}
define amdgpu_kernel void @k() {
  call void @__assert_fail()
  unreachable
}
"""
HIP = ["-x", "hip", "--cuda-device-only", "--offload-arch=gfx900", "-nogpulib", "-nogpuinc"]
CUDA = ["-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_70", "-nocudalib", "-nocudainc"]
FOR_OPENCL = ["-x", "cl", "-target", "spir64", "-cl-std=CL1.2", "-O2"]


class Reports(CommandTest):
    def compile(self, source, *options, name="k.ll"):
        subprocess.run([CLANG, "-w", "-x", "c", *options, "-S", "-emit-llvm", "-", "-o", self.folder / name],
                       input=source, text=True, check=True)
        return name

    def test_it_prints_what_the_c_library_does(self):
        subprocess.run([CLANG, "-w", "-x", "c", "-", "-o", self.folder / "native"], text=True, check=True,
                       input=f"{FORMATS} int main() {{ k((int[]){{{NUMBERS}}}); }}")
        expected = subprocess.run([self.folder / "native"], capture_output=True, check=True).stdout
        on_device = FORMATS.replace("int printf", 'extern "C" __attribute__((device)) int printf').replace(
            "void k", "__attribute__((global)) void k")
        ended = on_device.replace("unended[2]", "unended[3]")  # HIP measures each string itself.
        for source, options, side in [(FORMATS, ["-O0"], "both"), (FORMATS, ["-O2"], "cpu"),
                                      (ended, [*HIP, "-O2"], "both"), (on_device, [*CUDA, "-O2"], "both")]:
            with self.subTest(options):
                done = self.command("ll2spv-run", self.compile(source, *options), "--set", f"0=i32:{NUMBERS}",
                                    "--on", side, "--quiet")
                self.assertEqual(done.stdout, expected)

    def test_a_full_buffer_keeps_whole_calls_and_counts_the_rest(self):
        self.compile(OPENCL % 'printf("%d of many\\n", i);', *FOR_OPENCL)
        for side in ("cpu", "both"):
            with self.subTest(side):
                done = self.command("ll2spv-run", "k.ll", "-q", "--global", "100", "--print-buffer", "250",
                                    "--on", side)
                self.assertRegex(done.stdout, rb"\A(\d+ of many\n){10}\Z")
                self.assertIn(b"90 calls of printf were lost", done.stderr)

    def test_the_check_allows_any_order_but_an_invocations_own(self):
        right = 'printf("a %d\\n", i); printf("b %f\\n", 1.0f / (i + 3));'
        self.compile(OPENCL % right, *FOR_OPENCL, name="right.ll")
        done = self.command("ll2spv-run", "right.ll", "--time")
        self.assertEqual(done.stdout.splitlines().count(b"a 5"), 1)
        for wrong in ['printf("b %f\\n", 1.0f / (i + 3)); printf("a %d\\n", i);', right.replace("+ 3", "+ 4"),
                      "if (i != 9) {" + right + "}", right + 'if (i == 2) printf("more\\n");']:
            with self.subTest(wrong):
                self.command("ll2spv", self.compile(OPENCL % wrong, *FOR_OPENCL), "-o", "wrong.spv")
                done = self.command("ll2spv-run", "right.ll", "--module", "wrong.spv", status=3)
                self.assertRegex(done.stderr, rb"mismatch: invocation \d+ prints ")

    def test_tickets_may_be_handed_out_in_another_order(self):
        self.compile(OPENCL % 'printf("%d\\n", atomic_inc(counter));', *FOR_OPENCL, name="right.ll")
        self.command("ll2spv", self.compile(OPENCL % 'atomic_inc(counter); printf("%d\\n", 63 - i);', *FOR_OPENCL),
                     "-o", "reversed.spv")
        self.command("ll2spv-run", "right.ll", "--module", "reversed.spv", "--global", "64", "--set", "0=i32:0")

    def test_an_assertion_comes_first_and_after_what_was_printed(self):
        self.compile(ASSERTS % 'puts("before")', "-O2")
        for side in ("cpu", "both"):
            with self.subTest(side):
                done = self.command("ll2spv-run", "k.ll", "--set", "0=i32:0", "--on", side, status=5)
                self.assertEqual(done.stdout, b"before\n")
                self.assertIn(b":3: assertion failed: *n > 0, in void k(int *)", done.stderr.splitlines()[0])
        self.assertIn(b"agree", self.command("ll2spv-run", "k.ll").stdout)  # Generated inputs keep clear of it.

    def test_an_assertion_on_one_side_is_a_mismatch(self):
        self.compile(ASSERTS % "", "-O2", name="right.ll")
        other = self.compile((ASSERTS % "").replace("> 0", "< 1"), "-O2")
        self.command("ll2spv", other, "--report-failures", "-o", "other.spv")
        for value in ("0", "1"):
            self.command("ll2spv-run", "right.ll", "--module", "other.spv", "--set", f"0=i32:{value}", status=3)

    def test_the_default_preset_gives_a_c_assertion_no_new_binding(self):
        self.compile(ASSERTS % "", "-O2")
        for options, reports in [([], False), (["--report-failures"], True), (["--features", "desktop"], True)]:
            done = self.command("ll2spv", "k.ll", "-o", "k.spv", "--reflect", "-", *options)
            self.assertEqual("strings" in json.loads(done.stdout), reports)

    def test_a_hip_assertion_whose_parameters_were_optimised_away(self):
        self.write("k.ll", HIP_ASSERTION)
        for side in ("cpu", "vulkan"):
            done = self.command("ll2spv-run", "k.ll", "--on", side, status=5)
            self.assertIn(b"k.hip:7: assertion failed: n > 0, in k", done.stderr.splitlines()[0])

    def test_a_trap_is_reported_on_request(self):
        self.compile("void k(int *n) { if (!*n) __builtin_trap(); *n = 2; }", "-O2")
        done = self.command("ll2spv-run", "k.ll", "--set", "0=i32:0", "--report-failures", status=5)
        self.assertIn(b"ended in llvm.trap", done.stderr.splitlines()[0])

    def test_a_panic_is_reported_on_request(self):
        self.write("k.ll", PANIC)
        for side in ("cpu", "vulkan"):
            run = ["ll2spv-run", "k.ll", "--set", "0=i64:6", "--on", side]
            self.command(*run)
            self.assertIn(b"main.rs:12:5: panicked: the index 6 is not below the length 4",
                          self.command(*run, "--report-failures", status=5).stderr)

    def test_what_cannot_be_honoured_is_refused(self):
        self.compile('int printf(const char *, ...); void k(int *n, char *format) { *n = printf("%d", 1); '
                     'printf("%n", n); printf(format, n); }', "-O2")
        errors = self.command("ll2spv", "k.ll", "-o", "-", status=1).stderr
        for reason in (b"the result of C's printf", b"%n is not supported", b"must be a constant string"):
            self.assertIn(reason, errors)
