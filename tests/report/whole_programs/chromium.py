"""Drives headless Chromium through its DevTools pipe, with nothing but Python's standard library."""

import base64
import json
import os
import select
import subprocess
import tempfile
import time
from pathlib import Path

PATIENCE_SECONDS = 60


class Chromium:
    """One page. `errors` gathers what its console would show in red, and `requests` every address it loads."""

    def __init__(self, program):
        self.errors = []
        self.requests = []
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._unread = b""
        self._calls = 0
        self._loads = 0
        self._session = None
        flags = [
            "--headless",
            "--remote-debugging-pipe",
            f"--user-data-dir={self._profile.name}",
            "--no-sandbox",  # which containers cannot provide; it opens only our own files
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--hide-scrollbars",
        ]
        # Chromium reads commands from descriptor 3 and answers on 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.set_screen()

    def close(self):
        self._session = None
        self._send("Browser.close", {})
        self._process.communicate(timeout=PATIENCE_SECONDS)
        self._profile.cleanup()

    def call(self, method, **parameters):
        number = self._send(method, parameters)
        while (reply := self._receive()).get("id") != number:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']['message']}")
        return reply["result"]

    def evaluate(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{script}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def open(self, path, view=""):
        """Returns the seconds until the page was painted."""
        self._load("about:blank")
        start = time.monotonic()
        self._load(Path(path).resolve().as_uri() + view)
        self.settle()
        return time.monotonic() - start

    def wait_for_load(self):
        before = self._loads
        while self._loads == before:
            self._receive()

    def settle(self):
        self.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def set_screen(self, width=1280, height=900, dark=False, scale=1):
        screen = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **screen)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])

    def texts(self, selector):
        matches = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{matches}.map(each => each.textContent)")

    def click(self, selector, text="", across=0.5, down=0.5):
        """Clicks with the mouse, within the first match of `selector` whose text begins with `text`."""
        x, y = self.evaluate(
            f"""{{
              const target = [...document.querySelectorAll({json.dumps(selector)})]
                .find(each => each.textContent.startsWith({json.dumps(text)}));
              target.scrollIntoView({{block: 'center', inline: 'center'}});
              const box = target.getClientRects()[0];
              [box.x + {across} * box.width, box.y + {down} * box.height];
            }}"""
        )
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.settle()

    def press(self, key):
        code, text = {"Tab": (9, ""), "Enter": (13, "\r"), "Escape": (27, "")}[key]
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, text=text)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)
        self.settle()

    def save_picture(self, path, most_height=2000):
        width, height = self.evaluate("[innerWidth, document.body.offsetHeight]")
        clip = {"x": 0, "y": 0, "width": width, "height": min(height, most_height), "scale": 1}
        picture = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        Path(path).write_bytes(base64.b64decode(picture["data"]))

    def _load(self, url):
        before = self._loads
        self.call("Page.navigate", url=url)
        if self._loads == before:
            self.wait_for_load()

    def _send(self, method, parameters):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": parameters}
        if self._session:
            message["sessionId"] = self._session
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        return self._calls

    def _receive(self):
        while b"\0" not in self._unread:
            ready, _, _ = select.select([self._process.stdout], [], [], PATIENCE_SECONDS)
            more = os.read(self._process.stdout.fileno(), 1 << 20) if ready else b""
            if not more:
                raise RuntimeError("Chromium has stopped answering")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        self._note_event(message.get("method"), message.get("params"))
        return message

    def _note_event(self, event, details):
        if event == "Page.loadEventFired":
            self._loads += 1
        elif event == "Network.requestWillBeSent":
            self.requests.append(details["request"]["url"])
        elif event == "Runtime.exceptionThrown":
            self.errors.append(details["exceptionDetails"]["exception"].get("description"))
        elif event == "Runtime.consoleAPICalled" and details["type"] == "error":
            self.errors.append(details["args"])
        elif event == "Log.entryAdded" and details["entry"]["level"] == "error":
            self.errors.append(details["entry"]["text"])
