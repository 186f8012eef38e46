"""Pointers that come from the host's memory, or go there."""

import json
import struct
import subprocess

from support import CLANG, TESTS, CommandTest

SOURCE = TESTS / "commands/kernels/pointers.c"


class Pointers(CommandTest):
    def compile(self, name, *options):
        subprocess.run([CLANG, "-target", "spir64", "-fno-discard-value-names", "-S", "-emit-llvm", SOURCE, "-o",
                        self.folder / name, *options], check=True)
        return name

    def saved(self, name, *arguments):
        self.command("ll2spv-run", *arguments, "--save", f"{name}=saved.bin")
        data = (self.folder / "saved.bin").read_bytes()
        return list(struct.unpack(f"<{len(data) // 4}i", data))

    def test_the_check_generates_what_they_point_at_and_compares_it(self):
        self.compile("right.ll", "-O0")
        self.compile("wrong.ll", "-O2", "-DWRONG=1")
        for kernel in ("by_value", "optional", "narrow_and_wide", "own_or_hosts", "store_for_next", "reverse"):
            with self.subTest(kernel):
                self.assertNotIn(b"Not reached", self.command("ll2spv-run", "right.ll", "-e", kernel).stdout)
                self.command("ll2spv", "wrong.ll", "-e", kernel, "--validate", "-o", "wrong.spv")
                self.command("ll2spv-run", "right.ll", "-e", kernel, "--module", "wrong.spv", status=3)

    def test_a_pointer_is_followed_however_it_is_moved(self):
        run = [self.compile("k.ll", "-O0"), "--buffer", "pool=zeros:16", "-e"]
        self.assertEqual(self.saved("pool", *run, "copied", "--set", "hosts=i64:0,ptr:null,pool+8,pool", "--set",
                                    "choice=i32:4"), [0, 0, 4, 0])
        self.assertEqual(self.saved("pool", *run, "as_number", "--set", "where=ptr:pool+1", "--set", "index=i32:2"),
                         [0, 0, 0, 6])
        self.command("ll2spv", "k.ll", "-e", "word_by_word", "-o", "k.spv")  # The reference loses such a pointer.
        self.assertEqual(self.saved("pool", "k.spv", "--buffer", "pool=zeros:8", "--set", "words=i32:8", "--set",
                                    "hosts=i64:0,ptr:null,pool+4,null"), [0, 8])
        self.assertEqual(self.saved("out", *run, "compared", "--set", "stored=ptr:pool+12", "--set",
                                    "parameter=same:pool+4", "--set", "out=zeros:8"), [0, 2])

    def test_only_a_module_that_follows_them_needs_the_feature(self):
        for level in ("-O0", "-O2"):
            self.compile("k.ll", level)
            for kernel in ("aligned_by_hand", "beside_hosts_numbers", "store_for_next", "compared", "by_value"):
                with self.subTest(level + kernel):
                    done = self.command("ll2spv", "k.ll", "-e", kernel, "-o", "k.spv", "--reflect", "-")
                    self.assertEqual("address_access" in json.loads(done.stdout), kernel == "by_value")
        lack = self.command("ll2spv", "k.ll", "-e", "by_value", "--features", "none", "-o", "-", status=1).stderr
        self.assertIn(b"'device-addresses'", lack)

    def test_a_pointer_in_pieces_among_the_programs_own_is_followed_or_refused(self):
        inputs = ["--on", "vulkan", "--buffer", "pool=zeros:8", "--set", "words=i32:8", "--set", "spare=zeros:4"]
        given = [*inputs, "--set", "hosts=i64:0,ptr:null,pool+4,null"]
        for level, kernel in [("-O2", "as_floats_into_either"), ("-O0", "as_floats_into_either"),
                              ("-O2", "half_by_half"), ("-O0", "chosen_by_arithmetic"),
                              ("-O0", "word_by_word_or_own")]:
            run = [self.compile("k.ll", level, "-fno-strict-aliasing"), "-e", kernel]
            with self.subTest(level + kernel):
                self.assertEqual(self.saved("pool", *run, *given), [0, 8])
                self.assertEqual(self.saved("pool", *run, *given, "--features", "none,device-addresses"), [0, 8])
                for preset in ("default,-int64", "none"):
                    note = self.command("ll2spv", *run, "--features", preset, "-o", "k.spv").stderr
                    self.assertIn(b"must be given no device address", note)
                    refusal = self.command("ll2spv-run", "k.spv", *given, status=1).stderr
                    self.assertIn(b"device addresses are in use", refusal)
        self.command("ll2spv", "k.ll", "-e", "word_by_word_or_own", "-o", "k.spv")
        self.assertEqual(self.saved("spare", "k.spv", *inputs, "--set", "hosts=zeros:32"), [8])

    def test_an_address_that_is_stored_in_pieces_is_a_real_one(self):
        run = ["ll2spv", self.compile("k.ll", "-O0"), "-e", "store_word_by_word", "-o", "k.spv", "--reflect", "-"]
        self.assertIn(b'"address_specialization"', self.command(*run, "--features", "desktop").stdout)
        self.assertIn(b'"rejects_addresses"', self.command(*run).stdout)

    def test_numbers_beside_a_narrow_pointer_are_no_device_address(self):
        run = [self.compile("k.ll", "-O0", "-target", "spir"), "-e", "beside_hosts_numbers"]
        self.assertEqual(self.command("ll2spv", *run, "--features", "desktop", "-o", "k.spv").stderr, b"")
        self.command("ll2spv-run", *run, "--module", "k.spv")

    def test_entries_with_and_without_them_share_a_module(self):
        self.command("ll2spv", self.compile("k.ll", "-O2"), "-e", "copied", "-e", "aligned_by_hand", "-o", "k.spv")
        self.assertEqual(self.saved("0", "k.spv", "-e", "aligned_by_hand", "--set", "0=zeros:8", "--set", "1=i64:1"),
                         [0, 1])
        self.assertEqual(self.saved("pool", "k.spv", "-e", "copied", "--buffer", "pool=zeros:8", "--set",
                                    "0=i64:0,ptr:pool+4,null,null", "--set", "1=i32:0"), [0, 4])

    def test_what_would_send_the_device_astray_is_refused(self):
        self.command("ll2spv", self.compile("k.ll", "-O2"), "-e", "reverse", "-o", "k.spv")
        self.assertIn(b"'head' must be set", self.command("ll2spv-run", "k.spv", status=2).stderr)
        run = ["ll2spv-run", "k.ll", "-e", "reverse", "--on", "cpu"]
        for arguments, reason in [(["--set", "0=ptr:nowhere"], "which is no buffer"),
                                  (["--set", "0=ptr:"], "is not a pointer"),
                                  (["--buffer", "a=zeros:4", "--set", "0=ptr:a+5"], "past the end of 'a'"),
                                  (["--buffer", "head=zeros:4"], "needs another name"),
                                  (["--buffer", "a=null"], "needs contents")]:
            with self.subTest(reason):
                self.assertIn(reason.encode(), self.command(*run, *arguments, status=2).stderr)
        done = self.command(*run, "--set", "0=i64:4096", status=4)
        self.assertIn(b"not in any object", done.stderr)
