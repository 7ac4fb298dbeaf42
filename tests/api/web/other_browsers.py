"""Firefox and WebKit as Debian ships them, which Playwright cannot drive.

Both speak WebDriver's commands: WebKit over HTTP, and Firefox over its own Marionette socket.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2
import pytest

PATIENCE = 60  # seconds
FIREFOX_PREFERENCES = {
    "ui.primaryPointerCapabilities": 1,  # A finger.
    "dom.w3c_touch_events.enabled": 1,
    # It asks no other machine for anything: whatever is not for loopback goes to a closed port.
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": 9,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": 9,
    "network.proxy.failover_direct": False,
}


def until(found, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := found()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.05)
    return value


class Browser:
    """`send` takes a command by both of its names. `pointer` is "touch" or "mouse"."""

    def __init__(self, send, pointer):
        self._send, self._pointer = send, pointer

    def goto(self, url):
        self._send("Navigate", "url", url=url)

    def evaluate(self, expression):
        return self._send("ExecuteScript", "execute/sync", script=f"return {expression}", args=[])

    def wait_for(self, expression):
        def holds():
            with suppress(LookupError):  # The page is being left.
                return self.evaluate(expression)

        return until(holds, expression)

    def tap(self, selector, times=1):
        """In the middle of what is drawn there, with 80 ms between taps."""
        found = f"document.querySelector({json.dumps(selector)})"
        box = self.wait_for(
            f"{found}?.checkVisibility() && {found}.getBoundingClientRect().toJSON()"
        )
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        moves = [{"type": "pointerMove", "x": x, "y": y}, *press, {"type": "pause", "duration": 80}]
        finger = {"type": "pointer", "id": "one", "parameters": {"pointerType": self._pointer}}
        self._send("PerformActions", "actions", actions=[finger | {"actions": moves * times}])


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def _connected(port):
    with suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port), PATIENCE)


@contextmanager
def _running(command, folder, packages, **environment):
    if not all(shutil.which(word) for word in packages):
        pytest.skip(f"Install the browser: apt install {' '.join(packages.values())}")
    with subprocess.Popen(
        command,
        env=os.environ | {"HOME": str(folder)} | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(folder):
    port = _free_port()
    preferences = FIREFOX_PREFERENCES | {"marionette.port": port}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--profile", str(folder)]
    with (
        _running(command, folder, {"firefox-esr": "firefox-esr"}),
        until(lambda: _connected(port), "Firefox") as connection,
        connection.makefile("rwb") as line,
    ):

        def receive():
            return json.loads(line.read(int(b"".join(iter(lambda: line.read(1), b":")))))

        def send(name, _path, **given):
            message = json.dumps([0, 1, f"WebDriver:{name}", given]).encode()
            line.write(b"%d:%s" % (len(message), message))
            line.flush()
            *_, error, answer = receive()
            if error:
                raise LookupError(error)
            return answer.get("value")

        receive()  # Its greeting.
        send("NewSession", None)
        send("SetWindowRect", None, width=500, height=800)
        yield Browser(send, "touch")


@contextmanager
def webkit(folder):
    """Its driver has no touches."""
    port = _free_port()
    command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x1024x24"]
    command += ["WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"]
    packages = {"WebKitWebDriver": "webkit2gtk-driver", "xvfb-run": "xvfb", "xauth": "xauth"}
    with (
        _running(command, folder, packages),
        until(lambda: _connected(port), "WebKit"),
        httpx2.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False
        ) as http,
    ):

        def post(path, **given):
            answer = http.post(path, json=given)
            if answer.is_error:
                raise LookupError(answer.text)
            return answer.json()["value"]

        session = f"/session/{post('/session', capabilities={})['sessionId']}"
        try:
            post(f"{session}/window/rect", width=500, height=800)
            yield Browser(lambda _name, path, **given: post(f"{session}/{path}", **given), "mouse")
        finally:
            http.delete(session)
