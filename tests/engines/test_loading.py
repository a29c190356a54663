"""What `load_engine` says of a model that it cannot load."""

import json
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch
from toy_models import linked_copy, toy_model

from fairseq_rare._api.loading import load_engine
from fairseq_rare._engines.alphabet import Alphabet
from fairseq_rare._errors import RareError


def refusal(model, **arguments):
    with pytest.raises(RareError) as raised:
        load_engine(str(model), "de", "en", **arguments)
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("library", ["transformers", "ctranslate2"])
@pytest.mark.parametrize("family", ["marian", "nllb"])
def test_any_file_that_is_cut_or_gone_is_refused_or_was_not_needed(
    once, tmp_path, capfd, family, library
):
    whole = toy_model(once, family, library)
    expected = load_engine(str(whole), "de", "en").score(["un derubo"], ["a teacher"])
    capfd.readouterr()
    refused = set()
    for file in whole.iterdir():
        content = file.read_bytes()
        for number, damaged in enumerate([None, b"", content[: len(content) // 2]]):
            folder = linked_copy(whole, tmp_path / f"{file.name}{number}", [file.name])
            if damaged is not None:
                (folder / file.name).write_bytes(damaged)
            try:
                engine = load_engine(str(folder), "de", "en")
            except RareError as error:
                assert str(folder) in str(error) and "\n" not in str(error)
                refused.add(file.name)
            else:
                assert engine.score(["un derubo"], ["a teacher"]) == pytest.approx(expected), folder
    assert {"config.json", "tokenizer_config.json"} < refused
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("library", ["transformers", "ctranslate2"])
def test_a_folder_with_no_tokenizer_says_how_to_add_it(once, tmp_path, library):
    linked_copy(toy_model(once, "nllb", library), tmp_path, ["tokenizer*", "*.model"])
    assert "has no tokenizer" in refusal(tmp_path)


def test_weights_that_lack_a_layer_are_not_filled_in_at_random(once, tmp_path):
    whole = toy_model(once, "m2m")
    weights = torch.load(whole / "pytorch_model.bin")
    del weights["model.encoder.layers.0.fc1.weight"]
    torch.save(weights, linked_copy(whole, tmp_path, ["*.bin"]) / "pytorch_model.bin")
    assert "lack model.encoder.layers.0.fc1.weight" in refusal(tmp_path)


def test_a_model_that_is_not_sequence_to_sequence_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    for weights in ("model.bin", "model.safetensors"):
        (tmp_path / weights).touch()
        (tmp_path / "vocabulary.json").write_text("[]")
        assert "not a sequence-to-sequence" in refusal(tmp_path)


def test_paths_and_options_that_cannot_work_are_refused(tmp_path):
    assert "holds no weights" in refusal(tmp_path)
    assert "no such file or folder" in refusal(tmp_path / "gone")
    assert "no such checkpoint" in refusal("gone.pt")
    assert "option lenpen" in refusal(tmp_path, options={"lenpen": 2})
    assert "beam" in refusal(tmp_path, beam=0)
    for name in ("a.pt", "b.pt"):
        (tmp_path / name).write_text("text")
    assert "several checkpoints (a.pt, b.pt)" in refusal(tmp_path)
    assert "a.pt" in refusal(tmp_path / "a.pt")


def test_a_file_that_is_no_argos_package_is_refused_and_writes_nowhere_else(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    archive = tmp_path / "de_en.argosmodel"
    assert "no such file" in refusal(archive)
    archive.write_text("text")
    assert "download or copy it again" in refusal(archive)
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("de_en/../../../../outside", "text")
    assert "holds no metadata.json" in refusal(archive)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [archive]


class EmptyHub(BaseHTTPRequestHandler):
    """Answers as the Hub does for a name that it lacks, and hangs up on any other."""

    def do_GET(self):
        if "unknown" in self.path:
            self.send_response(401)
            self.end_headers()

    def log_message(self, *_):
        pass


def test_an_unknown_name_and_a_dead_network_each_give_one_line(tmp_path):
    program = """
from fairseq_rare._api.loading import load_engine
for name in ("someone/unknown", "someone/unreachable"):
    try:
        load_engine(name, "en", "de")
    except Exception as error:
        print(type(error).__name__, error)
"""
    with HTTPServer(("127.0.0.1", 0), EmptyHub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path)}
        environment = os.environ | hub | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        result = subprocess.run(
            [sys.executable, "-c", program], env=environment, capture_output=True, text=True
        )
        server.shutdown()
    unknown, unreachable = result.stdout.splitlines()
    assert unknown.startswith("RareError someone/unknown") and "check the spelling" in unknown
    assert unreachable.startswith("RareError") and "check the network" in unreachable
    assert not result.stderr


def test_a_word_of_the_dictionary_is_readable_though_its_letters_alone_are_not():
    pieces = {"buzuma", "a", "u", "m"}
    alphabet = Alphabet(
        lambda text: [text] if text in pieces else [c if c in pieces else "<unk>" for c in text]
    )
    assert alphabet.missing("buzuma a") == ""
    assert alphabet.missing("buzuma zam b") == "zb"
