"""A scripted chat model, in our process or behind a server on the loopback address."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import fairseq_rare
from fairseq_rare._api.models import wrap_engine
from fairseq_rare._engines.chat.engine import ChatEngine
from fairseq_rare._engines.chat.model import ChatModel, Reply
from fairseq_rare._engines.chat.prompt import PromptTemplate
from fairseq_rare._languages.pair import Languages

MODEL = "toy"


def text_in(messages):
    """Return the text that the default prompt asks to have translated."""
    return re.search(r"(?s)\nEnglish: (.*)\n[^\n]+:\Z", messages[0]["content"])[1]


def backwards(text):
    """Translate into a language that spells long words backwards."""
    return re.sub(r"(?<![\w{(</])[A-Za-z]{3,}(?![\w}>])", lambda word: word[0][::-1], text)


class ScriptedChat(ChatModel):
    """`answer` takes the messages, and returns a text or a `Reply`."""

    def __init__(self, answer):
        super().__init__(at_once=4)
        self._answer = answer
        self.conversations = []

    def replies(self, conversations):
        for conversation in conversations:
            self.conversations.append(conversation)
            reply = self._answer(conversation.messages)
            yield reply if isinstance(reply, Reply) else Reply(reply)

    @property
    def prompts(self):
        return ["\n".join(turn.content for turn in each.turns) for each in self.conversations]

    @property
    def texts(self):
        return [text_in(each.messages) for each in self.conversations]


def in_turn(*replies):
    """Give these replies one after another, and then the last one for ever."""
    left = list(replies)
    return lambda messages: left.pop(0) if len(left) > 1 else left[0]


def chat_translator(answer, target="es", style=""):
    """The translator's `chat` is the scripted model."""
    languages = Languages("en", target)
    chat = ScriptedChat(answer)
    engine = ChatEngine(chat, PromptTemplate(None, languages, style), languages)
    translator = fairseq_rare.Translator(wrap_engine(engine, "en", target, restores=True))
    translator.chat = chat
    return translator


@dataclass
class Answer:
    """What a scripted server sends. With no status it hangs up."""

    status: int | None = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


def completion(text, finish_reason="stop", tokens=3, **message):
    choice = {"message": {"content": text, **message}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 10, "completion_tokens": tokens}
    return Answer(body={"choices": [choice], "usage": usage})


def failure(status, message="", **headers):
    return Answer(status, {"error": {"message": message}}, headers)


def translated(body):
    return completion(backwards(text_in(body["messages"])))


class ScriptedServer(ThreadingHTTPServer):
    """`answer` takes a request's body. `script` holds answers that are given before it is asked."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.listing = Answer(body={"data": [{"id": MODEL}]})
        self.answer = translated
        self.script = []
        self.bodies, self.headers, self.tunnels = [], [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that has stopped waiting is no error."""

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(self.server.listing if self.path == "/v1/models" else Answer(404, "Not Found"))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        if self.path != "/v1/chat/completions":
            self._send(Answer(404, "Not Found"))
        elif self.server.script:
            self._send(self.server.script.pop(0))
        else:
            self._send(self.server.answer(body))

    def do_CONNECT(self):
        self.server.tunnels.append(self.path)
        self._send(Answer(403))

    def _send(self, answer):
        self.server.headers.append(dict(self.headers))
        if answer.status is None:
            return
        content = answer.body if isinstance(answer.body, str) else json.dumps(answer.body)
        self.send_response(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.send_header("Content-Length", str(len(content.encode())))
        self.end_headers()
        self.wfile.write(content.encode())

    def log_message(self, *arguments):
        pass
