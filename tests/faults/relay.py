"""A TCP relay between a server and the tests' PostgreSQL, which fails when told to."""

import socket
from contextlib import suppress
from threading import Event, Thread


class Relay:
    def __init__(self, port):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._far_port = port
        self._flowing = Event()
        self._cut = None
        self.has_cut = Event()
        self.mend()

    def __enter__(self):
        Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.mend()
        _hang_up(self._listener)
        self._listener.close()

    def cut_after_next_commit(self, *, stay_down):
        self.has_cut.clear()
        self._cut = "for good" if stay_down else "once"

    def fall_silent(self):
        """Hold back every byte, as a broken network does, and deliver it all when mended."""
        self._flowing.clear()

    def mend(self):
        self._down = False
        self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                Thread(target=self._join, args=[self._listener.accept()[0]], daemon=True).start()

    def _join(self, near):
        with (
            near,
            suppress(OSError),
            socket.create_connection(("127.0.0.1", self._far_port)) as far,
        ):
            answers = Thread(target=self._carry, args=(far, near), daemon=True)
            answers.start()
            self._carry(near, far)
            answers.join()

    def _carry(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(65536)) and self._flowing.wait() and not self._down:
                if self._cut and _acknowledges_commit(data):
                    self._down, self._cut = self._cut == "for good", None
                    self.has_cut.set()
                    break
                sink.sendall(data)
        _hang_up(sink)


def _acknowledges_commit(data):
    """Rows were inserted, and the session is ready and outside any transaction."""
    return b"wardiary_insert_events" in data and b"SELECT " in data and data.endswith(b"Z\0\0\0\5I")


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
