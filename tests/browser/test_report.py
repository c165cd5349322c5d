from diagnosis.toy import USERS, catalog, scorer
from recsight.diagnosis import diagnose
from recsight_widgets.report import save_report


def test_the_report_holds_a_live_tuner_and_asks_for_nothing(browser, tmp_path):
    path = tmp_path / "report.html"
    save_report(diagnose(scorer, catalog, USERS, widths=(7, 7, 5), timed_users=1), path)
    tab = browser.new_tab(width=700)
    tab.page.goto(path.as_uri())
    frame = tab.page.frame_locator("iframe")
    tuner = frame.locator(".schedule-tuner[data-settled]")
    with tab.changes(tuner):
        tab.drag(frame.locator(".st-grip").first, dx=60)
    assert tuner.bounding_box()["height"] <= tab.page.locator("iframe").bounding_box()["height"]
    for theme in ("dark", "light"):
        tab.set_theme(theme)
        assert tab.low_contrast(tab.page.locator("main")) == []
    assert not tab.errors
    assert all(url.startswith(("blob:", "data:")) for url in tab.requests[1:])
