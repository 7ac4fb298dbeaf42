"""The `wardiary` command. It exits 0 for success, 1 for a refusal and 2 for a wrong call."""

import logging
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated, BinaryIO

import typer

from api.settings import database_url, open_diary, read_settings, reports_url
from domain.audit import verify as chain
from domain.base.refusals import Damaged, Invalid, Missing, Refusal
from domain.base.text import excerpt, normalise
from domain.engine.erasures import WordsErased
from domain.model.access import ADMIN
from store.admin import import_export
from store.admin.backup import back_up, restore
from store.admin.deleting import delete_campaign
from store.admin.export_files import lines_of, require_memory
from store.admin.export_saving import save
from store.admin.keys import erase_keys, renew_keys
from store.admin.links import count_waiting
from store.application import Diary
from store.cache.view import View
from store.reports.connect import require_utf8

MOST_NAMED = 20  # Entries, of one erasure.

cli = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Export = Annotated[Path, typer.Argument(help="An export, or - for standard input.")]
KeepLinks = Annotated[
    bool,
    typer.Option(
        "--keep-links", help="Let members and readers in at once: for a move between databases."
    ),
]


def main() -> None:
    # The store logs a cause and then refuses; on a terminal the refusal alone is enough.
    logging.getLogger("wardiary").addHandler(logging.NullHandler())
    try:
        cli(prog_name="wardiary")
    except Refusal as refusal:
        _fail(str(refusal))
    except OSError as error:
        _fail(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))


def _fail(cause: str) -> None:
    typer.echo(f"wardiary: {cause}", err=True)
    sys.exit(1)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"wardiary {version('wardiary')}")
        raise typer.Exit


@cli.callback()
def wardiary(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A campaign tracker for tabletop war games.

    WARDIARY_DATABASE_URL names the database. The default is a SQLite file in your data folder.
    """


@cli.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=256, help="How many processes.")] = 1,
    demo: Annotated[bool, typer.Option("--demo", help="Add a played campaign, once.")] = False,
) -> None:
    """Run the server."""
    from api import serve as server  # The other commands start faster without a web framework.

    settings = read_settings()
    if settings.followers and settings.reports_url:
        require_utf8(settings.reports_url)
    with suppress(KeyboardInterrupt):
        server.serve(settings, host, port, workers, demo=demo)


@cli.command()
def export(
    campaign: Annotated[str, typer.Argument(help="Its id or its name.")],
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="The file to write, or - for standard output.")
    ] = Path("-"),
    secrets: Annotated[
        bool,
        typer.Option("--secrets", help="With the GM's secrets and drafts: not for the players."),
    ] = False,
) -> None:
    """Write a campaign's whole log, as JSON Lines."""
    with closing(open_diary(read_settings())) as diary:
        view = _find(diary, campaign)
        lines = import_export.export(view, diary.secrets(view.id, ADMIN) if secrets else None)
        if str(output) == "-":
            sys.stdout.buffer.writelines(lines)
            sys.stdout.buffer.flush()
        else:
            save(lines, output, private=secrets)


@cli.command("import")
def import_(file: Export) -> None:
    """Add a campaign from its export, whole; or add the secrets that it lacks, if it is here."""
    with _seekable(file) as source, closing(open_diary(read_settings())) as diary:
        view, left_behind, added = import_export.import_campaign(diary, source, ADMIN)
        if added:
            typer.echo(f"Secrets added to {view.state.name} ({view.id}): {added}")
        else:
            typer.echo(f"Imported {view.state.name} as {view.id}, with {view.head} entries.")
    if left_behind:
        typer.echo(
            f"Sealed secrets left behind: {left_behind}. To add them, export the campaign again "
            "with --secrets, and import that file here."
        )


@cli.command()
def verify(
    file: Export,
    includes: Annotated[
        list[str] | None,
        typer.Option(metavar="HASH", help="A hash, or a hash of play, that you kept."),
    ] = None,
) -> None:
    """Check an export's hash chain and dice. This needs no server and no database."""
    with _seekable(file) as source:
        require_memory(source)
        report = chain.verify(lambda: lines_of(source), includes or ())
    typer.echo(
        f"The hash chain of campaign {report.campaign} is whole.\n"
        f"Entries: {report.entries}\n"
        f"Last hash: {report.hash}\n"
        f"Draws checked against a revealed key: {report.checked}\n"
        f"Draws under an unrevealed key: {report.unrevealed}\n"
        f"Draws under an abandoned key: {report.abandoned}\n"
        f"Dice and cards from the table: {report.table}"
    )
    if report.play:
        typer.echo(f"Hash of play: {report.play}")
    if report.revealed or report.sealed:
        typer.echo(
            f"Secrets revealed as they were sealed: {report.revealed}\n"
            f"Secrets still sealed: {report.sealed}"
        )
    if report.erased_secrets:
        typer.echo(
            f"Secrets erased, whose seals and dice cannot be checked: {report.erased_secrets}"
        )
    for number, erasure in report.erasures.items():
        typer.echo(f"Erased in #{number}: {_what_went(erasure)}")
    if report.erasures:
        typer.echo("Any words or name left in those entries are proved only from the erasure on.")
    for hash in includes or ():
        typer.echo(f"Includes: {hash}")
        if erased := report.unproved.get(hash):
            typer.echo(
                f"That hash proves nothing up to entry #{erased}, which has been erased. Keep the "
                "hash of play instead, which no erasure weakens."
            )


def _what_went(erasure: WordsErased) -> str:
    def listed(numbers: Sequence[int]) -> str:
        named = ", ".join(f"#{number}" for number in numbers[:MOST_NAMED])
        more = len(numbers[MOST_NAMED:])
        return f"{named} and {more} more entries" if more else named

    unsigned = sorted(set(map(int, erasure.remains)).difference(erasure.erased))
    name = f"a member's name in {listed(unsigned)}" if unsigned else "a member's name"
    words = f"words in {listed(erasure.erased)}"
    return "; ".join([name] * bool(erasure.member) + [words] * bool(erasure.erased))


@cli.command()
def delete(campaign: Annotated[str, typer.Argument(help="Its id or its name.")]) -> None:
    """Delete a closed campaign for ever, with its members, secrets, webhooks and reports."""
    from api.followers.scrubber import Scrubber  # The other commands start faster without it.

    settings = read_settings()
    with closing(open_diary(settings)) as diary:
        view = _find(diary, campaign)
        named = f"{view.state.name} ({view.id})"
        if view.state.closed and sys.stdin.isatty():
            typer.confirm(f"Delete {named}? This cannot be undone.", abort=True)
        delete_campaign(diary, view.id, ADMIN)
        typer.echo(f"Deleted {named}.")
        with diary.database.lead() as is_held:
            if is_held():  # Otherwise a server has the lead, and does this.
                Scrubber(diary, reports_url(settings, diary)).scrub_now()


@cli.command()
def rebuild(
    only_reports: Annotated[
        bool, typer.Option("--reports", help="Only the reports, which is quicker.")
    ] = False,
) -> None:
    """Throw away all that is derived, the reports too, and work it out again from the events."""
    from api.followers import reports  # The other commands start faster without it.

    settings = read_settings()
    with closing(open_diary(settings)) as diary:
        ids = sound = diary.campaigns()
        if not only_reports:  # These come first, and are done even if the reports cannot be.
            sound = [id for id in ids if _rebuilt(diary, id, diary.rebuild, tell=True)]
        with reports.rebuilding(diary, reports_url(settings, diary)) as rewrite:
            sound = [id for id in sound if _rebuilt(diary, id, rewrite, tell=only_reports)]
    if not ids:
        typer.echo("There is no campaign to rebuild.")
    raise typer.Exit(0 if sound == ids else 1)


def _rebuilt(diary: Diary, id: str, job: Callable[[str], object], *, tell: bool) -> bool:
    try:
        job(id)
        if tell:
            view = diary.open(id)
            typer.echo(f"Rebuilt {view.state.name} ({id}): {view.head} entries.")
    except Damaged as damage:
        typer.echo(f"wardiary: {id}: {damage}", err=True)
        return False
    return True


@cli.command()
def backup(path: Annotated[Path, typer.Argument(help="The SQLite file to make.")]) -> None:
    """Copy the whole database to a new file. The server may go on running."""
    campaigns = back_up(database_url(read_settings()), path)
    typer.echo(f"Campaigns backed up to {path}: {campaigns}")


@cli.command("restore")
def restore_(
    path: Annotated[Path, typer.Argument(help="A backup.")], keep_links: KeepLinks = False
) -> None:
    """Load a backup into an empty database of either kind, with new dice keys."""
    restore(path, database_url(read_settings()), keep_links=keep_links)
    typer.echo(f"Restored {path}.")
    _renew_keys()


@cli.command()
def rotate_keys(keep_links: KeepLinks = False) -> None:
    """The step after pg_restore or a file copy: new dice keys, and links wait for the admin."""
    erase_keys(database_url(read_settings()), keep_links=keep_links)
    _renew_keys()


def _renew_keys() -> None:
    with closing(open_diary(read_settings())) as diary:
        renewed, waiting = renew_keys(diary)
        links = count_waiting(diary)
    typer.echo(f"Campaigns with a new dice key: {len(renewed)}")
    if links:
        typer.echo(f"Links that wait to be let back in, at /club/links: {links}")
    for id, damage in waiting.items():
        typer.echo(f"wardiary: {id} gets its new key once it is mended: {damage}", err=True)
    raise typer.Exit(1 if waiting else 0)


def _find(diary: Diary, wanted: str) -> View:
    ids = diary.campaigns()
    if wanted.lower() in ids:
        return diary.open(wanted.lower())
    names = {}
    for id in ids:
        with suppress(Damaged):
            names[id] = diary.open(id).state.name
    matching = [id for id, name in names.items() if normalise(name) == normalise(wanted)]
    if len(matching) > 1:
        raise Invalid(
            "ambiguous-name",
            'Several campaigns are called "{name}". Give one of their ids: {ids}.',
            name=excerpt(wanted),
            ids=", ".join(matching),
        )
    if not matching:
        raise Missing(
            "not-found",
            'No campaign has the id or name "{name}". This database holds: {known}.',
            name=excerpt(wanted),
            known=", ".join(f"{name} ({id})" for id, name in names.items()) or "none",
        )
    return diary.open(matching[0])


@contextmanager
def _seekable(path: Path) -> Iterator[BinaryIO]:
    """An export is read twice, so one that comes down a pipe is set aside first."""
    with sys.stdin.buffer if str(path) == "-" else path.open("rb") as source:
        if source.seekable():
            yield source
            return
        with TemporaryFile() as copy:
            shutil.copyfileobj(source, copy)
            copy.seek(0)
            yield copy
