import gzip
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsight import data
from recsight.data import files, tables
from recsight.data.columns import ROW_NAMES, Columns

# Each user's rows are out of order, and the days past the 12th settle which part is the month.
ROWS = [
    ("007", "0012", "2024-03-15 10:20"),
    ("007", "0013", "2024-01-02 09:00"),
    ("zoë", "0012", "2024-02-25 23:10"),
    ("zoë", "A7", "2024-02-25 08:00"),
]
HISTORIES = {"007": ["0013", "0012"], "zoë": ["A7", "0012"]}
SECONDS = [[1704186000, 1710498000], [1708848000, 1708902600]]
TABLE = pd.DataFrame(ROWS, columns=["user_id", "item_id", "timestamp"])


def text(header="user_id,item_id,timestamp", row="{},{},{}", time=str):
    lines = [row.format(user, item, time(pd.Timestamp(when))) for user, item, when in ROWS]
    return "\n".join([header, *lines]) + "\n"


def histories(dataset):
    ids = dataset.items["item_id"].to_numpy()
    pairs = zip(dataset.user_ids, dataset.sequences, strict=True)
    return {user: ids[rows].tolist() for user, rows in pairs}


def epoch(time):
    return int(time.timestamp())


AS_PEOPLE_SAVE_IT = {
    "clean": text(),
    "gzipped": gzip.compress(text().encode()),
    "tabs": text().replace(",", "\t"),
    "semicolons": text().replace(",", ";"),
    "bars": text().replace(",", "|"),
    "BOM and CRLF": text().replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": text().replace("\n", "\r"),
    "UTF-16": text().encode("utf-16"),
    "Windows-1252": text().encode("cp1252"),
    "separate accents": text().replace("ë", "e\u0308", 1),
    "other case": text("User ID,ItemId,TIMESTAMP"),
    "empty rows": text().replace("\n", "\n\n,,\n"),
    "title": "Clicks, by user; March\n\n" + text(),
    "Excel's hint": "sep=;\n" + text().replace(",", ";"),
    "quoted and padded": text('"user_id", "item_id", "timestamp"', '"{}", "{}", {} '),
    "trailing commas": text(row="{},{},{},"),
    "index column": text(",user_id,item_id,timestamp", "0,{},{},{}"),
    "two files joined": text().replace("zoë", "user_id,item_id,timestamp\nzoë", 1),
    "epoch": text(time=epoch),
    "epoch milliseconds": text(time=lambda time: epoch(time) * 1000),
    "epoch nanoseconds": text(time=lambda time: time.value),
    "epoch in two units": text(time=lambda time: epoch(time) * (1000 if time.day == 2 else 1)),
    "grouped digits": text(time=lambda time: f'"{epoch(time):,}"'),
    "day first": text(time=lambda time: f"{time:%d.%m.%Y %H:%M}"),
    "month first": text(time=lambda time: f"{time:%m/%d/%Y %H:%M}"),
    "time zone": text(time=lambda time: time.tz_localize("UTC").tz_convert("+09:00").isoformat()),
    "date and time apart": text("user,item,date,time", time=lambda time: f"{time:%Y-%m-%d,%H:%M}"),
    "RecBole": text("user_id:token\titem_id:token\ttimestamp:float", "{}\t{}\t{}", epoch),
    "Parquet": TABLE.to_parquet(),
    "Parquet with dates": TABLE.astype({"timestamp": "datetime64[ms]"}).to_parquet(),
    "JSON lines": TABLE.to_json(orient="records", lines=True),
}


@pytest.mark.parametrize("form", AS_PEOPLE_SAVE_IT)
def test_every_form_gives_the_same_data(form, write, capsys):
    dataset = data.read(write(AS_PEOPLE_SAVE_IT[form]))
    assert histories(dataset) == HISTORIES
    assert [times.tolist() for times in dataset.timestamps] == SECONDS
    assert dataset.name == "clicks 点击"
    said = capsys.readouterr().err
    assert "Read as cp1252" in said if form == "Windows-1252" else not said


READ_AS = {cell: cell for cell in ["", "007", "NA", "zoë", "\\", '5" tin']} | {
    " ": "",
    " a b ": "a b",
    '""': "",
    ' "a"': "a",
    '"a\nb"': "a\nb",
    '" a,;|\t""b"""': 'a,;|\t"b"',
}
CELLS = st.sampled_from(list(READ_AS))


@settings(max_examples=100, deadline=None)
@given(
    rows=st.lists(st.lists(CELLS, min_size=3, max_size=3) | st.just([]), max_size=5),
    delimiter=st.sampled_from(tables.DELIMITERS),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_cells_keep_their_text(rows, delimiter, line_end):
    lines = map(delimiter.join, [["Zoë's"], ["user", "note", "item"], *rows, ["u", "", "a"]])
    table = tables.parse(line_end.join(lines).encode(), Columns(ROW_NAMES, ("user", "item")))

    expected = [[READ_AS[row[0]], READ_AS[row[2]]] if row else ["", ""] for row in rows]
    assert table[["user", "item"]].to_numpy().tolist() == [*expected, ["u", "a"]]


@pytest.mark.parametrize("title", ["Tōkyō", "½ cup™", "茶壶", "Чайник"])
def test_a_little_utf8_is_never_taken_for_another_encoding(title, write):
    assert data.read(write(f"user,item,title\nu,a,{title}\n")).item_texts() == [title]


def test_sequence_file(write):
    dataset = data.read(write("1 10 2 3\r\n\r\n2 3 10\r\n", "Beauty.txt"))
    assert histories(dataset) == {"1": ["10", "2", "3"], "2": ["3", "10"]}


@pytest.mark.parametrize("header", ["", "user,item,rating,time"])
def test_columns_by_number(header, write):
    path = write(text(header, "{},{},5.0,{}", epoch))
    assert histories(data.read(path, user=1, item=2, time=4)) == HISTORIES


def test_columns_by_name(write):
    path = write("Report\n" + text("用户,商品,时间"))
    assert histories(data.read(path, user="用户", item="商品", time="时间")) == HISTORIES


def test_times_sort_as_numbers_and_ties_keep_the_files_order(write):
    dataset = data.read(write("user,item,time\nu,c,10\nu,b,9\nu,a,9\n"))
    assert histories(dataset) == {"u": ["b", "a", "c"]}
    assert dataset.timestamps is None


def test_nanoseconds_are_not_rounded(write):
    path = write("user,item,time\nu,a,1704186000000000002\nu,b,1704186000000000001\n")
    assert histories(data.read(path)) == {"u": ["b", "a"]}


def test_ambiguous_dates_need_a_format(write):
    path = write("user,item,date\nu,a,01/02/2024\nu,b,02/01/2024\n")
    with pytest.raises(ValueError, match=r"line 2: '01/02/2024' may be day or month first"):
        data.read(path)
    assert histories(data.read(path, time_format="%d/%m/%Y")) == {"u": ["b", "a"]}
    assert histories(data.read(path, time_format="%m/%d/%Y")) == {"u": ["a", "b"]}


def test_an_unfamiliar_time_column_is_not_passed_over(write, capsys):
    path = write("user,item,watch_time\nu,a,9\nu,b,1\n")
    with pytest.raises(ValueError, match="is 'watch_time' the time"):
        data.read(path)
    assert histories(data.read(path, time="none")) == {"u": ["a", "b"]}
    assert "file's order" in capsys.readouterr().err


def test_incomplete_rows_are_counted_aloud(write, capsys):
    dataset = data.read(write(text() + "NULL,A7,2024-01-01\nann,,2024-01-01\nann,A7\n"))
    assert histories(dataset) == HISTORIES
    assert "lacking a user, item or time: 3 (the first is on line 6)" in capsys.readouterr().err


@pytest.mark.parametrize("dtype", ["Int64", "float64"])
def test_numeric_ids_with_a_gap_stay_whole(dtype, write):
    table = pd.DataFrame({"user": [1, 1, None], "item": [7, 8, 9]}, dtype=dtype)
    for content in (table.to_parquet(), table.to_csv()):
        assert histories(data.read(write(content))) == {"1": ["7", "8"]}


def test_k_core_repeats_until_nothing_is_short(write, capsys):
    # z goes, which leaves d short, which leaves y short, which leaves c short.
    pairs = ["aw", "ax", "bw", "bx", "cx", "cy", "dy", "dz"]
    path = write("user,item\n" + "\n".join(map(",".join, pairs)))
    assert histories(data.read(path, k_core=2)) == {"a": ["w", "x"], "b": ["w", "x"]}
    assert "2-core: 4 rows, 2 users, 2 items" in capsys.readouterr().err
    with pytest.raises(ValueError, match="left in its 3-core"):
        data.read(path, k_core=3)


PRODUCTS = pd.DataFrame(
    {
        "id": ["0012", "A7", "unsold"],
        "Name": ['<b>Crème, "big"</b>', "NA", "x"],
        "Brand": ["Acme", None, "x"],
    }
)
ITEM_FILES = {
    "CSV": PRODUCTS.to_csv(sep=";", index=False),
    "Parquet": PRODUCTS.to_parquet(),
    "JSON lines": "\n".join(map(json.dumps, PRODUCTS.to_dict("records"))),
    "RecBole": PRODUCTS.to_csv(
        sep="\t", index=False, header=["item_id:token", "title:token_seq", "brand:token"]
    ),
}


@pytest.mark.parametrize("form", ITEM_FILES)
def test_item_text(form, write, capsys):
    dataset = data.read(write(text()), write(ITEM_FILES[form], "products"))
    assert dataset.item_texts() == ['<b>Crème, "big"</b>. Acme', "", "NA"]
    assert "no text, as products lacks them: 1" in capsys.readouterr().err


def test_item_columns_by_name(write):
    products = write("code,blurb\nA7,Kettle\n", "products.csv")
    dataset = data.read(write(text()), products, items_id="code", title="blurb")
    assert dataset.item_texts() == ["", "", "Kettle"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("id,title\n12,Zeros lost\n", "describes none"), ("id,price\nA7,1\n", "no column is a title")],
)
def test_a_useless_item_file_is_refused(content, cause, write):
    with pytest.raises(ValueError, match=f"products.csv: .*{cause}"):
        data.read(write(text()), write(content, "products.csv"))


def test_text_in_the_log_is_used_only_if_it_describes_the_item(write):
    path = write("user,item,title,brand\nu,a,Loved it,Acme\nv,a,Awful,Acme\nv,b,Fine,\n")
    assert data.read(path).item_texts() == ["Acme", ""]


BAD_FILES = {
    "the file is empty": b"",
    "no row has": "user,item\n",
    "cut off": gzip.compress(text().encode())[:-9],
    "Parquet magic bytes": TABLE.to_parquet()[:-30],
    "thrift": TABLE.to_parquet()[:4] + bytes(50) + TABLE.to_parquet()[54:],
    "not text": b"PK\x03\x04\x00\x00\xff\x81\x00\x00\x00",
    "no item column is among 'user', 'thing'": "user,thing\nu,a\n",
    "two columns are called": "user,item,Item\nu,a,b\n",
    "more cells than the header": "user,item\nu,a,b\nu,a,b\n",
    "line 4 has more cells": "Clicks\nuser,item\nu,a\nu,a,b\n",
    "never closed": 'user,item\nu,"a\nu,b\n',
    "line 3: 'soon' can't be read as a time": "user,item,time\nu,a,2024-01-01\nu,b,soon\n",
    "line 3: 'soon' is not a number": "user,item,time\nu,a,1\nu,b,soon\n",
    "a spreadsheet has rounded the item": "user,item\nu,9.78807E+12\n",
    "both date and time": "user,item,date,time\nu,a,2024-01-01,35\n",
    "not a sequence file": "1 10 5\n1 11 3\n",
    "JSON parse error": '{"user": "u", "item": "a"}\n{"user": "u", "it',
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_input_gets_one_line_naming_the_file_and_cause(cause, write):
    path = write(BAD_FILES[cause])
    with pytest.raises(ValueError, match=cause) as error:
        data.read(path)
    assert str(error.value).startswith(str(path))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_past_the_limit_is_refused(pack, write, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    content = b"user,item\n" + b"u,abc\n" * 165
    assert len(data.read(write(pack(content))).sequences[0]) == 165
    with pytest.raises(ValueError, match="more than the limit"):
        data.read(write(pack(content + b"\n")))
