"""The recipes of docs/front-ends.md whose compiler is clang, taken from that page."""

import re
import shlex
import struct
import subprocess

from support import CLANG, TESTS, CommandTest

PAGE = (TESTS.parent / "docs/front-ends.md").read_text()
COUNT = 8

SAXPY = """
__attribute__((global)) void work(float *y) {{ unsigned i = {id}; y[i] = 2 * y[i] + i; }}
"""
# Constructors, a guarded static, a relative table, and the calls that std::complex makes.
CPP = """
#include <cmath>
#include <complex>
#include <cstring>
#include <iostream>
extern "C" size_t get_global_id(unsigned);
struct Wave {
    float at[16];
    const float *middle = at + 8;
    Wave() { for (int i = 0; i < 16; i++) at[i] = std::sin(0.7f * i) + std::sqrt(i) + std::exp(-0.1 * i); }
    ~Wave() { middle = nullptr; }
} wave;
static const char *name(size_t i) {
    switch (i % 4) { case 0: return "zero"; case 1: return "one"; case 2: return "second"; default: return "three"; }
}
extern "C" void work(float *y) {
    size_t i = get_global_id(0);
    static const float offset = wave.at[3];
    std::complex<float> z(y[i], wave.middle[i]);
    y[i] = std::abs(std::sqrt(z) / (z + offset) * z) + std::strlen(name(i));
}
"""
HOST = f"""
static size_t id;
extern "C" size_t get_global_id(unsigned) {{ return id; }}
int main() {{
    float y[{COUNT}];
    for (; id < {COUNT}; id++) y[id] = id, work(y);
    std::cout.write((const char *)y, sizeof y);
}}
"""


def recipe(heading):
    """The first command under the heading, for the clang that the tests have."""
    command = re.search(rf"^#+ {re.escape(heading)}\n.*?^    (clang.*?)(?<!\\)$", PAGE, re.M | re.S)[1]
    compiler, *arguments = shlex.split(command.replace("\\\n", ""))
    return [CLANG.replace("clang", compiler), *arguments]


class FrontEndTest(CommandTest):
    def results(self, heading, name, source):
        self.write(name, source)
        subprocess.run(recipe(heading), cwd=self.folder, check=True)
        values = ",".join(map(str, range(COUNT)))
        self.command("ll2spv-run", "kernel.ll", "--entry", "work", "--global", str(COUNT), "--local", "4",
                     "--set", f"0=f32:{values}", "--save", "0=result.bin")
        return struct.unpack(f"{COUNT}f", (self.folder / "result.bin").read_bytes())

    def test_gpu_languages(self):
        cuda = "blockIdx.x * blockDim.x + threadIdx.x"
        hip = "$workgroup_id_x() * $workgroup_size_x() + $workitem_id_x()".replace("$", "__builtin_amdgcn_")
        for heading, name, source in [
                ("OpenCL C", "kernel.cl", "inline uint id() { return get_global_id(0); }"
                 "kernel void work(global float *y) { y[id()] = 2 * y[id()] + id(); }"),
                ("CUDA without a toolkit", "kernel.cu",
                 "#include <__clang_cuda_builtin_vars.h>" + SAXPY.format(id=cuda)),
                ("HIP without ROCm", "kernel.hip", SAXPY.format(id=hip))]:
            with self.subTest(heading):
                self.assertEqual(self.results(heading, name, source), tuple(3 * i for i in range(COUNT)))

    def test_cpp_against_a_native_run(self):
        results = self.results("C++", "kernel.cpp", CPP)
        for needed in "llvm.global_ctors", "llvm.load.relative", "__cxa_guard_acquire", "__divsc3":
            self.assertIn(needed, (self.folder / "kernel.ll").read_text())
        subprocess.run([CLANG, "--driver-mode=g++", self.write("host.cpp", CPP + HOST), "-o", self.folder / "native"],
                       check=True)
        native = subprocess.run([self.folder / "native"], stdout=subprocess.PIPE, check=True).stdout
        for result, expected in zip(results, struct.unpack(f"{COUNT}f", native)):
            self.assertAlmostEqual(result, expected, delta=1e-5)

    def test_constructor_that_cannot_be_run(self):
        program = """@cell = global i32 0
@llvm.global_ctors = appending global [1 x {{ i32, ptr }}] [{{ i32, ptr }} {{ i32 1, ptr @set }}]
declare i32 @rand()
define internal void @set() {{
  br label %again
again:
  {}
}}
define void @main(ptr %out) {{
  %value = load i32, ptr @cell
  store i32 %value, ptr %out
  ret void
}}
"""
        for body, reason in [("%x = call i32 @rand()\nstore i32 %x, ptr @cell\nret void", "@rand is not defined"),
                             ("store i64 1, ptr @cell\nret void", "this access is outside its object"),
                             ("call void @llvm.memset.p0.i32(ptr @cell, i8 1, i32 -1, i1 false)\nbr label %again",
                              "constructors pass the limit of 4000000 steps")]:
            self.assertRegex(self.refusal(program.format(body)), f"@cell may be set by a global constructor.*{reason}")
