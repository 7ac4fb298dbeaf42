"""Reading what a bonus is to, be it an edge's, a condition's or a sheet's own."""

from pydantic import TypeAdapter, ValidationError

from domain.base.inputs import Name
from domain.base.refusals import Invalid
from domain.base.text import Vocabulary, normalise, unknown
from domain.model.definitions import BONUSES_TO, Bonus
from domain.model.traits import TRAITS, trait_key

_KINDS = Vocabulary(dict.fromkeys(BONUSES_TO, ()))
_NAME = TypeAdapter[str](Name)


def read_bonus(bonus: Bonus) -> Bonus:
    """A word that is neither a kind of roll nor near one is a trait of the table's own."""
    if not bonus.value:
        raise Invalid("invalid", "Give a number other than 0.").about("value")
    if to := _KINDS.find(bonus.to) or TRAITS.find(bonus.to):
        return Bonus(to=to, value=bonus.value)
    try:
        if normalise(bonus.to) and not _KINDS.nearest(bonus.to):
            return Bonus(to=trait_key(_NAME.validate_python(bonus.to)), value=bonus.value)
    except ValidationError:
        pass
    raise unknown("unknown-name", bonus.to, _KINDS).about("to")
