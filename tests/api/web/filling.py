"""Filling in the forms of a page."""

from playwright.sync_api import expect


def fill(form, **fields):
    for name, value in fields.items():
        field = form.locator(f"[name='{name}']").first
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(value)
        else:
            field.fill(value)


def submit(page, form, button, **fields):
    """Fill a form by its fields' names, press its button, and wait for the answer."""
    fill(form := page.locator(f"#{form}"), **fields)
    form.get_by_role("button", name=button).press("Enter")
    expect(form.and_(page.locator("[aria-busy]"))).to_have_count(0)


def unfold(page, *ids):
    """Open each fold or dialog, by a tap on what opens it."""
    for id in ids:
        opener = page.locator(f"[id='{id}'] > summary, [data-opens='{id}']:visible")
        if not opener.count():
            _await_the_latest_entry(page)
        if not opener.count():  # It is among the things to do at any time.
            unfold(page, "spare")
        opener.last.click()
        expect(page.locator(f"[id='{id}']")).to_have_attribute("open", "")


def _await_the_latest_entry(page):
    page.wait_for_load_state()
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    campaign = page.locator("body").get_attribute("data-stream").removesuffix("/stream")
    head = page.request.get(campaign).json()["head"]
    expect(page.locator("body")).to_have_attribute("data-head", str(head))


def go_to(page, place):
    """A page that is behind the last tab."""
    unfold(page, "places")
    page.get_by_role("dialog").get_by_role("link", name=place).click()


def edit(page, part, form, button, **fields):
    """Change a part of a sheet, by its pencil."""
    unfold(page, f"edit-{part}")
    submit(page, form, button, **fields)


def close(page):
    """The dialog that is on top."""
    page.evaluate_handle("dialogs.top().querySelector('[data-closes]')").as_element().press("Enter")


def options(page, form, **fields):
    """Fill in those of a form's fields that are seldom needed."""
    unfold(page, f"{form}-options")
    fill(page.locator(f"#{form}"), **fields)
    close(page)


def throw(page, *faces):
    """Tap real dice in on the pad, and wait for the command that they were for."""
    pad = page.locator("#pad")
    for face in faces:
        key = pad.get_by_role("button", name=str(face), exact=True).element_handle()
        key.click()
        page.wait_for_function("key => !key.checkVisibility()", arg=key)
    expect(page.locator("form[aria-busy]")).to_have_count(0)


def roll(page, button, *faces, within="#action"):
    """Press a button with real dice on."""
    page.locator("#real-dice").evaluate("box => box.checked || box.click()")
    press(page.locator(within), button)
    throw(page, *faces)


def press(scope, name):
    """By keyboard, so that no two presses can be taken for a double tap."""
    button = scope.get_by_role("button", name=name)
    button.wait_for()
    button.page.wait_for_load_state()  # A page that has just come may lack some of its scripts.
    expect(button.and_(button.page.locator("form[aria-busy] *"))).to_have_count(0)  # It is dimmed.
    button.press("Enter")


def preview(page, label, text):
    """Choose a CSV file in the field with that label, and ask what it would bring."""
    chosen = {"name": "file.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label(label).set_input_files(chosen)
    press(page, "Preview")


def unfold_all(page):
    """Lay every fold and dialog open in the page. Of those that each row has, only the first."""
    page.evaluate("""async () => {
      const [OF_EACH_ROW, kinds] = [/^(menu|act|tracks|seat|ranks|medals|member|open-debt-.+-)/, new Set()];
      for (let fetched = true; fetched; ) {
        fetched = false;
        for (const part of document.querySelectorAll(":is(details, dialog):not([open], #pad)")) {
          const [kind] = OF_EACH_ROW.exec(part.id) ?? [];
          if (part.dataset.lazy && kind && kinds.has(kind)) continue;
          if (part.dataset.lazy) fetched = kinds.add(kind);
          part.open = true;
        }
        if (fetched) await live.refresh();
      }
      // Each is laid out as wide as it would be shown, though not on top of the page.
      const layout = new CSSStyleSheet();
      layout.replaceSync("dialog:not(:modal) { position: fixed; inset: auto 0 0; }");
      document.adoptedStyleSheets = [layout];
    }""")  # noqa: E501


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
        if (String(address).includes("/seen")) return real(address, options);  // No form sent it.
        if (!options.method) return real(address, options);
        posts.push([options.method, address, options.body]);
        return Response.json({ detail: "Noted." }, { status: 409 });
      };
    }""")


def caught_up(page, table):
    expect(page.locator("body")).to_have_attribute("data-head", str(table.head))
    expect(page.locator("#preview[aria-busy]")).to_have_count(0)
