"""Writing, changing, throwing away and playing drafts. A player reaches only their own."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from uuid import UUID

from eventsourcing.persistence import IntegrityError

from domain.base.refusals import Missing, Refusal
from domain.base.text import unknown
from domain.engine.context import require_in_play
from domain.engine.entries import Entry
from domain.housekeeping.drafts import (
    Draft,
    PlayDraft,
    RewriteDraft,
    WriteDraft,
    notes_after_play,
    notes_left_behind,
    playing,
    require_revision,
)
from domain.missions.past import former_ids
from domain.model.access import Actor
from domain.model.limits import require_room_for_offer
from domain.roster.characters import CharacterEnlisted
from store.application import Diary
from store.cache.view import View
from store.db.event_store import Alongside
from store.db.retries import busy, tries
from store.streams.drafts import KeptDrafts, new_draft_id
from store.streams.idempotency import Answer, IdempotentRequest, Receipt
from store.streams.ids import desk_stream


def desk_versions(diary: Diary, ids: Sequence[str]) -> dict[str, int]:
    """By campaign. Each rises with every change to the drafts."""
    versions = diary.database.tips(*(desk_stream(UUID(id)) for id in ids))
    return dict(zip(ids, versions, strict=True))


class Desk:
    """The one way to a campaign's drafts."""

    def __init__(self, diary: Diary, view: View, actor: Actor) -> None:
        actor.require("player")
        self._diary, self._view, self._actor, self._stream = diary, view, actor, UUID(view.id)

    def _kept(self) -> KeptDrafts:
        return KeptDrafts(self._diary.events, self._stream)

    @property
    def version(self) -> int:
        return self._kept().version

    def listed(self, after: int = 0) -> Iterator[tuple[int, Draft]]:
        """Oldest first, each with its cursor. A player's tell nothing of the GM's."""
        if self._actor.is_gm:
            return self._kept().listed(after)
        return islice(enumerate(self.offered(), start=1), after, None)

    def offered(self) -> list[Draft]:
        """The heroes that wait for the GM."""
        return self._kept().offered(None if self._actor.is_gm else self._actor.member)

    def notes_about(self, id: str) -> list[Draft]:
        if not self._actor.is_gm:
            return []
        kept = self._kept()
        return [note for each in (*former_ids(self._view, id), id) for note in kept.about(each)]

    def read(self, id: str) -> Draft:
        return self._named(self._kept(), id)

    def add(self, forms: Sequence[WriteDraft], receipt: Receipt | None = None) -> list[Draft]:
        """All or none. The ids follow from any receipt, so that a repeat is told the same ones."""
        request = IdempotentRequest(self._stream, self._actor, receipt)
        ids = [request.derived_id(place) or new_draft_id() for place in range(len(forms))]
        drafts = [form.as_draft(id, self._actor) for form, id in zip(forms, ids, strict=True)]

        def added(kept: KeptDrafts) -> Alongside | None:
            if request.answer(self._diary.events):
                return None
            require_in_play(self._view.state)
            if not self._actor.is_gm:
                require_room_for_offer(len(kept.offered(self._actor.member)) + len(drafts) - 1)
            for draft in drafts:
                self._require_subject(kept, draft.about)
            records, statements = kept.changing(drafts)
            return Alongside([*records, *request.records(Answer(self._view.id, 0))], statements)

        self._write(added)
        return drafts

    def rewrite(self, id: str, form: RewriteDraft) -> Draft:
        draft = form.as_draft(id, self._actor)

        def rewritten(kept: KeptDrafts) -> Alongside:
            nonlocal draft
            was = self._named(kept, id)
            require_in_play(self._view.state)
            require_revision(was, form.revision)
            is_moved = draft.about != was.about
            if is_moved:
                self._require_subject(kept, draft.about)
            draft = draft._replace(
                beside=() if is_moved else was.beside,
                player=was.player if draft.is_a_hero else None,
                revision=was.revision + 1,
            )
            return kept.changing([draft, *notes_left_behind(was, draft, kept.about(id))])

        self._write(rewritten)
        return draft

    def throw_away(self, id: str) -> None:
        """The notes that are about this draft alone go with it."""

        def thrown(kept: KeptDrafts) -> Alongside:
            notes = (note for note in kept.about(id) if note.about == id)
            return kept.changing(gone=[self._named(kept, id), *notes])

        self._write(thrown)

    def play(
        self,
        id: str,
        command: PlayDraft,
        receipt: Receipt | None = None,
        expected: Container[str] | None = None,
    ) -> View:
        """Record the draft's entry, and change the desk and the members in the same transaction."""
        self._actor.require("gm")
        diary, request = self._diary, IdempotentRequest(self._stream, self._actor, receipt)
        try:
            draft = self.read(id)
        except Refusal:
            if first := request.answer(diary.events):
                return diary.view_of(first)
            raise

        def alongside(entry: Entry) -> Alongside:
            kept = self._kept()
            require_revision(self._named(kept, id), draft.revision)
            made = [created for event in entry.events if (created := event.creates())]
            notes = notes_after_play(draft, kept.about(id), made, new_draft_id())
            records, statements = kept.changing(notes, [] if draft.is_kept else [draft])
            given = diary.members.giving(self._view.id, draft.player, made) if draft.player else []
            return Alongside([*records, *given], statements)

        return diary.submit(
            self._view,
            self._actor,
            playing(draft),
            command,
            receipt=receipt,
            expected=expected,
            alongside=alongside,
        )

    def noting(self, texts: Sequence[str | None]) -> Callable[[Entry], Alongside]:
        """For an entry that enlists as many characters: a private note beside each with a text."""
        self._actor.require("gm")

        def alongside(entry: Entry) -> Alongside:
            ids = [event.id for event in entry.events if type(event) is CharacterEnlisted]
            noted = ((id, text) for id, text in zip(ids, texts, strict=True) if text)
            notes = [Draft(new_draft_id(), "note", {"text": text}, id) for id, text in noted]
            return self._kept().changing(notes)

        return alongside

    def _named(self, kept: KeptDrafts, id: str) -> Draft:
        if not ((draft := kept.find(id)) and draft.is_seen_by(self._actor)):
            raise Missing(
                "not-found", "There is no such draft. It may have been played or thrown away."
            )
        return draft

    def _require_subject(self, kept: KeptDrafts, about: str | None) -> None:
        """What a note is about may itself be only drafted so far."""
        if not about or self._view.is_taken(about):
            return
        if all(about not in (each.draft, each.body.get("id")) for each in kept.naming(about)):
            known = [*self._view.state.sheets(), *self._view.state.missions]
            raise unknown("unknown-target", about, known).about("about")

    def _write(self, change: Callable[[KeptDrafts], Alongside | None]) -> None:
        for _ in tries():
            with suppress(IntegrityError):
                if changes := change(self._kept()):
                    self._diary.events.rewrite(changes.records, then=changes.statements)
                return
        raise busy()
