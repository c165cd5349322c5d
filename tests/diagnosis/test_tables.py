import gzip

import pandas as pd
import pytest

from recsight.data import files
from recsight.diagnosis import CodeTable, read_codes, read_histories

CLEAN = "item_id,c0,c1\n007,3,10\n7,0,2\nx,3,10\n"
INDEX = '{"007": ["<a_3>", "<b_10>"], "7": ["<a_0>", "<b_2>"],\n "x": ["<a_3>", "<b_10>"]}'
TABLE = CodeTable([[3, 10], [0, 2], [3, 10]], ["007", "7", "x"])


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "我的 file.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        gzip.compress(CLEAN.encode()),
        "\ufeffOur codes\r\n\r\nItem ID;Level 2;Price;Level 1\r\n007;10;5;3\r\n;;;\r\n7;2;1;0\r\n"
        "x;10;2;3\r\nx;10;2;3\r\n",
        ",asin,code_a,code_b\n0,007,3.0,10\n1,7,0.0,2\n2,x,3.0,10\n",
        'id,codes\n007,"[3, 10]"\n7,0-2\nx,3 10\n',
        "item\tsid\n007\t<a_3><b_10>\n7\t<a_0><b_2>\nx\t<a_3><b_10>\n",
        INDEX,
        INDEX.encode("utf-16"),
        '{"007": [3, 10], "7": [0, 2], "x": [3, 10]}',
        pd.DataFrame({"item": TABLE.item_ids, "codes": TABLE.codes.tolist()}).to_parquet(),
    ],
    ids=range(10),
)
def test_a_table_reads_the_same_however_it_was_saved(saved, content):
    table = read_codes(saved(content))
    assert table.codes.tolist() == TABLE.codes.tolist()
    assert (len(table.catalog), table.ids(0), table.ids(1)) == (2, ["007", "x"], ["7"])


def test_a_table_keeps_its_own_spelling(saved):
    table = read_codes(saved('{"0": ["<|s0_3|>", "<|s1_4|>"]}'))
    assert (table.tokens, table.codes.tolist()) == (("<|s0_{code}|>", "<|s1_{code}|>"), [[3, 4]])
    assert read_codes(saved(CLEAN)).tokens is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("item_id,c0,c1\n", "no codes"),
        ("c0,c1\n1,2\n", "expected an item_id column"),
        ("item_id,c0,c1,x0,x1\na,1,2,3,4\n", "one set of code columns"),
        (CLEAN + "7,1,1\n", "item '7' has two codes"),
        (CLEAN + "y,1\n", "item 'y' has the token ''"),
        (CLEAN + "y,1,-1\n", "item 'y' has the token '-1'"),
        (CLEAN + ",1,1\n", "line 5 has no item id"),
        (INDEX[:-9], "cut off"),
        (INDEX.replace(', "<b_2>"', ""), "item '7' has 1 tokens"),
        (INDEX.replace("<b_2>", "<c_2>"), "spelled alike"),
        (gzip.compress(CLEAN.encode())[:-9], "cut off"),
    ],
    ids=range(12),
)
def test_a_bad_table_is_named_with_the_cause(saved, content, cause):
    path = saved(content)
    with pytest.raises(ValueError, match=cause) as caught:
        read_codes(path)
    assert str(caught.value).startswith(str(path)) and "\n" not in str(caught.value)


def test_an_archive_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="limit"):
        read_codes(saved(gzip.compress(CLEAN.encode() * 100)))


@pytest.mark.parametrize(
    "content", ["User;Item;Time\na;007;2\nb;7;1\na;x;1\n", '{"a": ["x", "007"], "b": [7]}']
)
def test_histories_become_rows_of_the_table(saved, content):
    assert [rows.tolist() for rows in read_histories(saved(content), TABLE)] == [[2, 0], [1]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("user,item\na,7\na,07\n", "lacks 1 of its items, such as '07'"),
        ('{"a": [7, 8, 9]}', "lacks 2 of its items, such as '8'"),
        ('{"a": [7], "b": []}', "user 'b' has no items"),
        ("", "empty"),
    ],
)
def test_bad_histories_are_named_with_the_cause(saved, content, cause):
    path = saved(content)
    with pytest.raises(ValueError, match=cause) as caught:
        read_histories(path, TABLE)
    assert str(caught.value).startswith(str(path))
