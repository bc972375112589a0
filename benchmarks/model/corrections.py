"""Respells the instructions that LLVM 22's model of a core is known to cost wrongly.

The new spelling is only costed, and never run: it need not compute the same value.
"""

import re
from functools import cache

MARK_OR_BRANCH_PROTECTION = re.compile(r"svc|hint|bti|pac|aut")
STRUCTURE_ACCESS = re.compile(r"(st[1-4]|ld4) \{ v\d+\.(16b|8h|4s|2d)[^}]*\}, \[\w+\]")
LANE_PAIR_STORE = re.compile(r"st2 \{ v\d+\.d[^}]*\}\[\d\], \[\w+\]")  # also 16 bytes
VECTOR_ACCESS = re.compile(r"(ld|st)(?:u?r|n?p) q(\d+), (?:q(\d+), )?\[(\w+)[^\]]*\](.*)")
POST_INDEXED = re.compile(r"((?:ld1r?|st1) .*, \[(\w+)\]), (\S+)")
LIST_STORE = re.compile(r"st1 \{ ([^}]*) \}(?:\[\d+\])?, (\[\w+\])")
TABLE_LOOKUP = re.compile(r"(tb[lx] \S+) \{ ([^}]*) \}(.*)")
MULTIPLY_ACCUMULATE = re.compile(r"([su]?)ml[as](l?2? v.*)")
DOT_PRODUCT = re.compile(r"[su]dot (v\d+)\.\w+, (v\d+)\.(\w+), (v\d+)")
SHUFFLE = re.compile(r"(?:(?:zip|uzp|trn)[12]|ext) (v[^,]+, v[^,]+, v[^,]+)")

# The name of the part of a register that an arrangement, or one lane, takes up.
SCALAR_NAMES = {
    **dict.fromkeys(("16b", "8h", "4s", "2d"), "q"),
    **dict.fromkeys(("8b", "4h", "2s", "1d"), "d"),
    **{lane: lane for lane in "bhsd"},
}

# llvm-mca describes each opcode once, from its first use. `cmp` is a `subs` that drops its result,
# and if it comes first, every later `subs` of that form stalls an in-order core. So do `cmn` and
# `tst` for `adds` and `ands`. A sample therefore begins with the real instruction in each form.
A55_PROLOGUE = [
    f"{operation} {width}17, {width}16, {operand}"
    for width in "wx"
    for operation, operands in {
        "subs": ("#1", f"{width}16", "w16, uxtb"),
        "adds": ("#1", f"{width}16", "w16, uxtb"),
        "ands": ("#1", f"{width}16"),
    }.items()
    for operand in operands
]
A55_PROLOGUE_CYCLES = len(A55_PROLOGUE) // 2  # They issue in pairs.


def for_n1(line: str) -> list[str]:
    if m := STRUCTURE_ACCESS.match(line) or LANE_PAIR_STORE.match(line):
        return [m[0], line]  # modelled at half their cost
    return [line]


def for_a55(line: str) -> list[str]:
    if m := VECTOR_ACCESS.match(line):  # the price should follow the bytes
        direction, first, second, base, writeback = m.groups()
        move = "ld1 {{ v{}.16b }}, [{}]" if direction == "ld" else "str q{}, [{}]"
        moves = [move.format(register, base) for register in (first, second) if register]
        return moves + [f"add {base}, {base}, #16"] * bool(writeback)
    if m := POST_INDEXED.match(line):  # the new address is no dearer than an `add`
        access, base, increment = m.groups()
        return [*for_a55(access), f"add {base}, {base}, {increment}"]
    if m := LIST_STORE.match(line):  # no dearer than a `str` of each register
        registers = re.findall(r"v(\d+)\.(\w+)", m[1])
        return [f"str {SCALAR_NAMES[part]}{number}, {m[2]}" for number, part in registers]
    if m := TABLE_LOOKUP.match(line):  # a cycle for each table register
        return [f"{m[1]} {{ {table} }}{m[3]}" for table in m[2].split(", ")]
    if m := MULTIPLY_ACCUMULATE.match(line):  # the core forwards accumulators, so none waits
        return [f"{m[1]}mul{m[2]}"]
    if m := DOT_PRODUCT.match(line):  # likewise
        sums, first, lanes, second = m.groups()
        return [f"mul {sums}.{lanes}, {first}.{lanes}, {second}.{lanes}"]
    if m := SHUFFLE.match(line):  # modelled at twice their latency
        return [f"add {m[1]}"]
    return [line]


@cache
def corrected(line: str, core: str) -> list[str]:
    if MARK_OR_BRANCH_PROTECTION.match(line):
        return ["nop"]
    if core == "n1":
        return for_n1(line)
    return for_a55(line) if core == "a55" else [line]
