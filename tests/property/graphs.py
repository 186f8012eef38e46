"""Random control-flow graphs, and the shapes that pass the structurizer's depth limits.

Each invocation takes its own path and hashes the blocks that it visits. Two phis swap on every edge, and each
block also uses a value from its immediate dominator, so a lost definition or a misordered copy changes the result.
"""

from harness import Program, main

FUEL = 80


def random_graph(rng):
    size = rng.choice([6, 15, 40, 120])
    backward, reach = rng.choice([0, 0.15, 0.4]), rng.choice([2, 5, size])
    graph = []
    for block in range(size - 1):
        targets = [block + 1]
        for _ in range(rng.choice([0, 1, 1, 1, 2, 4])):
            low, high = (max(0, block - reach), block) if rng.random() < backward else (block + 1, block + reach)
            targets.append(rng.randint(low, min(high, size - 1)))
        graph.append(targets if block == 0 or rng.random() > 0.04 else [])
    return graph + [[]]


def early_returns(size=110):
    return [[block + 1] * 30 + [size + block] for block in range(size)] + [[] for _ in range(size)]


def continues(size=110):
    return [[block + 1] * 20 + [size] for block in range(size)] + [[size + 1, 0, 0], []]


def nested_ifs(size=100):
    return [[block + 1] * 30 + [2 * size - block] for block in range(size)] + chain(size, 2 * size) + [[]]


def nested_loops(size=30):
    return chain(0, size) + [[size + step + 1] * 3 + [size - 1 - step] for step in range(size)] + [[]]


def chain(first, end):
    return [[block + 1] for block in range(first, end)]


def dominators(graph):
    """The immediate dominator of each reachable block but the first."""
    sets = {0: {0}}
    waiting = [0]
    while waiting:
        block = waiting.pop()
        for target in graph[block]:
            merged = (sets[target] & sets[block] if target in sets else sets[block]) | {target}
            if sets.get(target) != merged:
                sets[target] = merged
                waiting.append(target)
    return {block: max(sets[block] - {block}, key=lambda other: len(sets[other])) for block in sets if block}


def block_text(number, targets, sources, dominator):
    def phi(name, first, column):
        entries = [f"[{first}, %entry]"] * (number == 0) + [f"[%{column}{source}, %b{source}]" for source in sources]
        return f"%{name}{number} = phi i32 {', '.join(entries)}" if entries else f"%{name}{number} = add i32 0, 0"

    n = number
    lines = [f"b{n}:", phi("x", "%id", "y"), phi("y", 7, "h"), phi("t", 0, "u"), f"%u{n} = add i32 %t{n}, 1",
             f"%p{n} = xor i32 %x{n}, {'%id' if dominator is None else f'%h{dominator}'}",
             f"%q{n} = mul i32 %p{n}, {2 * n + 40503}", f"%r{n} = add i32 %q{n}, %y{n}",
             f"%h{n} = call i32 @llvm.fshl.i32(i32 %r{n}, i32 %r{n}, i32 13)", f"store i32 %h{n}, ptr %slot"]
    if not targets:
        return lines + ["ret void"]
    cases = " ".join(f"i32 {index}, label %b{target}" for index, target in enumerate(targets) if target != targets[0])
    return lines + [f"%k{n} = urem i32 %h{n}, {len(targets)}", f"%f{n} = icmp ult i32 %t{n}, {FUEL + n}",
                    f"%s{n} = select i1 %f{n}, i32 %k{n}, i32 0", f"switch i32 %s{n}, label %b{targets[0]} [{cases}]"]


def generate(rng, seed):
    shapes = [early_returns, continues, nested_ifs, nested_loops]
    graph = shapes[seed]() if seed < len(shapes) else random_graph(rng)
    tree = dominators(graph)
    lines = ["define void @main(ptr %out) {", "entry:", "%id = call i32 @get_global_id(i32 0)",
             "%slot = getelementptr i32, ptr %out, i32 %id", "br label %b0"]
    for number, targets in enumerate(graph):
        sources = [source for source in range(len(graph)) if number in graph[source]]
        lines += block_text(number, targets, sources, tree.get(number))
    return Program(f"graph-{seed}", "\n".join(lines) + "\n}\n", ["--global", "64"])


if __name__ == "__main__":
    main(generate, 20)
