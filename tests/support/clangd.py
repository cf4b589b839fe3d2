"""A small client of the real clangd, which asks what an editor would."""

import itertools
import json
import subprocess
import time


class Clangd:
    def __init__(self):
        # A reply that never comes must fail the test.
        command = [
            "timeout",
            "120",
            "clangd",
            "--background-index=false",
            "--enable-config=false",
            "--limit-results=0",
            "--log=error",
        ]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._versions = itertools.count(1)
        self._ask("initialize", {"capabilities": {}})

    def errors(self, path, text=None):
        """Each as its line and message. `text` is what the editor holds, if that is not saved. It must be new."""
        version = next(self._versions)
        document = {"uri": path.as_uri(), "languageId": "cpp", "version": version, "text": text or path.read_text()}
        self._send(method="textDocument/didOpen", params={"textDocument": document})
        while True:
            report = self._receive().get("params", {})
            if "diagnostics" in report and report.get("version") == version:
                found = [each for each in report["diagnostics"] if each["severity"] == 1]
                return [(each["range"]["start"]["line"] + 1, each["message"]) for each in found]

    def not_offered(self, names, path, typed, before):
        """Those of `names` that are no completions, once `typed` has been put in front of the text `before`."""
        head, found, tail = path.read_text().partition(before)
        self.errors(path, head + typed + found + tail)
        lines = (head + typed).split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1])}
        where = {"textDocument": {"uri": path.as_uri()}, "position": position}
        for _ in range(40):  # recent versions index the headers only after they have reported
            offered = {item["filterText"] for item in self._ask("textDocument/completion", where)["items"]}
            if names <= offered:
                break
            time.sleep(0.5)
        return names - offered

    def _ask(self, method, params):
        self._send(id=method, method=method, params=params)
        while (answer := self._receive()).get("id") != method:
            pass
        return answer["result"]

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self):
        length = int(self.process.stdout.readline().removeprefix(b"Content-Length:"))
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))
