"""Faults in the input, and input past each limit. Each is refused at its place."""

import os
import resource

from support import CommandTest


def function(*lines, parameters="ptr %p, i32 %x"):
    return "\n".join([f"define void @main({parameters}) {{", *lines, "ret void", "}", ""])


FAULTS = [
    (function("%y = add i32 %x, %z"), "2:18: error: %z is not defined"),
    (function("%y = add i64 %x, 1"), "2:14: error: %x has the type i32, not i64"),
    (function("%y = fadd i32 %x, 1"), "2:6: error: 'fadd' does not accept"),
    (function("%y = trunc i32 %x to i64"), "2:6: error: 'trunc' cannot convert i32 to i64"),
    (function("%y = add i32 %z, 1", "%z = add i32 %x, 1"), "2:6: error: the definition of %z does not dominate"),
    (function("store i32 %y, ptr %p", "ret void", "dead:", *(f"%v{n} = add i32 %x, 1" for n in range(16)),
              "%y = add i32 %x, 1"), "2:1: error: the definition of %y does not dominate"),
    (function("br label %a", "a:", "%y = phi i32 [0, %a]"), "4:14: error: %a is not a predecessor"),
    (function("br label %nowhere"), "2:10: error: the block %nowhere is not defined"),
    (function("%x = add i32 1, 1"), "2:1: error: %x is defined twice"),
    (function("%y = load %missing, ptr %p"), "2:11: error: the type %missing is not defined"),
    (function("call void @f()"), "2:11: error: @f is not declared"),
    (function('call void asm "nop", ""()'), "2:1: error: inline assembly is not supported (call chain: main)"),
    (function("%y = alloca i8, i32 %x"), "2:6: error: an alloca of variable size"),
    (function("%y = load fp128, ptr %p"), "2:6: error: the type fp128 is not supported"),
    (function("%y = va_arg ptr %p, i32"), "2:6: error: 'va_arg' is not supported"),
    (function("call void @llvm.unheard.of()"), "2:1: error: the intrinsic @llvm.unheard.of is not supported"),
    (function("%y = call i32 @llvm.sqrt.i32(i32 %x)"), "2:6: error: @llvm.sqrt.i32 is not supported with these"),
    ('target triple = "nvptx64"\n' + function("%a = getelementptr i32, ptr %p, i32 0, i32 1", "%y = load i32, ptr %a"),
     "3:6: error: 'getelementptr' does not accept"),
    ("kernel void scale(global float *values) {}", "1:1: error: this is source code; compile it"),
    ('target datalayout = "E"\n' + function(), "1:21: error: big-endian"),
    ("%t = type { i8, %t }\n" + function(), "1:17: error: the type %t contains itself"),
]


def doubling_calls(levels):
    calls = "".join(f"define void @f{n}(ptr %p) {{\n" + f"call void @f{n + 1}(ptr %p)\n" * 2 + "ret void\n}\n"
                    for n in range(levels))
    return calls + f"define void @f{levels}(ptr %p) {{\nstore i32 1, ptr %p\nret void\n}}\n"


LIMITS = [
    (function(f"%y = alloca {'[1 x ' * 100000}i8{']' * 100000}"), "nesting limit"),
    ("".join(f"%t{n} = type {{ %t{n + 1} }}\n" for n in range(100000)) + "%t100000 = type i8\n", "nesting limit"),
    (function(f"store i32 {'add (i32 1, i32 ' * 100000}1{')' * 100000}, ptr %p"), "nesting limit"),
    (function("%y = load i2000, ptr %p"), "limit of 1024 bits"),
    (function("%y = load <2000 x i8>, ptr %p"), "limit of 1024 lanes"),
    (function("%y = load [1000000000 x {}], ptr %p"), "limit of 16384 scalars"),
    (function("%y = alloca [1000000000000 x [1000000000000 x i8]]"), "limit of 64 MiB"),
    (doubling_calls(40).replace("ret void", "fence acq_rel\nret void") + function("call void @f0(ptr %p)"),
     "inlining makes the program grow past"),
    (doubling_calls(300) + function("call void @f0(ptr %p)"), "nested past the limit of 256"),
]


class Refusals(CommandTest):
    def test_faults(self):
        for text, message in FAULTS:
            with self.subTest(message):
                self.assertIn(f"input.ll:{message}", self.refusal(text))

    def test_limits(self):
        for text, message in LIMITS:
            with self.subTest(message):
                before = resource.getrusage(resource.RUSAGE_CHILDREN)
                self.assertIn(message, self.refusal(text))
                if not os.environ.get("LL2SPV_SANITIZE"):
                    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
                    self.assertLess(usage.ru_utime + usage.ru_stime - before.ru_utime - before.ru_stime, 5)
                    self.assertLess(usage.ru_maxrss, 2 << 20)

    def test_what_the_entry_does_not_reach_need_not_be_supported(self):
        other = 'define fp128 @other(fp128 %x) {\ncall void asm "nop", ""()\nret fp128 %x\n}\n'
        dead = ["%flag = alloca i1", "store i1 false, ptr %flag", "%no = load i1, ptr %flag",
                "br i1 %no, label %dead, label %live", "dead:", "call void @main(ptr %p, i32 0)", "br label %live"]
        self.assertIn("OpStore", self.assembly(other + function(*dead, "live:", "store i32 %x, ptr %p")))

    def test_names_of_every_length_up_to_the_end_of_the_file(self):
        """The lexer takes 16 bytes at a time, and hashes a name's last two apart from the rest."""
        names = ["v" * length + last for length in range(35) for last in ("a", "b", "ab", "ba")]
        sums = [f"%{name} = add i32 %{before}, %x" for before, name in zip(["x", *names], names)]
        for tail in range(1, 18):
            text = function(*sums, f"store i32 %{names[-1]}, ptr %p") + f"@g = global ptr @{'g' * tail}"
            assembly = self.assembly(f"@{'g' * tail} = global i8 0\n" * (tail > 1) + text)
            self.assertEqual(assembly.count("OpIAdd"), len(names))

    def test_a_long_chain_of_blocks_needs_no_stack(self):
        blocks = [f"br label %b{n}\nb{n}:\n%v{n + 1} = mul i32 %v{n}, %x" for n in range(50000)]
        text = function("%v0 = add i32 %x, 1", *blocks, "store i32 %v50000, ptr %p")
        self.assertGreater(len(self.command("ll2spv", self.write("long.ll", text), "-o", "-").stdout), 50000 * 20)
