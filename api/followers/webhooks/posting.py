"""One try at one address, bounded in time and in what is read."""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import orjson
from standardwebhooks import Webhook as Signer

from api.followers.webhooks.addresses import require_listed
from api.followers.webhooks.messages import Message
from domain.base.refusals import Invalid
from store.webhooks import Fault, Webhook

PATIENCE = 10.0  # Seconds, from looking the host up to the answer's last byte.
LONGEST_ANSWER = 2**16  # Bytes.
LONGEST_WAIT = 86_400.0  # Seconds that a receiver may ask for.


class Outcome(NamedTuple):
    """It has no word of the receiver's or of an exception's, which could repeat the address."""

    fault: Fault | None
    status: int | None = None
    wait: float = 0.0  # Seconds that the receiver asks to be left alone.


class Poster:
    """Making one blocks. It is then for one event loop."""

    def __init__(self, hosts: Collection[str]) -> None:
        import httpx2  # Only now: a server that never posts is spared the memory.

        self._hosts = hosts
        # A transport with no client over it has no redirects, cookies or proxies, and does not
        # log addresses. With no limit of connections, those that hang leave room for the rest.
        self._transport = httpx2.AsyncHTTPTransport(limits=httpx2.Limits(max_connections=None))

    async def aclose(self) -> None:
        await self._transport.aclose()

    async def post(self, hook: Webhook, message: Message) -> Outcome:
        import httpx2

        try:
            require_listed(hook.url, self._hosts)
        except Invalid:
            return Outcome("unlisted")
        response, body = None, b""
        try:
            url = httpx2.URL(hook.url)
            url = url.copy_set_param("wait", "true") if hook.format == "discord" else url
            request = httpx2.Request(
                "POST", url, headers=_headers(hook, message), content=message.body
            )
            async with asyncio.timeout(PATIENCE):
                response = await self._transport.handle_async_request(request)
                async with aclosing(response):
                    async for chunk in response.aiter_raw():
                        if len(body := body + chunk) > LONGEST_ANSWER:
                            break
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
            if response is None:  # Once there is a status, it stands whatever becomes of the rest.
                return Outcome("timeout" if isinstance(error, TimeoutError) else "unreachable")
        status, wait = response.status_code, _wait(response.headers, body)
        if response.is_success:
            return Outcome(None, status, wait)
        return Outcome("redirect" if 300 <= status < 400 else "status", status, wait)


def _headers(hook: Webhook, message: Message) -> dict[str, str]:
    now = datetime.now(UTC)
    return {
        "Content-Type": "application/json",
        "Accept-Encoding": "identity",
        "User-Agent": "Wardiary",
        "webhook-id": message.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(hook.secret).sign(message.id, now, message.body.decode()),
    }


def _wait(headers: Mapping[str, str], body: bytes) -> float:
    """The longest that is asked for, in HTTP's ways or in Discord's."""
    asked, after = [0.0], headers.get("retry-after", "")
    with suppress(ValueError):
        asked.append(float(after))
    with suppress(ValueError, TypeError, OverflowError):
        asked.append((parsedate_to_datetime(after) - datetime.now(UTC)).total_seconds())
    with suppress(ValueError, TypeError, LookupError):
        asked.append(float(orjson.loads(body)["retry_after"]))
    if headers.get("x-ratelimit-remaining") == "0":
        with suppress(ValueError):
            asked.append(float(headers.get("x-ratelimit-reset-after", "")))
    return min(max(asked), LONGEST_WAIT)  # No NaN is ever more than the zero before it.
