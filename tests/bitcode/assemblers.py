"""The oldest llvm-as of the system and its newest, which may be one."""

import shutil
import subprocess

FOUND = [name for name in (f"llvm-as-{version}" for version in range(14, 23)) if shutil.which(name)] or ["llvm-as"]
OLDEST, NEWEST = FOUND[0], FOUND[-1]


def assemble(assembler, text, bitcode, may_fail=False):
    """Returns the path `bitcode`, or None. Version 14 takes opaque pointers only on request."""
    wants_request = assembler == "llvm-as-14" and "ptr" in text.read_text().replace("(", " ").split()
    done = subprocess.run([assembler, *["-opaque-pointers"] * wants_request, text, "-o", bitcode],
                          check=not may_fail, stderr=subprocess.DEVNULL if may_fail else None)
    return None if done.returncode else bitcode


def is_sound(assembler, bitcode):
    """With opaque pointers, version 14 writes a few files that it cannot read itself."""
    command = ["llvm-dis-14", "-opaque-pointers", bitcode, "-o", "-"]
    return assembler != "llvm-as-14" or subprocess.run(command, capture_output=True).returncode == 0
