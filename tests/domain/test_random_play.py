"""Random play and random rulings, and all that must hold whatever they are.

WARDIARY_TEST_CAMPAIGNS sets how many campaigns are played, for a long run.
"""

import fcntl
import json
import os
import random
from collections import Counter
from contextlib import closing, suppress
from hashlib import sha256
from itertools import count

import hypothesis
import orjson
import pytest
from hypothesis import Phase, note
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from api.routes.commands import COMMANDS
from domain.audit import replay
from domain.audit.verify import verify
from domain.base.refusals import Conflict, Invalid
from domain.combat.attacks import Fired
from domain.combat.damage import DamageRolled
from domain.engine.decide import trial
from domain.engine.revisions import current, own
from domain.engine.secrets import is_secret_roll
from domain.erasures.copies import typed_in, with_their_kin
from domain.erasures.erasures import forget_member
from domain.housekeeping import closing as closing_
from domain.housekeeping import dice_keys, settings
from domain.missions.turns import DeedDone
from domain.model.access import ADMIN, Actor
from domain.model.own_tracks import holders, own_readings
from domain.model.state import State
from domain.model.tracks import TRACKS, reading, track_on
from domain.rerolls.of_traits import TraitRerolled
from domain.rolls.trait_rolls import TraitRolled
from domain.roster.awards import Awarded
from domain.rulings import rulings
from projections import awards
from projections.base.translator import ENGLISH
from projections.indexes.index import index_of
from projections.log import disputes, log, weighing
from projections.roster import track_history
from projections.search import search
from store.admin.import_export import export
from store.application import Diary
from tests.api.followers.copies import Copies
from tests.domain.play import OPENING, PLAYS
from tests.domain.random_fights import FIGHTS
from tests.domain.random_rules import RULES
from tests.domain.random_rulings import (
    any_erasure,
    any_ruling,
    ruling_on_combat,
    ruling_on_house_rules,
    undo,
    undo_its_ground,
    undo_the_latest,
)
from tests.domain.random_scene import Pass, Scene, propose
from tests.projections.recount import assert_totals_agree
from tests.projections.recount_records import assert_records_agree
from tests.projections.reread import assert_each_text_is_told_once
from tests.projections.reweigh import assert_ruling_is_told_whole
from tests.store.stored_indexes import assert_stored_as_built_afresh

CAMPAIGNS = int(os.environ.get("WARDIARY_TEST_CAMPAIGNS", "30"))
BATCH = 6  # campaigns from one seed
BATCHES = range(BATCH, CAMPAIGNS + BATCH, BATCH)  # Each batch is named by its seed.
SPARE_BATCHES = range(BATCHES[-1] + BATCH, CAMPAIGNS + 20 * BATCH, BATCH)
ALL = 100_000
SEEDS = st.integers(0, 2**32)
MUST_HAPPEN = {
    *("turn", "soak", "healing", "natural_healing", "repair", "incapacitation"),
    *("TraitRerolled", "DeedDone", "MedalAwarded", "Promoted", "ChoiceMade", "FateMet"),
    *("deluxe", "adventure", "server dice", "table dice"),
    *("uphold", "undo", "amend", "replay", "a ruling on a ruling", "could", "affected", "reworked"),
    *("restored", "becomes", "verdict", "mission_status", "award", "deed"),
    *("would-fall", "later-ruling", "cannot-restore"),
    *("sheet_gone", "basis_struck", "basis_changed", "no_deed", "hit_gone", "too_late"),
    *("step_taken", "not_down"),
    *("kept", "WentAbsent", "OccasionNamed", "BriefingWritten", "BiographyWritten"),
    *("StoryTold", "already-revealed", "a secret roll", "warnings"),
    *("recovery", "bleeding", "AttackRerolled", "ShakenOff", "Steadied", "SideTaken"),
    *("WordsErased", "CampaignClosed", "domain.erasures.erasures.forget_member"),
    *("AwardInReport", "AwardReported", "PastImported"),
    *("RulesDefined", "RuleSetsChosen", "OwnTrackChanged", "an own move", "an end", "rule_gone"),
    *("DamageRerolled", "ConditionsWaning", "HardinessSet", "stun", "hold", "caught", "beside"),
    *("no_hit", "not_shaken", "not_bleeding", "HitForgone", "ExtrasFated"),
}


class RandomTable(RuleBasedStateMachine):
    def __init__(self, url, tally):
        super().__init__()
        self.url, self.tally = url, tally
        self.view = None
        self.members = 0  # So many have been forgotten. Another then makes every third entry.
        self.seen = {}  # What the table saw just after each entry.

    @initialize(seed=SEEDS, edition=st.sampled_from(["deluxe", "adventure"]))
    def found(self, seed, edition):
        keys = (sha256(f"{seed}:{n}".encode()).digest() for n in count())
        self.luck = random.Random(seed)
        self.diary = Diary(self.url, new_secret=keys.__next__)
        self.view = self.diary.found(ADMIN, settings.found.body(name="Siwa", edition=edition))
        self.tally[edition] += 1
        self.copies = Copies(self.diary)
        for play in OPENING:
            self.record(play(Scene(self.view, self.luck)))
        self.play(30)

    @rule(seed=SEEDS)
    def play_on_and_rule(self, seed):
        self.stir(seed)
        self.play(self.luck.randrange(16))
        for _ in range(self.luck.randint(1, 3)):
            self.attempt(any_ruling, self.luck.choice([self.judge, self.judge_and_think_again]))

    @rule(seed=SEEDS)
    def rule_play_on_and_take_it_back(self, seed):
        self.stir(seed)
        self.play(self.luck.randrange(12))
        self.attempt(self.luck.choice([any_ruling, undo_the_latest]), self.judge)
        redo = undo(self.view.head)
        self.play(self.luck.randrange(8))
        if self.luck.random() < 0.3:
            self.attempt(self.luck.choice([any_ruling, undo_its_ground]), self.judge)
        self.attempt(lambda scene: redo, self.judge)

    @rule(seed=SEEDS)
    def fight_and_rule(self, seed):
        self.stir(seed)
        self.play(self.luck.randrange(8, 30), FIGHTS)
        for _ in range(self.luck.randint(1, 3)):
            judge = self.luck.choice([self.judge, self.judge_and_think_again])
            self.attempt(ruling_on_combat, judge)

    @rule(seed=SEEDS)
    def play_by_house_rules_and_rule(self, seed):
        self.stir(seed)
        self.play(self.luck.randrange(8, 24), RULES)
        for _ in range(self.luck.randint(1, 3)):
            judge = self.luck.choice([self.judge, self.judge_and_think_again])
            self.attempt(self.luck.choice([ruling_on_house_rules, any_ruling]), judge)

    @rule(seed=SEEDS)
    def erase_and_play_on(self, seed):
        self.stir(seed)
        closed = self.luck.random() < 0.3
        if closed:
            self.record(propose(closing_.close_campaign, epilogue=f"Epilogue {seed}"))
        for _ in range(self.luck.randint(1, 4)):
            self.attempt(any_erasure, self.erase)
        if closed:
            self.record(propose(closing_.reopen_campaign))
        self.play(self.luck.randrange(6))
        self.attempt(any_ruling, self.judge)

    def erase(self, proposal):
        """Only words change, and all that is derived is as if it were made from the erased log."""
        before, leaver = self.view, f"member-{self.members}"
        if proposal.order is forget_member and leaver not in index_of(before).members.at(
            before.head
        ):
            return
        index_of(before)
        erasure = self.record(proposal).events[0]
        view, self.seen = self.view, {}
        assert view.state == view.replay()
        assert view.at(before.head).play() == before.play()
        assert erasure.member or not typed_in(view, with_their_kin(view, [erasure.entry]))
        self.copies.assert_in_step(view)
        assert_stored_as_built_afresh(self.diary, view.id)
        self.members += bool(erasure.member)

    def stir(self, seed):
        # Hypothesis is fond of the same few numbers, which alone would repeat the same plays.
        self.luck.seed(seed + self.luck.getrandbits(32))

    def play(self, times, plays=PLAYS):
        for _ in range(times):
            self.attempt(plays.pick, self.record)

    def attempt(self, play, carry_out):
        with suppress(Pass):
            proposal = play(Scene(self.view, self.luck))
            try:
                carry_out(proposal)
            except (Conflict, Invalid) as refusal:
                self.tally[refusal.problem] += 1

    def record(self, proposal):
        order, subject, body = proposal
        actor = ADMIN if self.view.head % 3 else Actor("Dana", "admin", f"member-{self.members}")
        if order is forget_member:
            subject = (f"member-{self.members}",)
        first = self.view.head + 1
        self.view = view = self.diary.submit(self.view, actor, order, proposal.command, subject)
        note(f"#{view.head} {order.decide.__name__}{subject} {body}")
        entry = view.entry(view.head)
        for number in range(first, view.head):  # An import is several entries.
            self.seen[number] = view.at(number).state, self.read(view.at(number), number)
            self.tally.update(type(event).__name__ for event in view.entry(number).events)
        self.seen[view.head] = view.state, self.read(view, view.head)
        if entry.header["kind"] == "correction":
            assert view.state == view.at(view.head - 1).state
        if entry.header["kind"] in ("ruling", "correction"):
            self.copies.assert_in_step(view)
        self.tally.update(["entries", name_of(order)])
        self.tally["an own move"] += entry.header["kind"] == "move" and bool(entry.events[0].own)
        self.tally["an end"] += any(getattr(event, "reached", None) for event in entry.events)
        self.tally.update(filter(vars(entry.events[0]).get, ("hold", "caught", "beside")))
        self.tally["a secret roll"] += is_secret_roll(entry.events)
        self.tally.update(type(event).__name__ for event in entry.events)
        self.tally.update(e.purpose for e in entry.events if isinstance(e, TraitRolled))
        self.tally.update(
            "table dice" if f.table else "server dice" for f in entry.events[0].faces()
        )
        return entry

    def read(self, view, number):
        return orjson.dumps(log.entry(view, number))

    def judge(self, proposal):
        """Rule, first without cascade, and hold the preview to its word."""
        before = self.view
        tried = rulings.preview(trial(before, ADMIN), proposal.command, *proposal.subject)
        told = weighing.preview(before, tried)
        try:
            entry = self.record(proposal)
            assert not told["falls"]
        except Conflict as refusal:
            assert told["falls"], "refused, though the preview saw nothing fall"
            self.tally[refusal.problem] += 1
            allowed = {"cascade": True, "expected": told["falls"]}
            entry = self.must(proposal._replace(body=proposal.body | allowed))
        ruled = entry.events[0]
        self.tally[ruled.ruling] += 1
        if ruled.ruling == "uphold":
            assert self.view.state == before.state
            return
        done = log.entry(self.view, entry.number)
        assert_ruling_is_told_whole(before, self.view, done)
        if proposal.command.keep_tracks:
            assert_tracks_are_kept(before.state, self.view.state)
            between = self.luck.randint(ruled.entry, before.head) + 1
            was, now = (view.state_before(between).characters for view in (before, self.view))
            assert all(was[id].wounds == now[id].wounds for id in was.keys() & now.keys())
        self.tally["warnings"] += len(told.pop("warnings", ()))
        assert told.pop("could") == bool(entry.header["draws"])
        if entry.header["draws"]:
            assert set(done["falls"]) <= set(told["falls"])
        else:
            said = {
                field: done[field] for field in weighing.Consequences.__annotations__ & done.keys()
            }
            assert without_reasons(told) == without_reasons(said)
        self.tally.update(fall["code"] for fall in done["fallen"])
        self.tally.update(change["field"] for change in done["changes"])
        self.tally.update(filter(done.get, ("affected", "reworked", "restored", "becomes", "kept")))
        self.tally["could"] += tried.could
        self.tally["a ruling on a ruling"] += ruled.entry in before.docket.rulings

    def judge_and_think_again(self, proposal):
        before = self.view
        self.judge(proposal)
        self.must(undo(self.view.head))
        assert self.view.state == before.state
        assert standing(self.view, before.head) == standing(before, before.head)

    def must(self, proposal):
        try:
            return self.record(proposal)
        except (Conflict, Invalid) as refusal:
            raise AssertionError(f"{proposal.body} was refused") from refusal

    @invariant()
    def the_state_is_the_fold_of_what_stands(self):
        state = State()
        for entry in self.view.entries(1, self.view.head):
            number, _, events, _ = version = current(self.view, entry)
            if version.stands:
                # After a ruling's check, nothing that stands is out of place or out of date.
                assert events[0].obstacle(state) is None, number
                assert not events[0].stale(state), number
                assert all(event.recounted(state) == event for event in own(events)), number
            version.fold(state)
        assert state == self.view.state

    @invariant()
    def no_award_stands_without_its_deed(self):
        deeds = set()
        for number, (lead, *rest) in standing(self.view, self.view.head):
            if isinstance(lead, TraitRerolled) and lead.counts:
                deeds.discard(lead.of)
            deeds |= {event.turn for event in rest if isinstance(event, DeedDone)}
            if isinstance(lead, Awarded) and lead.deed:
                assert lead.deed in deeds, number
                deeds.remove(lead.deed)
        assert deeds == set(self.view.state.deeds)

    @invariant()
    def no_damage_stands_without_its_hit(self):
        hits, dealt = {}, set()
        for number, (lead, *_) in standing(self.view, self.view.head):
            if isinstance(lead, Fired) and getattr(lead, "counts", True):
                first = current(self.view, self.view.entry(lead.rethrows() or number))
                blows = lead.results * (1 + len(first.events[0].caught))
                hits[first.number] = [shot.outcome for shot in blows if shot.hits]
            elif isinstance(lead, DamageRolled):
                assert hits[lead.of][lead.shot] == "raise" or not lead.raised, number
                assert (lead.of, lead.shot) not in dealt, number
                dealt.add((lead.of, lead.shot))

    @invariant()
    def tracks_stay_in_range(self):
        for sheet in self.view.state.sheets().values():
            for name in TRACKS[type(sheet)]:
                track = track_on(sheet, name)
                assert track.lowest <= reading(sheet, name) <= track.highest, (sheet.id, name)
        state = self.view.state
        for holder in holders(state):
            for id, value in own_readings(state, holder).items():
                assert state.rulebook.tracks[id].scale.hold(value) == value, (holder, id)

    def teardown(self):
        if self.view is None:
            return
        with self.diary, closing(self.copies):
            self.record(propose(dice_keys.reveal_key))
            self.everything_can_be_read(self.view)
            report = verify(lambda: export(self.view))
            assert (report.entries, report.unrevealed) == (self.view.head, 0)
            with pytest.MonkeyPatch.context() as patch:  # As if every ruling were a deep one.
                patch.setattr(replay, "SHORT", 0)
                patch.setattr(replay, "REPLAYS", self.luck.choice([0, 1]))
                assert verify(lambda: export(self.view)) == report
        assert self.view_afresh(snapshots=True) == self.view_afresh(snapshots=False)

    def everything_can_be_read(self, view):
        entries = search.entries(view, ENGLISH, ALL, None)["items"]
        assert len(entries) == view.head
        assert all(entry["summary"] for entry in entries)
        assert_totals_agree(view)
        assert_totals_agree(view.at(view.head * 2 // 3))
        assert_each_text_is_told_once(view)
        assert_each_text_is_told_once(view.at(view.head * 2 // 3))
        assert_records_agree(view)
        disputes.disputes(view, ALL, None)
        deeds = awards.deeds(view, ALL, None)["items"]
        assert {deed["entry"] for deed in deeds if not deed["award"]} == set(view.state.deeds)
        for award in awards.awards(view, ALL, None)["items"]:
            evidence = {e["number"] for e in awards.award(view, award["entry"])["evidence"]}
            assert not award["deed"] or award["deed"] in evidence
        for hero in view.state.characters:
            track_history.history(view, "characters", hero, ALL, None)

    def view_afresh(self, *, snapshots):
        """Open the campaign in a diary that remembers nothing: the past is as the table saw it."""
        with Diary(self.url) as diary:
            if not snapshots:
                diary.rebuild(self.view.id)
            view = diary.open(self.view.id)
            assert view.state == view.replay() == self.view.state
            for number in self.luck.sample(sorted(self.seen), min(len(self.seen), 12)):
                then = view.at(number)
                assert (then.state, self.read(then, number)) == self.seen[number], number
            return view.state


def name_of(order):
    return f"{order.decide.__module__}.{order.decide.__name__}"


def without_reasons(told):
    """A ruling can change the name that a reason is worded with. The code says the same."""
    found = {key: [(f["entry"], f["code"]) for f in told[key]] for key in ("fallen", "affected")}
    return told | found


def standing(view, last):
    """The events that count for each entry up to `last`."""
    versions = (current(view, entry) for entry in view.entries(1, last))
    return [(version.number, own(version.events)) for version in versions if version.stands]


def assert_tracks_are_kept(before, after):
    for holder in set(holders(before)) & set(holders(after)):
        was, now = own_readings(before, holder), own_readings(after, holder)
        for id in was.keys() & now.keys():
            assert now[id] == after.rulebook.tracks[id].scale.hold(was[id]), (holder, id)
    for id, was in before.sheets().items():
        # Bennies alone cannot be kept, by a hero who is no longer a Wild Card or has become one.
        if (now := after.find(id)) and getattr(was, "wild_card", 0) == getattr(now, "wild_card", 0):
            assert [reading(now, track) for track in TRACKS[type(now)]] == [
                reading(was, track) for track in TRACKS[type(was)]
            ]
            assert getattr(now, "named", None) == getattr(was, "named", None)


@pytest.fixture
def tally_of(tmp_path_factory, worker_id, sqlite_url):
    """What happened in a seed's campaigns. They are played once, by whichever worker asks first."""
    own = tmp_path_factory.getbasetemp()
    of_the_run = own if worker_id == "master" else own.parent

    def tally_of(seed):
        kept = of_the_run / f"random-play-{seed}.json"
        with kept.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not kept.exists():
                kept.write_text(json.dumps(play_batch(sqlite_url, seed)))
            return Counter(json.loads(kept.read_text()))

    return tally_of


def play_batch(url, seed):
    tally = Counter()
    # The plays come from a seed, which has no simpler form to shrink to.
    batch = hypothesis.settings(max_examples=BATCH, stateful_step_count=15, phases=[Phase.generate])
    machine = hypothesis.seed(seed)(lambda: RandomTable(url, tally))
    run_state_machine_as_test(machine, settings=batch)
    return tally


@pytest.mark.parametrize("seed", BATCHES)
def test_random_play_and_rulings_keep_every_promise(tally_of, seed):
    assert tally_of(seed)["entries"] > BATCH * len(OPENING)


@pytest.mark.timeout(3600 if CAMPAIGNS > 30 else 400)
def test_random_play_brings_every_kind_of_thing_about(tally_of):
    wanted = MUST_HAPPEN | {name_of(route.order) for route in COMMANDS}
    # From the last, so that a worker that gets here early shares the playing with the others.
    tally = sum(map(tally_of, reversed(BATCHES)), Counter())
    # Any change to the rules deals another game, so what is rare gets a few more chances.
    for seed in SPARE_BATCHES:
        if wanted <= tally.keys():
            break
        tally += tally_of(seed)
    print(dict(tally))
    assert not wanted - tally.keys(), "Teach tests/domain/play.py to bring these about."
