"""The usual modifiers, which a form adds with a tap."""

from domain.model.definitions import UsualModifier
from projections.base.rule_names import usual_name
from projections.base.translator import Translator


def as_given(usual: UsualModifier, translator: Translator) -> dict[str, object]:
    """The modifier as a command takes it, with its reason in the reader's language."""
    reason = usual_name(usual.id, usual.name, translator)
    given: dict[str, object] = {"value": usual.value, "reason": reason}
    return given | {"tactic": usual.tactic} if usual.tactic else given
