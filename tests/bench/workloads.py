"""The data for each kernel in kernels/, and how its result is checked. The invocations grow with `scale` squared."""

import hashlib
import random
import struct
from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass
class Workload:
    size: tuple[int, int]
    resources: dict[str, bytes]
    exact: bytes | None = None  # An integer kernel's result. A float kernel is compared with its twin.
    outlier_share: float = 0
    group: tuple[int, int] = (64, 1)
    element: str = "f"  # Of the result, as `struct` names it.
    tolerance: float = 1e-3  # Relative. Sums of a thousand terms may be contracted and reordered.

    def is_right(self, result: bytes, twin_result: bytes) -> bool:
        if self.exact is not None:
            return result == self.exact
        if result == self.resources["result"]:
            return False
        if result == twin_result:
            return True
        actual, expected = (list(struct.iter_unpack(self.element, data)) for data in (result, twin_result))
        close = sum(abs(a - b) <= self.tolerance * max(1, abs(b)) for (a,), (b,) in zip(actual, expected, strict=True))
        return len(actual) - close <= self.outlier_share * len(actual)


def floats(values: Iterable[float]) -> bytes:
    return array("f", values).tobytes()


def words(values: Iterable[int]) -> bytes:
    return array("I", values).tobytes()


def random_floats(generator: random.Random, count: int) -> bytes:
    return floats(generator.random() for _ in range(count))


def raymarch(_: random.Random, scale: int) -> Workload:
    side = 160 * scale
    scene = floats([0.75, 2.5, 6, 1.25, -0.48, 0.64, 0.6, 1.25])
    # A ray that grazes a surface may hit or miss it, depending on rounding.
    return Workload((side, side), {"cb0": scene, "side": words([side]), "result": bytes(16 * side * side)},
                    outlier_share=0.005, group=(8, 8))


def saxpy(generator: random.Random, scale: int) -> Workload:
    count = scale**2 << 20
    return Workload((count, 1), {"x": random_floats(generator, count), "result": random_floats(generator, count),
                                 "a": floats([1.5]), "count": words([count])})


def matrix(generator: random.Random, scale: int) -> Workload:
    side = 160 * scale
    return Workload((side, side), {"left": random_floats(generator, side * side), "side": words([side]),
                                   "right": random_floats(generator, side * side), "result": bytes(4 * side * side)},
                    group=(8, 8))


def reduction(generator: random.Random, scale: int) -> Workload:
    count = scale**2 << 21
    values = generator.randbytes(4 * count)
    return Workload((count // 16, 1), {"values": values, "count": words([count]), "result": bytes(4)},
                    exact=words([sum(array("I", values)) % 2**32]), group=(128, 1))


def histogram(generator: random.Random, scale: int) -> Workload:
    count = scale**2 << 20
    data = generator.randbytes(count)
    counts = Counter(data)
    return Workload((count // 64, 1), {"bytes": data, "count": words([count]), "result": bytes(4 * 256)},
                    exact=words(counts[byte] for byte in range(256)), group=(128, 1))


def stencil(generator: random.Random, scale: int) -> Workload:
    side = 768 * scale
    return Workload((side, side), {"field": random_floats(generator, side * side), "side": words([side]),
                                   "rate": floats([0.2]), "result": bytes(4 * side * side)}, group=(8, 8))


def nbody(generator: random.Random, scale: int) -> Workload:
    count = 1536 * scale**2
    return Workload((count, 1), {"bodies": random_floats(generator, 4 * count), "count": words([count]),
                                 "softening": floats([0.01]), "result": bytes(16 * count)})


def sha256(generator: random.Random, scale: int) -> Workload:
    def from_big_endian(data: bytes) -> bytes:
        return words(struct.unpack(f">{len(data) // 4}I", data))

    count, blocks = 2048 * scale**2, 4
    length = 64 * blocks - 9
    messages = [generator.randbytes(length) for _ in range(count)]
    padded = b"".join(message + b"\x80" + struct.pack(">Q", 8 * length) for message in messages)
    digests = b"".join(hashlib.sha256(message).digest() for message in messages)
    return Workload((count, 1), {"messages": from_big_endian(padded), "blocks": words([blocks]),
                                 "result": bytes(len(digests))}, exact=from_big_endian(digests))


def blur(generator: random.Random, scale: int) -> Workload:
    side = 512 * scale
    # The twin scales its colours to 1 and back, so a tie may round either way.
    return Workload((side, side), {"in": generator.randbytes(4 * side * side), "w": words([side]), "h": words([side]),
                                   "result": bytes(4 * side * side)}, element="B", tolerance=0.02, outlier_share=0.001)


def bvh(generator: random.Random, scale: int) -> Workload:
    leaves, count = 1024, 16384 * scale**2
    boxes = [([0.0] * 3, [0.0] * 3)] * (leaves - 1)
    for leaf in range(leaves):
        low = [leaf / leaves, generator.random(), generator.random()]
        boxes.append((low, [corner + 0.05 for corner in low]))
    for node in reversed(range(leaves - 1)):
        lows, highs = zip(*boxes[2 * node + 1:2 * node + 3])
        boxes[node] = (list(map(min, *lows)), list(map(max, *highs)))
    nodes = b"".join(struct.pack("3fi3f4x", *low, 2 * node + 1 if node < leaves - 1 else -1, *high)
                     for node, (low, high) in enumerate(boxes))
    rays = floats(value for ray in range(count)
                  for value in (ray / count, generator.random(), -1, 0, 0.01, 0.01, 1, 0))
    return Workload((count, 1), {"nodes": nodes, "rays": rays, "result": bytes(4 * count)}, element="i", tolerance=0,
                    outlier_share=0.001)


def fft(generator: random.Random, scale: int) -> Workload:
    count = scale**2 << 18
    return Workload((count // 4, 1), {"x": random_floats(generator, 2 * count), "p": words([1024]),
                                      "result": bytes(8 * count)})


def filter_halves(generator: random.Random, scale: int) -> Workload:
    def random_halves(count: int) -> bytes:
        return struct.pack(f"{count}e", *(generator.uniform(-1, 1) for _ in range(count)))

    count = scale**2 << 17
    return Workload((count, 1), {"x": random_halves(4 * (count + 8)), "w": random_halves(40),
                                 "result": bytes(8 * count)}, element="e", tolerance=0.01)


def particles(generator: random.Random, scale: int) -> Workload:
    count = scale**2 << 18
    return Workload((count // 8, 1), {"result": floats(generator.uniform(0.5, 1) for _ in range(8 * count)),
                                      "dt": floats([1 / 64]), "n": words([count])})


def q4(generator: random.Random, scale: int) -> Workload:
    rows, blocks = 1024 * scale**2, 32
    weights = b"".join(struct.pack("e", generator.random()) + generator.randbytes(16) for _ in range(rows * blocks))
    return Workload((rows, 1), {"w": weights, "x": random_floats(generator, 32 * blocks), "blocks": words([blocks]),
                                "result": bytes(4 * rows)})


def scholes(generator: random.Random, scale: int) -> Workload:
    count = scale**2 << 18
    terms = {name: floats(generator.uniform(0.5, 8) for _ in range(count)) for name in "sxt"}
    return Workload((count, 1), terms | {"result": bytes(4 * count), "put": bytes(4 * count), "r": floats([0.02]),
                                         "v": floats([0.3]), "n": words([count])})


def sgemm(generator: random.Random, scale: int) -> Workload:
    side = 256 * scale
    factors = {name: random_floats(generator, side * side) for name in "ab"}
    return Workload((side // 4, side // 4), factors | {"n4": words([side // 4]), "result": bytes(4 * side * side)},
                    group=(16, 16))


WORKLOADS: dict[str, Callable[[random.Random, int], Workload]] = {
    make.__name__: make for make in (raymarch, saxpy, matrix, reduction, histogram, stencil, nbody, sha256,
                                     blur, bvh, fft, filter_halves, particles, q4, scholes, sgemm)
}
