"""The ll2spv-run command: the check can pass, can fail, and refuses what it cannot dispatch."""

import struct
import subprocess

from support import STORE, TESTS, CommandTest


class Check(CommandTest):
    def run_store(self, *options, status=0):
        return self.command("ll2spv-run", self.write("store.ll", STORE), *options, status=status)

    def test_a_parameter_of_hip_answers_to_its_name_in_the_source(self):
        self.write("hip.ll", STORE.replace("%out", "%out.coerce"))
        done = self.command("ll2spv-run", "hip.ll", "--set", "out=zeros:4", "--set", "x=i32:21", "--print", "out=i32")
        self.assertIn(b"= 42", done.stdout)

    def test_glsl_twins_agree_with_the_reference(self):
        for twin in sorted((TESTS / "twins").glob("*.comp")):
            with self.subTest(twin.name):
                subprocess.run(["glslangValidator", "--quiet", "-V", twin, "-o", self.folder / "twin.spv"], check=True)
                self.command("ll2spv-run", twin.with_suffix(".ll"), "--module", "twin.spv")
                self.command("ll2spv-run", twin.with_suffix(".ll"))

    def test_a_wrong_module_fails(self):
        self.write("wrong.spv", self.translate(STORE.replace("add", "mul")))
        done = self.run_store("--module", "wrong.spv", "--set", "x=i32:5", status=3)
        self.assertRegex(done.stderr.decode(), r"'out'\[0\].* 25 .* 10 ")

    def test_a_stray_store_fails(self):
        stray = STORE.replace("  ret", "  %p = getelementptr i8, ptr %out, i32 7\n  store i8 0, ptr %p\n  ret")
        self.write("stray.spv", self.translate(stray))
        self.run_store("--module", "stray.spv", "--set", "out=i32:-1,-1", status=3)

    def test_an_endless_loop_is_never_dispatched(self):
        endless = self.write("endless.ll", "define void @main() {\nbr label %l\nl:\nbr label %l\n}\n")
        self.assertIn(b"endless.ll:4:", self.command("ll2spv-run", endless, "--steps", "10000", status=4).stderr)

    def test_npy_files_round_trip(self):
        self.run_store("--set", "x=i32:21", "--set", "out=zeros:4", "--save", "out=first.npy")
        self.assertEqual((self.folder / "first.npy").read_bytes()[:6], b"\x93NUMPY")
        self.assertIn(b"84", self.run_store("--set", "x=@first.npy", "--quiet", "--print", "out=i32").stdout)

    def test_a_picture_can_be_drawn_and_sampled(self):
        shaders = TESTS.parent / "shaders"
        self.command("ll2spv-run", shaders / "constant-select.ll", "--image", "8x4", "--save", "output=drawn.png")
        self.assertEqual(struct.unpack(">II", (self.folder / "drawn.png").read_bytes()[16:24]), (8, 4))
        self.command("ll2spv-run", shaders / "textured.ll", "--set", "tex0=@drawn.png")


class Refusals(CommandTest):
    def test_damaged_modules(self):
        module = self.translate(STORE)
        for damaged in (module[:-8], module[:20] + b"\0\0\0\0" + module[24:], module.replace(b"ll2spv.", b"foreign")):
            self.command("ll2spv-run", self.write("damaged.spv", damaged), status=1)

    def test_a_later_format_version(self):
        later = self.write("later.spv", self.translate(STORE).replace(b"version=1", b"version=9"))
        self.assertIn(b"version", self.command("ll2spv-run", later, status=1).stderr)

    def test_a_graphics_stage(self):
        self.write("vertex.spv", self.translate(STORE, "--stage", "vertex"))
        self.assertIn(b"compute", self.command("ll2spv-run", "vertex.spv", status=2).stderr)

    def test_a_dispatch_beyond_the_limits(self):
        self.write("store.spv", self.translate(STORE))
        self.command("ll2spv-run", "store.spv", "--global", "65536", "--local", "65536", status=1)


class StoredFormats(CommandTest):
    def test_modules_of_every_version_still_run(self):
        for module in sorted((TESTS / "stored").glob("*.spv")):
            with self.subTest(module.name):
                self.command("ll2spv-run", module.with_suffix(".ll"), "--entry", "main", "--module", module)
                self.command("ll2spv-run", module, "--entry", "main", "--global", "4")
