import pytest

from recsight.search import Catalog
from recsight_widgets import CodeTree

CODES = [[1, 0], [0, 0], [1, 1], [1, 2]]


def test_it_opens_on_the_largest_first_token():
    tree = CodeTree(Catalog(CODES), categories=["hair", "skin", "hair", "skin"])
    assert tree.items.tolist() == [0, 2, 3]
    assert repr(tree) == "CodeTree(prefix (1,) holds 3 of 4 items, 67% of them hair)"


@pytest.mark.parametrize(("prefix", "items"), [((), 5), ((0,), 1), ((1, 2), 2)])
def test_every_prefix_has_its_items_and_a_picture_even_where_codes_repeat(prefix, items):
    tree = CodeTree([*CODES, [1, 2]], prefix=prefix)
    assert len(tree.items) == items
    assert tree.to_png().startswith(b"\x89PNG")


@pytest.mark.parametrize("prefix", [(2,), (0, 1), (1, 0, 0)])
def test_a_prefix_that_leads_nowhere_is_refused(prefix):
    with pytest.raises(ValueError, match="no item's code starts with"):
        CodeTree(CODES).prefix = prefix


def test_the_shipped_catalogue_is_the_default():
    assert "of 12,101 items" in repr(CodeTree())
