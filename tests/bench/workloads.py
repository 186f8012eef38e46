"""The data for each kernel in kernels/, and how its result is checked."""

import hashlib
import random
import struct
from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

RELATIVE_TOLERANCE = 1e-3  # Sums of a thousand terms may be contracted and reordered.


@dataclass
class Workload:
    size: tuple[int, int]
    resources: dict[str, bytes]
    exact: bytes | None = None  # An integer kernel's result. A float kernel is compared with its twin.
    outlier_share: float = 0

    def is_right(self, result: bytes, twin_result: bytes) -> bool:
        if self.exact is not None:
            return result == self.exact
        if result == self.resources["result"]:
            return False
        actual, expected = array("f", result), array("f", twin_result)
        close = sum(abs(a - b) <= RELATIVE_TOLERANCE * max(1, abs(b)) for a, b in zip(actual, expected, strict=True))
        return len(actual) - close <= self.outlier_share * len(actual)


def floats(values: Iterable[float]) -> bytes:
    return array("f", values).tobytes()


def words(values: Iterable[int]) -> bytes:
    return array("I", values).tobytes()


def random_floats(generator: random.Random, count: int) -> bytes:
    return floats(generator.random() for _ in range(count))


def raymarch(_: random.Random) -> Workload:
    side = 160
    scene = floats([0.75, 2.5, 6, 1.25, -0.48, 0.64, 0.6, 1.25])
    # A ray that grazes a surface may hit or miss it, depending on rounding.
    return Workload((side, side), {"cb0": scene, "side": words([side]), "result": bytes(16 * side * side)},
                    outlier_share=0.005)


def saxpy(generator: random.Random) -> Workload:
    count = 1 << 20
    return Workload((count, 1), {"x": random_floats(generator, count), "result": random_floats(generator, count),
                                 "a": floats([1.5]), "count": words([count])})


def matrix(generator: random.Random) -> Workload:
    side = 160
    return Workload((side, side), {"left": random_floats(generator, side * side), "side": words([side]),
                                   "right": random_floats(generator, side * side), "result": bytes(4 * side * side)})


def reduction(generator: random.Random) -> Workload:
    count = 1 << 21
    values = generator.randbytes(4 * count)
    return Workload((count // 16, 1), {"values": values, "count": words([count]), "result": bytes(4)},
                    exact=words([sum(array("I", values)) % 2**32]))


def histogram(generator: random.Random) -> Workload:
    count = 1 << 20
    data = generator.randbytes(count)
    counts = Counter(data)
    return Workload((count // 64, 1), {"bytes": data, "count": words([count]), "result": bytes(4 * 256)},
                    exact=words(counts[byte] for byte in range(256)))


def stencil(generator: random.Random) -> Workload:
    side = 768
    return Workload((side, side), {"field": random_floats(generator, side * side), "side": words([side]),
                                   "rate": floats([0.2]), "result": bytes(4 * side * side)})


def nbody(generator: random.Random) -> Workload:
    count = 1536
    return Workload((count, 1), {"bodies": random_floats(generator, 4 * count), "count": words([count]),
                                 "softening": floats([0.01]), "result": bytes(16 * count)})


def sha256(generator: random.Random) -> Workload:
    def from_big_endian(data: bytes) -> bytes:
        return words(struct.unpack(f">{len(data) // 4}I", data))

    count, blocks = 2048, 4
    length = 64 * blocks - 9
    messages = [generator.randbytes(length) for _ in range(count)]
    padded = b"".join(message + b"\x80" + struct.pack(">Q", 8 * length) for message in messages)
    digests = b"".join(hashlib.sha256(message).digest() for message in messages)
    return Workload((count, 1), {"messages": from_big_endian(padded), "blocks": words([blocks]),
                                 "result": bytes(len(digests))}, exact=from_big_endian(digests))


WORKLOADS: dict[str, Callable[[random.Random], Workload]] = {
    make.__name__: make for make in (raymarch, saxpy, matrix, reduction, histogram, stencil, nbody, sha256)
}
