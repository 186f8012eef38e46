"""Bitcode as an input of the three commands: linking, what is read, positions, and damage."""

import re
import struct
import subprocess

from assemblers import NEWEST, assemble
from support import CLANG, STORE, TESTS, CommandTest

KERNEL = """define spir_kernel void @kernel(ptr %out, i32 %x) {
  %y = call i32 @outer(i32 %x)
  store i32 %y, ptr %out
  ret void
}
define i32 @inner(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
declare i32 @outer(i32)
"""
LIBRARY = """@factor = constant i32 3
define i32 @outer(i32 %x) {
  %y = call i32 @inner(i32 %x)
  %factor = load i32, ptr @factor
  %z = mul i32 %y, %factor
  ret i32 %z
}
define i32 @unused() {
  ret i32 0
}
declare i32 @inner(i32)
"""
# In 3, 8 and 4 bits: the start of a block, the id of a function's, and a width of 4 or 5.
ENTER_FUNCTION = re.compile(rb"\x61[\x20\x28]\x00\x00")
UNDEFINED = "int missing(int);\nint work(int x) {\n    return 1 + missing(x);\n}\n"


def with_last_body_damaged(data):
    """A function's block starts on a word, after its length. Its first record then gets an unknown abbreviation."""
    start = list(ENTER_FUNCTION.finditer(data))[-1].end() + 4
    return data[:start] + b"\xff" + data[start + 1:]


class BitcodeTest(CommandTest):
    def bitcode(self, name, text):
        return assemble(NEWEST, self.write(f"{name}.ll", text), self.folder / f"{name}.bc").read_bytes()

    def module(self, *arguments):
        return self.command("ll2spv", *arguments, "--validate", "-o", "-").stdout

    def error(self, *arguments):
        return self.command("ll2spv", *arguments, "-o", "-", status=1).stderr.decode(errors="replace")

    def test_it_links_with_text_either_way(self):
        self.bitcode("kernel", KERNEL)
        self.bitcode("library", LIBRARY)
        expected = self.module("kernel.ll", "library.ll")
        for inputs in ("kernel.bc", "library.ll"), ("kernel.ll", "library.bc"), ("library.bc", "kernel.bc"):
            with self.subTest(inputs):
                self.assertEqual(self.module(*inputs), expected)
                self.command("ll2spv-run", *inputs, "--global", "1", "--set", "x=i32:4", "--save", "out=out.bin")
                self.assertEqual((self.folder / "out.bin").read_bytes()[:4], struct.pack("i", 15))
        self.assertIn("library.bc:@factor: error: @factor is also defined in library.ll",
                      self.error("library.ll", "library.bc"))

    def test_a_case_links_it(self):
        self.bitcode("kernel", KERNEL)
        self.bitcode("library", LIBRARY)
        for value, status in (15, 0), (16, 1):
            self.write("case.ll", "; link: kernel.bc\n; link: library.bc\n"
                                  f"; set x = i32:4\n; expect out = i32:{value}\n")
            self.command("ll2spv-test", "case.ll", status=status)

    def test_its_name_does_not_matter(self):
        data = self.bitcode("store", STORE)
        expected = self.module("store.ll")
        self.assertEqual(self.translate(data), expected)
        self.assertEqual(self.command("ll2spv", "-", "-o", "-", stdin=data).stdout, expected)

    def test_padding(self):
        data = self.bitcode("store", STORE)
        for padding in bytes(13), b"\n" * 4:
            self.assertEqual(self.translate(data + padding), self.module("store.ll"))

    def test_what_zig_writes(self):
        self.command("ll2spv-run", TESTS / "bitcode/square-zig.bc", "--set", "0=u32:7,0", "--save", "0=out.bin")
        self.assertEqual((self.folder / "out.bin").read_bytes(), struct.pack("2i", 7, 49))

    def test_the_intrinsics_of_libdevice(self):
        self.command("ll2spv-test", TESTS / "bitcode/libdevice-intrinsics.ll")

    def test_the_wrapper(self):
        wrapped = self.bitcode("apple", 'target triple = "arm64-apple-macosx"\n' + STORE)
        self.assertEqual(wrapped[:4], b"\xde\xc0\x17\x0b")
        self.assertEqual(self.module("apple.bc"), self.module("apple.ll"))
        for length in 4, 19, len(wrapped) // 2:
            self.assertIn("its wrapper holds no bitcode", self.refusal(wrapped[:length]))

    def test_only_what_is_reached_is_read(self):
        self.bitcode("kernel", KERNEL)
        self.write("damaged.bc", with_last_body_damaged(self.bitcode("library", LIBRARY)))
        self.assertEqual(self.module("kernel.bc", "damaged.bc"), self.module("kernel.ll", "library.ll"))
        self.assertEqual(self.command("ll2spv", "damaged.bc", "--list-entries").stdout.split(), [b"outer", b"unused"])
        self.assertIn("damaged.bc:@unused: error: the bitcode is damaged", self.error("damaged.bc", "-e", "unused"))

    def test_a_position_is_a_debug_line_or_else_an_instruction(self):
        source = self.write("work.c", UNDEFINED).name
        for options, start in ([], "work.bc:@work:1: error: "), (["-g"], "work.c:3:16: error: "):
            with self.subTest(options):
                subprocess.run([CLANG, "-O1", "-c", "-emit-llvm", *options, source], cwd=self.folder, check=True)
                error = self.error("work.bc")
                self.assertTrue(error.startswith(start + "the function @missing is not defined"), error)
                self.assertRegex(error, r"(?m)^work\.bc:@work:\d: ")

    def test_a_file_that_is_cut_short(self):
        data = self.bitcode("store", STORE)
        for length in [*range(4, len(data), 61), len(data) - 4, len(data) - 1]:
            with self.subTest(length):
                self.assertRegex(self.refusal(data[:length]), r"^input\.ll: error: the bitcode is damaged: ")

    def test_what_is_not_one_module(self):
        data = self.bitcode("store", STORE)
        self.assertIn("the bitcode is damaged", self.refusal(data + data))
        self.assertIn("several modules", self.refusal(data + data[4:]))

    def test_limits(self):
        nested = f"define void @main() {{\n%y = alloca {'[1 x ' * 200}i8{']' * 200}\nret void\n}}"
        self.assertIn("nesting limit", self.refusal(self.bitcode("nested", nested)))
        self.assertIn("limit of 64 MiB", self.refusal(self.bitcode("large", STORE) + bytes(65 << 20)))
