"""Bitcode gives exactly what its text gives: the same module, the same IR on the way, or the same refusal."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from assemblers import NEWEST, OLDEST, assemble, is_sound
from support import BIN, TESTS, CommandTest

HERE = TESTS / "bitcode"
FILES = sorted(path for folder in (TESTS, TESTS.parent / "shaders", TESTS.parent / "examples")
               for path in folder.rglob("*.ll") if path.parent != HERE)
LISTING = "--print-after", "expand"  # It shows the flags and alignments that leave no trace in a module.
STEP = int(os.environ.get("LL2SPV_SEED_STEP", 1))


def outcome(*arguments):
    """A refusal is reduced to its reasons, since text has other positions."""
    done = subprocess.run([BIN / "ll2spv", *arguments, "-o", "-"], capture_output=True)
    if done.returncode == 1:
        return 1, re.findall(rb"error: (.*)", done.stderr)
    return done.returncode, done.stdout, done.stderr


def entries(path):
    done = subprocess.run([BIN / "ll2spv", path, "--list-entries"], capture_output=True, text=True, check=True)
    return [line.split()[0] for line in done.stdout.splitlines()]


def linked_files(path):
    return sorted({path.parent / name for name in re.findall(r"^; link: (\S+)", path.read_text(), re.M)})


class Equivalence(CommandTest):
    def assert_same_entries(self, text, bitcode, *others):
        self.assertEqual(entries(text), entries(bitcode))
        for entry in entries(text):
            with self.subTest(entry):
                self.assertEqual(outcome(text, *others, "--entry", entry), outcome(bitcode, *others, "--entry", entry))

    def test_the_projects_files(self):
        """One module of all the entries settles most files. Any that they link stay text."""
        def compare(number, text):
            others = linked_files(text)
            expected = outcome(text, *others, "--all-entries")
            results = []
            for assembler in {OLDEST, NEWEST}:
                bitcode = assemble(assembler, text, self.folder / f"{number}-{assembler}.bc", may_fail=True)
                if bitcode:
                    results.append((assembler, text, bitcode, outcome(bitcode, *others, "--all-entries") == expected))
            return results

        files = FILES[::STEP]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = sum(pool.map(compare, range(len(files)), files), [])
        for assembler, text, bitcode, is_same in results:
            with self.subTest(assembler=assembler, file=text.name):
                self.assertTrue(is_same or not is_sound(assembler, bitcode))
        for assembler in OLDEST, NEWEST:  # Each refuses the syntax of some other versions.
            self.assertGreater(sum(result[0] == assembler for result in results), len(files) // 2, assembler)

    def test_every_kind_of_record(self):
        for assembler, name in (OLDEST, "typed"), (OLDEST, "kernels"), (NEWEST, "kernels"), (NEWEST, "current"):
            with self.subTest(assembler=assembler, file=name):
                text = HERE / f"{name}.ll"
                self.assert_same_entries(text, assemble(assembler, text, self.folder / "input.bc"), *LISTING)

    def test_older_versions(self):
        stored = sorted(HERE.glob("typed-*.bc"))
        self.assertEqual(len(stored), 4)
        for bitcode in stored:
            with self.subTest(bitcode.name):
                self.assert_same_entries(HERE / "typed.ll", bitcode, *LISTING)
                lines = self.command("ll2spv", bitcode, "--entry", "located", "-g", "-S").stdout.decode()
                self.assertRegex(lines, r'(?s)"located.c".*"included.h".*OpLine %\w+ 3 14\n.*OpLine %\w+ 9 2\n')

    def test_only_what_is_meant_to_be_refused_is(self):
        """Otherwise the forms could agree by all being refused."""
        for name in "typed.ll", "current.ll", "kernels.ll":
            for entry in entries(HERE / name):
                with self.subTest(entry):
                    self.assertEqual(outcome(HERE / name, "--entry", entry)[0], entry.startswith("refused"))
