import pytest

LATIN, HEBREW = "The <b>wind</b> rises over the dunes", "הרוח מתחזקת מעל הדיונות לפנות ערב"


@pytest.mark.parametrize(
    ("language", "text", "direction"),
    [("he", LATIN, "ltr"), ("ru", HEBREW, "rtl"), ("en", LATIN, None), ("he", "Wind", None)],
)
def test_a_long_quotation_that_runs_the_other_way_is_set_apart(table, language, text, direction):
    table.post("/notes", text=text)
    page = table.client.get(f"/c/{table.id}/log?lang={language}", headers=table.headers).text
    assert page.count('class="quotation"') == (1 if direction else 0)
    assert page.count(f'class="quotation" dir="{direction}"') == (1 if direction else 0)
    assert "<b>wind" not in page
