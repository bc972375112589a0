"""Case lists as editors and spreadsheets save them, read by ac-bench --list."""

import csv
import io
import os
import tempfile
import unittest
from pathlib import Path

from analysis import case_list

BENCH = [*os.environ["AC_EMULATOR"].split(), os.environ["AC_BENCH"]]
HEADER = ["Name", "Type", "Input shape", "Steps"]
ROWS = [
    ["pooled", "f32", "2x4x4x8", "mean 1"],
    ["turned", "u8", "5x7x3", "permute 2,0,1"],
    ["both", "i8", "2x3x3x4", "mean 1,2"],
    ["joined", "f16+f16", "4x2+3x2", "a = slice 1: ; concat a,x1"],
    ["padded", "u8", "4096", 'pad 1 mode="edge"'],
]
NOTES = ['größe, 5" wide', "two\nlines", "", "#2", "it's; f32"]
PLAIN = "".join("\t".join(row) + "\n" for row in ROWS)

TABLES: dict[str, list[list[str]]] = {
    "bare": ROWS,
    "header": [HEADER, *ROWS],
    "header in another language": [["Fall", "Typ", "Form", "Schritte"], *ROWS],
    "titles": [["Kernels for f32, 2024"], [], ["Exported", "Monday"], *ROWS],
    "title like a case": [["Top", "10", "resize cases", ""], HEADER, *ROWS],
    "title that ends in a step": [["Cases", "for", "a", "gelu"], *ROWS],
    "notes that are steps": [[*row, "log"] for row in ROWS],
    "subtitles": [["Means", "", "", ""], ROWS[0], ["Others", "", "", ""], *ROWS[1:]],
    "comments": [["# name, type", "", "", ""], *ROWS, ["#off", "u8", "4", "mean 0"]],
    "empty rows and columns": [[""] * 7, *(["", *row, "", ""] for row in ROWS), [""] * 7],
    "numbers": [[*row, "3"] for row in ROWS],
    "one number": [[*ROWS[0], "3"], *([*row, ""] for row in ROWS[1:])],
    "notes": [[*row, note] for row, note in zip(ROWS, NOTES)],
    "notes under a header": [[*HEADER, "Note"], *([*row, "keepdims"] for row in ROWS)],
    "columns in reverse": [row[::-1] for row in (HEADER, *ROWS)],
    "row numbers": [["", *HEADER], *([str(i), *row] for i, row in enumerate(ROWS))],
    "joined files": [HEADER, *ROWS[:2], HEADER, *ROWS[2:]],
}


def saved(rows: list[list[str]], separator: str, quoting: int = csv.QUOTE_MINIMAL) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    return text.getvalue()


class CaseLists(unittest.TestCase):
    def read(self, content: str | bytes) -> list[list[str]]:
        with tempfile.NamedTemporaryFile(suffix=".tsv") as file:
            Path(file.name).write_bytes(content.encode() if isinstance(content, str) else content)
            return [str(c).split("\t") for c in case_list.read_through(BENCH, Path(file.name))]

    def test_the_projects_own_lists_are_in_the_plain_form(self) -> None:
        for path in case_list.STANDARD.parent.glob("*.tsv"):
            self.assertEqual(case_list.read(path), case_list.read_through(BENCH, path))

    def test_a_table_reads_the_same_however_a_spreadsheet_saves_it(self) -> None:
        for form, rows in TABLES.items():
            for separator in "\t,;":
                for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
                    with self.subTest(form, separator=separator, quoting=quoting):
                        self.assertEqual(self.read(saved(rows, separator, quoting)), ROWS)

    def test_any_encoding_will_do(self) -> None:
        text = saved(TABLES["notes"], "\t")
        marked = "\N{BOM}" + text + "# \N{ROCKET}"
        for content in (
            *(marked.encode(name) for name in ("utf-8", "utf-16-le", "utf-16-be")),
            *(text.encode(name) for name in ("cp1252", "mac-roman", "gb18030")),
        ):
            self.assertEqual(self.read(content), ROWS)
        named = "größe 2\tu8\t4\tmean 0"
        self.assertEqual(self.read(named.encode("utf-16"))[0][0], "größe 2")
        self.assertEqual(self.read(named.encode("cp1252"))[0][0], "gr%F6%DFe 2")

    def test_a_list_reads_the_same_however_it_was_typed(self) -> None:
        spaced = PLAIN.replace("\t", "   ")
        for form, text in {
            "Windows line ends": PLAIN.replace("\n", "\r\n"),
            "old Mac line ends": PLAIN.replace("\n", "\r"),
            "no last line end": PLAIN.rstrip(),
            "spaces": spaced,
            "spaces under a header": "name type shape steps\n" + spaced,
            "spaces and more tabs": "name\ttype\t\tshape\tsteps\n" + PLAIN.replace("\t", " \t\t "),
            "indented": "".join(f"  {line}\n" for line in PLAIN.splitlines()),
            "other names of types": PLAIN.replace("f16", "F16").replace("u8", "uint8"),
            "commas with no quotes": PLAIN.replace("\t", ", "),
            "semicolons with no quotes": PLAIN.replace("\t", ";"),
            "quotes that are not doubled": "".join('"' + '","'.join(r) + '"\n' for r in ROWS),
            "single quotes": "".join("'" + "' '".join(row) + "'\n" for row in ROWS),
            "one number": PLAIN.replace("mean 1\n", "mean 1\t3\n"),
            "one number after spaces": spaced.replace("mean 1\n", "mean 1\t3\n"),
            "a tab in the steps": PLAIN.replace("permute ", "permute\t").replace(": ;", ":\t;"),
            "a stray quote": PLAIN.replace("mean 1\n", 'mean 1\t"big\n'),
            "marks of joined files": PLAIN.replace("\n", "\n\N{BOM}"),
            "a code fence": f"```text\n{PLAIN}```\n",
            "sep=;": "sep=;\r\n" + saved(ROWS, ";"),
            "sep=|": "\N{BOM}sep=|\r\n" + saved(ROWS, "|"),
        }.items():
            with self.subTest(form):
                self.assertEqual(self.read(text), ROWS)

    def test_lines_that_a_spreadsheet_kept_in_one_cell_are_read(self) -> None:
        rows = [ROWS[1], ROWS[0], ROWS[2]]
        self.assertEqual(self.read(saved([[" ".join(row)] for row in rows], ",")), rows)

    def test_the_other_rows_tell_whether_a_number_is_an_axis_or_a_column(self) -> None:
        for other, steps in {
            "b,u8,4x4,permute 1,0": "mean 1,3",
            "b,u8,4x4,mean 0": "mean 1,3",
            "name,type,shape,steps\nb,u8,4x4,mean 0": "mean 1,3",
            "b,u8,4x4,mean 0,": "mean 1",
            "b,u8,4x4,mean 0,250": "mean 1",
            'b,u8,4x4,"mean 0,1",1': "mean 1",
            "name,type,shape,steps,runs": "mean 1",
        }.items():
            with self.subTest(other):
                self.assertEqual(self.read(f"{other}\na,f32,2x4x4x8,mean 1,3\n")[-1][-1], steps)

    def test_what_is_in_doubt_is_refused_by_line_and_cause(self) -> None:
        for content, says in {
            b"a,f32,2x4x4x8,mean 1,3": ":1: the steps may be 'mean 1,3' or.* 'mean 1'",
            b"a\tf32\t2x4x4x8\tmean\t3": ":1: the steps may be",
            b"a\tf33\t4\tmean 0\nb\tu8\t4\tmean 0": ":1: 'f33' is not a type",
            b"my case,f32,4y4,mean 0\nb,u8,4,mean 0": ":1: '4y4' is not a shape",
            b"a\tfloat\t4*4\tmean 0\nb\tu8\t4\tmean 0": ":1: 'float' is not a type",
            b"a,u8,4x4,permute\n| mean 0,,,": ":2: expected a name",
            b"a f32 4x4\nb u8 4 mean 0": ":1: expected a name",
            b"f32 4x4 mean\nb u8 4 mean 0": ":1: expected a name",
            b"a u8 4x4 permute\n  | mean 0": ":2: expected a name",
            b'a,u8,"4,096",mean 0': ":1: '4,096' is not a shape",
            b"name,type,shape,steps,note\na,u8,4,,mean 0": ":2: expected a name",
            b"name,type,shape,steps,note\na,u8,4x4,mean 0,1,slow": ":2: the row has more cells",
            b"note,name,type,shape,steps\n#2,a,u8,4,mean 0": ":2: this may be a comment",
            b'a\tu8\t4\tmean 0\t"\nb\tu8\t4\tmean 0\t"': ":2: .*inside a quote that line 1 opens",
            b'a,u8,4,mean 0,"two\nlines"\nb,u9,4,mean 0,': ":3: 'u9'",
            b"name,type,shape,steps\n": "holds no case",
            b"": "holds no case",
            b"PK\3\4\0\0": "is not text",
            PLAIN.encode("utf-16")[:-1]: "starts as UTF-16, but is not",
            PLAIN.encode("utf-32"): "starts as UTF-16, but is not",
        }.items():
            with self.subTest(content), self.assertRaisesRegex(SystemExit, says):
                self.read(content)


if __name__ == "__main__":
    unittest.main()
