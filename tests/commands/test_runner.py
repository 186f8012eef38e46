"""The ll2spv-test command fails when it should, and says why."""

from xml.etree import ElementTree

from support import STORE, CommandTest


class Runner(CommandTest):
    def test_a_wrong_expectation_fails(self):
        self.write("a<&>\x01.ll", "; set x = i32:4\n; set out = zeros:8\n; expect out = i32:9,_\n" + STORE)
        self.write("right.ll", "; set x = i32:4\r\n; set out = zeros:8\r\n; expect out = i32:8,_\r\n" + STORE)
        report = self.command("ll2spv-test", ".", "--junit", "report.xml", status=1).stdout.decode()
        self.assertIn("'out'[0] is 8, but 9 is expected", report)
        self.assertIn("1 passed, 1 failed", report)
        failed, passed = ElementTree.parse(self.folder / "report.xml").getroot()
        self.assertEqual((failed.get("name"), len(failed), len(passed)), ("./a<&>?", 1, 0))

    def test_goldens_are_written_only_on_request(self):
        self.write("case.ll", "; golden: asm\n" + STORE)
        self.command("ll2spv-test", ".", status=1)
        self.command("ll2spv-test", ".", "--update")
        self.command("ll2spv-test", ".")
        self.write("case.ll", "; golden: asm\n" + STORE.replace("add", "mul"))
        self.assertRegex(self.command("ll2spv-test", ".", status=1).stdout.decode(), r"\n-.*OpIAdd.*\n\+.*OpIMul")

    def test_an_update_does_not_accept_a_refusal(self):
        self.write("case.ll", "; golden: asm\n" + STORE.replace("add", "ad"))
        self.command("ll2spv-test", ".", "--update", status=1)

    def test_nothing_to_run_and_bad_directives_fail(self):
        self.write("case.ll", STORE)
        self.command("ll2spv-test", ".", status=1)
        self.write("case.ll", "; global: many\n" + STORE)
        self.assertIn(b"case.ll:1: expected sizes", self.command("ll2spv-test", ".", status=1).stdout)

    def test_a_misspelt_directive_is_not_prose(self):
        for line in ("; expects out = i32:1", "; expect: out = i32:1", "; Expect out = i32:1", ";; expect out = i32:1",
                     "; expect out i32:1", "; behavior: undefined", "; global : 4"):
            with self.subTest(line):
                self.write("case.ll", f"; entry: main\n{line}\n" + STORE)
                self.assertIn(b"case.ll:2: expected a directive", self.command("ll2spv-test", ".", status=1).stdout)
        self.write("case.ll", "; entry: main\n; set up the buffer; expect no surprise: really\n" + STORE)
        self.command("ll2spv-test", ".")
