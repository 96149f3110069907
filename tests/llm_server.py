"""An OpenAI-compatible server on loopback that injects faults. It has no model behind it.

python -m tests.llm_server SECONDS prints its address, and answers each request after that long.
"""

import json
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-9fQ2xLr7Vb4Zk1Wm8Tc"
MODEL = "tone-1"
TOKENS_IN, TOKENS_OUT = 100, 5


@dataclass
class Answer:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    hangs_up: bool = False


def says(content, *, finish_reason="stop", logprobs=None, usage=None, delay=0, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}}
    choice |= {"finish_reason": finish_reason, "logprobs": logprobs and {"content": logprobs}}
    if usage is None:
        usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT}
    return Answer({"model": f"{MODEL}-0613", "choices": [choice], "usage": usage}, delay=delay)


def error(status, message="Something is wrong.", headers=None, **details):
    return Answer({"error": {"message": message, **details}}, status, headers or {})


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    at: float = field(default_factory=time.monotonic)

    @property
    def text(self):
        return self.body["messages"][-1]["content"].split("<text>\n")[-1].removesuffix("\n</text>")


def by_keyword(request):
    words = request.text.split()
    name = "Positive" if "good" in words else "Negative" if "bad" in words else "Neutral"
    return says(json.dumps({"category": name}) if "response_format" in request.body else name)


class LlmServer(ThreadingHTTPServer):
    """It gives the answers in `script` first. Then `rule` may give one for a request."""

    request_queue_size = 256

    def __init__(self, delay=0.0, key=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.delay, self.key = delay, key
        self.script, self.rule = deque(), lambda request: None
        self.requests, self.in_flight, self.most_in_flight = [], 0, 0
        self.lock, self.closing = threading.Lock(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def texts(self):
        return [request.text for request in self.requests if request.body]

    def answer(self, request):
        with self.lock:
            self.requests.append(request)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
            answer = self._choose(request)
        self.closing.wait(self.delay + answer.delay)
        with self.lock:
            self.in_flight -= 1
        return answer

    def _choose(self, request):
        given = request.headers.get("authorization", "")
        if self.key and given != f"Bearer {self.key}":
            return error(401, f"Incorrect API key provided: {given}", code="invalid_api_key")
        if self.script:
            return self.script.popleft()
        if request.path == "/v1/models":
            return Answer({"data": [{"id": MODEL}]})
        if request.path == "/v1/chat/completions":
            return self.rule(request) or by_keyword(request)
        return error(404, "Not found")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # the client timed out, or was killed
            super().handle()

    def respond(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.answer(Request(self.path, headers, json.loads(sent or "{}")))
        if answer.hangs_up:
            self.close_connection = True
            return
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        for name, value in (usual | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = respond  # noqa: N815

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    with LlmServer(float(sys.argv[1])) as server:
        print(server.url, flush=True)
        sys.stdin.read()
        times = [request.at for request in server.requests]
        print(len(times), max(times) - min(times) + server.delay, server.most_in_flight)
