"""Why a request was turned down. A refused command records nothing."""

from typing import Any, Self


class Refusal(Exception):
    """A stable `problem` code, and a sentence that says what to do.

    The sentence stays a template with `{named}` gaps until it is shown, so that it can be
    translated. Pass it as a literal, and users' text only as `values`.
    """

    def __init__(self, problem: str, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values))
        self.problem = problem
        self.template = template
        self.values = values
        self.facts: dict[str, Any] = {}

    def adding(self, **facts: Any) -> Self:
        """Attach fields for programs, such as the entries that would fall."""
        self.facts |= facts
        return self


class Unidentified(Refusal):
    """No valid token came with the request."""


class Forbidden(Refusal):
    """This is not the caller's to do."""


class Missing(Refusal):
    """The thing addressed does not exist."""


class Conflict(Refusal):
    """The rules or the state of the campaign forbid it."""


class Stale(Refusal):
    """Something has happened since the caller last looked."""


class TooLarge(Refusal):
    """The request is past a stated limit of size."""


class Invalid(Refusal):
    """The request is malformed, or names something unknown."""


class TooMany(Refusal):
    """The caller has asked too often, or holds too much open."""


class Unavailable(Refusal):
    """The database is away; the same request may succeed later."""


class Damaged(Refusal):
    """What is stored cannot be read."""
