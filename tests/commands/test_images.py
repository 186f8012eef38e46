"""Images as files, the options that describe them, and what is refused about them and about the graphics stages."""

import ast
import struct

from support import TESTS, CommandTest
from test_arrays import npy_file

SHARPEN = TESTS.parent / "shaders/sharpen.ll"
BRIGHTNESS = TESTS.parent / "shaders/brightness.ll"
ROLES = ["--parameter", "1=group_id.x", "--parameter", "2=group_id.y,3=waves,4=local_id"]
PIXELS = bytes(range(0, 240, 10))
VECTOR = "<4 x float>"


def shader(parameters, *lines, kind="ps"):
    declarations = [f"declare void @llvm.r600.store.swizzle({VECTOR}, i32, i32)",
                    f"declare {VECTOR} @llvm.R600.interp.const(i32)",
                    "declare <2 x float> @llvm.R600.interp.xy(i32, float, float)",
                    "declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)"]
    return "\n".join([f"define amdgpu_{kind} void @main({parameters}) {{", *lines, "ret void", "}", *declarations, ""])


def export(value, base=0, kind=0):
    return f"call void @llvm.r600.store.swizzle({VECTOR} {value}, i32 {base}, i32 {kind})"


class Files(CommandTest):
    def copy(self, source, result, *options, status=0):
        return self.command("ll2spv-run", SHARPEN, "--set", f"source=@{source}", "--set", "amount=f32:0", "--save",
                            f"result={result}", *options, status=status)

    def array(self, name):
        file = (self.folder / name).read_bytes()
        end = 10 + struct.unpack_from("<H", file, 8)[0]
        header = ast.literal_eval(file[10:end].decode())
        return header["descr"], header["shape"], file[end:]

    def test_a_picture_survives_each_format(self):
        self.write("first.npy", npy_file("|u1", (2, 3, 4), PIXELS))
        self.copy("first.npy", "first.png", "--format", "source=rgba8")
        for texels in "rgba8", "rgba16f", "rgba32f":
            self.copy("first.png", "second.png", "--format", f"source={texels}", "--format", f"result={texels}")
            self.copy("second.png", "last.npy", "--format", "result=rgba8")
            self.assertEqual(self.array("last.npy"), ("<u1", (2, 3, 4), PIXELS))

    def test_floats_are_rounded_to_the_format(self):
        self.write("grey.npy", npy_file("<f8", (1, 3), struct.pack("<3d", -1, 0.5, 2)))
        done = self.copy("grey.npy", "out.npy", "--format", "source=r8,result=r8")
        self.assertIn(b"is rounded to the r8", done.stderr)
        self.assertEqual(self.array("out.npy"), ("<u1", (1, 3, 1), bytes([0, 128, 255])))

    def test_the_channels_of_an_array_must_fit(self):
        self.write("rgb.npy", npy_file("|u1", (2, 4, 3), PIXELS))
        self.copy("rgb.npy", "out.npy", "--format", "source=rgba8,result=rgba8")
        opaque = b"".join(PIXELS[at:at + 3] + b"\xff" for at in range(0, len(PIXELS), 3))
        self.assertEqual(self.array("out.npy"), ("<u1", (2, 4, 4), opaque))
        self.write("rg.npy", npy_file("|u1", (3, 4, 2), PIXELS))
        self.assertIn(b"has 2 channels", self.copy("rg.npy", "out.npy", "--format", "source=rgba8", status=1).stderr)

    def test_a_module_takes_formats_too(self):
        self.write("in.bin", PIXELS)
        self.command("ll2spv", SHARPEN, "--features", "none", "-o", "named.spv")
        self.command("ll2spv", SHARPEN, "--features", "none", "--format", "result=rgba8", "-o", "right.spv")
        options = ["--format", "source=rgba8,result=rgba8", "--extent", "source=3x2", "--set", "source=@in.bin",
                   "--set", "amount=f32:0", "--save", "result=out.bin"]
        self.assertIn(b"--format result=rgba8", self.command("ll2spv-run", "named.spv", *options, status=2).stderr)
        self.command("ll2spv-run", "right.spv", *options)
        self.assertEqual((self.folder / "out.bin").read_bytes(), PIXELS)

    def test_what_does_not_fit_is_wrong_usage(self):
        self.write("in.bin", PIXELS)
        for options, message in [([], b"the 24 bytes of 'source' do not make"),
                                 (["--format", "source=rgb9"], b"expected a format"),
                                 (["--format", "source=r8", "--extent", "result=2x2x2"], b"cannot be 2x2x2"),
                                 (["--format", "source=r8", "--extent", "sauce=2"], b"no resource 'sauce'"),
                                 (["--format", "source=r8", "--sampler", "source=linear"], b"has no sampler"),
                                 (["--sampler", "source=linear,nearest"], b"--sampler takes")]:
            with self.subTest(options):
                self.assertIn(message, self.copy("in.bin", "out.bin", *options, status=2).stderr)

    def test_a_wrong_image_is_a_mismatch(self):
        self.write("wrong.spv", self.translate(SHARPEN.read_text().replace("fadd", "fsub"), "--features", "none"))
        done = self.command("ll2spv-run", SHARPEN, "--module", "wrong.spv", status=3)
        self.assertIn(b"mismatch: 'result'", done.stderr)


class Descriptors(CommandTest):
    def test_the_local_size_must_be_the_one_compiled_for(self):
        for sizes in ["--global", "16,16"], ["--global", "16,16", "--local", "4,4"]:
            done = self.command("ll2spv-run", BRIGHTNESS, *ROLES, *sizes, status=2)
            self.assertIn(b"groups of 64 invocations", done.stderr)

    def test_an_assumed_array_has_its_place_to_itself(self):
        text = (TESTS / "execution/amd-descriptors.ll").read_text()
        self.assertEqual(self.assembly(text, "-e", "array").count("bounded=1"), 8)
        beside_data = (TESTS / "execution/cuda-surfaces.ll").read_text()
        self.assertIn("--parameter 0.0=array:", self.refusal(beside_data, "-e", "behind"))
        neighbour = """%next = getelementptr i8, ptr addrspace(6) %table, i32 80
            %other = load <4 x i32>, ptr addrspace(6) %next
            call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %other, i32 0, i32 0, i32 0)
            %scaled ="""
        self.assertIn("--parameter 0.32=array:", self.refusal(text.replace("%scaled =", neighbour), "-e", "array"))

    def test_each_entry_of_a_module_keeps_only_its_own_images(self):
        surfaces = TESTS / "execution/cuda-surfaces.ll"
        self.command("ll2spv", surfaces, "-e", "swap_bytes", "-e", "fetch", "-o", "both.spv")
        self.command("ll2spv-run", surfaces, "-e", "swap_bytes", "--module", "both.spv", "--global", "4")
        descriptors = TESTS / "execution/amd-descriptors.ll"
        self.command("ll2spv", descriptors, "-e", "wide", "-e", "measured", "-o", "both.spv")
        self.command("ll2spv-run", descriptors, "-e", "measured", "--module", "both.spv")

    def test_a_descriptor_from_nowhere_is_refused(self):
        made = shader("i32 inreg %word", "%made = insertelement <4 x i32> undef, i32 77, i32 0",
                      "call void @llvm.amdgcn.raw.buffer.store.i32(i32 1, <4 x i32> %made, i32 0, i32 0, i32 0)")
        made += "declare void @llvm.amdgcn.raw.buffer.store.i32(i32, <4 x i32>, i32, i32, i32)"
        self.assertRegex(self.refusal(made), "input.ll:3:1: .* must come unchanged from a parameter")

    def test_an_image_from_an_undefined_variable_is_refused(self):
        text = """@outside = external global ptr addrspace(1)
declare i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1))
define i32 @main() {
  %image = load ptr addrspace(1), ptr @outside
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(ptr addrspace(1) %image)
  ret i32 %width
}"""
        self.assertIn("must come unchanged from a parameter", self.refusal(text))

    def test_a_constant_buffer_has_4096_vectors(self):
        def loading(index):
            return shader("i32 inreg %index", f"%place = getelementptr {VECTOR}, ptr addrspace(8) null, i32 {index}",
                          f"%value = load {VECTOR}, ptr addrspace(8) %place", export("%value"))
        self.write("constants.bin", bytes(16 * 4095) + struct.pack("<4f", 1, 2, 3, 4))
        for index in "4095", "%index":
            done = self.command("ll2spv-run", self.write("a.ll", loading(index)), "--set", "cb0=@constants.bin",
                                "--set", "index=i32:4095")
            self.assertIn(b"output[0] = f32 1 2 3 4", done.stdout)
        self.assertIn("past the 64 KiB", self.refusal(loading(4096)))


class Stages(CommandTest):
    def test_registers_and_attributes_are_told_apart(self):
        text = shader(f"{VECTOR} inreg %weights, {VECTOR} inreg %other",
                      f"%flat = call {VECTOR} @llvm.R600.interp.const(i32 1)", export("%flat"), export("%other", 1))
        self.assertIn("--parameter register1=position", self.refusal(text, "--stage", "fragment"))
        for role, built_in in ("register1=position", "FragCoord"), ("other=facing", "FrontFacing"):
            assembly = self.assembly(text, "--stage", "fragment", "--parameter", role)
            self.assertIn(f"BuiltIn {built_in}", assembly)
            self.assertIn("OpDecorate %input1 Flat", assembly)

    def test_an_attribute_has_one_interpolation(self):
        text = shader("", f"%flat = call {VECTOR} @llvm.R600.interp.const(i32 0)", export("%flat"),
                      "%smooth = call <2 x float> @llvm.R600.interp.xy(i32 0, float undef, float undef)")
        self.assertIn("interpolated in two ways", self.refusal(text, "--stage", "fragment"))

    def test_the_weights_say_how_to_interpolate(self):
        text = (TESTS / "graphics/shaders/hardware.ll").read_text()
        assembly = self.assembly(text.replace("%centre)", "%linear.centroid)"), "--stage", "fragment")
        self.assertRegex(assembly, r"%input0 NoPerspective\s+OpDecorate %input0 Centroid")
        refusal = self.refusal(text.replace("%centre)", "%sample)"), "--stage", "fragment")
        self.assertIn("centre or the centroid", refusal)

    def test_a_return_value_is_refused_whatever_a_pointer_is(self):
        text = 'target datalayout = "p:8:8"\ndefine amdgpu_vs float @main() {\nret float 1.0\n}\n'
        self.assertIn("only in the compute stage", self.refusal(text, "--stage", "vertex", "--verify-passes"))

    def test_no_export_is_dropped(self):
        def masked(target, mask):
            return f"call void @llvm.amdgcn.exp.f32(i32 {target}, i32 {mask}, {'float %x, ' * 4}i1 true, i1 true)"
        for stage, line, message in [("fragment", export("%all", 61), "a stencil export"),
                                     ("fragment", masked(8, 5), "a sample mask"),
                                     ("vertex", export("%all", 61, 1), "clip distances"),
                                     ("vertex", masked(13, 15).replace("%x", "0.0"), "clip distances"),
                                     ("fragment", masked(8, 2).replace("%x", "undef"), "a stencil export")]:
            with self.subTest(line):
                self.assertIn(message, self.refusal(shader(f"{VECTOR} inreg %all, float %x", line), "--stage", stage))
        self.assertIn("PointSize", self.assembly(shader("float %x", masked(13, 1)), "--stage", "vertex"))
