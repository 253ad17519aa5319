import csv
import datetime
import io
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_lab.errors import InputError
from es_lab.tables import MAX_BYTES, MAX_ROWS, Reading, read_table
from es_lab.tables.numbers import as_numbers, is_number

NAN = float("nan")
FIXTURES = Path(__file__).parent / "fixtures/tables"


def assert_reads(data, expected, **corrections):
    table = read_table(data.encode() if isinstance(data, str) else data, **corrections)
    expected = pd.DataFrame(expected)
    expected = expected.astype(dict.fromkeys(expected.select_dtypes("number"), float))
    pd.testing.assert_frame_equal(table, expected, check_exact=True)


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def edited(data, part, edit):
    source, buffer = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            target.writestr(name, edit(source.read(name)) if name == part else source.read(name))
    return buffer.getvalue()


CLEAN = {"size": [1.5, 1200.25, -3], "kind": ["é", "b", "c"]}


@pytest.mark.parametrize(
    "text",
    [
        "size,kind\n1.5,é\n1200.25,b\n-3,c",
        "size;kind\r1,5;é\r1.200,25;b\r-3;c\r",
        "size\tkind\n1,5\té\n1\u202f200,25\tb\n−3\tc\n",
        "size;kind\n1.5;é\n1'200.25;b\n-3;c\n",
        'size,kind\n$1.50,é\n"$1,200.25",b\n-$3.00,c\n',
        "size;kind\n1,50 €;é\n1.200,25 €;b\n-3,00 €;c\n",
        'size,kind\n $1.50 ,é\n" $1,200.25 ",b\n($3.00),c\n',
        "size,kind\n[cm],\n1.5,é\n1200.25,b\n-3,c\n",
        "size,kind\n$,\n1.5,é\n1200.25,b\n-3,c\n",
        "size,kind\n150%,é\n120025%,b\n-300%,c\n",
        "sep=;\nsize;kind\n1,5;é\n1200,25;b\n-3;c\n",
        "Sizes, by kind\n\nsize;kind\n1,5;é\n1200,25;b\n-3;c\n",
        "Exported,2024-05-01\nRows,3\n\nsize,kind\n1.5,é\n1200.25,b\n-3,c\n",
        '"Two\nlines"\r\n\r\nsize,kind\r\n1.5,é\r\n1200.25,b\r\n-3,c\r\n',
        ",,,\n,size,,kind\n,1.5,,é\n,,,\n  \n,1200.25,,b\n,-3,,c\n,,,\n",
        "size,kind\n1.5,é,\n1200.25,b,\n-3,c,\n",
        "size,kind,\n1.5,é\n1200.25,b\n-3,c\n",
        ' size , kind \n 1.5 , "é"\n1200.25, "b"\n-3, c \n',
        "size kind\n1.5 é\n1200.25 b\n-3 c\n",
        "    size  kind\n     1.5     é \n 1200.25     b\n      -3     c\n",
        '"size" "kind"\n"1" 1,5 "é"\n"2" 1200,25 "b"\n"3" -3 "c"\n',
        'size,kind\n$ 1.50,é\n"US$1,200.25",b\n $ (3.00),c\n',
        "size;kind\n1,50 zł;é\n1 200,25 zł;b\n-3,00 zł;c\n",
        "size;kind\nCHF 1.50;é\nCHF 1'200.25;b\nCHF-3.00;c\n",
        "size,kind\r\r\n1.5,é\r\r\n1200.25,b\r\r\n-3,c\r\r\n",
        "size,kind\n1.5,é\nsize,kind\n1200.25,b\n-3,c\n",
        ",size,kind\n7,1.5,é\n0,1200.25,b\n4,-3,c\n",
        '"","size","kind"\n"1",1.5,"é"\n"2",1200.25,"b"\n"3",-3,"c"\n',
        '"size"\t"kind"\n"1"\t1.5\t"é"\n"2"\t1200.25\t"b"\n"3"\t-3\t"c"\n',
    ],
)
def test_other_ways_to_save_a_table(text):
    assert_reads(text, CLEAN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.5,a\n2.5,b\n", {"column 1": [1.5, 2.5], "column 2": ["a", "b"]}),
        ("x\n0,1\n1,0\n", {"x": [0.1, 1.0]}),
        ("0,1\n1,0\n", {"column 1": [0, 1], "column 2": [1, 0]}),
        (",0,1\n0,0.5,1\n1,2.5,0\n", {"0": [0.5, 2.5], "1": [1, 0]}),
        ("0,1,y\n0.5,1,a\n2.5,0,b\n", {"0": [0.5, 2.5], "1": [1, 0], "y": ["a", "b"]}),
        ("a,a,\n1,2,3\n", {"a": [1], "a (2)": [2], "column 3": [3]}),
        (",x\n0,5\n0,6\n1,7\n", {"column 1": [0, 0, 1], "x": [5, 6, 7]}),
        ("Title\nx,y\nred,a\nblue,b\n", {"x": ["red", "blue"], "y": ["a", "b"]}),
        (
            "x,y\nNA,NA\n2,None\n?,EU\n4,\n",
            {"x": [NAN, 2, NAN, 4], "y": ["NA", "None", "EU", None]},
        ),
        (",x,y\n0,5,a\n1,,b\n2,,c\n", {"x": [5, NAN, NAN], "y": ["a", "b", "c"]}),
        ("x;y\n1.200,50-;2-\n3,25;1+\n", {"x": [-1200.5, 3.25], "y": ["2-", "1+"]}),
        ("x;y\n $-   ;- €\n$(12.00);(1 €)\n", {"x": [0, -12], "y": [0, -1]}),
        ("x,y\n#SPILL!,#CALC!\n2,a\n#WERT!,#NV\n", {"x": [NAN, 2, NAN], "y": [None, "a", None]}),
        ("400,450,y\n0.5,1.5,a\n2.5,0.5,b\n", {"400": [0.5, 2.5], "450": [1.5, 0.5], "y": [*"ab"]}),
        ("a,x\nb,x\na,y\n", {"column 1": [*"aba"], "column 2": [*"xxy"]}),
        ("p,q\na,x\np,q\na,y\n", {"p": [*"aa"], "q": [*"xy"]}),
        ('"x"\t"y"\n"a"\t1\t2\n"b"\t3\t4\n', {"column 1": [*"ab"], "x": [1, 3], "y": [2, 4]}),
        ("x,y\n1,2\n3\n", {"x": [1, 3], "y": [2, NAN]}),
        ("x\n1\n2\n3+\n3+\n3+\n1\n", {"x": ["1", "2", "3+", "3+", "3+", "1"]}),
        ('x,y\n1,"a\nb"\n2,5" nail\n', {"x": [1, 2], "y": ["a\nb", '5" nail']}),
        ("Title, 2024\n0,5;0,25\n2,5;1,5\n", {"column 1": [0.5, 2.5], "column 2": [0.25, 1.5]}),
        ("x, kg;y\n0,5;a\n2,5;b\n", {"x, kg": [0.5, 2.5], "y": ["a", "b"]}),
        ("x,y\n−3\u202f000,é\n", {"x": [-3000], "y": ["é"]}),
        ("x,y\n1.234,1\n", {"x": [1.234], "y": [1]}),
        ("x;y\n1.234;0,5\n", {"x": [1234], "y": [0.5]}),
        ("x;y\n1,234;0,5\n", {"x": [1.234], "y": [0.5]}),
        ('x,y\n"1,234",0.5\n', {"x": [1234], "y": [0.5]}),
        ('x,y\n"12,34,567",1\n', {"x": [1234567], "y": [1]}),
    ],
)
def test_headers_missing_values_and_marks(text, expected):
    assert_reads(text, expected)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n", "empty"),
        (b"x,y\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither text"),
        (b"PK\x03\x04 and no more", "no readable XLSX"),
        (b"<html><table><tr><td>1</td></tr></table>", "a web page"),
        (b"x y z\n1 2 a\n3 b\n5 6 c\n", "Row 3 has 2 cells"),
        (b"x;y\n7;a\n1,234;b\n", "Row 3, column 'x': '1,234' could be"),
        (b"x;y\n1.234;b\n", "'1.234' could be"),
        (b"x,y\n1,a\n2,b,c\n3,d\n4,e\n", "Row 3 has 3 cells"),
        (b'x,y\n1,a\n2,"b\n3,c\n', "Row 3 has a quotation mark"),
    ],
)
def test_a_message_names_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "дуб вяз ясень"),
        ("cp1252", "chêne hêtre frêne"),
        ("cp1252", "não maçã niño"),
        ("cp1252", "°C µm m²"),
        ("cp932", "男性 女性 不明"),
    ],
)
def test_code_pages_are_named(encoding, words):
    text = "x;kind\n" + "".join(f"£{n};{word}\n" for n, word in enumerate(words.split() * 10))
    text = text if encoding == "cp1252" else text.replace("£", "")
    for saved_as in (encoding, "utf_8", "utf_16"):
        table = read_table(text.encode(saved_as), how := Reading())
        assert table.to_dict("list") == {"x": [*range(30)], "kind": words.split() * 10}
        assert how.encoding == saved_as


@pytest.mark.parametrize(
    ("data", "corrections", "expected"),
    [
        ("x,y\n1,dąb\n".encode("cp1250"), {"encoding": "cp1250"}, {"x": [1], "y": ["dąb"]}),
        ("9,4\n1,2\n", {"header_row": 1, "separator": ","}, {"9": [1], "4": [2]}),
        ("x,y\nz,w\n1,2\n", {"header_row": 2}, {"z": [1], "w": [2]}),
        ("a,b\nc,d\n", {"header_row": 0}, {"column 1": [*"ac"], "column 2": [*"bd"]}),
        ("x:y\n1:2\n", {"separator": ":"}, {"x": [1], "y": [2]}),
        ("x;y\n1,234;1\n", {"decimal": "."}, {"x": [1234], "y": [1]}),
        ("x;y\n1,234;0.5\n", {"decimal": ","}, {"x": [1.234], "y": [0.5]}),
        ("x,y\n1,07\nno,8\n", {"numbers": ["x"], "text": ["y"]}, {"x": [1, NAN], "y": ["07", "8"]}),
        (workbook([["x", "y"], [1, 2]], [["z"], [3]]), {"sheet": "Sheet1"}, {"z": [3]}),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_corrections(data, corrections, expected):
    assert_reads(data, expected, **corrections)


@pytest.mark.parametrize(
    ("data", "corrections", "message"),
    [
        (b"x,y\n1,\xe9\n", {"encoding": "utf-8"}, "neither text .in 'utf-8'"),
        (b"x,y\n1,2\n", {"encoding": "hex"}, "'hex'"),
        (b"x,y\n1,2\n", {"header_row": 7}, "no rows"),
        (b"x,y\n1,2\n", {"text": ["z"]}, "no column 'z', only 'x', 'y'"),
        (workbook([["x"], [1]]), {"sheet": "Data"}, "no sheet 'Data', only 'Sheet'"),
        (workbook([["x"], [1]], []), {"sheet": "Sheet1"}, "no rows"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_correction_that_does_not_fit_is_named(data, corrections, message):
    with pytest.raises(InputError, match=message):
        read_table(data, **corrections)


def test_a_failed_reading_says_how_far_it_got():
    with pytest.raises(InputError, match="decimal mark"):
        read_table(b"Title\nx;y\n1,234;a\n", how := Reading())
    assert (how.encoding, how.separator, how.header_row) == ("utf_8", ";", 2)
    assert how.first_rows == [["Title"], ["x", "y"], ["1,234", "a"]]


@pytest.mark.parametrize("blank", [",\r\n", '"",""\r'])
def test_blank_rows_down_to_excels_last_count_for_nothing(blank):
    assert_reads('x,y\r\n1,"a\n"\r\n' + blank * 2**20, {"x": [1], "y": ["a"]})


def test_a_sheet_styled_to_its_last_row_and_with_new_errors():
    styled = b'<row r="%d" spans="1:2" ht="12.8" customHeight="1"><c r="A%d" s="0"/></row>'
    rows = b"".join(styled % (row, row) for row in range(4, 2**20 + 1))

    def edit(xml):
        return xml.replace(b"#N/A", b"#SPILL!").replace(b"</sheetData>", rows + b"</sheetData>")

    data = edited(workbook([["x", "y"], [1, 2], ["#N/A", 3]]), "xl/worksheets/sheet1.xml", edit)
    assert_reads(data, {"x": [1, NAN], "y": [2, 3]})


def test_limits():
    assert len(read_table(b"x\n" + b"1\n" * MAX_ROWS)) == MAX_ROWS
    for data, message in [
        (b"x\n" + b"1\n" * (MAX_ROWS + 1), "100,000 rows"),
        (b"1" * (MAX_BYTES + 1), "50 MB"),
        (b"1," * 6000 + b"\n", "5,000 columns"),
        (b"x," * 999 + b"x\n" + b"1\n" * 20_000, "5,000,000 cells"),
    ]:
        with pytest.raises(InputError, match=message):
            read_table(data)


def test_floats_round_trip_exactly():
    values = np.random.default_rng(0).normal(size=(2000, 2)) * np.logspace(-300, 300, 2000)[:, None]
    table = pd.DataFrame(values, columns=["x", "y"])
    assert_reads(table.to_csv(), table)
    assert_reads(table.to_csv(sep=";", decimal=","), table)


@pytest.mark.parametrize("name", ["en-US.csv", "de-DE.csv", "de-CH.csv", "fr-FR.csv", "de-DE.xlsx"])
def test_files_saved_by_libreoffice(name):
    """One made-up sheet, saved by LibreOffice 7.4 in each locale, with its cells as shown."""
    expected = {
        "height": [n * 250.25 + 1.5 for n in range(9)],
        "price": [(n - 3) * 500.5 for n in range(9)],
        "share": [n / 8 for n in range(9)],
        "planted": [f"2024-01-0{n + 1}" for n in range(9)],
        "ratio": [NAN, 6, 3] * 3,
        "kind": ["chêne", "Föhre", "olmo"] * 3,
    }
    assert_reads((FIXTURES / f"libreoffice_{name}").read_bytes(), expected)


def test_xls_is_named():
    with pytest.raises(InputError, match="old XLS workbook"):
        read_table((FIXTURES / "libreoffice_de-DE.xls").read_bytes())


def test_a_workbook_reads_like_its_csv():
    rows = [
        ["Title"],
        [],
        [None, "x", "ok", "day", 2024],
        [None, 1.234, True, datetime.date(2024, 1, 2), "1,5"],
        [None, "#DIV/0!", False, datetime.datetime(2024, 1, 3, 4, 5), "2,5"],
    ]
    days = ["2024-01-02", "2024-01-03 04:05:00"]
    expected = {"x": [1.234, NAN], "ok": ["TRUE", "FALSE"], "day": days, "2024": [1.5, 2.5]}
    assert_reads(workbook([["Read me"]], rows), expected)
    assert_reads(workbook([["x", "y"], ["1.500", "0,5"]]), {"x": [1500], "y": [0.5]})


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda xml: xml.replace(b'r="B2"', b'r="XFD1048576"'), "1,000,000 cells"),
        (lambda xml: xml.replace(b' r="B2"', b"").replace(b'"A2"', b"'zz999999'"), "000 cells"),
        (lambda xml: xml + b" " * 2**26, "once unpacked"),
        (lambda xml: xml[:-40], "no readable XLSX"),
    ],
)
def test_workbooks_that_are_small_only_on_disk(edit, message):
    data = edited(workbook([["x", "y"], [1, 2]]), "xl/worksheets/sheet1.xml", edit)
    with pytest.raises(InputError, match=message):
        read_table(data)


def test_a_long_text_shared_by_every_cell_is_refused():
    data = workbook([["x" * 30_000] * 50] * 50)
    with pytest.raises(InputError, match="once unpacked"):
        read_table(data)


NUMBERS = st.one_of(st.none(), st.integers(-(10**9), 10**9).map(lambda cents: cents / 100))
LABELS = st.sampled_from(["a", "NA", "None", "café", "x, y", "x; y", 'the "b"', "it's", "5 €"])


@given(
    rows=st.lists(st.tuples(NUMBERS, NUMBERS, LABELS), max_size=12),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), ("\xa0", ",")]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    titles=st.sampled_from([[], [["Results"]], [["Results, by size"], []]]),
    indexed=st.booleans(),
)
@settings(max_examples=150)
def test_any_dialect_equals_the_clean_table(
    rows, separator, marks, encoding, line_end, quoting, titles, indexed
):
    rows = [(0.25, 1.5, "é"), (2.5, -1.0, "b"), *[(x, y, label + "s") for x, y, label in rows]]
    localised = str.maketrans(dict(zip(",.", marks, strict=True)))

    def spelled(number):
        return "" if number is None else f"{number:,.2f}".translate(localised)

    saved = [[""] * indexed + ["größe", "y", "label"]]
    saved += [[i] * indexed + [spelled(x), spelled(y), z] for i, (x, y, z) in enumerate(rows)]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows(titles + saved)
    assert_reads(text.getvalue().encode(encoding), pd.DataFrame(rows, columns=saved[0][-3:]))


SYMBOLS = st.sampled_from([*"+-−()%$€.,' e", "1", "234", "0", "Rs.", "EUR", "inf", "NaN"])


@given(st.lists(st.lists(SYMBOLS, min_size=1, max_size=5).map("".join), min_size=20, max_size=50))
def test_arrow_converts_just_the_cells_that_python_calls_numbers(cells):
    for mark in ".,":
        values = as_numbers(pa.chunked_array([[*cells, "x"]]), mark)
        assert values.is_valid().to_pylist()[:-1] == [is_number(cell, mark) for cell in cells]


PIECES = st.sampled_from([*',;\t"\n\r .-e%\0é²', "1", "0", "234", "x", "NA", "nan", "inf", "sep="])
BOOK = workbook([["x", "y"], [1.5, "a"], [2, "b"]])


@given(st.one_of(st.binary(), st.lists(PIECES, max_size=40).map(lambda p: "".join(p).encode())))
@settings(max_examples=300)
def test_any_bytes_give_a_table_or_a_message(data):
    try:
        table = read_table(data)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert table.size and table.columns.is_unique
        assert set(map(str, table.dtypes)) <= {"float64", str(pd.Series(["a"]).dtype)}


@given(st.integers(0, 700), st.integers(0, 5), st.text('<>"/=A19 -', max_size=4))
def test_a_mangled_workbook_gives_a_table_or_a_message(at, cut, text):
    def mangle(xml):
        return xml[:at] + text.encode() + xml[at + cut :]

    with suppress(InputError):
        read_table(edited(BOOK, "xl/worksheets/sheet1.xml", mangle))


def test_years_above_whole_numbers_are_names():
    expected = {"k": ["a", "b"], "2019": [5, 7], "2020": [3, 1], "2021": [8, 2]}
    assert_reads("k,2019,2020,2021\na,5,3,8\nb,7,1,2\n", expected)
