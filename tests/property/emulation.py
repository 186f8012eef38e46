"""Doubles, 64-bit integers and narrow accesses on a target with no feature, bit for bit beside a native run."""

import struct

from arithmetic import edge_float, edge_integer
from harness import main
from native import INVOCATIONS, WORDS, program_from_c

HEAD = f"""#include <math.h>
typedef unsigned long u64;
unsigned long get_global_id(unsigned axis);
static double tidy(double x) {{ return x == x ? x : 7; }} /* The bits of a NaN are not defined. */
void kernel(unsigned *data) {{
    unsigned *words = data + get_global_id(0) * {WORDS};
    double *reals = (double *)words, a = reals[0], b = reals[1], c = reals[2];
    u64 *wholes = (u64 *)words, m = wholes[3], n = wholes[4];
"""
REALS = ["a + b", "a - b", "a * b", "a / b", "sqrt(a)", "fma(a, b, c)", "fma(a, b, -(a * b))", "fmod(a, b)",
         "a * b + c", "floor(a)", "ceil(b)", "trunc(c)", "rint(a)", "round(b)", "(float)a < 1 ? 1 : (float)a",
         "(double)m", "(double)(long)n", "(double)(float)m", "(double)(int)m", "ldexp(a, (int)(m % 4400) - 2200)",
         "a < b ? c : a >= c ? b : -a", "copysign(a, b)", "a + a * 0x1p-53", "a - (a + b)"]
WHOLES = ["m * n", "m / (n | 1)", "m % (n >> 31 | 1)", "(long)m / (long)(n >> 1 | 1)", "(long)m % (long)(n >> 1 | 1)",
          "m << n % 64", "m >> n % 64", "(long)m >> n % 64", "m + n", "m - n", "(long)m < (long)n ? m : ~n",
          "__builtin_clzl(m | 1) + 64 * __builtin_popcountl(n)", "(unsigned __int128)m * n >> 64", "m / 1000003",
          "fabs(a) < 0x1p63 ? (long)a : 0", "fabs(b) < 0x1p64 ? (u64)fabs(b) : 0", "fabs(c) < 0x1p31 ? (int)c : 0",
          "(a == b) + 2 * (a <= c) + 4 * (b != c)"]


def generate(rng, seed):
    """Successive seeds take the operations in turn, so a few of them cover all."""
    lines = [f"reals[{slot}] = tidy({REALS[(4 * seed + slot) % len(REALS)]});" for slot in range(4)]
    lines += [f"wholes[{4 + slot}] = {WHOLES[(3 * seed + slot) % len(WHOLES)]};" for slot in range(3)]
    lines += [f"((unsigned char *)words)[56 + m % 8] = ((short *)words)[n % {2 * WORDS}];",
              "((unsigned short *)words)[28 + n % 4] ^= ((signed char *)words)[m % 64];"]
    data = b""
    for _ in range(INVOCATIONS):
        operands = [edge_float(rng, 64, 52) for _ in range(3)] + [edge_integer(rng, 64) for _ in range(5)]
        data += struct.pack("<8Q", *operands)
    program = program_from_c(f"emulation-{seed}", HEAD + "\n".join(lines) + "\n}\n", data, rng.choice(["-O0", "-O2"]),
                             ["--features", "none"])
    program.options += ["--on", "vulkan"]  # The reference allows for a device's own, looser, doubles.
    return program


if __name__ == "__main__":
    main(generate, 6)
