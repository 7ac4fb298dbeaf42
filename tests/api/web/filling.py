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


def unfold_all(page):
    """Of those that are fetched when they are opened, the first of each kind."""
    page.evaluate("""async () => {
      const kinds = [];
      const unfold = () => document.querySelectorAll("details:not([data-lazy])").forEach((fold) => {
        fold.removeAttribute("name");
        fold.open = true;
      });
      unfold();
      for (const fold of document.querySelectorAll("details[data-lazy]")) {
        const [kind] = fold.id.split("-");
        fold.open = !kinds.includes(kind) && kinds.push(kind) > 0;
      }
      if (kinds.length) await live.refresh().then(unfold);
    }""")


def note_posts(page):
    """From now on the page's `posts` lists what its forms send, and nothing of it is done."""
    page.evaluate("""() => {
      const real = window.fetch;
      window.posts = [];
      window.confirm = () => true;
      window.fetch = async (address, options) => {
        // A ruling's preview is also fetched by itself, after each new entry.
        const unasked = /entries.*preview/.test(address) && window.event?.type !== "submit";
        if (unasked) return real(address, options);
        if (String(address).endsWith("/seen")) return real(address, options);  // No form sent it.
        if (!options.method) return real(address, options);
        posts.push([options.method, address, options.body]);
        return Response.json({ detail: "Noted." }, { status: 409 });
      };
    }""")


def caught_up(page, table):
    expect(page.locator("body")).to_have_attribute("data-head", str(table.head))
    expect(page.locator("#preview[aria-busy]")).to_have_count(0)
