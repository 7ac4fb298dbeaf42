"""Filling in the forms of a page."""

from playwright.sync_api import expect


def submit(page, form, button, **fields):
    """Fill a form by its fields' names, press its button, and wait for the answer."""
    form = page.locator(f"#{form}")
    for name, value in fields.items():
        field = form.locator(f"[name='{name}']").first
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(value)
        else:
            field.fill(value)
    form.get_by_role("button", name=button).press("Enter")
    expect(form.and_(page.locator("[aria-busy]"))).to_have_count(0)


def unfold(page, *folds):
    for fold in folds:
        page.locator(f"#{fold} > summary").click()


def press(scope, name):
    """By keyboard, so that no two presses can be taken for a double tap."""
    scope.get_by_role("button", name=name).press("Enter")
