"""Text files as people save them give what the clean one gives, or a message with the line."""

import bz2
import csv
import gzip
import io
import lzma
import random
import zipfile

import pyarrow as pa
import pytest

from glmspec.data.readers import text_bytes

pytestmark = pytest.mark.usefixtures("both_parsers")

CLEAN = "y,x,soil\n1,2.5,Löss\n2,,sand\n30,-4.25,Löss\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def zipped(text):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("d.csv", text)
    return packed.getvalue()


FORMS = {
    "clean": CLEAN,
    "windows": b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "german": GERMAN.encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "bars": CLEAN.replace(",", "|"),
    "sep line": "sep=;\n" + GERMAN,
    "decomposed": CLEAN.replace("ö", "o\u0308"),
    "padded": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "padded quotes": 'y, x, soil\n1, 2.5, "Löss"\n2, , "sand"\n30, -4.25, "Löss"\n',
    "quoted commas": 'y,x,soil\n1,"2,5",Löss\n2,,sand\n30,"-4,25",Löss\n',
    "titles": 'Trial of 5" pots; y\n\nExported,today,\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n") + "\n \n",
    "trailing separator": "y,x,soil\n1,2.5,Löss,\n2,,sand,\n30,-4.25,Löss,\n",
    "short rows": "y,soil,x\n1,Löss,2.5\n2,sand\n30,Löss,-4.25\n",
    "aligned": "  y      x  soil\n  1    2.5  Löss\n  2     NA  sand\n 30  -4.25  Löss\n",
    "commented header": "# y x soil\n1 2.5 Löss\n2 NA sand\n30 -4.25 Löss\n",
    "write.csv": '"","y","x","soil"\n"1",1,2.5,"Löss"\n"2",2,NA,"sand"\n"3",30,-4.25,"Löss"\n',
    "write.table": '"y" "x" "soil"\n"1" 1 2.5 "Löss"\n"2" 2 NA "sand"\n"3" 30 -4.25 "Löss"\n',
    "pasted together": "y,x,soil\n1,2.5,Löss\ny,x,soil\n2,,sand\n30,-4.25,Löss\n",
    "unused garbage": "y,x,soil,a,a\n1,2.5,Löss,1,?\n2,,sand,two,A\n30,-4.25,Löss,3,a\n",
    "typeset numbers": "y,x,soil\n+1,€2.5,Löss\n2.0,,sand\n3e1,−4.25,Löss\n",
    "total": CLEAN + "33,-1.75,Total\n",
    "mean in a number column": CLEAN + "Mean,-0.875,\n",
    "notes": CLEAN + "\nSource: own survey, 2020\n* estimated\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode("utf-16")),
    "xz": lzma.compress(GERMAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    "zip": zipped(CLEAN),
}


@pytest.mark.parametrize("form", FORMS)
def test_reads_like_the_clean_file(load, form):
    data = load(FORMS[form], "y x soil")
    assert (data["y"], data["x"], data["soil"]) == ([1, 2, 30], [2.5, None, -4.25], ["Löss", "sand", "Löss"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ["d.csv", "empty"]),
        ("y,x\n", ["d.csv", "no rows"]),
        ("y,x,x\n1,2,3\n", ["d.csv:1", 'both named "x"']),
        ("y,x\n1,2\n\n3,4,5\n", ["d.csv:4", "3 cells"]),
        ("y,x,,\n1,2,,\n3,4,5,,\n", ["d.csv:3", "3 cells"]),
        ("y x\n1 2\n3\n4 5\n6 7\n", ["d.csv:3", "NA"]),
        ('y,x,note\n1,2,"a\nb"\n3,4,c\n5,lost,d\n', ["d.csv:5", '"x"', '"lost"', "missing"]),
        ('y,x,note\n1,2,"open\n3,4,c\n5,6,d\n', ["d.csv:2", "quote"]),
        ('y,x,note\n1,2,c\n5,6,"d\n', ["d.csv:3", "quote"]),
        ('y,x,note\n1,2,same\n3,4,"\n5,6,"\n7,8,d\n', ["d.csv:3", "quote"]),
        ("y,x\n1,<0.5\n2,<0.5\n3,0.7\n", ["d.csv:2", "limit of detection"]),
        ("y,x\n1,2\n2,NaN\n3,4\n5,NULL\n6,7\n", ["d.csv:3", '["NA", "NaN", "NULL"]']),
        ("y,x\n1,a\n2,#N/A\n3,b\n", ["d.csv:3", "formula", "missing"]),
        ("y,x\n1,2020-03-04\n2,44001\n3,2020-03-05\n", ["d.csv:3", "plain number"]),
        ("y,x\n" + "".join(f"1,3:{n}\n" for n in range(10, 30)), ["d.csv:2", "seems to hold numbers"]),
        ("y,x\n1,2\n3,inf\n5,6\n", ["d.csv:3", '"inf"']),
        ('y,x\n1,"1,234"\n3,567\n', ["d.csv:2", "decimal", "thousands"]),
        ("y;x\n1;1.234\n3;567\n", ["d.csv:2", "decimal", "thousands"]),
        ("y;x\n1;1,5\n2;2,5\n3;2.25\n", ["d.csv:4", "decimal mark"]),
        ("y,x\n1,Löss\n".encode() + "2,Löss\n".encode("cp1252"), ["d.csv:3", "encoding"]),
        ("y,x\n1,2\n".encode("utf-16-le"), ["encoding"]),
        (gzip.compress(b"y,x\n1,2\n" * 99, mtime=0)[:-12], ["d.csv", "complete"]),
        ("x\n" + "1\n" * 9 + "9\n", ["d.csv:11", "sum"]),
        ("y\t\tx\n1\t\t2\n3333\t4\n5\t\t6\n", ["d.csv:3", "one separator"]),
        ("n,y,x\na,1,2\na,3,4\na total,4,6\nb,1,1\nb,2,7\nb total,3,8\n", ["d.csv:4", "subtotal"]),
        ("n,y,x\na,1,2\nb,3,4\nTotal,9,9\n", ["d.csv:4", "Total"]),
        ("n,y,x\nTotal,9,12\na,1,2\nb,3,4\nc,5,6\n", ["d.csv:2", "total"]),
    ],
)
def test_refuses_with_place_and_cause(refusal, text, expected):
    message = refusal(text, "y x")
    assert [part for part in expected if part not in message] == []


@pytest.mark.parametrize(
    ("text", "keys", "expected"),
    [
        ('y,x\n1,"1,234"\n3,567\n', {"thousands": ","}, [1234, 567]),
        ('y,x\n1,"1,234"\n3,567\n', {"decimal": ","}, [1.234, 567]),
        ('y,x\n1.5,"1,234"\n3,567\n', {}, [1234, 567]),
        ("y;x\n1,5;1.234\n3;567\n", {}, [1234, 567]),
        ("y;x\n1;1,234\n3;0,567\n", {}, [1.234, 0.567]),
        ("y;x\n1;1.234.567,5\n3;1 000\n", {}, [1234567.5, 1000]),
        ("y,x\n1,1.234\n3,1'000\n", {}, [1.234, 1000]),
        ("y,x\n1,($4.50)\n2,$(3.25)\n3,$7.10\n4,(2.00 €)\n", {}, [-4.5, -3.25, 7.1, -2]),
        ("x\n1,5\n2\n", {}, [1.5, 2]),
        ("y;x\n1;-99,0\n2;.\n3;1,5\n", {"missing": [-99, "."]}, [None, None, 1.5]),
        ("y,x\n1,12%\n2,7.5%\n", {"columns": {"x": {"type": "number"}}}, [12, 7.5]),
    ],
)
def test_numbers(load, text, keys, expected):
    assert load(text, "x", **keys)["x"] == expected


def test_nan_among_numbered_groups_is_no_group(load, refusal):
    text, columns = "g\n1\nnan\n2\n", {"g": {"type": "category"}}
    assert "d.csv:3" in refusal(text, "g", columns=columns)
    assert load(text, "g", columns=columns, missing=["nan"])["g"] == ["1", None, "2"]


def test_a_row_is_empty_only_if_its_unused_cells_are_too(load):
    data = load("x,note\n1,a\n,b\n,\n4,c\n", "x")
    assert (data["x"], data.places()) == ([1, None, 4], ["d.csv:2", "d.csv:3", "d.csv:5"])


def test_a_value_may_be_spelt_like_its_only_column(load):
    assert load("yes\nyes\nno\n", "yes")["yes"] == ["yes", "no"]


def test_names_with_spaces_in_aligned_columns(load):
    data = load("body mass   kind\n3.5         saloon car\n4           van\n", ["body mass", "kind"])
    assert (data["body mass"], data["kind"]) == ([3.5, 4], ["saloon car", "van"])


def test_declared_encoding_and_header_row(load):
    assert load("x\nx,y\n1,Ёж\n".encode("cp1251"), "y", encoding="cp1251", header_row=2)["y"] == ["Ёж"]


def test_sums_without_a_label_are_left_out_and_recorded(load):
    data = load("y,x\n" + "".join(f"{n},{n * n}\n" for n in range(1, 301)) + "45150,9045050\n", "x")
    assert (data.result["rows"], data.details["rows_left_out"][0]["line"]) == (300, 302)


@pytest.mark.parametrize(
    "text",
    [
        "g,x\na,1\nb,2\nc,3\n",
        "g,x\nTotal,1\nPartial,2\nTotal,3\n",
        "g,x\nAda,1\nBen,3\nMax,2\n",
        "g,x\na,1\nb,2\nc,\n",
        "g,x\nvery long level name,1\nb,2\nanother rather long name,3\n",
    ],
)
def test_last_rows_that_only_resemble_a_footer_stay(load, text):
    assert load(text, "g x").result["rows"] == 3


def test_glob_stacks_by_name_with_each_files_own_marks(load, write):
    write("b.csv", "X;y\n1,234;2,5\n")
    write("a.csv", "y,x\n1.5,1.234\n")
    data = load(None, "y x", path="*.csv")
    assert (data["x"], data["y"], data.places()) == ([1.234, 1.234], [1.5, 2.5], ["a.csv:2", "b.csv:2"])


def test_glob_with_a_file_that_lacks_a_column(refusal, write):
    write("a.csv", "y,x\n1,2\n")
    write("b.csv", "y,z\n1,2\n")
    assert 'b.csv: This file has no column "x"' in refusal(None, "y x", path="*.csv")


@pytest.mark.parametrize("seed", range(12))
def test_what_the_csv_module_writes_comes_back_whatever_the_chunks(load, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(text_bytes, "CHUNK_BYTES", rng.choice([90, 300, 2**20]))
    words = rng.sample(["plain", "a,b", "c;d", 'say "hi"', "two\nlines", "Löss", "None", "tab\there"], 3)
    rows = [(rng.randrange(-9999, 9999) / 8, rng.choice(words)) for _ in range(60)]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
    csv.writer(text := io.StringIO(), delimiter=rng.choice(",;\t"), quoting=quoting).writerows([("x", "g"), *rows])
    data = load(text.getvalue().encode(rng.choice(["utf-8", "utf-16", "cp1252"])), "x g")
    assert list(zip(data["x"], data["g"], strict=True)) == rows
    assert data.places()[-1] == f"d.csv:{61 + sum(word.count(chr(10)) for _, word in rows[:-1])}"
