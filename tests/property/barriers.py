"""Random control-flow graphs in which invocations take different ways from each barrier to the next.

The group passes the barriers in an order that is drawn beforehand. A table in each block gives the successors that
lead to the next one. Invocations swap hashes at each barrier, so one that arrives early or late changes the result.
"""

from harness import Program, main

GROUP = 16
FUEL = 40
WAYS = 4
FREE_PHASES = 8
VARIABLES = ["hash", "steps", "phase"]


def random_graph(rng):
    size = rng.choice([4, 6, 9, 14])
    return [[block + 1] + [rng.randrange(size) for _ in range(rng.choice([0, 1, 1, 2]))]
            for block in range(size - 1)] + [[]]


def distances(graph, stops, goal):
    """For each block from whose start the goal can be reached with no other stop."""
    found = {goal: 0}
    waiting = [goal]
    for block in waiting:
        for source, targets in enumerate(graph):
            if block in targets and source not in found and source not in stops:
                found[source] = found[block] + 1
                waiting.append(source)
    return found


def itinerary(rng, graph, stops):
    """The stops in the order that the group passes them. The last is the block that returns."""
    goals, starts = [], [0]
    while starts:
        choices = [stop for stop in stops if distances(graph, stops, stop).keys() & starts]
        onward = [stop for stop in choices if stop != stops[-1]]
        goals.append(rng.choice(onward) if onward and len(goals) < FREE_PHASES else choices[-1])
        starts = graph[goals[-1]]
    return goals


def ways(rng, targets, distance):
    """The first is the shortest, for an invocation that has no fuel left."""
    choices = sorted((target for target in targets if target in distance), key=distance.get) or targets
    return [choices[0]] + [rng.choice(choices) for _ in range(WAYS - 1)]


def exchange(n):
    return [f"%half{n} = and i32 %phase{n}, 1",
            f"%mine{n} = getelementptr [{GROUP} x i32], ptr addrspace(3) @shared, i32 %half{n}, i32 %local",
            f"%theirs{n} = getelementptr [{GROUP} x i32], ptr addrspace(3) @shared, i32 %half{n}, i32 %partner",
            f"store i32 %new{n}, ptr addrspace(3) %mine{n}", "call void @barrier(i32 1)",
            f"%got{n} = load i32, ptr addrspace(3) %theirs{n}", f"store i32 %got{n}, ptr %hash",
            f"%next{n} = add i32 %phase{n}, 1", f"store i32 %next{n}, ptr %phase"]


def branch(rng, n, targets):
    """It goes by the phase alone, by the hash, or by a count that differs only because the ways have."""
    chooser = rng.choice(["0", "0", f"%new{n}", f"%steps{n}"])
    lines = [f"%pick{n} = urem i32 {chooser}, {WAYS}", f"%fuel{n} = icmp ult i32 %steps{n}, {FUEL}",
             f"%column{n} = select i1 %fuel{n}, i32 %pick{n}, i32 0", f"%row{n} = load i32, ptr %phase"]
    cases = " ".join(f"i32 {target}, label %b{target}" for target in set(targets) - {targets[0]})
    return lines + [f"%place{n} = getelementptr [{WAYS} x i32], ptr @ways{n}, i32 %row{n}, i32 %column{n}",
                    f"%way{n} = load i32, ptr %place{n}", f"switch i32 %way{n}, label %b{targets[0]} [{cases}]"]


def work(n):
    return [f"b{n}:"] + [f"%{name}{n} = load i32, ptr %{name}" for name in VARIABLES] + [
        f"%scaled{n} = mul i32 %hash{n}, {2 * n + 40503}",
        f"%new{n} = call i32 @llvm.fshl.i32(i32 %scaled{n}, i32 %scaled{n}, i32 13)", f"store i32 %new{n}, ptr %hash",
        f"%more{n} = add i32 %steps{n}, 1", f"store i32 %more{n}, ptr %steps"]


def generate(rng, seed):
    graph = random_graph(rng)
    last = len(graph) - 1
    barriers = sorted(rng.sample(range(last), rng.randint(1, 3)))
    routes = [distances(graph, barriers + [last], goal) for goal in itinerary(rng, graph, barriers + [last])]
    tables = [f"@shared = addrspace(3) global [{2 * GROUP} x i32] undef"]
    lines = ["define spir_kernel void @main(ptr %out) {", "%id = call i32 @get_global_id(i32 0)",
             "%local = call i32 @get_local_id(i32 0)", f"%partner = sub i32 {GROUP - 1}, %local",
             "%slot = getelementptr i32, ptr %out, i32 %id", "%seed = add i32 %id, 1"]
    for name, first in zip(VARIABLES, ["%seed", 0, 0]):
        lines += [f"%{name} = alloca i32", f"store i32 {first}, ptr %{name}"]
    lines.append("br label %b0")
    for n, targets in enumerate(graph[:last]):
        words = [f"i32 {way}" for route in routes for way in ways(rng, targets, route)]
        tables.append(f"@ways{n} = constant [{len(words)} x i32] [{', '.join(words)}]")
        lines += work(n) + exchange(n) * (n in barriers) + branch(rng, n, targets)
    lines += work(last) + [f"store i32 %new{last}, ptr %slot", "ret void", "}"]
    return Program(f"barriers-{seed}", "\n".join(tables + lines) + "\n",
                   ["--global", str(2 * GROUP), "--local", str(GROUP)])


if __name__ == "__main__":
    main(generate, 40)
