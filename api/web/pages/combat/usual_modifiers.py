"""The usual modifiers, which a form adds with a tap."""

from domain.model.definitions import UsualModifier
from projections.base.translator import Translator
from projections.roster.rulebook import usual_name


def as_given(usual: UsualModifier, translator: Translator) -> dict[str, object]:
    """The modifier as a command takes it, with its reason in the reader's language."""
    given: dict[str, object] = {"value": usual.value, "reason": usual_name(usual, translator)}
    return given | {"tactic": usual.tactic} if usual.tactic else given
