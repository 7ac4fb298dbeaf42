"""A squad that was playing before the log began, and the spreadsheet of what it did."""

import csv
import io
from datetime import date, timedelta
from random import Random

from tests.table import answered

SQUAD = (
    "Jack Malone", "Sal Russo", "Jack Doyle", "Eli Katz", "Walt Nowak", "Tom O'Brien", "Ray Ortiz",
    "Gus Lindqvist", "Leo Park", "Ned Whitlock", "Abe Fontaine", "Cy Brandt",
)  # fmt: skip
PLACES = ("Carentan", "Saint-Lô", "Mortain", "Falaise", "Aachen", "Hürtgen", "Bastogne", "Remagen")
AIMS = (
    "The bridge at",
    "A patrol near",
    "The road to",
    "Holding",
    "A night at",
    "The mill at",
    "Out of",
)


def muster(table):
    """Malone came with two medals, and Russo was dead by then."""
    table.post("/settings", army="us-ww2")
    medals = ["Silver Star", "Purple Heart"]
    table.post("/characters", id="malone", name="Jack Malone", rank="Sergeant", medals=medals)
    table.post("/characters", id="russo", name="Sal Russo", status="dead")
    table.post("/characters", id="doyle", name="Jack Doyle")
    return table


def send(seat, content, status=201, **query):
    content = content.encode() if isinstance(content, str) else content
    sent = seat.request("POST", "/past-missions/imports", content=content, params=query)
    return answered(sent, status)


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def roster():
    """Brandt falls on the last mission. Each of the first four has one Bronze Star."""
    rows = [
        (name, "Bronze Star" * (place < 4), "dead" * (name == SQUAD[-1]))
        for place, name in enumerate(SQUAD)
    ]
    return as_csv([("Name", "Medals", "Status"), *rows])


def two_years(missions=50):
    """A made-up campaign, a row a game night."""
    luck, first = Random(7), date(2024, 1, 6)
    rows = [("Date", "Mission", "Date in game", "Who went", "Result", "Story", "Fallen", "Awards")]
    for n in range(missions):
        party, last = luck.sample(SQUAD[:-1], 4), n == missions - 1
        decorated = SQUAD[n // 10] if n % 10 == 5 and n < 40 else None
        played = first + timedelta(days=n * 700 // missions)
        rows.append((
            f"{played.day}/{played.month}/{played.year}",
            f"{AIMS[n % len(AIMS)]} {PLACES[n % len(PLACES)]}" + (f" {n}" * (n >= 56)),
            f"{date(1944, 6, 6) + timedelta(days=n * 300 // missions):%d %B %Y}",
            "; ".join(name.split()[-1] for name in party),
            luck.choice(["Success", "Won", "Partial", "Failed"]),
            f"{party[0]} led the way, and {party[1]} brought up the rear.",
            "Brandt" * last,
            f"{decorated}: Bronze Star (He held the line alone.)" if decorated else "",
        ))  # fmt: skip
    return rows
