"""The README's first kernel, taken from that page."""

import re
import shlex
import subprocess

from support import CLANG, TESTS, CommandTest

PAGE = (TESTS.parent / "README.md").read_text()


def without_device(text):
    return re.sub(r"^(@.*) on .*", r"\1", text, flags=re.M)


class ReadmeTest(CommandTest):
    def test_first_kernel(self):
        name, source, session = re.search(r"as `(\w+\.cl)`:\s+```c\n(.*?)```.*?```console\n(.*?)```",
                                          PAGE, re.S).groups()
        self.write(name, source)
        steps = re.findall(r"^\$ (.*)\n((?:[^$\n].*\n)*)", session, re.M)
        self.assertEqual([line.split()[0] for line, _ in steps], ["clang", "ll2spv", "ll2spv-run"])
        subprocess.run([CLANG, *shlex.split(steps[0][0])[1:]], cwd=self.folder, check=True)
        for line, shown in steps[1:]:
            printed = self.command(*shlex.split(line)).stdout.decode()
            self.assertEqual(without_device(printed), without_device(shown))
