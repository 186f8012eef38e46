"""--strip-names takes the debug names out of a module, and nothing else."""

import re

from support import STORE, CommandTest

NAME = re.compile(r" *Op(Member)?Name .*\n")


def instructions(module):
    words = memoryview(module).cast("I").tolist()[5:]
    while words:
        yield words[:words[0] >> 16]
        del words[:words[0] >> 16]


class StripNames(CommandTest):
    def test_only_the_names_go(self):
        self.assertRegex(self.assembly(STORE), NAME)
        self.assertNotRegex(self.assembly(STORE, "--strip-names"), NAME)
        whole = self.translate(STORE, "-g", "--reflect", "whole.json")
        stripped = self.translate(STORE, "-g", "--reflect", "stripped.json", "--strip-names")
        op_name, op_member_name = 5, 6
        self.assertEqual([words for words in instructions(whole) if words[0] & 0xFFFF not in (op_name, op_member_name)],
                         list(instructions(stripped)))
        self.assertEqual((self.folder / "whole.json").read_text(), (self.folder / "stripped.json").read_text())

    def test_the_module_runs_alone(self):
        self.write("store.spv", self.translate(STORE, "--strip-names"))
        done = self.command("ll2spv-run", "store.spv", "--set", "x=i32:21", "--set", "out=zeros:4", "--print", "out")
        self.assertIn(b"42", done.stdout)
        self.command("ll2spv-run", "store.spv", "--strip-names", status=2)

    def test_the_other_commands_take_it(self):
        self.write("store.ll", "; option: --strip-names\n; golden: asm\n" + STORE)
        self.command("ll2spv-run", "store.ll", "--strip-names")
        self.command("ll2spv-test", "store.ll", "--update")
        written = "".join(path.read_text() for path in self.folder.iterdir())
        self.assertIn("OpStore", written)
        self.assertNotRegex(written, NAME)
