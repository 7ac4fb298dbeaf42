"""The commands of a campaign: each records one entry, and answers with it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, NamedTuple

from fastapi import Body, Query, Response
from fastapi.responses import JSONResponse
from starlette.routing import compile_path

from api.http import etags
from api.http.addresses import CAMPAIGN, EntryNumber, Subject, subject_in
from api.http.bodies import File
from api.http.dependencies import Caller, Gm, Player
from api.http.queries import NoQuery, Previewing
from api.http.queueing import until_finished
from api.http.routing import new_router, shared, topic_of
from api.http.writes import CONDITIONAL, Write, WriteHeaders
from domain.base.inputs import Command
from domain.base.refusals import Missing
from domain.combat import attacks, damage, passes, recovery, rounds
from domain.engine.context import Order
from domain.engine.decide import trial
from domain.engine.entries import Entry
from domain.engine.sweeps import Unfinished
from domain.housekeeping import (
    army_changes,
    closing,
    corrections,
    dice_keys,
    game_nights,
    notes,
    secrets,
    settings,
)
from domain.missions import briefings, casualties, conclusions, past, turns
from domain.moves import choices, engagements, making
from domain.rerolls import rerolls
from domain.rolls import expressions, healing, incapacitation, soaks
from domain.roster import adjustments, awards, enlisting, units, vehicles
from domain.rulebook import defining, tables
from domain.rulings import rulings
from projections.log import log, weighing
from store.cache.view import View
from store.db.event_store import Alongside

router = new_router(CAMPAIGN)


class CommandRoute(NamedTuple):
    path: str
    order: Order[Any]
    operation_id: str  # Generated clients name their functions by it.
    summary: str
    example: dict[str, Any]


def command(
    path: str, order: Order[Any], operation_id: str, summary: str, /, **example: Any
) -> CommandRoute:
    return CommandRoute(path, order, operation_id, summary, example)


# The keywords of each are the example that /docs shows. Play comes first, and is found soonest.
# fmt: off
RULING = command("/entries/{n}/rulings", rulings.rule, "uphold_undo_amend_or_replay_an_entry",
                 "Uphold, undo, amend or replay an entry",
                 ruling="undo", reason="It was not his turn.")
COMMANDS = (
    command("/rolls", expressions.roll, "roll_outside_a_mission",
            "Roll outside a mission",
            character="lucas", trait="notice", modifiers=[{"value": -2, "reason": "dusk"}]),
    command("/entries/{n}/reroll", rerolls.reroll, "spend_a_benny_to_roll_again",
            "Spend a benny to roll again"),
    command("/entries/{n}/soak", soaks.soak, "spend_a_benny_to_soak_a_hit",
            "Spend a benny to soak a hit"),
    command("/healings", healing.heal, "heal_a_hero",
            "Heal a hero", target="lucas"),
    command("/repairs", healing.repair, "repair_a_vehicle",
            "Repair a vehicle", target="car", character="lucas"),
    command("/awards", awards.award, "decorate_promote_or_demote_a_hero",
            "Decorate, promote or demote a hero",
            character="lucas", medal="Military Cross", citation="For holding the railway."),
    command("/characters/{id}/incapacitation", incapacitation.roll_incapacitation,
            "roll_for_a_hero_who_stays_down",
            "Roll for a hero who stays down", injury="A shattered knee"),

    command("/attacks", attacks.attack, "attack",
            "Attack", character="lucas", target="raiders", weapon="Unarmed"),
    command("/entries/{n}/damage", damage.roll_damage, "roll_the_damage_of_a_hit",
            "Roll the damage of a hit"),
    command("/characters/{id}/recovery", recovery.shake_off, "recover_from_shaken",
            "Recover from Shaken"),
    command("/characters/{id}/bleeding", recovery.bleed, "roll_for_one_who_is_bleeding_out",
            "Roll for one who is bleeding out"),
    command("/engagements/{id}/rounds", rounds.deal_round, "deal_a_round",
            "Deal a round", fighters=["lucas", "raiders"]),
    command("/engagements/{id}/newcomers", rounds.deal_newcomers, "deal_newcomers_into_a_round",
            "Deal newcomers into the round that has begun", fighters=["raiders"]),
    command("/engagements/{id}/passes", passes.pass_turn, "pass_a_turn_in_a_round",
            "Pass a turn in a round"),

    command("/engagements", engagements.open_engagement, "open_an_engagement",
            "Open an engagement", id="ambush", title="Ambush at the wadi"),
    command("/moves", making.make_move, "make_a_move",
            "Make a move", move="strike", character="lucas", target="raiders"),
    command("/entries/{n}/choices", choices.choose, "choose_among_a_moves_options",
            "Choose among a move's options", choices=["ammo"]),
    command("/characters/{id}/sit-out", making.sit_out, "sit_a_turn_out_which_lifts_pinned",
            "Sit a turn out, which lifts pinned"),
    command("/engagements/{id}/conclusion", engagements.close_engagement, "close_an_engagement",
            "Close an engagement", lift_exhaustion=True),

    command("/missions", briefings.brief, "brief_a_mission",
            "Brief a mission",
            id="patrol", title="Guard the railway", heroes=["lucas"], extras=["escort"]),
    command("/missions/{id}/deal", turns.deal, "deal_the_cards",
            "Deal the cards", cards=["7S", "JH"]),
    command("/missions/{id}/assignment", turns.assign, "hand_the_cards_out",
            "Hand the cards out", cards={"lucas": "7S", "extras": "JH"}),
    command("/missions/{id}/rolls", turns.take_turn, "take_a_heros_turn",
            "Take a hero's turn",
            character="lucas", trait="notice", story="Lucas watches the dunes."),
    command("/missions/{id}/casualties", casualties.take_casualties, "settle_the_extras_card",
            "Settle the Extras' card"),
    command("/missions/{id}/conclusion", conclusions.conclude, "conclude_a_mission",
            "Conclude a mission"),
    command("/missions/{id}/withdrawals", briefings.withdraw, "withdraw_a_hero_who_has_not_rolled",
            "Withdraw a hero who has not rolled",
            character="lucas", reason="Called to headquarters"),
    command("/missions/{id}/abort", conclusions.abort, "abort_a_mission",
            "Abort a mission", reason="A sandstorm"),
    command("/past-missions", past.report_mission, "report_a_past_mission",
            "Report a mission that was played elsewhere",
            title="The Sollum raid", heroes=["lucas"], verdict="success", played_on="2025-03-14"),

    command("/settings", settings.change_settings, "change_the_campaigns_settings",
            "Change the campaign's settings", table_dice="everyone"),
    command("/settings/ranks", army_changes.change_rank, "add_edit_or_remove_one_rank",
            "Add, edit or remove one rank", name="Brigadier", after="Colonel", officer=True),
    command("/settings/medals", army_changes.change_medal, "add_edit_or_remove_one_medal",
            "Add, edit or remove one medal", was="Military Medal", highest=None),
    command("/rulebook", defining.define, "add_redefine_or_retire_rules",
            "Add, redefine or retire rules",
            tracks=[{"id": "sanity", "name": "Sanity", "max": 6, "start": 6}],
            tables=[{"id": "fright", "name": "Fright", "dice": "d20", "rows": [
                {"text": "You hold."},
                {"from": 11, "text": "You freeze.", "effects": [{"track": "sanity", "by": -1}]}]}]),
    command("/tables/{id}/rolls", tables.roll_on_table, "roll_on_a_table",
            "Roll on a table", character="lucas"),
    command("/game-nights", game_nights.start_game_night, "start_a_game_night",
            "Start a game night", title="The road to Siwa", date_in_game="3 February 1916"),
    command("/notes", notes.write_note, "write_a_note",
            "Write a note", text="The well is dry."),
    command("/secrets", secrets.seal_secret, "seal_a_secret",
            "Seal a secret", note={"text": "The guide is in the enemy's pay."}),
    command("/entries/{n}/reveal", secrets.reveal_secret, "reveal_a_secret",
            "Reveal a secret"),
    command("/dice/reveal", dice_keys.reveal_key, "reveal_the_dice_key_and_commit_to_the_next",
            "Reveal the dice key, and commit to the next"),

    command("/characters", enlisting.enlist, "enlist_a_hero",
            "Enlist a hero",
            name="Lucas", rank="Lieutenant", traits={"notice": "d8", "vigor": "d6"}),
    command("/characters/{id}/changes", enlisting.change_character, "change_a_heros_sheet",
            "Change a hero's sheet", traits={"shooting": "d8"}),
    command("/vehicles", vehicles.add_vehicle, "add_a_vehicle",
            "Add a vehicle",
            id="car", name="Rolls-Royce armoured car", crew={"lucas": "commander"}),
    command("/vehicles/{id}/changes", vehicles.change_vehicle, "change_a_vehicle_or_its_crew",
            "Change a vehicle or its crew", crew={"lucas": "driver"}),
    command("/units", units.form_unit, "form_a_unit",
            "Form a unit", name="Escort", extras=6),
    command("/units/{id}/changes", units.change_unit, "change_a_unit",
            "Change a unit", extras=8),
    command("/units/{id}/recoveries", units.recover, "return_wounded_extras_to_duty",
            "Return wounded Extras to duty", count=1),
    command("/adjustments", adjustments.adjust, "adjust_a_track_or_spend_from_one",
            "Adjust a track, or spend from one",
            target="lucas", track="supplies", by=-1, reason="Water for the radiator"),
    command("/hits", adjustments.deal_hit, "deal_a_hit",
            "Deal a hit", target="lucas", wounds=1, reason="A sniper"),

    command("/entries/{n}/corrections", corrections.correct, "correct_the_words_of_an_entry",
            "Correct the words of an entry", field="text", text="The well is nearly dry."),
    command("/entries/{n}/disputes", rulings.dispute, "dispute_an_entry",
            "Dispute an entry", reason="The wound penalty was forgotten."),
    RULING,

    command("/closing", closing.close_campaign, "close_the_campaign",
            "Close the campaign", epilogue="The patrol was disbanded in the spring."),
    command("/reopening", closing.reopen_campaign, "reopen_the_campaign",
            "Reopen the campaign"),
)
# fmt: on


def command_at(path: str) -> tuple[Order[Any], list[str | int]]:
    """The order that a path within a campaign is for, with the subject that the path names."""
    for route in COMMANDS:
        if found := compile_path(route.path.replace("{n}", "{n:int}"))[0].match(path):
            named = found.groupdict().items()
            return route.order, [int(value) if name == "n" else value for name, value in named]
    raise Missing("not-found", "Nothing is at this address. /docs lists the routes.")


async def record(
    caller: Caller,
    write: WriteHeaders,
    order: Order[Any],
    body: Command,
    subject: Subject = (),
    sent: File | None = None,
    alongside: Callable[[Entry], Alongside] | None = None,
) -> log.LogEntry:
    """The one way from a route to the log. `sent` is the file that the body was read from."""
    receipt, expected = write.receipt(sent or body, subject), write.expected

    def submit() -> log.LogEntry:
        view = caller.diary.submit(
            caller.view,
            caller.actor,
            order,
            body,
            subject,
            receipt=receipt,
            expected=expected,
            workings=caller.view.workings,
            alongside=alongside,
        )
        return answered(caller, view)

    while True:
        with suppress(Unfinished):
            return await caller.queues.run_in_turn(caller.view.id, submit)
        # A deep ruling is worked out beside the line, and comes back to it to be recorded.
        stride = partial(caller.diary.rehearse, caller.view, caller.actor, order, body, subject)
        await until_finished(caller.request, partial(caller.reading, stride))


def answered(caller: Caller, view: View) -> log.LogEntry:
    """The entry of the command that has just brought the campaign to `view`."""
    number = past.import_of(view.entry(view.head)) or view.head
    caller.created(view, f"/entries/{number}")
    caller.response.headers["ETag"] = etags.tag(view.etag, caller.language)
    return log.entry(view, number, caller.translator)


async def previewed(caller: Caller, write: WriteHeaders, preview: Callable[[], object]) -> Response:
    """With its tag in If-Match, the command does just what was previewed, or nothing."""
    write.require_unchanged(caller.view)
    tag = etags.tag(caller.view.etag, caller.language)
    found = await until_finished(caller.request, partial(caller.reading, preview))
    return JSONResponse(found, headers={"ETag": tag})


def _add(route: CommandRoute) -> None:
    path, order, example = route.path, route.order, route.example
    role = {"player": Player, "gm": Gm}[order.role]

    @router.post(path, **options_of(route), responses=CONDITIONAL)
    async def give(
        caller: role,  # type: ignore[valid-type]
        subject: subject_in(path),  # type: ignore[valid-type]
        query: NoQuery,
        body: Annotated[order.body, Body(examples=[example])],  # type: ignore[name-defined]
        write: Write,
    ) -> log.LogEntry:
        return await record(caller, write, order, body, subject)


def options_of(route: CommandRoute) -> dict[str, Any]:
    needed = any(field.is_required() for field in route.order.body.model_fields.values())
    return {
        "status_code": 201,
        "response_model": shared(log.LogEntry),
        "operation_id": route.operation_id,
        "summary": route.summary,
        "tags": [topic_of(route.path)],
        "openapi_extra": {"requestBody": {"required": needed}},
    }


for _route in COMMANDS:
    if _route is not RULING:
        _add(_route)


@router.post(
    RULING.path,
    **options_of(RULING),
    responses={200: {"model": weighing.RulingPreview}, **CONDITIONAL},
)
async def rule(
    caller: Gm,
    n: EntryNumber,
    query: Annotated[Previewing, Query()],
    body: Annotated[rulings.Rule, Body(examples=[RULING.example])],
    write: Write,
) -> log.LogEntry | Response:
    def preview() -> weighing.RulingPreview:
        found = rulings.preview(trial(caller.view, caller.actor, caller.view.workings), body, n)
        return weighing.preview(caller.view, found, caller.translator)

    if query.preview:
        return await previewed(caller, write, preview)
    if caller.view.workings.is_deep(subject := caller.view.docket.subject(n), caller.view.head):
        # The state that it starts from may take a long fold, which no command is to wait for.
        await caller.reading(partial(caller.view.state_before, subject))
    return await record(caller, write, rulings.rule, body, (n,))
