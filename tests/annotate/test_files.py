import csv
import gzip
import io
from datetime import datetime

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotate.base.errors import Refusal
from annotate.files import writing
from annotate.files.reading import read_table

HEADER = ["id", "text", "year"]
ROWS = [
    ["007", "Nous avons déjà voté, à Genève; c’était l’été", "1990"],
    ["NA", 'Say "no"\nthen go', "1991"],
]


def as_csv(rows, delimiter=",", lineterminator="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=lineterminator).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name)

    return read


CLEAN = as_csv([HEADER, *ROWS])
UNTIDY = [["My study"], ["Exported", "3 May"], [], [" id ", "text", "year "], ROWS[0], [], ROWS[1]]
SAME_TABLE = {
    "clean.csv": CLEAN,
    "semicolons.CSV": as_csv([HEADER, *ROWS], ";", "\r\n"),
    "hint.csv": "sep=;\n" + as_csv([HEADER, *ROWS], ";"),
    "tabs.txt": as_csv([HEADER, *ROWS], "\t").encode("utf-16"),
    "marked.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.encode("cp1252"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "untidy.csv": as_csv(UNTIDY),
    "empty columns.csv": as_csv([["", *row, "", ""] for row in [HEADER, *ROWS]]),
    "untidy.xlsx": as_xlsx(Notes=[["Read me first"]], Data=UNTIDY),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, name):
    table = read(name, SAME_TABLE[name])

    assert (table.header, table.rows) == (HEADER, ROWS)


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    assert read("a.csv", as_csv(UNTIDY)).row_numbers == [5, 7]


def test_one_column_with_commas_in_it_stays_one_column(read):
    table = read("a.csv", "text\nYes, indeed\nNo\nWell, well, well\n")

    assert table.rows == [["Yes, indeed"], ["No"], ["Well, well, well"]]


def test_spreadsheet_cells_read_as_they_are_shown(read):
    table = read(
        "a.xlsx", as_xlsx(Data=[["id", "b", "c", "d"], [17, 1.5, datetime(2020, 4, 3), True]])
    )

    assert table.rows == [["17", "1.5", "2020-04-03", "TRUE"]]


def test_json_numbers_keep_their_digits(read):
    table = read("a.jsonl", '{"id": 1234567890123456789, "v": 1.10}\n\n{"id": "b", "w": null}\n')

    assert table.rows == [["1234567890123456789", "1.10", ""], ["b", "", ""]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "no rows"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", 'id,text\n1,fine\n2,"open\n3,lost\n', "row 3: a quotation mark"),
        ("a.csv", "id,text\n1,fine\n2,one,too many\n", "row 3 has 3 cells"),
        ("a.csv", "id,text,text\n1,a,b\n", "two columns"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\x00\x00\x00", "not a text file"),
        ("a.csv.gz", b"plain", "cannot be unpacked"),
        ("a.xlsx", b"plain", "not a spreadsheet"),
        ("a.xlsx", as_xlsx(A=[HEADER, ROWS[0]], B=[HEADER, ROWS[1]]), "several sheets: A, B"),
        ("a.jsonl", '{"id": 1}\n[1]\n', "line 2"),
        ("a.jsonl", '{"id": "\\ud800"}\n', "line 1"),
        ("a.pdf", "id,text\n1,a\n", "not a kind of file"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(name, content)


AWKWARD = st.sampled_from(
    ["=1+1", "'=1", "''@a", "-1", "'-1", "+x", "NA", "007", "a\r\nb", "שלום", "😀"]
)
CELLS = AWKWARD | st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8)


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(st.lists(CELLS, min_size=2, max_size=2), min_size=1, max_size=4))
def test_what_is_written_reads_back_unchanged(read, extension, rows):
    content = b"".join(writing.encode(writing.Sheet(["id", "text"], rows), extension))

    assert read(f"a.{extension}", content).rows == rows


def test_no_cell_is_written_as_a_formula():
    sheet = writing.Sheet(["=a", "b"], [["=1+1", "-1"], ["@me", "-x"]])

    text = b"".join(writing.encode(sheet, "csv")).decode("utf-8-sig")
    book = openpyxl.load_workbook(io.BytesIO(b"".join(writing.encode(sheet, "xlsx"))))

    assert text.split() == ["'=a,b", "'=1+1,-1", "'@me,'-x"]
    assert {cell.data_type for row in book.active.rows for cell in row} == {"s"}


def test_a_text_too_long_for_xlsx_is_refused_and_not_cut():
    with pytest.raises(Refusal, match="32,767"):
        writing.encode(writing.Sheet(["text"], [["x" * 40_000]]), "xlsx")


@pytest.mark.parametrize(
    ("content", "header"),
    [
        (",text\n0,First\n1,Second\n", ["column 1", "text"]),
        ('"","Rede"\n"1","First"\n"2","Second"\n', ["column 1", "Rede"]),
        ("nr,Rede,\n1,First,x\n2,Second,y\n", ["nr", "Rede", "column 3"]),
        ("sentence\nYes, indeed\nNo, never\n", ["sentence"]),
    ],
)
def test_a_header_with_a_gap_is_not_taken_for_a_title(read, content, header):
    table = read("a.csv", content)

    assert (table.header, table.row_numbers) == (header, [2, 3])


@pytest.mark.parametrize(
    "texts", [['"It opens', "goes on", 'and closes."'], ['"Yes," he said.', "b"]]
)
def test_quotation_marks_in_an_unquoted_tab_file_are_text(read, texts):
    table = read("a.tsv", "id\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in enumerate(texts)))

    assert table.cells("text") == texts


def test_what_the_reader_decided_is_reported(read):
    assert "cp1252" in read("a.csv", SAME_TABLE["windows.csv"]).notes[0]
    assert read("a.xlsx", SAME_TABLE["untidy.xlsx"]).notes == [
        "Only the sheet “Data” was read.",
        "Row 4 was taken as the header; those above were skipped.",
    ]
    with pytest.raises(Refusal, match="several sheets"):
        read(
            "a.xlsx", as_xlsx(Data=[["nr", "Rede"], [1, "a"]], Key=[["code", "meaning"], [1, "b"]])
        )
