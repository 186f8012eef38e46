"""What the tests of the commands share. LL2SPV_BIN is the folder that holds the commands."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ["LL2SPV_BIN"])
TESTS = Path(__file__).resolve().parent.parent
CLANG = "clang-14" if shutil.which("clang-14") else "clang"  # 14 is the last to write typed pointers.
# Lavapipe has every feature that these tests use.
MISSING_FEATURE = re.compile(rb"error: the module's .* which is not enabled on (?!llvmpipe).*\n|"
                             rb"(?s:.* which the target lacks.*)\nnote: the target is (?!llvmpipe).*\n")

STORE = """define void @main(ptr %out, i32 %x) {
entry:
  %twice = add i32 %x, %x ; a comment
  store i32 %twice, ptr %out
  ret void
}
"""


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def command(self, name, *arguments, status=0, stdin=b"", may_skip=True):
        done = subprocess.run([BIN / name, *arguments], cwd=self.folder, input=stdin, capture_output=True)
        if may_skip and status != 1 and MISSING_FEATURE.fullmatch(done.stderr):
            self.skipTest(done.stderr.decode())
        self.assertEqual(done.returncode, status, (done.stdout + done.stderr).decode(errors="replace")[:2000])
        self.assertNotRegex(done.stdout + done.stderr, b"Validation (Error|Warning|Performance)|Sanitizer")
        return done

    def translate(self, content, *options):
        return self.command("ll2spv", self.write("input.ll", content).name, "--validate", "-o", "-", *options).stdout

    def assembly(self, content, *options):
        return self.translate(content, "-S", *options).decode()

    def refusal(self, content, *options):
        done = self.command("ll2spv", self.write("input.ll", content).name, "-o", "-", *options, status=1)
        self.assertEqual(done.stdout, b"")
        return done.stderr.decode(errors="replace").splitlines()[0]
