"""A real chat model, in a real server and in our process. It is too small to translate well."""

import os
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from importlib.util import find_spec

import pytest
import urllib3
from light_commands import run_rare

import fairseq_rare
from fairseq_rare._api.loading import find_trainable_model, load_engine
from fairseq_rare._engines.chat.model import Conversation, Turn
from fairseq_rare._engines.model_files import SharedWeights

SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
SOURCES = ["Hello, {name}!", "Press <b>Save</b>."]
SECONDS_TO_START = 300


def markup_of(texts):
    return [Counter(re.findall(r"<[^<>]+>|\{\w+\}", text)) for text in texts]


@pytest.fixture
def url(tmp_path):
    """Start `transformers serve` on the loopback address."""
    if not find_spec("uvicorn") and not os.environ.get("CI"):
        pytest.skip("this needs pip install '.[test-server]'")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", SMOLLM]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    log = tmp_path / "server.log"
    with log.open("w") as stream, subprocess.Popen(command, stdout=stream, stderr=stream) as server:
        try:
            deadline = time.monotonic() + SECONDS_TO_START
            while not is_healthy(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def is_healthy(port):
    with suppress(urllib3.exceptions.HTTPError):
        health = f"http://127.0.0.1:{port}/health"
        return urllib3.request("GET", health, retries=False, timeout=5).status == 200
    return False


def test_every_placeholder_and_tag_arrives_through_a_real_server(url):
    flags = ["translate", "--url", url, "-s", "en", "-t", "es", "--model"]
    done = run_rare(*flags, SMOLLM, stdin="\n".join(SOURCES))
    assert markup_of(done.stdout.splitlines()) == markup_of(SOURCES)
    assert re.search(r"\d requests to the model, with [\d,]+ tokens in and [1-9]", done.stderr)

    refusal = run_rare(*flags, "another", stdin=SOURCES[0], status=1).stderr
    assert refusal.endswith(f"give one of its models: {SMOLLM}\n")


def test_a_chat_model_runs_in_our_process():
    translator = fairseq_rare.from_pretrained(
        SMOLLM, source_lang="en", target_lang="es", style="Be brief.", cpu=True
    )
    assert markup_of(translator.translate(SOURCES[:1])) == markup_of(SOURCES[:1])
    assert translator.usage.requests >= 1 and translator.usage.output_tokens > 0


def test_a_local_model_answers_each_conversation_of_a_batch_within_its_own_cap():
    weights = SharedWeights()
    model = load_engine(SMOLLM, "en", "es", weights=weights).model
    assert load_engine(SMOLLM, "en", "de", weights=weights).model is model
    questions = {"What is the capital of France?": 20, "Tell a long story.": 3, "a " * 9000: 5}
    conversations = [Conversation((Turn("user", text),), cap) for text, cap in questions.items()]
    capital, story, too_long = model.replies(conversations)
    assert "Paris" in capital.text and not capital.is_cut
    assert story.is_cut and 1 <= len(story.text.split()) <= 3
    assert too_long.is_cut and not too_long.text


def test_a_chat_model_has_no_beam_and_is_not_adapted():
    with pytest.raises(fairseq_rare.RareError, match="has no beam"):
        load_engine(SMOLLM, "en", "es", beam=2)
    with pytest.raises(fairseq_rare.RareError, match="is a chat model"):
        find_trainable_model(SMOLLM, "en", "es")
