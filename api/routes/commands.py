"""The commands of a campaign: each records one entry, and answers with it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from fastapi import Response

from api.http import etags
from api.http.dependencies import CAMPAIGN, Call, Route, json_answer, require_unchanged
from api.http.queries import Previewing
from domain.base.inputs import Command
from domain.engine.context import Order
from domain.engine.decide import trial
from domain.housekeeping import dice_keys, game_nights, notes, settings
from domain.missions import briefings, casualties, conclusions, turns
from domain.moves import choices, engagements, moves
from domain.rolls import expressions, healing, incapacitation, rerolls, soaks
from domain.roster import adjustments, awards, characters, units, vehicles
from domain.rulings import rulings
from projections import log


def command(path: str, order: Order[Any], summary: str, /, **example: Any) -> Route:
    return Route(
        method="POST",
        path=CAMPAIGN + path,
        role=order.role,
        summary=summary,
        answer=lambda call: record(order, call, call.body),
        returns={201: log.LogEntry},
        body=order.body,
        example=example,
        order=order,
    )


def with_preview(route: Route, preview: Callable[[Call], object], returns: Any) -> Route:
    def answer(call: Call) -> Response:
        if not call.query.preview:
            return route.answer(call)
        require_unchanged(call)
        # With this tag in If-Match, the command does just what was previewed, or nothing.
        tag = etags.tag(call.view.etag, call.language)
        return json_answer(preview(call), headers={"ETag": tag})

    # Unqueued, a preview holds up no one, and a ruling knows what had happened when it was given.
    returns = {200: returns, **route.returns}
    return replace(route, answer=answer, query=Previewing, returns=returns, queued=False)


def record(order: Order[Any], call: Call, body: Command) -> Response:
    view = call.diary.submit(
        call.view,
        call.actor,
        order,
        body,
        call.subject,
        receipt=call.receipt,
        if_match=call.if_match,
    )
    headers = {
        "Location": call.address(view, f"/entries/{view.head}"),
        "ETag": etags.tag(view.etag, call.language),
    }
    return json_answer(log.entry(view, view.head, call.translator), 201, headers)


def _preview_ruling(call: Call) -> object:
    found = rulings.preview(trial(call.view, call.actor), call.body, int(call.subject[0]))
    return log.preview(call.view, found, call.translator)


# The keywords of each are the example that /docs shows.
# fmt: off
COMMANDS = (
    command("/settings", settings.change_settings, "Change the campaign's settings",
            table_dice="everyone"),
    command("/game-nights", game_nights.start_game_night, "Start a game night",
            title="The road to Siwa", date_in_game="3 February 1916"),
    command("/notes", notes.write_note, "Write a note", text="The well is dry."),
    command("/dice/reveal", dice_keys.reveal_key, "Reveal the dice key, and commit to the next"),

    command("/characters", characters.enlist, "Enlist a hero",
            name="Lucas", rank="Lieutenant", traits={"notice": "d8", "vigor": "d6"}),
    command("/characters/{id}/changes", characters.change_character, "Change a hero's sheet",
            traits={"shooting": "d8"}),
    command("/vehicles", vehicles.add_vehicle, "Add a vehicle",
            id="car", name="Rolls-Royce armoured car", crew={"lucas": "commander"}),
    command("/vehicles/{id}/changes", vehicles.change_vehicle, "Change a vehicle or its crew",
            crew={"lucas": "driver"}),
    command("/units", units.form_unit, "Form a unit", name="Escort", extras=6),
    command("/units/{id}/changes", units.change_unit, "Change a unit", extras=8),
    command("/units/{id}/recoveries", units.recover, "Return wounded Extras to duty", count=1),
    command("/adjustments", adjustments.adjust, "Adjust a track, or spend from one",
            target="lucas", track="supplies", by=-1, reason="Water for the radiator"),
    command("/hits", adjustments.deal_hit, "Deal a hit",
            target="lucas", wounds=1, reason="A sniper"),

    command("/missions", briefings.brief, "Brief a mission",
            id="patrol", title="Guard the railway", heroes=["lucas"], extras=["escort"]),
    command("/missions/{id}/deal", turns.deal, "Deal the cards", cards=["7S", "JH"]),
    command("/missions/{id}/assignment", turns.assign, "Hand the cards out",
            cards={"lucas": "7S", "extras": "JH"}),
    command("/missions/{id}/rolls", turns.take_turn, "Take a hero's turn",
            character="lucas", trait="notice", story="Lucas watches the dunes."),
    command("/missions/{id}/casualties", casualties.take_casualties, "Settle the Extras' card"),
    command("/missions/{id}/conclusion", conclusions.conclude, "Conclude a mission"),
    command("/missions/{id}/withdrawals", briefings.withdraw, "Withdraw a hero who has not rolled",
            character="lucas", reason="Called to headquarters"),
    command("/missions/{id}/abort", conclusions.abort, "Abort a mission", reason="A sandstorm"),

    command("/rolls", expressions.roll, "Roll outside a mission",
            character="lucas", trait="notice", modifiers=[{"value": -2, "reason": "dusk"}]),
    command("/entries/{n}/reroll", rerolls.reroll, "Spend a benny to roll again"),
    command("/entries/{n}/soak", soaks.soak, "Spend a benny to soak a hit"),
    command("/healings", healing.heal, "Heal a hero", target="lucas"),
    command("/repairs", healing.repair, "Repair a vehicle", target="car", character="lucas"),
    command("/awards", awards.award, "Decorate, promote or demote a hero",
            character="lucas", medal="Military Cross", citation="For holding the railway."),
    command("/characters/{id}/incapacitation", incapacitation.roll_incapacitation,
            "Roll for a hero who stays down", injury="A shattered knee"),

    command("/engagements", engagements.open_engagement, "Open an engagement",
            id="ambush", title="Ambush at the wadi"),
    command("/moves", moves.make_move, "Make a move",
            move="strike", character="lucas", target="raiders"),
    command("/entries/{n}/choices", choices.choose, "Choose among a move's options",
            choices=["ammo"]),
    command("/characters/{id}/sit-out", moves.sit_out, "Sit a turn out, which lifts pinned"),
    command("/engagements/{id}/conclusion", engagements.close_engagement, "Close an engagement",
            lift_exhaustion=True),

    command("/entries/{n}/disputes", rulings.dispute, "Dispute an entry",
            reason="The wound penalty was forgotten."),
    with_preview(
        command("/entries/{n}/rulings", rulings.rule, "Uphold, undo, amend or replay an entry",
                ruling="undo", reason="It was not his turn."),
        _preview_ruling, log.RulingPreview,
    ),
)
# fmt: on
