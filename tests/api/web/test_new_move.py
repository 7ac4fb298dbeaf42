"""The move of docs/develop/extending.md is added to a copy of the source, and played."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import httpx2
import pytest
from babel.messages.pofile import read_po, write_po
from playwright.sync_api import expect

from tests.api.web.conftest import PHONE, Room
from tests.api.web.filling import press, roll, unfold
from tests.domain.firefight import choose, hero, move, muster, now, result, throw, unit
from tests.source_copies import ROOT, add, changed, copy_of, python, whole_copy
from tests.table import ADMIN_TOKEN, Server

RECIPE = (ROOT / "docs/develop/extending.md").read_text(encoding="utf-8").split("\n### ")[0]
FILES = dict(re.findall(r"`([\w/.]+)`:\n\n```\w+\n(.*?)```", RECIPE, re.DOTALL))
MODULE, RULES, TEST = FILES
WORDS = {
    row[0]: row[1:] for row in re.findall(r"^\| (.*) \| (.*) \| (.*) \|$", RECIPE, re.MULTILINE)
}
PLAYBOOK_TESTS = "tests/domain/moves/test_playbook.py"
WARDIARY = ["-c", "from api.cli import main; main()"]

# What the example does not use: damage, factors, and a detail under a name that is new.
SNIPE = """
from domain.moves.declaration import Damage, Detail, Factor, Move, Option
from domain.roster.characters import InjuriesChanged

class Snipe(Move):
    name, spellings, stat, label = "snipe", ("Снять", "צליפה"), "smart", "One shot."
    told = dict.fromkeys(("full", "partial", "miss"), "{name} snipes at {target} ({score})")
    factors, picks = {"scope": Factor(1, "A telescopic sight")}, {"partial": 1}
    options = {"recoil": Option(
        label="It kicks.", told="{name} winces", detail=Detail("bruise", "The bruise"),
        effect=lambda s: [InjuriesChanged(target=s.hero.id, gained=(s.details["bruise"],))],
    )}

    def damage(self, scene):
        return Damage(1, 2)
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    source = whole_copy(tmp_path_factory.mktemp("source"))
    add(source, MODULE, FILES[MODULE])
    add(source, TEST, FILES[TEST])
    rules = (source / RULES).read_text(encoding="utf-8")
    add(source, RULES, changed(rules, r"(?m)^(?=\| `fog_of_war`)", FILES[RULES]))
    assert python(source, "-m", "api.locales.update").returncode == 0
    for column, language in enumerate(("ru", "he")):
        with (source / f"api/locales/{language}.po").open("r+b") as file:
            catalogue = read_po(file)
            for message in catalogue:
                message.string = message.string or WORDS[message.id][column]
            file.seek(0)
            write_po(file, catalogue)
            file.truncate()
    return source


class Served(Server):
    """A server in another process."""

    def __init__(self, client):
        self.client = client


@pytest.fixture(scope="module")
def served(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    shutil.copytree(source, folder, dirs_exist_ok=True)
    add(folder, "domain/moves/playbook/snipe.py", SNIPE)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("WARDIARY_")} | {
        "WARDIARY_ADMIN_TOKEN": ADMIN_TOKEN,
        "WARDIARY_DATABASE_URL": f"sqlite:///{folder / 'wardiary.sqlite'}",
        "WARDIARY_ACCESS_LOG": "false",
    }
    serve = [sys.executable, *WARDIARY, "serve", "--port", "0"]
    with subprocess.Popen(
        serve, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            # The port is bound before it is announced, so a request waits rather than fails.
            origin = server.stdout.readline().split()[-1]
            with httpx2.Client(base_url=origin, timeout=60, trust_env=False) as client:
                yield Served(client)
        finally:
            server.terminate()


@pytest.fixture
def fight(served):
    table = muster(served.found())
    table.post("/units", name="Raiders", side="enemy", extras=8)
    table.post("/engagements", id="wadi", title="The wadi")
    return table


def test_the_move_is_played_through_the_api(fight, source, tmp_path):
    odds = fight.get("/odds", character="ada", move="suppress", target="raiders")
    assert (odds["stat"], odds["success"]["exact"]) == ("steadfast", "7/12")
    assert "section, raiders" in fight.refused(422, "/moves", **throw("suppress", 7))["detail"]

    miss = move(fight, "Подавить", 6, target="raiders")
    assert miss["summary"] == (
        "Ada fails to silence Raiders (a miss, 6 with steadfast). The GM makes a hard move."
    )
    full = move(fight, "דיכוי", 10, target="raiders")
    assert full["summary"].startswith("Ada silences Raiders (a full hit, 10 with steadfast)")
    assert unit(fight, "raiders", "morale", "conditions") == (-1, ["suppressed"])

    partial = move(fight, "suppress", 8, target="raiders")
    assert partial["options"] == ["long_burst", "exposed"]
    choice = choose(fight, partial, "exposed", dice={"damage": [6, 1]})
    assert choice["summary"] == "Ada breaks cover to fire; Ada takes a wound."

    fight.rule(partial["number"], "amend", dice={"move": [1, 1]}, cascade=True)
    assert (result(now(fight, partial)), now(fight, choice)["status"]) == ((2, "miss"), "struck")
    assert (unit(fight, "raiders", "morale"), hero(fight, "ada", "wounds")) == (-1, 0)

    for language in ("ru", "he"):
        for entry in fight.items("/entries", after=miss["number"] - 1, lang=language)[:-1]:
            assert set(re.findall("[A-Za-z]+", entry["summary"])) <= {"Ada", "Raiders"}
    assert "Ada silences Raiders" in fight.request("GET", "/entries?format=csv").text

    fight.post("/engagements/wadi/conclusion")
    assert unit(fight, "raiders", "conditions") == []

    fight.post("/moves", move="suppress", character="bo", target="raiders")
    fight.post("/dice/reveal")
    (tmp_path / "export.jsonl").write_bytes(fight.request("GET", "/export").content)
    verified = python(source, *WARDIARY, "verify", tmp_path / "export.jsonl")
    assert verified.returncode == 0, verified.stdout


@pytest.fixture
def page(fight, browser):
    with ExitStack() as closing:
        room = Room(fight.server, str(fight.client.base_url), browser, closing)
        fight.post("/settings", table_dice="everyone")
        yield room.enter(fight.member("player", ["ada"]), "", viewport=PHONE)
    assert room.faults == []


def opened(page, name):
    unfold(page, f"open-moves-ada-{name}")
    return page.locator(f"#open-moves-ada-{name}")


def test_the_move_is_played_on_the_page(fight, page):
    form = opened(page, "suppress")
    expect(form.locator("h2").first).to_contain_text("Steadfast")
    expect(form).to_contain_text("Keep the enemy's heads down.")
    expect(form.get_by_label("Target").locator("option")).to_have_text(["Raiders"])
    roll(page, "Roll 2d6", 4, 4)

    press(page, "Choose")
    page.get_by_label("Take two dice of damage.").check()
    roll(page, "Choose", 6, 1, within="dialog[open]")
    expect(page.locator("main")).to_contain_text("breaks cover to fire")
    expect(page.locator("#sheet-raiders")).to_contain_text("suppressed", ignore_case=True)
    assert hero(fight, "ada", "wounds") == 1

    for language, label in zip(("ru", "he"), WORDS["Keep the enemy's heads down."], strict=True):
        page.goto(f"/c/{fight.id}?lang={language}")
        expect(opened(page, "suppress")).to_contain_text(label)


def test_damage_factors_and_a_new_detail_need_only_be_declared(fight, page):
    form = opened(page, "snipe")
    form.get_by_label("Target").fill("a sentry")
    form.get_by_label("A telescopic sight").check()
    roll(page, "Roll 2d6", 3, 3, 2)
    press(page, "Choose")
    page.get_by_label("It kicks.").check()
    page.get_by_label("The bruise").fill("a black eye")
    roll(page, "Choose", within="dialog[open]")
    shot, choice = fight.items("/entries")[-2:]
    assert "a sentry (a partial hit, 7 with smart); the fire deals a wound" in shot["summary"]
    assert choice["summary"] == "Ada winces; Ada is injured (a black eye)."


def test_the_example_leaves_nothing_out(source):
    chosen = "suppress or test_each_option or test_each_result_has or its_order"
    files = (TEST, PLAYBOOK_TESTS, "tests/projections/text/test_move_summaries.py")
    ran = python(source, "-m", "pytest", *files, "-k", chosen)
    assert ran.returncode == 0, ran.stdout


@pytest.fixture(scope="module")
def domain(tmp_path_factory):
    return copy_of(tmp_path_factory.mktemp("domain"), "domain")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (r' +"miss": .*\n', "", 'add the `told["miss"]`'),
        (r" +label = .*\n", "", "add the `label`."),
        (r" +told=.*\n", "", "add the `told` of the option exposed"),
        (r" +label=.*\n", "", "add the `label` of the option exposed"),
        (r" +spellings = .*\n", "", "add its `spellings`"),
        (r" +picks = .*\n", "", "add `picks`"),
        ("{name} breaks", "{hero} breaks", "`told` of the option exposed has a gap"),
        ('"steadfast"', '"brave"', "make its `stat` one of brutal"),
        (
            '"suppress"',
            '"strike"',
            '"strike" already means strike, in domain/moves/playbook/strike',
        ),
        ("Подавить", "бить-врага", '"бить-врага" already means strike'),
    ],
)
def test_a_fault_in_the_module_stops_the_import(domain, old, new, complaint):
    add(domain, MODULE, changed(FILES[MODULE], old, new))
    # Without -B, two versions of one size within a second would share their bytecode.
    said = python(domain, "-B", "-c", "import domain.registry").stdout.splitlines()[-1]
    assert re.match(rf"TypeError: The move (suppress|strike), in {MODULE}: ", said)
    assert complaint in said


def test_any_other_part_that_is_left_out_is_named_by_a_test(tmp_path):
    source = whole_copy(tmp_path)
    doubt = '\n    def doubt(self, scene):\n        return Reason("no_belt") if False else None\n'
    add(source, MODULE, changed(FILES[MODULE], r" +fight_conditions = .*\n") + doubt)
    said = python(source, "-m", "pytest", PLAYBOOK_TESTS, "-k", "suppress", "--tb=line").stdout
    for complaint in (
        'run `make messages`, and in api/locales/he.po translate the word "suppress"',
        'run `make messages`, and in api/locales/ru.po translate the word "suppress"',
        "add suppress, long_burst, exposed to its line under Moves in docs/reference/rules.md",
        f"add a test of it, in {TEST}",
        f"add suppressed to its `fight_conditions` or `lasting_conditions` in {MODULE}",
        "word the reason no_belt in domain/rulings/reasons.py",
    ):
        assert f"The move suppress: {complaint}" in said
    assert 'the `told` of the option exposed "{name} breaks cover to fire"' in said
