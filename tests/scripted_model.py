"""An OpenAI-compatible server on loopback that gives the replies which a test lines up."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-scripted-0123456789"


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    hangs: bool = False


def says(content, finish_reason="stop", prompt_tokens=900, **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    return Reply({"choices": [choice], "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 7}})


def writes(code, changes=(), bugs=()):
    """A change is a technique, two lines and a reason. A bug is a line and a reason."""
    listed = {
        "changes": [dict(zip(("technique", "first_line", "last_line", "why"), each, strict=True)) for each in changes],
        "bugs": [{"first_line": line, "last_line": line, "why": why} for line, why in bugs],
    }
    account = f"```json\n{json.dumps(listed)}\n```\n" if changes or bugs else ""
    return says(f"Here it is:\n\n```\n{code}```\n\n{account}It is shorter now.")


def approves():
    return says("Nothing to change.")


def finds(*techniques):
    found = [{"technique": name, "first_line": 2, "last_line": 3, "why": "It adds nothing."} for name in techniques]
    return says(json.dumps({"findings": found}))


def fails(status, message="no", headers=None, **error):
    return Reply({"error": {"message": message, **error}}, status, headers or {})


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies = []
        self.requests = []
        self.keys = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.keys.append(self.headers["Authorization"].removeprefix("Bearer "))
        listed = [{"id": name, "object": "model"} for name in ("nomic-embed-text:latest", "listed-model")]
        self._send(Reply({"object": "list", "data": listed}))

    def do_POST(self):
        self.server.keys.append(self.headers["Authorization"].removeprefix("Bearer "))
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply = self.server.replies.pop(0) if self.server.replies else fails(418, "the script has run out")
        if reply.hangs:
            self.server.closing.wait()
        else:
            self._send(reply)

    def log_message(self, *_):
        pass

    def _send(self, reply):
        is_text = isinstance(reply.body, str)
        body = (reply.body if is_text else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "text/html" if is_text else "application/json", **reply.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
