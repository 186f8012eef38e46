"""Output that cannot be written fails the command, whichever output it is."""

import subprocess

from support import BIN, STORE, TESTS, CommandTest

PICTURE = [TESTS.parent / "shaders/constant-select.ll", "--image", "2x2"]


class LostOutput(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("store.ll", "; golden: asm\n" + STORE)
        self.command("ll2spv-test", "store.ll", "--update")

    def test_standard_output(self):
        commands = [[name, option] for name in ("ll2spv", "ll2spv-run", "ll2spv-test")
                    for option in ("--help", "--version")]
        commands += [["ll2spv", "store.ll", "-S"], ["ll2spv", "store.ll", "--reflect", "-"],
                     ["ll2spv-run", "store.ll"], ["ll2spv-run", "store.ll", "--save", "out=-"],
                     ["ll2spv-run", "--list-devices"], ["ll2spv-test", "store.ll"]]
        for name, *arguments in commands:
            with self.subTest([name, *arguments]), open("/dev/full", "wb") as full:
                done = subprocess.run([BIN / name, *arguments], cwd=self.folder, stdout=full, stderr=subprocess.PIPE)
                self.assertEqual(done.returncode, 1)
                self.assertIn(b"cannot write", done.stderr)

    def test_files(self):
        for name in ("full", "full.npy", "full.png"):
            (self.folder / name).symlink_to("/dev/full")
        for command in (["ll2spv", "store.ll", "-o", "full"], ["ll2spv", "store.ll", "--reflect", "full"],
                        ["ll2spv-run", "store.ll", "--save", "out=full"],
                        ["ll2spv-run", "store.ll", "--save", "out=full.npy"],
                        ["ll2spv-run", *PICTURE, "--save", "output=full.png"],
                        ["ll2spv-run", *PICTURE, "--mismatch", "full.png"],
                        ["ll2spv-test", "store.ll", "--junit", "full"]):
            with self.subTest(command):
                self.assertIn(b"No space left", self.command(*command, status=1).stderr)

    def test_an_input_is_never_replaced(self):
        for option in ("-o", "--reflect"):
            done = self.command("ll2spv", "store.ll", option, "./store.ll", status=2)
            self.assertIn(b"an output would replace the input store.ll", done.stderr)
        self.assertIn(STORE, (self.folder / "store.ll").read_text())

    def test_a_golden_file(self):
        (self.folder / "store.spvasm").unlink()
        (self.folder / "store.spvasm").mkdir()
        self.assertIn(b"cannot write", self.command("ll2spv-test", "store.ll", "--update", status=1).stdout)
