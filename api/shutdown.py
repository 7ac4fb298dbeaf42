"""Hearing that the server is to stop, which uvicorn tells an app only once its answers end."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def when_told_to_stop(wind_up: Callable[[], None]) -> Iterator[None]:
    """Call `wind_up` on the event loop at SIGTERM or Ctrl-C, and pass the signal on to uvicorn."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Signals are then the business of the program that runs the server.
        return
    loop = asyncio.get_running_loop()
    before = {
        number: heeding
        for number in (signal.SIGINT, signal.SIGTERM)
        if callable(heeding := signal.getsignal(number))
    }

    def heed(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(wind_up)
        before[signal.Signals(number)](number, frame)

    for number in before:
        signal.signal(number, heed)
    try:
        yield
    finally:
        for number, heeding in before.items():
            signal.signal(number, heeding)
