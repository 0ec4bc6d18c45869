"""Headless Chromium, driven over its DevTools pipe: no port, and no package to install."""

import base64
import json
import os
import shutil
import subprocess

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"),
    *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"),
]
KEYS = {"Tab": (9, ""), "Enter": (13, "\r"), "/": (191, "/")}


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class Browser:
    def __init__(self, program, profile):
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        # Chromium reads commands from descriptor 3, and answers on 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh"]
        self.process = subprocess.Popen(
            [*shell, program, *FLAGS, *as_root, f"--user-data-dir={profile}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.events, self._unread, self._session = [], b"", {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()  # It quits when its pipe closes.

    def call(self, method, **params):
        command = {"id": 1, "method": method, "params": params, **self._session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self._read()):
            continue
        assert "error" not in message, message
        return message["result"]

    def open(self, path, width=1100, height=800, dark=False, address=""):
        self._navigate("about:blank")
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        self.call("Emulation.setDeviceMetricsOverride", **screen)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])
        self._navigate(path.as_uri() + address)

    def reload(self):
        self.events.clear()
        self.call("Page.reload")
        self._wait_for("Page.loadEventFired")

    def back(self):
        self.events[:] = [e for e in self.events if "avigated" not in e["method"]]
        history = self.call("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] - 1]
        self.call("Page.navigateToHistoryEntry", entryId=entry["id"])
        self._wait_for("Page.navigatedWithinDocument", "Page.frameNavigated")
        while self.value("document.readyState") != "complete":
            continue

    def leave(self):
        self._navigate("about:blank")

    def value(self, expression):
        """Its value, once the page has handled what it set off and has drawn the result."""
        drawn = "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, value)))"
        answer = self.call(
            "Runtime.evaluate",
            expression=f"((value) => {drawn})({expression})",
            returnByValue=True,
            awaitPromise=True,
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        """The text of each visible element that matches."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.filter((e) => e.checkVisibility()).map((e) => e.innerText)")

    def click(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        self.value(f"{found}.filter((e) => e.checkVisibility()).forEach((e) => e.click())")

    def fill(self, field_id, text):
        field = (
            f"Object.assign(document.getElementById('{field_id}'), {{value: {json.dumps(text)}}})"
        )
        self.value(f"{field}.dispatchEvent(new Event('input', {{bubbles: true}}))")

    def press(self, *keys):
        for key in keys:
            code, text = KEYS[key]
            for kind in ("keyDown", "keyUp"):
                stroke = {"key": key, "text": text, "windowsVirtualKeyCode": code}
                self.call("Input.dispatchKeyEvent", type=kind, **stroke)
        self.value("0")

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def noted(self, *methods):
        """The events of these kinds since the page was opened."""
        return [event["params"] for event in self.events if event["method"] in methods]

    def _navigate(self, url):
        self.events.clear()
        self.call("Page.navigate", url=url)
        self._wait_for("Page.loadEventFired")

    def _wait_for(self, *methods):
        while not self.noted(*methods):
            self._read()

    def _read(self):
        while b"\0" not in self._unread:
            chunk = self.process.stdout.read1()
            assert chunk, "Chromium has quit"
            self._unread += chunk
        line, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(line)
        if "method" in message:
            self.events.append(message)
        return message
