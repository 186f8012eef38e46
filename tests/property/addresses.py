"""Random C that chooses among pointers to objects of every kind and compares them, checked by a native run.

Only some of the objects are ever accessed, and only some of the pointers are followed. Where an object is placed
depends on its accesses, but its address must differ from every other's all the same.
"""

from harness import main
from native import INVOCATIONS, WORDS, program_from_c

# A declaration, and the lengths that put such an object in each of the places where it can go.
KINDS = [("word {name}[{length}] = {{x, 2, 3, 4}};", [4, 32, 1100]),
         ("static const word {name}[{length}] = {{{number}, 6, 7, 8}};", [4, 100]),
         ("static word {name}[{length}] = {{{number}, 9}};", [4, 100]),
         ("const word *{name} = data + 8;", [4])]
POINTERS = 3


def choice_of_pointer(rng, names):
    first, second = (rng.choice(names) + rng.choice(["", "", " + 1", " + (x >> 4 & 1)"]) for _ in range(2))
    return f"data[{rng.randrange(8)}] & 1 ? {first} : {second}"


def statement(rng, objects, accessed):
    first, second = (f"p{rng.randrange(POINTERS)}" for _ in range(2))
    named = rng.choice(objects)
    return rng.choices([f"x = 3 * x + ({first} == {second});",
                        f"x = 3 * x + ({first} != {named});",
                        f"x += {rng.choice(accessed)}[x & 3];",
                        f"{first} = {choice_of_pointer(rng, objects)};",
                        f"for (word i = x & 3; i; i--) {first} = {first} == {second} ? {named} : {second};",
                        f"x += {first} ? *{first} : 0;"], weights=[4, 4, 4, 2, 2, 0.5])[0]


def generate(rng, seed):
    kinds = rng.sample(KINDS, rng.randint(1, 3))
    objects = [f"object{number}" for number in range(rng.randint(2, 4))]
    lines = []
    for number, name in enumerate(objects):
        declaration, lengths = rng.choice(kinds)
        lines.append(declaration.format(name=name, number=number, length=rng.choice(lengths)))
    lines += [f"const word *p{number} = {choice_of_pointer(rng, objects)};" for number in range(POINTERS)]
    if rng.random() < 0.2:
        lines.append("if (x & 64) p0 = 0;")
    accessed = rng.sample(objects, rng.randint(1, len(objects) - 1))
    body = "\n".join(lines + [statement(rng, objects, accessed) for _ in range(10)])
    source = f"""typedef unsigned word;
unsigned long get_global_id(unsigned axis);
void kernel(word *data) {{
data += get_global_id(0) * {WORDS};
word x = data[7];
{body}
data[7] = x;
}}
"""
    return program_from_c(f"addresses-{seed}", source, rng.randbytes(4 * INVOCATIONS * WORDS),
                          rng.choice(["-O0", "-O1", "-O2"]), ["--features", rng.choice(["default", "desktop"])])


if __name__ == "__main__":
    main(generate, 30)
