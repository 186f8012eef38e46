"""Modules with several entries, and names as C++ and Rust write them."""

import json

from support import CommandTest


def storing(*names):
    return "".join(f'define spir_kernel void @"{name}"(ptr %out) {{\nstore i32 {100 + number}, ptr %out\nret void\n}}\n'
                   for number, name in enumerate(names))


KERNELS = storing("_Z5saxpyPf", "_ZN4maps4blurIiEEvPT_", "_ZN4maps4blurIfEEvPT_", "plain",
                  "_ZN5crate4work17h0123456789abcdefE")
DEMANDING = """@total = addrspace(3) global i64 undef
define spir_kernel void @demanding(ptr %bytes, ptr %halves, ptr %wide, <2 x double> %x) {
  store i8 1, ptr %bytes
  store i16 2, ptr %halves
  store i64 3, ptr addrspace(3) @total
  %old = atomicrmw add ptr addrspace(3) @total, i64 5000000000 monotonic
  %real = sitofp i64 %old to double
  %changed = insertelement <2 x double> %x, double %real, i32 0
  %square = fmul <2 x double> %changed, %changed
  store <2 x double> %square, ptr %wide
  ret void
}
"""


class Entries(CommandTest):
    def stored_by(self, *arguments):
        return self.command("ll2spv-run", *arguments, "--set", "out=zeros:4", "--print", "out=i32", "-q").stdout

    def test_they_are_listed_with_their_readable_names(self):
        lines = self.command("ll2spv", self.write("k.ll", KERNELS), "--list-entries").stdout.decode().splitlines()
        self.assertEqual([line.split("\t")[-1] for line in lines],
                         ["saxpy(float*)", "void maps::blur<int>(int*)", "void maps::blur<float>(float*)", "plain",
                          "crate::work"])
        self.assertEqual(lines[0].split("\t")[0], "_Z5saxpyPf")

    def test_one_is_found_by_its_name_in_the_source(self):
        self.write("k.ll", KERNELS)
        for name, value in [("saxpy", b"100"), ("saxpy(float *)", b"100"), ("maps::blur<float>", b"102"),
                            ("maps::blur<int>(int*)", b"101"), ("work", b"104")]:
            with self.subTest(name):
                self.assertIn(value, self.stored_by("k.ll", "--entry", name))

    def test_a_name_that_fits_two_is_refused_with_both(self):
        self.assertRegex(self.refusal(KERNELS, "--entry", "blur"), r"blur<int>.*blur<float>")

    def test_each_runs_from_one_module(self):
        self.write("all.spv", self.translate(KERNELS, "--all-entries"))
        self.assertIn(b"100", self.stored_by("all.spv", "--entry", "_Z5saxpyPf"))
        self.assertIn(b"103", self.stored_by("all.spv", "--entry", "plain"))
        self.assertIn(b"one must be named", self.command("ll2spv-run", "all.spv", status=2).stderr)

    def test_only_named_entries_need_the_second_format(self):
        def reflection(*options):
            return json.loads(self.translate(KERNELS, "-o", "/dev/null", "--reflect", "-", *options))

        self.assertEqual(reflection("-e", "plain")["version"], 1)
        both = reflection("-e", "plain", "-e", "saxpy")
        self.assertEqual((both["version"], [entry["name"] for entry in both["entries"]]), (2, ["plain", "_Z5saxpyPf"]))

    def test_an_entry_needs_only_what_it_uses(self):
        """A device without 64-bit and narrow types shows that; the others show that what is left is valid."""
        self.write("all.spv", self.translate(DEMANDING + storing("plain"), "--all-entries"))
        self.command("ll2spv-run", "all.spv", "--entry", "plain", may_skip=False)
        self.command("ll2spv-run", "input.ll", "--entry", "demanding", "--module", "all.spv")

    def test_a_specialisation_constant_may_mean_something_else_in_each(self):
        """The first id sizes an array in one entry, and in the other says that a pointer is null."""
        text = ("define spir_kernel void @sized(ptr addrspace(3) %tile) {\nstore i32 1, ptr addrspace(3) %tile\n"
                "ret void\n}\ndefine spir_kernel i1 @asks(ptr %p) {\n%is = icmp eq ptr %p, null\nret i1 %is\n}\n")
        self.write("all.spv", self.translate(text, "--all-entries"))
        self.command("ll2spv-run", "input.ll", "--entry", "asks", "--module", "all.spv", "--set", "p=null")
        self.command("ll2spv-run", "all.spv", "--entry", "sized", "--set", "tile=zeros:16")

    def test_a_crate_lists_only_what_it_names_itself(self):
        text = storing("work", "_ZN4core4sort17h0123456789abcdefE").replace("spir_kernel", "")
        self.assertEqual(self.command("ll2spv", self.write("k.ll", text), "--list-entries").stdout, b"work\n")
