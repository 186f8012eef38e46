"""Files given to ll2spv-run: an array's numbers reach the kernel, or the command says why they do not."""

import math
import struct

from support import TESTS, CommandTest

CODES = {"b1": "?", "i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "u4": "I", "i8": "q", "u8": "Q",
         "f2": "e", "f4": "f", "f8": "d"}
TYPES = {"i8": "i1", "i16": "i2", "i32": "i4", "i64": "i8", "half": "f2", "float": "f4", "double": "f8"}


def pack(dtype, *values):
    return struct.pack(f"{dtype[0]}{len(values)}{CODES[dtype[1:]]}", *values)


def npy_file(descr, shape, data, fortran_order=False, version=1):
    header = f"{dict(descr=descr, fortran_order=fortran_order, shape=shape)}\n".encode()
    return b"\x93NUMPY" + struct.pack("<BxH" if version == 1 else "<BxI", version, len(header)) + header + data


def array(dtype, *values):
    return npy_file(dtype, (len(values),), pack(dtype, *values))


def kernel(*lines, parameter="ptr"):
    return "\n".join([f"define void @main({parameter} %in, ptr %out) {{", *lines, "ret void", "}", ""])


def doubling(t):
    add = "add" if t.startswith("i") else "fadd"
    return kernel(f"%x = load {t}, ptr %in", f"%y = {add} {t} %x, %x", f"store {t} %y, ptr %out")


class ArrayTest(CommandTest):
    def give(self, program, content, name="in.npy", status=0):
        """Returns the bytes that the kernel was given, and the command's messages."""
        self.write(name, content)
        source, side = ("in.spv", "vulkan") if isinstance(program, bytes) else ("in.ll", "cpu")
        done = self.command("ll2spv-run", self.write(source, program), "--on", side, "--set", f"in=@{name}",
                            "--save", "in=-", status=status)
        return done.stdout, done.stderr.decode()

    def assert_given(self, program, content, expected, message="^$", name="in.npy"):
        given, said = self.give(program, content, name)
        self.assertEqual(given, expected)
        self.assertRegex(said, message)

    def assert_refused(self, program, content, message, name="in.npy"):
        self.assertRegex(self.give(program, content, name, status=1)[1], message)


class Types(ArrayTest):
    def test_every_dtype_becomes_the_type_that_the_kernel_takes(self):
        for t, taken in TYPES.items():
            for dtype in CODES.keys() - {"u1"}:
                with self.subTest(f"{dtype} to {t}"):
                    values = (1, 0, 1) if dtype == "b1" else (100, 0, 7 if dtype[0] == "u" else -7)
                    given, _ = self.give(doubling(t), array(f"<{dtype}", *values))
                    self.assertEqual(given, pack(f"<{taken}", *values))

    def test_a_stored_module_tells_of_floats(self):
        self.assert_given(self.translate(doubling("float")), array("<i8", 3, -4), pack("<f4", 3, -4),
                          "note: the int64 of 'in.npy' is converted to the float32")

    def test_an_access_in_a_recursive_call_counts(self):
        """Only the level that is called reads the array: the first is given another pointer."""
        program = """define void @walk(ptr %own, ptr %next, i1 %is_last) {
            %x = load float, ptr %own
            br i1 %is_last, label %done, label %deeper
            deeper:
            call void @walk(ptr %next, ptr %next, i1 true)
            br label %done
            done:
            ret void
            }
            """ + kernel("call void @walk(ptr %out, ptr %in, i1 false)")
        self.assert_given(program, array("<i8", 3, -4), pack("<f4", 3, -4), "converted to the float32")

    def test_floats_are_rounded(self):
        values = (0.1, -math.inf, -0.0)
        self.assert_given(doubling("float"), array("<f8", *values), pack("<f4", *values), "note")

    def test_integers_may_be_signed_or_unsigned(self):
        self.assert_given(doubling("i32"), array("<i8", 2**32 - 1, -2**31), pack("<i4", -1, -2**31), "note")

    def test_no_number_is_lost(self):
        for t, dtype, value in [("float", "<i8", 2**24 + 1), ("float", "<u8", 2**64 - 1), ("half", "<i4", 70000),
                                ("float", "<f8", 1e39), ("i32", "<i8", 2**32), ("i32", "<i8", -2**31 - 1),
                                ("i32", "<f4", 1.5), ("i64", "<f8", math.nan), ("i8", "<u2", 256)]:
            with self.subTest(f"{value} to {t}"):
                self.assert_refused(doubling(t), array(dtype, 1, value), r"at index 1 of 'in.npy'.*\.astype\(")

    def test_a_value_parameter_is_converted(self):
        store = kernel("store float %in, ptr %out", parameter="float")
        self.assert_given(store, array("<i8", 3), pack("<f4", 3), "note")

    def test_the_type_is_followed_through_calls_variables_and_loops(self):
        program = "define i32 @get(ptr %p) {\n%x = load i32, ptr %p\nret i32 %x\n}\n" + kernel(
            "entry:", "%pointer = alloca ptr", "%number = alloca i32", "store ptr %in, ptr %pointer",
            "%start = load ptr, ptr %pointer", "%end = getelementptr i32, ptr %start, i32 2", "br label %loop",
            "loop:", "%at = phi ptr [%start, %entry], [%next, %loop]", "%x = call i32 @get(ptr %at)",
            "store i32 %x, ptr %number", "%y = load i32, ptr %number", "%z = mul i32 %y, 3", "store i32 %z, ptr %out",
            "%next = getelementptr i32, ptr %at, i32 1", "%more = icmp ne ptr %next, %end",
            "br i1 %more, label %loop, label %done", "done:")
        self.assert_given(program, array("<i8", 5, 6), pack("<i4", 5, 6), "note")


class Bytes(ArrayTest):
    def test_bytes_and_records_suit_any_buffer(self):
        data = pack("<f4", 1, 2, 3, 4)
        fields = [("it's", "<f4"), ("", "|V2"), ("inner", [("a", "|u1", (2, 2)), ("b", "|S6")])]
        for descr, shape in (("|u1", (16,)), ("|V8", (2,)), (fields, ())):
            with self.subTest(descr):
                self.assert_given(doubling("double"), npy_file(descr, shape, data), data)

    def test_a_buffer_of_several_types_is_never_converted(self):
        mixed = kernel("%x = load float, ptr %in", "%p = getelementptr i32, ptr %in, i32 1", "%n = load i32, ptr %p",
                       "%y = sitofp i32 %n to float", "%z = fmul float %x, %y", "store float %z, ptr %out")
        self.assert_given(mixed, array("<i4", 0, 2), pack("<i4", 0, 2))
        self.assert_given(mixed, array("<i8", 0, 2), pack("<i8", 0, 2), "warning: .* structured array")

    def test_a_copy_takes_any_array(self):
        copy = kernel("call void @llvm.memcpy.p0.p0.i32(ptr align 8 %out, ptr align 8 %in, i32 16, i1 false)")
        self.assert_given(copy, array("<i8", 1, 2), pack("<i8", 1, 2))

    def test_what_may_be_bit_patterns_is_kept_with_a_warning(self):
        moving = kernel("%x = load i64, ptr %in", "store i64 %x, ptr %out")
        self.assert_given(moving, array("<f4", 1, 2), pack("<f4", 1, 2), "warning: .* not converted")
        self.assert_given(doubling("float"), array("<i4", 0x3F800000), pack("<f4", 1), "warning: .* not converted")

    def test_a_struct_may_be_passed_as_an_integer(self):
        self.assert_given(kernel("store i64 %in, ptr %out", parameter="i64"), array("<f4", 1, 2), pack("<f4", 1, 2))

    def test_a_constant_buffer_holds_words_of_either_kind(self):
        shader = TESTS.parent / "shaders/constant-select.ll"
        for content, expected in ((array("<i4", 3), pack("<i4", 3)), (array("<f8", 3), pack("<f4", 3))):
            done = self.command("ll2spv-run", shader, "--on", "cpu", "--set", "cb0=@-", "--save", "cb0=-",
                                stdin=content)
            self.assertEqual(done.stdout[:8], expected + bytes(4))


class Layouts(ArrayTest):
    def test_ways_of_saving_give_the_same_numbers(self):
        data = pack("<f4", *range(12))
        columns = pack("<f4", *(6 * x + 2 * y + z for z in range(2) for y in range(3) for x in range(2)))
        forms = {"big-endian": array(">f4", *range(12)), "big-endian int64": array(">i8", *range(12)),
                 "Fortran order": npy_file("<f4", (2, 3, 2), columns, fortran_order=True),
                 "complex": npy_file(">c16", (6,), pack(">f8", *range(12))),
                 "version 2": npy_file("<f4", (12,), data, version=2),
                 "Python 2": npy_file("<f4", (3, 4), data).replace(b"(3, 4)", b"(12L,)"),
                 "double quotes": npy_file("<f4", (12,), data).replace(b"'", b'"')}
        for form, content in forms.items():
            with self.subTest(form):
                self.assertEqual(self.give(doubling("float"), content)[0], data)

    def test_what_cannot_be_read_is_refused(self):
        good = array("<f4", 1, 2)
        for content, message in [(good[:-1], "does not have the size"), (good + good, "does not have the size"),
                                 (good[:20], "cut short"), (good.replace(b"shape", b"shame"), "damaged"),
                                 (good.replace(b"\x01\0", b"\x04\0", 1), "version 4"), (bytes(16), "not a .npy file"),
                                 (npy_file("<f4", (2**62, 4), b""), "does not have the size"),
                                 (npy_file([("x", ">f4")], (1,), bytes(4)), "big-endian"),
                                 *((npy_file(descr, (1,), bytes(16)), "which no kernel takes")
                                   for descr in ("|O", "<U4", "<f16", "<M8[s]", ""))]:
            with self.subTest(content):
                self.assert_refused(doubling("float"), content, message)


class Names(ArrayTest):
    def test_an_array_is_read_under_any_name(self):
        for name in ("IN.NPY", "in.Npy", "in.npy.bak", "in"):
            with self.subTest(name):
                self.assert_given(doubling("float"), array("<f4", 1, 2), pack("<f4", 1, 2), name=name)

    def test_other_formats_are_not_taken_for_numbers(self):
        for name, message in (("in.npz", "archive"), ("in.NPY.GZ", "archive"), ("in.CSV", "numpy.save")):
            with self.subTest(name):
                self.assert_refused(doubling("float"), b"1.0,2.0\n", message, name)
        self.assert_given(doubling("i32"), b"1,2\n", b"1,2\n", "warning: .* raw bytes", "in.csv")
        self.assert_given(doubling("i8"), b"word", b"word", name="in.txt")

    def test_saved_files_follow_a_suffix_in_either_case(self):
        saves = [f"--save=output={name}" for name in ("A.PNG", "A.NPY", "a.csv")]
        done = self.command("ll2spv-run", TESTS.parent / "shaders/constant-select.ll", "--on", "cpu", "--image", "2x2",
                            *saves)
        self.assertEqual((self.folder / "A.PNG").read_bytes()[:4], b"\x89PNG")
        self.assertEqual((self.folder / "A.NPY").read_bytes()[:6], b"\x93NUMPY")
        self.assertIn(b"'a.csv' gets raw bytes", done.stderr)

    def test_a_module_is_known_by_its_suffix(self):
        self.assertIn(b"is not SPIR-V", self.command("ll2spv-run", self.write("A.SPV", b""), status=1).stderr)


class Textures(CommandTest):
    def sample(self, content, name, status=0):
        return self.command("ll2spv-run", TESTS.parent / "shaders/textured.ll", "--on", "cpu", "--save", "output=-",
                            "--set", f"tex0=@{self.write(name, content)}", status=status)

    def test_a_picture_is_read_under_any_name(self):
        picture = (TESTS.parent / "docs/images/ray-march.png").read_bytes()
        expected = self.sample(picture, "a.png").stdout
        for name in ("A.PNG", "picture"):
            self.assertEqual(self.sample(picture, name).stdout, expected)

    def test_texels_are_floats_of_any_width(self):
        texels = [step / 32 for step in range(24)]
        single, double = (npy_file(dtype, (2, 3, 4), pack(dtype, *texels)) for dtype in ("<f4", "<f8"))
        self.assertEqual(self.sample(double, "a.npy").stdout, self.sample(single, "a.npy").stdout)
        self.assertIn(b"by 255", self.sample(npy_file("|u1", (2, 2, 4), bytes(16)), "a.npy", status=1).stderr)
