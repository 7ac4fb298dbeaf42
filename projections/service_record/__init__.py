"""A hero's service record, from those of their entries that stand."""

from domain.engine.context import addressed
from projections.base.reading import Reading
from projections.service_record.dossier import Dossier
from projections.service_record.rows import ServiceRecord


def service_record(r: Reading, id: str) -> ServiceRecord:
    hero = addressed(r.state.characters, id)
    dossier = Dossier(r, id)
    career = dossier.career()
    return {
        "id": id,
        "name": hero.name,
        "rank": hero.rank if hero.side == "allied" else None,
        "status": hero.status,
        "joined": dossier.dated(hero.born),
        "missions": sorted(
            [*dossier.missions(), *dossier.fights()],
            key=lambda row: dossier.chronology.place(row["entry"]),
        ),
        "wounds": list(dossier.wounds(career)),
        "deeds": list(dossier.deeds()),
        "awards": list(dossier.awards()),
        "postings": list(dossier.postings(career)),
        "fate": list(dossier.fate(career)),
        "put_down": list(dossier.put_down()),
    }
