"""Headless Chromium, driven as a user would: by the mouse and the keyboard. It speaks DevTools over a pipe."""

import base64
import json
import os
import select
import subprocess

from harness.tools import need

FLAGS = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update".split()
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36}
KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
PATIENCE = 120  # Seconds, after which the browser is taken to have hung.
HELPERS = """
const $ = query => document.querySelector(query);
const $$ = query => [...document.querySelectorAll(query)];
"""


class Browser:
    """One tab. An exception in the page's script fails the next call."""

    def __init__(self, profile):
        flags = [*FLAGS, "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads commands from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", need("chromium"), *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread = b""
        self.calls = 0
        self.events = []
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Page.enable")
        self.call("Runtime.enable")

    def close(self):
        self.process.stdin.close()  # It quits when its pipe does.
        self.process.wait(PATIENCE)
        self.process.stdout.close()

    def _receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium does not answer"
            data = os.read(self.process.stdout.fileno(), 1 << 20)
            assert data, "Chromium has quit"
            self.unread += data
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        assert message.get("method") != "Runtime.exceptionThrown", message
        self.events.append(message.get("method"))
        return message

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self._receive()).get("id") != self.calls:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def _load(self, url):
        self.events.clear()
        self.call("Page.navigate", url=url)
        while "Page.loadEventFired" not in self.events:
            self._receive()

    def open(self, url, width=1400, height=800):
        """Loads the page afresh, even if only the fragment of its address is new."""
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self._load("about:blank")
        self._load(url)

    def evaluate(self, script):
        """The value of a script's last statement. It may use `$` and `$$`, as in the browser's console."""
        expression = f"{{{HELPERS}{script}}}"
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, query):
        return self.evaluate(f"$$({json.dumps(query)}).map(each => each.textContent)")

    def click(self, query, containing=""):
        """Clicks the middle of the first element that matches and has this text."""
        x, y = self.evaluate(f"""
            const element = $$({json.dumps(query)}).find(each => each.textContent.includes({json.dumps(containing)}));
            element.scrollIntoView({{block: "nearest", inline: "nearest"}});
            const box = element.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2]""")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys):
        for key in keys:
            fields = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
            self.call("Input.dispatchKeyEvent", type="keyDown", text="\r" if key == "Enter" else "", **fields)
            self.call("Input.dispatchKeyEvent", type="keyUp", **fields)

    def back(self):
        """Goes back within the page."""
        self.evaluate("new Promise(done => { addEventListener('popstate', () => done()); history.back(); })")

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
