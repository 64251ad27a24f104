"""A model on loopback that follows a script, in the APIs of Anthropic, OpenAI and Google.

Each request of an agent's main loop takes one step. Titles, summaries and other side requests take none.
"""

import json
from itertools import count
from typing import NamedTuple

from support.server import QuietHandler


class Call(NamedTuple):
    tool: str
    arguments: dict | str
    namespace: str = ""


class Script:
    def __init__(self, steps):
        """A step is a `Call`, or a text that ends the turn."""
        self.steps, self.requests, self.numbers = list(steps), [], count()

    def next_step(self, body, is_main):
        if not is_main:
            return "<summary>A summary.</summary>"
        self.requests.append(json.dumps(body, ensure_ascii=False))
        return self.steps.pop(0) if self.steps else "Done."


class ModelHandler(QuietHandler):
    def do_GET(self):
        self.reply(404, {"Content-Type": "application/json"}, b"{}")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        script = self.server.script
        name = f"{self.server.server_port}_{next(script.numbers)}"
        if "count" in self.path:
            self._send([{"input_tokens": 100, "totalTokens": 100}], streams=False)
        elif "/messages" in self.path:
            tools = [tool["name"] for tool in body.get("tools", ())]
            is_main = "Bash" in tools and "create a detailed summary" not in json.dumps(body["messages"][-2:])
            self._send(_messages(script.next_step(body, is_main), name, body["model"]))
        elif "/responses" in self.path:
            self._send(_responses(script.next_step(body, body.get("tools")), name))
        elif "/chat/completions" in self.path:
            streams = bool(body.get("stream"))
            answer = _completion(script.next_step(body, body.get("tools")), name, streams)
            self._send([answer], streams=streams, ending="data: [DONE]\n\n")
        elif "enerateContent" in self.path:
            is_main = any(group.get("functionDeclarations") for group in body.get("tools", ()))
            self._send([_content(script.next_step(body, is_main))], streams="stream" in self.path)
        else:
            self.do_GET()

    def _send(self, events, streams=True, ending=""):
        if not streams:
            self.reply(200, {"Content-Type": "application/json"}, json.dumps(events[0]).encode())
            return
        heads = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
        text = "".join(
            f"{head}data: {json.dumps(event)}\n\n" for head, event in zip(heads, events, strict=True)
        )
        self.reply(200, {"Content-Type": "text/event-stream"}, (text + ending).encode())


def _messages(step, name, model):
    usage, is_a_call = {"input_tokens": 100, "output_tokens": 5}, isinstance(step, Call)
    if is_a_call:
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": model}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if is_a_call else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def _responses(step, name):
    item = {"call_id": f"call_{name}"}
    if not isinstance(step, Call):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    elif step.tool == "tool_search":
        item |= {"type": "tool_search_call", "execution": "client", "arguments": step.arguments}
    elif isinstance(step.arguments, str):
        item |= {"type": "custom_tool_call", "name": step.tool, "input": step.arguments}
    else:
        item |= {"type": "function_call", "name": step.tool, "arguments": json.dumps(step.arguments)}
        item |= {"namespace": step.namespace} if step.namespace else {}
    response = {"id": f"resp_{name}", "usage": {"input_tokens": 100, "output_tokens": 5, "total_tokens": 105}}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _completion(step, name, streams):
    message, reason = {"role": "assistant", "content": step}, "stop"
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": f"call_{name}", "type": "function", "function": function}
        message, reason = message | {"content": None, "tool_calls": [call]}, "tool_calls"
    choice = {"index": 0, "delta" if streams else "message": message, "finish_reason": reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 105}
    return {"id": name, "model": "m", "created": 1, "choices": [choice], "usage": usage}


def _content(step):
    part = (
        {"functionCall": {"name": step.tool, "args": step.arguments}}
        if isinstance(step, Call)
        else {"text": step}
    )
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 5, "totalTokenCount": 105},
    }
