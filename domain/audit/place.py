"""A place in an export, and the refusals that name one."""

from typing import NamedTuple

from domain.base.refusals import Invalid


class PlaceInFile(NamedTuple):
    """Where in the file something is wrong. `entry` is the one that belongs on that line."""

    line: int
    entry: int

    def invalid(self, problem: str, template: str, /, **values: object) -> Invalid:
        """The place fills the sentence's `line` and `entry` gaps, and is given to programs too."""
        return Invalid(problem, template, **values, **self._asdict()).adding(**self._asdict())

    def impossible(self, field: str) -> Invalid:
        return self.invalid(
            "bad-export",
            "Line {line}: entry #{entry} makes no sense after the entries before it: see {field}. "
            "Export the campaign again.",
            field=repr(field[:100]),
        )

    def malformed(self, field: str) -> Invalid:
        return self.invalid(
            "bad-export",
            "Line {line} (entry #{entry}) is not as Wardiary writes it: see {field}. Export "
            "the campaign again.",
            field=repr(field[:100]),
        )
