"""Makes a program from C whose `kernel` works on its own words of one buffer. A native run gives the results."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import Program

COMPILER = shutil.which("clang-14") or "clang"
INVOCATIONS = 32
WORDS = 16
HOST = f"""#include <stdio.h>
static unsigned long id;
unsigned long get_global_id(unsigned axis) {{ return id; }}
void kernel(unsigned *data);
int main(void) {{
    static unsigned data[{INVOCATIONS * WORDS}];
    if (fread(data, sizeof data, 1, stdin) != 1) return 1;
    for (; id < {INVOCATIONS}; id++) kernel(data);
    return fwrite(data, sizeof data, 1, stdout) != 1;
}}
"""


def output_of(*command, given=b""):
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def program_from_c(name, code, data, level, translation, flags=()):
    with tempfile.TemporaryDirectory() as scratch:
        source, host, native = (Path(scratch) / file for file in ("kernel.c", "host.c", "native"))
        source.write_text(code)
        host.write_text(HOST)
        text = output_of(COMPILER, "-w", level, "-fno-pic", "-fno-strict-aliasing", "-ffp-contract=off",
                         "-fno-math-errno", *flags, "-S", "-emit-llvm", source, "-o", "-")
        # The IR is what runs natively, since an optimiser has faults too: LLVM 19's changes one program of recurrences.
        output_of(COMPILER, "-w", "-ffp-contract=off", host, "-x", "ir", "-", "-lm", "-o", native, given=text)
        expected = output_of(native, given=data)
    return Program(name, text.decode().replace("@kernel(", "@main("), ["--global", str(INVOCATIONS)], {"0": data},
                   translation, {"0": expected}, prelude="")
