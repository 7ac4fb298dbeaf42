"""Webhooks across `kill -9`, with two servers on one database."""

from tests.api.followers.receivers import SECRET_PATH, Receiver
from tests.faults.servers import Server, until

LOOPBACK = {"WARDIARY_WEBHOOK_HOSTS": "127.0.0.1"}


def test_another_server_takes_over_in_order_from_one_that_is_killed(database_url, tmp_path):
    with (
        Receiver(204, 204, "hang") as bot,
        Server(database_url, tmp_path, settings=LOOPBACK) as leader,
    ):
        campaign = (
            "/api/v1/campaigns/" + leader.post("/api/v1/campaigns", {"name": "Siwa"}).json()["id"]
        )
        hook = leader.post(f"{campaign}/webhooks", {"url": bot.url}).json()
        leader.post(f"{campaign}/notes", {"text": "First."}).json()
        bot.wait_for(1)
        with Server(database_url, tmp_path, settings=LOOPBACK) as other:
            for server in (other, leader) * 3:
                server.post(f"{campaign}/notes", {"text": "More."}).json()
            bot.wait_for(3)
            leader.kill()
            other.post(f"{campaign}/notes", {"text": "Last."}).json()
            health = f"{campaign}/webhooks/{hook['id']}"
            until(lambda: other.get(health).json()["delivered"] == 9)
            log = leader.log + other.log

    # Entry 3 comes again too, unless its place had been saved.
    assert bot.numbers in ([2, 3, 4, *range(again, 10)] for again in (3, 4))
    assert len({(got.headers["webhook-id"], got.body) for got in bot.got}) == 8
    assert SECRET_PATH not in log
    assert hook["secret"] not in log
