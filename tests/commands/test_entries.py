"""Modules with several entries, and names as C++ and Rust write them."""

import json

from support import TESTS, CommandTest


def storing(*names):
    return "".join(f'define spir_kernel void @"{name}"(ptr %out) {{\nstore i32 {100 + number}, ptr %out\nret void\n}}\n'
                   for number, name in enumerate(names))


KERNELS = storing("_Z5saxpyPf", "_ZN4maps4blurIiEEvPT_", "_ZN4maps4blurIfEEvPT_", "plain",
                  "_ZN5crate4work17h0123456789abcdefE")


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
        for name, value in [("saxpy", b"100"), ("saxpy(float*)", b"100"), ("maps::blur<float>", b"102"),
                            ("work", b"104")]:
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
        """Its neighbour has work-group memory, atomics and bindings of its own at the same numbers."""
        neighbour = TESTS / "execution" / "cuda-block-sum.ll"
        self.write("k.ll", storing("plain"))
        self.command("ll2spv", neighbour, "k.ll", "--all-entries", "--validate", "-o", "all.spv")
        self.assertIn(b"100", self.stored_by("all.spv", "--entry", "plain"))
