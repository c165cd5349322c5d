from playwright.sync_api import expect

from recsight_widgets import CodeTree
from widgets.samples import MARKUP


def test_every_control_works_in_jupyterlab(lab):
    names = ["Mint shampoo", "Oat soap", MARKUP, "Red dye"]
    notebook = lab.run(
        "from recsight_widgets import CodeTree\n"
        f"w = CodeTree([[1, 0], [0, 0], [1, 1], [1, 2]], {names})\nw"
    )
    widget = notebook.widget()
    items = widget.locator(".ct-items > button")
    with notebook.constant_height(widget):
        expect(items).to_contain_text(["Mint shampoo", MARKUP, "Red dye"])
        assert widget.locator("img").count() == 0
        with notebook.changes(widget.locator(".ct-items")):
            widget.get_by_label("Tokens of step 2").get_by_role("option").nth(1).click()
        notebook.expect("w.prefix", (1, 1))
        for key, prefix in [
            ("ArrowDown", (1, 2)),
            ("ArrowLeft", (1,)),
            ("ArrowDown", (0,)),
            ("ArrowRight", (0, 0)),
        ]:
            notebook.settle(widget).page.keyboard.press(key)
            notebook.expect("w.prefix", prefix)
        widget.get_by_role("button", name="Up").click()
        notebook.expect("w.prefix", (0,))
        widget.get_by_label("Find an item").press_sequentially("DYE")
        expect(items).to_have_count(1)
        items.click()
        notebook.expect("w.items.tolist()", [3])
    notebook.evaluate("setattr(w, 'prefix', ())")
    expect(items).to_have_count(4)


def test_it_is_legible_in_both_themes_and_narrow(browser):
    tree = CodeTree()
    tab = browser.open(tree)
    expect(tab.widget().get_by_role("status")).to_contain_text(f"{len(tree.items)} items share")
    for theme, width in [("light", 1300), ("dark", 560)]:
        tab.set_theme(theme)
        tab.set_width(width)
        widget = tab.widget()
        assert tab.low_contrast(widget) + tab.clipped(widget) + tab.overlapping(widget) == []
