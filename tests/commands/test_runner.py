"""The ll2spv-test command fails when it should, and says why."""

import subprocess
from xml.etree import ElementTree

from support import BIN, STORE, CommandTest

# SwiftShader has no 64-bit integers, and Debian 12's lavapipe binds only 32 buffers.
BUFFERS = range(60)
DEMANDING = "".join([f"define void @main(i64 %x, {', '.join(f'ptr %out{n}' for n in BUFFERS)}) {{\n",
                     "%y = udiv i64 -1, %x\n", *(f"store i64 %y, ptr %out{n}\n" for n in BUFFERS), "ret void\n}\n"])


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

    def test_a_suffix_may_be_in_upper_case(self):
        self.write("CASE.LL", "; golden: asm\n" + STORE)
        self.command("ll2spv-test", ".", "--update")
        self.assertIn("OpIAdd", (self.folder / "CASE.spvasm").read_text())

    def test_a_dispatch_beyond_the_limits_is_no_skip(self):
        self.write("case.ll", "; global: 65536\n; local: 65536\n" + STORE)
        self.assertIn(b"0 passed, 1 failed\n", self.command("ll2spv-test", ".", status=1).stdout)

    def test_no_device_is_no_skip(self):
        self.write("case.ll", "; entry: main\n" + STORE)
        self.assertIn(b"0 passed, 1 failed\n", self.command("ll2spv-test", ".", "--device", "99", status=1).stdout)


class Skips(CommandTest):
    def setUp(self):
        super().setUp()
        probe = [BIN / "ll2spv-run", self.write("case.ll", DEMANDING), "--set", "x=i64:1"]
        if subprocess.run(probe, capture_output=True).returncode == 0:
            self.skipTest("this device lacks nothing that the program needs")

    def test_a_skip_is_reported_everywhere(self):
        self.write("case.ll", "; entry: main\n; set x = i64:-1\n; expect out0 = i64:1\n; entry: main\n" + DEMANDING)
        self.write("modest.ll", "; entry: main\n" + STORE)
        report = self.command("ll2spv-test", ".", "--junit", "report.xml").stdout.decode()
        feature = "this needs the feature 'int64', which the target lacks; the target is"
        limit = "the module needs 60 storage buffers;"
        self.assertRegex(report, rf"case \.\.\. skipped: ({feature}|{limit}) \w")
        self.assertIn("1 passed, 0 failed, 2 skipped\n", report)
        suite = ElementTree.parse(self.folder / "report.xml").getroot()
        self.assertEqual((suite.get("failures"), suite.get("skipped")), ("0", "2"))
        self.assertEqual([[mark.tag for mark in case] for case in suite], [["skipped"], ["skipped"], []])
        self.assertIn(f"skipped: {suite[0][0].get('message')}\n", report)

    def test_a_skip_hides_no_failure(self):
        for directives, message in [("; set x = i64:-1\n; expect out0 = i64:2", "on the CPU, 'out0'[0] is 1"),
                                    ("; set x = i64:0", "no verdict"),
                                    ("; set y = i64:1", "has no resource 'y'"),
                                    ("; set x = i64:-1\n; expect out0 = i64:1\n; golden: asm", "--update writes it")]:
            with self.subTest(message):
                self.write("case.ll", f"{directives}\n{DEMANDING}")
                report = self.command("ll2spv-test", ".", status=1).stdout.decode()
                self.assertIn(message, report)
                self.assertIn("0 passed, 1 failed\n", report)
