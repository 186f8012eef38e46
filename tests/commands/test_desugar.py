"""PTX that is refused, and constant long double expressions beside a native run."""

import struct
import subprocess

from support import CLANG, CommandTest

REFUSED = [
    ("mov.u32 $0, %pm0;", "the PTX register %pm0 is not supported"),
    ("mov.u32 $0, t;", "the PTX register t is not declared"),
    ("cp.async.mbarrier.arrive.b64 [$2];", "the PTX instruction cp.async.mbarrier.arrive.b64 is not supported"),
    ("mov.u32 $0, 1 / (2 - 2);", "expected a divisor other than 0"),
    ("mov.u32 $0, 1 ? 1.5 : 2;", "expected two choices of one type"),
    ("cp.async.ca.shared.global [$2], [$2], 8, 16;", "the PTX instruction cp.async.ca.shared.global is not supported"),
    ("sured.b.add.1d.u32.trap [$2, {$1}], $1;", "the PTX instruction sured.b.add.1d.u32.trap is not supported"),
    ("add.novel.u32 $0, $1, $1;", "the PTX instruction add.novel.u32 is not supported"),
    ("add.u32 $0, $1, $1, $1;", "the PTX instruction add.u32 is not supported"),
    ("add.u32 $0, $1;", "the PTX instruction add.u32 is not supported with these operands"),
    ("add.u64 $0, $1, $1;", "the PTX instruction add.u64 is not supported with these operands"),
    ("add.u32 $0, $1, $7;", "the PTX instruction add.u32 is not supported with these operands"),
    ("add.u32 $0, $1 $1;", "expected ';' in this PTX, at '$1;'"),
    ("mov.u32 $0, " + "(" * 100000, "expected a simpler operand in this PTX"),
    ("bar.sync 1, 64;", "the PTX instruction bar.sync is not supported with a count of threads"),
    ("bra elsewhere;", "a PTX branch must stay within its asm statement"),
    ("ld.global.u32 $0, [$1];", "the address in ld.global.u32 is only part of a pointer"),
    (".shared .b32 s;", "the PTX directive .shared is not supported"),
]

LONG_DOUBLES = """#include <math.h>
static const long double third = 1.0L / 3;
static long double logarithm(long double x) { return logl(x); }
static unsigned long largest(void) { return 0xffffffff; }
void kernel(double *out) {
    const long double range = (long double)largest() + 1;
    long double tiny = 0x1p-62L, one = 1, seven = -7;
    out[0] = (unsigned long)(logarithm(range) / logarithm(2));
    out[1] = (one + tiny) - one;
    out[2] = third * seven + one;
    out[3] = sqrtl(fabsl(seven)) + log2l(third) - log10l(range) + ceill(third);
    out[4] = (one + tiny > one) + (int)seven;
    out[5] *= range;
}
"""
HOST = """#include <stdio.h>
int main(void) { double out[6] = {[5] = 0.1}; kernel(out); fwrite(out, sizeof out, 1, stdout); }
"""


def kernel(ptx):
    return ('target triple = "nvptx64-nvidia-cuda"\ndefine ptx_kernel void @main(ptr %p, i32 %x) {\n'
            f'%y = call i32 asm "{ptx}", "=r,r,l"(i32 %x, ptr %p)\nstore i32 %y, ptr %p\nret void\n}}\n')


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


class Desugar(CommandTest):
    def test_ptx_is_refused_by_name(self):
        for ptx, message in REFUSED:
            with self.subTest(message):
                self.assertIn(f"input.ll:3:6: error: {message}", self.refusal(kernel(ptx)))

    def test_clock_moves_on(self):
        self.write("input.ll", kernel("{ .reg .u32 t; .reg .pred p; mov.u32 t, %clock; again: mov.u32 $0, %clock;"
                                      "sub.u32 $0, $0, t; setp.eq.u32 p, $0, 0; @p bra again; }"))
        for side in ("cpu", "vulkan"):
            self.command("ll2spv-run", "input.ll", "--on", side, "--global", "1", "--set", "p=zeros:4",
                         "--set", "x=i32:0", "--save", "p=out.bin")
            self.assertNotEqual((self.folder / "out.bin").read_bytes(), bytes(4))

    def test_refusals_have_cures(self):
        for ptx, cure in (("mov.u32 $0, %envreg1;", b"dispatch a second"), ("mma.sync $0;", b"nvcuda::wmma"),
                          ("mbarrier.inval.b64 [$2];", b"sm_75"), ("mov.u32 $0, %globaltimer_lo;", b"--time")):
            with self.subTest(ptx):
                done = self.command("ll2spv", self.write("input.ll", kernel(ptx).replace("asm", "asm sideeffect")),
                                    "-o", "-", status=1)
                self.assertIn(cure, done.stderr)

    def test_long_double_constants_match_a_native_run(self):
        source = self.write("kernel.c", LONG_DOUBLES)
        output_of(CLANG, self.write("host.c", LONG_DOUBLES + HOST), "-lm", "-o", self.folder / "native")
        expected = struct.unpack("<6d", output_of(self.folder / "native"))
        for options in (["-O0"], ["-O2"], ["-O0", "-mlong-double-128"]):
            with self.subTest(options):
                self.write("kernel.ll", output_of(CLANG, *options, "-S", "-emit-llvm", source, "-o", "-"))
                self.command("ll2spv-run", "kernel.ll", "--set", "0=f64:0,0,0,0,0,0.1", "--save", "0=out.bin")
                self.assertEqual(struct.unpack("<6d", (self.folder / "out.bin").read_bytes()), expected)

    def test_long_double_may_be_a_double(self):
        source = self.write("kernel.c", "#include <math.h>\nvoid f(long double *x) { *x = log2l(*x) + ceill(*x); }")
        self.write("kernel.ll", output_of(CLANG, "-mlong-double-64", "-S", "-emit-llvm", source, "-o", "-"))
        self.command("ll2spv-run", "kernel.ll", "--set", "0=f64:0.25", "--save", "0=out.bin")
        self.assertAlmostEqual(struct.unpack("<d", (self.folder / "out.bin").read_bytes())[0], -1)

    def test_long_double_that_varies_is_refused(self):
        source = self.write("kernel.c", "void kernel(double *x) { long double y = 1; if (*x) y = 3; *x = y / 7; }")
        self.assertIn("is not supported", self.refusal(output_of(CLANG, "-S", "-emit-llvm", source, "-o", "-")))
