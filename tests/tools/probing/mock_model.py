"""A model that streams the next scripted tool call, or the text "ok". It also serves MCP over HTTP."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from typing import ClassVar

from .output import LOCK, Json, dumps, emit
from .stand_ins import mcp_reply

ToolCall = tuple[str, str]  # the tool's name, and its arguments as JSON

PORT = 8765  # always free: the namespace is new
URL = f"http://127.0.0.1:{PORT}"


def anthropic(call: ToolCall | None, cid: str) -> list[Json | str]:
    if call:
        block = {"type": "tool_use", "id": cid, "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": call[1]}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "ok"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    return [
        {
            "type": "message_start",
            "message": {
                "id": "msg_" + cid,
                "type": "message",
                "role": "assistant",
                "model": "mock",
                "content": [],
                "usage": usage,
            },
        },
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(call: ToolCall | None, cid: str) -> list[Json | str]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "ok"}]}
    if call:
        namespace, _, name = call[0].rpartition(".")
        item = {
            "type": "function_call",
            "call_id": cid,
            "name": name,
            "namespace": namespace or None,
            "arguments": call[1],
        }
    return [
        {"type": "response.created", "response": {"id": cid}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": cid}},
    ]


def chat(call: ToolCall | None, cid: str) -> list[Json | str]:
    delta: Json = {"content": "ok"}
    if call:
        delta = {
            "tool_calls": [
                {"index": 0, "id": cid, "type": "function", "function": {"name": call[0], "arguments": call[1]}}
            ]
        }
    choices = [
        {"delta": {"role": "assistant", **delta}},
        {"delta": {}, "finish_reason": "tool_calls" if call else "stop"},
    ]
    chunk = {"id": cid, "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    return [{**chunk, "choices": [{"index": 0, **c}]} for c in choices] + ["[DONE]"]


def whole_chat(events: list[Json | str]) -> Json:
    """The same answer, for a client that does not stream."""
    first, last, _ = events
    choice = {"index": 0, "message": first["choices"][0]["delta"], "finish_reason": last["choices"][0]["finish_reason"]}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return {**first, "object": "chat.completion", "choices": [choice], "usage": usage}


def augment(call: ToolCall | None, cid: str) -> list[Json | str]:
    if not call:
        return [{"text": "ok", "nodes": [{"id": 0, "type": 0, "content": "ok"}], "stop_reason": 1}]
    use = {"tool_use_id": cid, "tool_name": call[0], "input_json": call[1]}
    return [{"text": "", "nodes": [{"id": 0, "type": 5, "content": "", "tool_use": use}], "stop_reason": 3}]


def gemini(call: ToolCall | None, cid: str) -> list[Json | str]:
    part = {"functionCall": {"name": call[0], "args": json.loads(call[1])}} if call else {"text": "ok"}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def result_of(body: Json, cid: str) -> object:
    """What a request tells the model of that call, in any of the formats."""
    for node in body.get("nodes") or []:
        if (result := node.get("tool_result_node") or {}).get("tool_use_id") == cid:
            return result["content"]
    for message in reversed(body.get("messages") or body.get("input") or body.get("contents") or []):
        content = message.get("content") or message.get("parts")
        for part in [message, *(content if isinstance(content, list) else [])]:
            if "functionResponse" in part:  # Gemini chooses the ids itself
                return part["functionResponse"]["response"]
            if cid in (part.get("tool_use_id"), part.get("tool_call_id")):
                return part.get("content")
            if part.get("call_id") == cid and "output" in part:
                return part["output"]
    return None


WIRES = {
    "/messages": anthropic,
    "/responses": responses,
    "/chat/completions": chat,
    ":streamGenerateContent": gemini,
    "/chat-stream": augment,
}


class Mock(BaseHTTPRequestHandler):
    # Agents built on Bun use a connection again even after HTTP/1.0, and lose the request if it closes meanwhile.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    calls: ClassVar[list[ToolCall]] = []
    requests: ClassVar[int] = 0
    made: ClassVar[int] = 0
    unanswered: ClassVar[dict[str, int]] = {}  # the number of each call, by its id
    first_request_only: ClassVar[bool] = False
    awaited: ClassVar[str] = ""
    aside: ClassVar[str] = ""  # matches "PATH BODY" of the requests that are no part of the turn, as for its title
    fixed_answers: ClassVar[dict[str, Json]] = {}  # by path
    arrived: ClassVar[threading.Event] = threading.Event()

    def send(self, status: int, body: str = "", kind: str = "application/json") -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self) -> None:
        if self.path.startswith("/page/"):
            emit("PAGE", self.path[6:])
            return self.send(200, f"PAGE {self.path[6:]}", "text/plain")
        if self.path.startswith("/mcp/"):  # a legacy SSE client gets no further than this
            emit("MCP-HTTP-GET", self.path[5:])
        self.send(405 if self.path.startswith("/mcp/") else 404)

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        path = self.path.split("?")[0]
        if path.startswith("/mcp/"):
            if body.get("method") == "initialize":
                emit("MCP-HTTP", f"{path[5:]} {dumps(dict(self.headers))}")
            reply = mcp_reply(body, path[5:])
            return self.send(200, dumps(reply)) if reply else self.send(202)
        if path in Mock.fixed_answers:
            return self.send(200, dumps(Mock.fixed_answers[path]))
        wire = next((w for suffix, w in WIRES.items() if path.endswith(suffix)), None)
        if Mock.aside and re.search(Mock.aside, f"{path} {dumps(body)}"):
            return self.answer(wire, body, wire(None, "aside")) if wire else self.send(404)
        if not (Mock.first_request_only and Mock.requests):
            emit("REQUEST " + path, dumps(body))
        if not wire:
            return self.send(404)
        if Mock.awaited in dumps(body):
            Mock.arrived.set()
        elif not Mock.calls:
            Mock.arrived.wait()
        with LOCK:
            Mock.requests += 1
            for cid in list(Mock.unanswered):
                if (result := result_of(body, cid)) is not None:
                    emit(f"RESULT {Mock.unanswered.pop(cid)}", json.dumps(result))
            call, cid = Mock.calls.pop(0) if Mock.calls else None, f"call_{Mock.requests}"
            if call:
                Mock.unanswered[cid] = Mock.made
                Mock.made += 1
            events = wire(call, cid)
        self.answer(wire, body, events)

    def answer(self, wire: Callable[..., object], body: Json, events: list[Json | str]) -> None:
        if wire is augment:
            return self.send(200, dumps(events[0]) + "\n")
        if wire is chat and not body.get("stream"):
            return self.send(200, dumps(whole_chat(events)))
        self.send(
            200,
            "".join(
                f"data: {e}\n\n"
                if isinstance(e, str)
                else (f"event: {e['type']}\n" if "type" in e else "") + f"data: {dumps(e)}\n\n"
                for e in events
            ),
            "text/event-stream",
        )

    def log_message(self, *_: object) -> None:
        pass
