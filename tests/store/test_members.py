"""Members and their tokens."""

from concurrent.futures import ThreadPoolExecutor
from uuid import UUID, uuid4

import pytest

from domain.base.refusals import Conflict, Invalid, Missing, Unidentified
from domain.model.access import Actor
from store.application import Diary, Receipt, campaign_of
from tests.store.play import Game


def test_changes_to_a_member_hold_at_once_in_another_process(any_game, database_url):
    members, id = any_game.diary.members, any_game.id
    dana, token = members.add(id, "דנה", "player", ["ada", "ada"])
    assert campaign_of(token) == id
    with Diary(database_url) as other:
        actor, view = other.admit(token, id)
        assert (actor, view.head) == (Actor("דנה", "player", dana.id, ("ada",)), 3)
        members.change(id, dana.id, role="gm", characters=[])
        assert other.admit(token, id)[0] == Actor("דנה", "gm", dana.id, ())
        _, renewed = members.renew(id, dana.id)
        with pytest.raises(Unidentified):
            other.admit(token, id)
        assert other.admit(renewed, id)[0].role == "gm"
        members.revoke(id, dana.id)
        with pytest.raises(Unidentified):
            other.admit(renewed, id)
        assert other.members.list(id) == []
    with pytest.raises(Missing):
        members.renew(id, dana.id)


def test_a_token_opens_its_own_campaign_only(game):
    other = Game(game.diary)
    _, token = game.diary.members.add(game.id, "Dana", "gm")
    for id in (other.id, str(uuid4()), "siwa"):
        with pytest.raises(Missing):
            game.diary.admit(token, id)
    moved = UUID(other.id).hex + token[32:]
    for wrong in ("", "\ud800", token[:-1], moved, uuid4().hex + token[32:]):
        with pytest.raises(Unidentified):
            game.diary.admit(wrong, other.id)


def test_a_member_has_a_members_role_and_heroes_who_exist(game):
    for role, heroes in (("admin", []), ("player", ["eve"])):
        with pytest.raises(Invalid):
            game.diary.members.add(game.id, "Dana", role, heroes)
    assert game.diary.members.list(game.id) == []


def test_a_token_is_shown_once_and_never_stored(game, tmp_path):
    adding = (game.id, "Dana", "player", [], Receipt("1", "a"))
    _, token = game.diary.members.add(*adding)
    with pytest.raises(Conflict) as refusal:
        game.diary.members.add(*adding)
    assert refusal.value.problem == "token-already-shown"
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("wardiary.sqlite*"))
    assert stored.count(b"Dana")
    assert token[33:].encode() not in stored


def test_members_added_at_once_are_all_kept(any_game):
    members, names = any_game.diary.members, list("abcdefgh")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: members.add(any_game.id, name, "viewer"), names))
    assert sorted(member.name for member in members.list(any_game.id)) == names
