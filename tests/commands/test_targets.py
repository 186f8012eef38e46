"""A module uses what its target has, does without the rest, and says when that costs much."""

import re
import subprocess

from support import CLANG, STORE, CommandTest


def function(t, *steps, declare=""):
    """Of %x, %y and %z. A % by itself is the result of the step before, and T is the type."""
    lines = [f"%r{index} = " + re.sub(r"%(?!\w)", f"%r{index - 1}", step) for index, step in enumerate(steps)]
    text = "\n".join([declare, "define T @main(T %x, T %y, T %z) {", *lines, f"ret T %r{len(steps) - 1}", "}", ""])
    return re.sub(r"\bT\b", t, text)


def fma(t):
    return function(t, "call T @llvm.fma(T %x, T %y, T %z)")


def atomic(operation):
    return f"define void @main(ptr addrspace(1) %p) {{\natomicrmw {operation} monotonic\nret void\n}}\n"


class TargetTest(CommandTest):
    def operations(self, text, features):
        """The names of the instructions and of the capabilities."""
        assembly = self.assembly(text, "--features", features, "--quiet")
        return [word.split()[-1] for word in re.findall(r"OpExtInst %\w+ %\w+ \w+|OpCapability \w+|Op\w+", assembly)]

    def capabilities(self, text, features):
        return re.findall(r"OpCapability (\w+)", self.assembly(text, "--features", features, "--quiet"))

    def compile(self, source, *options):
        command = [CLANG, "-x", "cl", "-target", "spir64", "-S", "-emit-llvm", "-", "-o", "-", *options]
        return subprocess.run(command, input=source, text=True, stdout=subprocess.PIPE, check=True).stdout


class Lists(TargetTest):
    def test_an_unknown_name_is_wrong_usage(self):
        done = self.command("ll2spv", self.write("k.ll", STORE), "--features", "none,wings", status=2)
        self.assertIn(b"'wings'", done.stderr)

    def test_the_list_of_a_device_gives_a_module_that_it_runs(self):
        features = self.command("ll2spv-run", "--print-features").stdout.decode().strip()
        self.write("k.spv", self.translate(STORE, "--features", features))
        self.command("ll2spv-run", "input.ll", "--module", "k.spv")

    def test_a_work_around_can_be_dropped(self):
        text = function("float", "fmul T %x, 0.0")
        self.assertIn("OpBitcast", self.operations(text, "default"))
        self.assertNotIn("OpBitcast", self.operations(text, "default,-avoid-zero-folding"))

    def test_a_device_runs_a_module_that_counts_on_fusing_only_if_it_fuses(self):
        fuses = "fused-fma" in self.command("ll2spv-run", "--print-features").stdout.decode().strip().split(",")
        self.write("k.spv", self.translate(fma("float"), "--features", "none,fused-fma"))
        self.assertIn(b"ll2spv.module version=2", (self.folder / "k.spv").read_bytes())  # Older runtimes cannot tell.
        done = self.command("ll2spv-run", "input.ll", "--module", "k.spv", status=0 if fuses else 1, may_skip=False)
        self.assertEqual(b"fused" in done.stderr, not fuses)


class WhatTheTargetHas(TargetTest):
    def test_fma_is_one_instruction(self):
        for t in ("half", "float", "double", "<4 x float>"):
            with self.subTest(t):
                self.assertEqual(self.operations(fma(t), "desktop").count("Fma"), 1)
                self.assertNotIn("Fma", self.operations(fma(t), "default"))

    def test_only_what_both_sides_allow_is_contracted(self):
        for product, total, count in (("contract", "contract", 1), ("contract", "", 0), ("", "contract", 0)):
            text = function("float", f"fmul {product} T %x, %y", f"fsub {total} T %z, %")
            self.assertEqual(self.operations(text, "desktop").count("Fma"), count)

    def test_narrow_types_stay_narrow(self):
        for t, step, name in (("<4 x half>", "fmul", "v4half"), ("<2 x i16>", "mul", "v2ushort"),
                              ("<4 x i8>", "mul", "v4uchar")):
            with self.subTest(t):
                text = function(t, f"{step} T %x, %y")
                self.assertRegex(self.assembly(text, "--features", "desktop"), f"Op.Mul %{name}")
                self.assertNotRegex(self.assembly(text), f"Op.Mul %{name}")

    def test_a_float_atomic_needs_no_loop(self):
        text = atomic("fadd ptr addrspace(1) %p, float 1.0")
        self.assertNotIn("OpLoopMerge", self.operations(text, "default,buffer-float-atomics"))
        self.assertIn("OpLoopMerge", self.operations(text, "default"))


class WhatTheTargetLacks(TargetTest):
    def test_no_capability_is_needed(self):
        texts = [function("double", "fdiv T %x, %y", "call T @llvm.sin(T %)"), function("i64", "udiv T %x, %y"),
                 function("i8", "mul T %x, %y"), fma("half")]
        for text in texts:
            with self.subTest(text):
                self.assertEqual(self.capabilities(text, "none"), ["Shader"])

    def test_either_64_bit_type_does_without_the_other(self):
        text = function("double", "fptosi T %x to i64", "sitofp i64 % to T", "frem T %, %y", "fmul T %, 0.0")
        self.assertEqual(self.capabilities(text, "none,float64"), ["Shader", "Float64"])
        self.assertEqual(self.capabilities(text, "none,int64"), ["Shader", "Int64"])

    def test_no_emulation_can_be_skipped(self):
        text = function("i64", "mul T %x, %y")
        self.assertNotIn("Int64", self.assembly(text, "--features", "none", "--skip-pass", "all"))

    def test_a_wide_atomic_is_refused_with_its_place(self):
        refusal = self.refusal(atomic("add ptr addrspace(1) %p, i64 1"), "--features", "none")
        self.assertRegex(refusal, r"input.ll:2:1: .*64-bit atomics")

    def test_emulation_that_costs_much_is_mentioned_with_its_cure(self):
        def notes(text, *options):
            return self.command("ll2spv", self.write("k.ll", text).name, *options).stderr.decode().splitlines()

        for text, features in ((fma("float"), "default"), (function("double", "fdiv T %x, %y"), "none")):
            with self.subTest(features):
                (note,) = notes(text, "--features", features)
                self.assertEqual(notes(text, "--features", re.search(r"--features (\S+)", note)[1]), [])
                self.assertEqual(notes(text, "--features", features, "--quiet"), [])
        self.assertIn("--features desktop,float64 ", *notes(text, "--features", "desktop,-float64"))
        self.assertEqual(notes(function("i64", "add T %x, %y"), "--features", "none"), [])


class OnAnyTarget(TargetTest):
    def test_angles_need_no_wide_integers(self):
        text = function("float", "call T @llvm.sin(T %x)", "call T @llvm.cos(T %)", "call T @llvm.tan(T %)")
        self.assertNotIn("Int64", self.capabilities(text, "default"))

    def test_a_subnormal_constant_needs_no_wide_integers(self):
        self.assertNotIn("Int64", self.capabilities(function("double", "fmul T %x, 0x1"), "default"))

    def test_a_dot_product_of_bytes_is_one_instruction_where_allowed(self):
        text = function("i32", "call T @llvm.amdgcn.sdot4(T %x, T %x, T %x, i1 true)")
        self.assertIn("OpSDotAccSat", self.operations(text, "desktop"))
        self.assertNotIn("DotProduct", self.capabilities(text, "default"))

    def test_a_constant_power_is_a_few_products(self):
        operations = self.operations(function("float", "call T @llvm.powi(T %x, i32 5)"), "default")
        self.assertEqual((operations.count("OpFMul"), operations.count("OpLoopMerge")), (3, 0))

    def test_a_grid_stride_loop_needs_no_wide_integers(self):
        source = """kernel void scale(global float *x, uint n) {
                        for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) x[i] *= 2;
                    }"""
        for level in ("-O0", "-O2"):
            self.assertNotIn("Int64", self.capabilities(self.compile(source, level), "desktop"))

    def test_what_is_only_read_is_coherent_only_if_it_may_be_what_others_wrote(self):
        def coherent(body):
            source = f"kernel void count(global int *in, global int *out) {{ {body} }}"
            assembly = self.assembly(self.compile(source, "-O2", "-fno-discard-value-names"))
            return sorted(re.findall(r"OpDecorate %([a-z]+)\w* Coherent", assembly))

        self.assertEqual(coherent("int x = *in; barrier(CLK_LOCAL_MEM_FENCE); out[x] = 1;"), ["out"])
        self.assertEqual(coherent("out[get_global_id(0)] = 1; barrier(CLK_GLOBAL_MEM_FENCE); atomic_add(out, *in);"),
                         ["in", "out"])
