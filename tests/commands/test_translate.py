"""The ll2spv command: its options, files as people save them, and files given by mistake."""

import json

from support import STORE, CommandTest


class Files(CommandTest):
    def test_ways_of_saving_give_the_same_module(self):
        expected = self.translate(STORE)
        forms = {"CRLF": STORE.replace("\n", "\r\n"), "CR": STORE.replace("\n", "\r"), "mark": "\ufeff" + STORE,
                 "tabs": STORE.replace(" ", "\t"), "no last newline": STORE.rstrip(),
                 "no indentation": STORE.replace("\n  ", "\n"), "quoted": STORE.replace("%x", '%"x"'),
                 "non-ASCII comment": STORE.replace("a comment", "größe ✓")}
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(self.translate(text), expected)

    def test_other_formats_are_named(self):
        forms = [(b"!<arch>\n", "an archive"), (self.translate(STORE), "already SPIR-V"),
                 ("// lit\n#version 450\nvoid main() {}\n", "GLSL"), (STORE.encode("utf-16"), "UTF-16"),
                 (STORE.encode("utf-16-le"), "UTF-16"), ("diff --git a/x.ll b/x.ll\n", "a diff"),
                 ("--- a/x.ll\n+++ b/x.ll\n", "a diff"), ("", "defines no function")]
        for content, cause in forms:
            with self.subTest(cause):
                self.assertRegex(self.refusal(content), rf"^input\.ll:1:\d: error: .*{cause}")

    def test_failure_leaves_the_output_as_it_was(self):
        output = self.write("out.spv", b"precious")
        self.command("ll2spv", self.write("bad.ll", STORE.replace("add", "ad")), "-o", output, status=1)
        self.command("ll2spv", self.write("good.ll", STORE), "-o", output, "--reflect", "none/such.json", status=1)
        self.assertEqual(output.read_bytes(), b"precious")

    def test_names_stay_text(self):
        text = STORE.replace("%out", '%"a\\22, \\5C*/ <é>\\0A\\FF"')
        self.translate(text, "--reflect", "out.json")
        resources = json.loads((self.folder / "out.json").read_text())["resources"]
        self.assertEqual(resources[0]["name"], 'a", \\*/ <é>\n?')
        source = self.command("ll2spv", self.write("9 *.ll", text), "--emit", "c").stdout.decode()
        self.assertIn("static const uint32_t module_9___spv[] = {\n    0x07230203,", source)


class Options(CommandTest):
    def test_standard_input(self):
        self.assertEqual(self.command("ll2spv", "-", "-o", "-", stdin=STORE.encode()).stdout, self.translate(STORE))

    def test_wrong_usage(self):
        for arguments in ([], ["--nonsense"], ["x.ll", "--stage", "geometry"], ["x.ll", "--name", "a b"]):
            with self.subTest(arguments):
                self.command("ll2spv", *arguments, status=2)

    def test_target_sets_the_version(self):
        for target, minor in (("vulkan1.1", 3), ("vulkan1.2", 5), ("vulkan1.3", 6)):
            self.assertEqual(self.translate(STORE, "--target-env", target)[4:8], bytes([0, minor, 1, 0]))

    def test_choice_of_entry(self):
        first, second = STORE.replace("main", "first"), STORE.replace("main", "second")
        self.assertIn("from: first, second", self.refusal(first + second))
        self.assertIn("name=second", self.assembly(first + second, "--entry", "second"))
        self.assertIn("name=main", self.assembly(first + STORE))
        self.assertIn("name=first", self.assembly(first.replace("define", "define spir_kernel") + STORE))

    def test_linking(self):
        self.write("a.ll", "declare i32 @f()\ndefine i32 @main() {\n%x = call i32 @f()\nret i32 %x\n}\n")
        self.write("weak.ll", "define weak i32 @f() {\nret i32 111\n}\n")
        self.write("strong.ll", "define i32 @f() {\nret i32 222\n}\n")
        self.assertIn(b"%uint_222", self.command("ll2spv", "a.ll", "weak.ll", "strong.ll", "-S").stdout)
        self.assertIn(b"also defined", self.command("ll2spv", "a.ll", "strong.ll", "strong.ll", status=1).stderr)
