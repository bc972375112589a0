"""The generated parts of the pages on performance."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import geometric_mean, median

from model.cycles import CORES
from model.figures import FILLS

from .camera_jobs import Job
from .comparison import ALL, BIG_CORES, Result, groups_of, mean_speed_up
from .overheads import LOOP_COLUMNS, Overheads
from .plot import Plot, to_svg

CORE_NAMES = {"n1": "Neoverse N1", "v2": "Neoverse V2", "a55": "Cortex-A55"}


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> str:
    """A Markdown table whose columns, after the first `words`, hold numbers."""
    rule = ["---"] * words + ["---:"] * (len(heads) - words)
    lines = [[cell.replace("|", "\\|") for cell in row] for row in (heads, rule, *rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def summary(lists: Mapping[str, list[Result] | None], earlier: str = "") -> str:
    """A row for each list of cases, on each core. A list with no results keeps its rows of the
    `earlier` table."""
    old = [line[2:-2].split(" | ") for line in earlier.splitlines()]
    places = {row[0].partition(" ")[2]: place for place, row in enumerate(old)}
    rows = []
    for name, results in lists.items():
        if results is None:
            rows += old[places.get(name, len(old)) :][: len(CORE_NAMES)]
            continue
        for index, core in enumerate(CORE_NAMES):
            speed_ups = [result.speed_up(core) for result in results]
            figures = [geometric_mean(speed_ups), median(speed_ups), min(speed_ups)]
            figures.append(geometric_mean(result.times_memcpy(core) for result in results))
            title = "" if index else f"{len(results)} {name}"
            rows.append([title, CORE_NAMES[core], *(f"{x:.2f}" for x in figures)])
    heads = ["Cases", "Modelled core", "Geometric mean", "Median", "Worst", "Time over `memcpy`"]
    return table(heads, rows, words=2)


def headline(whole: str, names: Sequence[str]) -> str:
    """Some lists of a `whole` summary, each in one row for the two big cores."""
    cells = [line[2:-2].split(" | ") for line in whole.splitlines()]
    rows = [
        [first[0], *(f"{row[2]} ({row[4]})" for row in (first, second))]
        for name in names
        for first, second in zip(cells, cells[1:])
        if first[0].partition(" ")[2] == name
    ]
    return table(["Geometric mean (worst case)", *(CORE_NAMES[core] for core in BIG_CORES)], rows)


def means(lists: dict[str, list[Result]], head: str) -> str:
    rows = [
        [name, *(f"{mean_speed_up(results, core):.2f}" for core in CORE_NAMES)]
        for name, results in lists.items()
    ]
    return table([head, *(core.upper() for core in CORE_NAMES)], rows)


def every_case(results: list[Result], distances: Mapping[str, str]) -> str:
    """`distances` are the peers' from the exact results, by label. There may be none."""
    heads = ["Case", "Input", "Steps", "Fastest peer on N1", *(c.upper() for c in CORE_NAMES)]
    heads += ["N1 x memcpy", "L1 traffic", "L2 traffic"]
    heads += ["That peer's distance"] if distances else []
    rows = [
        [
            result.case.name,
            f"{result.case.type} {result.case.shapes}",
            f"`{result.case.steps}`",
            result.best_peer("n1"),
            *(f"{result.speed_up(core):.2f}" for core in CORE_NAMES),
            f"{result.times_memcpy('n1'):.2f}",
            *(f"{result.traffic(fill):.2f}" for fill in FILLS),
            *([distances[f"{result.case.name}/{result.best_peer('n1')}"]] if distances else []),
        ]
        for result in groups_of(results)[ALL]
    ]
    return table(heads, rows, words=4)


def beside_memcpy(results: list[Result]) -> str:
    columns = [*CORE_NAMES, "l1_fill_bytes"]
    costs = {r.case.name: [r.times_memcpy(column) for column in columns] for r in results}
    costs["**geometric mean**"] = [geometric_mean(column) for column in zip(*costs.values())]
    rows = [[name, *(f"{cost:.2f}" for cost in row)] for name, row in costs.items()]
    return table(["Over `memcpy`", *(f"{c.upper()} time" for c in CORE_NAMES), "L1 fills"], rows)


def families(rows: dict[str, dict[str, float]]) -> str:
    heads = [head.upper() if head in CORES else head for head in rows["all"]]
    cells = [
        [name.replace("_", " "), *(f"{x:.2f}" for x in row.values())] for name, row in rows.items()
    ]
    return table(["Family", *heads], cells)


def planning(overheads: Overheads) -> str:
    rows = [[name.replace("_", " "), f"{count:,}"] for name, count in overheads.planning.items()]
    return table(["Plan", "Instructions"], rows)


def loops(overheads: Overheads) -> str:
    rows = [
        [form, *(f"{row[c]:,} ({overheads.loop_cost(form, c):.3f})" for c in LOOP_COLUMNS)]
        for form, row in overheads.loops.items()
    ]
    return table(
        ["Loop", *(f"{c.upper()} cycles" if c in CORES else c for c in LOOP_COLUMNS)], rows
    )


def own_kernels(overheads: Overheads) -> str:
    rows = [
        [name.replace("_", " "), *(f"{overheads.own_cost(name, c):.2f}" for c in LOOP_COLUMNS)]
        for name in overheads.own_kernels
    ]
    return table(
        ["Kernel", *(f"{c.upper()} cycles" if c in CORES else c for c in LOOP_COLUMNS)], rows
    )


def graphs(overheads: Overheads) -> str:
    rows = [[f"{n:,}", f"{count:,}", f"{count // n}"] for n, count in overheads.graphs.items()]
    return table(["Outputs", "Instructions", "For each"], rows, words=0)


def reshapes(overheads: Overheads) -> str:
    rows = [
        [
            r.name.replace("_", " "),
            *(f"{n:,}" for n in (r.layers, r.passes, r.instructions, r.limit)),
        ]
        for r in overheads.reshapes
    ]
    return table(["Graph", "Layers", "Passes", "Instructions", "Limit"], rows)


def camera_jobs(jobs: list[Job]) -> str:
    rows = [
        [
            job.name.replace("_", " "),
            *(f"{n:,}" for n in (job.passes, job.workspace, job.most_cycles)),
            *(f"{job.figures[core]:,}" for core in BIG_CORES),
        ]
        for job in jobs
    ]
    cycles = (f"Modelled {core.upper()} cycles" for core in BIG_CORES)
    return table(["Job", "Passes", "Workspace bytes", "Target on N1", *cycles], rows)


def misses(by_section: dict[str, list[str]], earlier: str = "") -> str:
    """Any other section keeps its lines of the `earlier` list."""
    old = [line[2:] for line in earlier.splitlines() if line.startswith("- ")]
    missed = [miss for miss in old if miss.partition(", ")[0] not in by_section]
    missed += [f"{section}, {miss}" for section, lines in by_section.items() for miss in lines]
    missed.sort(key=lambda miss: miss.partition(", ")[0])
    if not missed:
        return "The figures meet all of these."
    return "\n".join(["The figures miss these:\n", *(f"- {m}" for m in missed)])


def chart(results: list[Result]) -> str:
    sections = {
        f"{name}s": {r.case.name: [r.speed_up(core) for core in BIG_CORES] for r in group}
        for name, group in groups_of(results).items()
        if name != ALL
    }
    subtitle = "; ".join(
        f"{core.upper()}: geometric mean {mean_speed_up(results, core):.2f}, "
        f"median {median(r.speed_up(core) for r in results):.2f}, "
        f"worst {min(r.speed_up(core) for r in results):.2f}"
        for core in BIG_CORES
    )
    title = "Modelled speed-up over the fastest of five libraries"
    return to_svg(Plot(title, subtitle, [CORE_NAMES[c] for c in BIG_CORES], sections, emphasis=1))


def part_of(page: str, name: str) -> str:
    return page.partition(f"<!-- begin {name} -->")[2].partition(f"<!-- end {name} -->")[0].strip()


def with_parts(page: str, parts: dict[str, str]) -> str:
    """Replaces what lies between each <!-- begin NAME --> and <!-- end NAME -->."""
    for name, text in parts.items():
        begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
        before, _, rest = page.partition(begin)
        _, found, after = rest.partition(end)
        if not found:
            raise ValueError(f"the page lacks {begin} or {end}")
        page = f"{before}{begin}\n\n{text}\n\n{end}{after}"
    return page
