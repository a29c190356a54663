"""`--url`, against a scripted server that is busy, slow or broken."""

import itertools
import logging
import threading
from pathlib import Path

import pytest
from chat_models import (
    MODEL,
    Answer,
    ScriptedServer,
    backwards,
    completion,
    failure,
    text_in,
    translated,
)
from projects import Project

import fairseq_rare
from fairseq_rare._engines.chat import connection

KEY = "sk-test-0123456789abcdef"
LINES = [f"Open the folder number {number} now." for number in range(10, 50)]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.delenv("FAIRSEQ_RARE_API_KEY", raising=False)
    with ScriptedServer() as running:
        yield running


@pytest.fixture
def project(tmp_path, monkeypatch, capfd, server):
    project = Project(tmp_path, monkeypatch, capfd)
    project.write("one.txt", LINES[0] + "\n")
    project.write("many.txt", "\n".join(LINES) + "\n")

    def ask(arguments="one.txt", status=0, url=server.url, model=MODEL, target="es"):
        flags = f"--url {url} --model {model} -s en -t {target}"
        return project.run(f"translate {flags} {arguments}", status)

    project.ask = ask
    return project


def translator_of(url, **options):
    return fairseq_rare.from_pretrained(
        MODEL, url=url, source_lang="en", target_lang="es", **options
    )


def only_line(log):
    (line,) = log.splitlines()
    return line


def test_requests_run_side_by_side_and_the_output_keeps_its_order(project, server):
    last_has_come = threading.Event()

    def first_waits_for_the_third(body):
        text = text_in(body["messages"])
        if text == LINES[2]:
            last_has_come.set()
        elif text == LINES[0] and not last_has_come.wait(30):
            return failure(400, "the requests came one at a time")
        return translated(body)

    server.answer = first_waits_for_the_third
    log = project.ask("many.txt")
    assert project.out.splitlines() == [backwards(line) for line in LINES]
    assert log.endswith("40 requests to the model, with 400 tokens in and 120 out\n")
    assert {(body["model"], body["temperature"]) for body in server.bodies} == {(MODEL, 0)}
    assert {body["messages"][0]["role"] for body in server.bodies} == {"user"}


def test_the_python_api_takes_a_server_and_counts_its_use(server):
    translator = translator_of(server.url + "/chat/completions", style="Say tú.", temperature=0.5)
    assert translator.translate(LINES[:2]) == [backwards(line) for line in LINES[:2]]
    assert (translator.usage.requests, translator.usage.output_tokens) == (2, 6)
    assert server.bodies[0]["temperature"] == 0.5
    assert "Say tú." in server.bodies[0]["messages"][0]["content"]


def test_a_busy_or_broken_server_is_asked_again(project, server):
    server.script = [failure(429, Retry_After="0"), failure(503), Answer(502, "<html>")]
    server.script += [Answer(None), Answer(200, '{"choices": ['), failure(200, "upstream failed")]
    project.ask()
    assert project.out == backwards(LINES[0]) + "\n" and len(server.bodies) == 7


def test_each_wait_is_longer_unless_the_server_names_one(server):
    waits = []
    stop = threading.Event()
    stop.wait = waits.append
    server.script = [failure(503), failure(503), failure(503), failure(429, Retry_After="7")]
    server.answer = lambda body: completion("")
    settings = connection.ServerSettings(server.url, MODEL)
    assert connection.Connection(settings).post("/chat/completions", {}, stop).status == 200
    assert waits[0] < waits[1] < waits[2] and waits[3:] == [7]


def test_a_quota_that_will_not_be_back_soon_is_not_waited_for(project, server):
    server.answer = lambda body: failure(429, "daily limit reached", Retry_After="86400")
    assert "daily limit reached" in only_line(project.ask(status=1))


def test_a_silent_server_is_timed_out(project, server):
    is_over = threading.Event()
    server.answer = lambda body: is_over.wait(60) and Answer(None)
    log = project.ask("one.txt --timeout 0.5", status=1)
    is_over.set()
    assert "silent for 0.5 seconds" in log


def test_finished_work_is_kept_when_the_server_goes_away(project, server):
    def until_line_7(body):
        return translated(body) if text_in(body["messages"]) in LINES[:7] else Answer(None)

    server.answer = until_line_7
    log = project.ask("many.txt -o out.txt", status=1)
    assert "7 finished translations are saved" in log and not Path("out.txt").exists()
    assert "7 requests to the model" in log

    server.answer, server.bodies = translated, []
    project.ask("many.txt -o out.txt")
    assert project.read("out.txt").splitlines() == [backwards(line) for line in LINES]
    assert {text_in(body["messages"]) for body in server.bodies} == set(LINES[7:])


def test_a_translator_works_again_when_its_server_is_back(server):
    translator = translator_of(server.url)
    server.answer = lambda body: failure(500, "out of memory")
    with pytest.raises(fairseq_rare.RareError, match="out of memory"):
        translator.translate(LINES[:5])
    server.answer = translated
    assert translator.translate(LINES[0]) == backwards(LINES[0])


def test_a_wrong_url_key_or_model_gets_one_line_before_any_text_is_sent(
    project, server, monkeypatch
):
    with ScriptedServer() as gone:
        pass
    assert "Connection refused" in only_line(project.ask(status=1, url=gone.url))
    assert "ends in /v1" in only_line(project.ask(status=1, url=server.url.removesuffix("/v1")))

    server.answer = lambda body: failure(404, "model not found")
    assert only_line(project.ask(status=1, model="other")).endswith(f"its models: {MODEL}")

    server.listing = failure(401, "Incorrect API key provided: sk-te***cdef")
    server.answer = lambda body: server.listing
    assert "put it in FAIRSEQ_RARE_API_KEY" in only_line(project.ask(status=1))
    monkeypatch.setenv("FAIRSEQ_RARE_API_KEY", KEY)
    line = only_line(project.ask(status=1))
    assert "refuses the key" in line and "cdef" not in line
    assert "folder" not in str(server.bodies)


def test_a_model_that_the_server_does_not_list_may_still_answer(project, server):
    server.script = [completion("Hello!")]
    assert f"though it lists only {MODEL}" in project.ask(model="alias")
    assert project.out == backwards(LINES[0]) + "\n"


@pytest.mark.parametrize(
    "body", [{}, [], {"choices": []}, {"choices": [{"message": {"content": 5}}]}]
)
def test_an_answer_of_another_protocol_is_refused_in_one_line(project, server, body):
    server.answer = lambda _: Answer(body=body)
    assert "no chat completion" in only_line(project.ask(status=1))


@pytest.mark.parametrize(
    "answer",
    [
        completion("Abra ahora la carpeta secreta", "length"),
        completion("Abra ahora la carpeta secreta", None, tokens=9999),
        completion(None, refusal="No."),
        completion("Abra ahora la carpeta secreta", "content_filter"),
        failure(400, "The prompt triggered our content management policy"),
        failure(400, "This model's maximum context length is 512 tokens"),
    ],
)
def test_a_cut_or_refused_reply_marks_its_line_and_the_job_goes_on(project, server, answer):
    project.write("two.txt", f"Open the secret folder now.\n{LINES[1]}\n")
    server.answer = lambda body: answer if "secret" in str(body) else translated(body)
    assert "1 of 2 lines to review" in project.ask("two.txt")
    assert project.out.splitlines() == ["Open the secret folder now.", backwards(LINES[1])]


def test_reasoning_is_left_out_and_given_room_wherever_the_server_puts_it(server):
    good = "Abra ahora la carpeta número 10."
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": good}]
    for name in ("reasoning", "reasoning_content"):
        server.script = [completion(None, "length", **{name: "Hm"}), completion(parts, None)]
        assert translator_of(server.url).translate(LINES[0]) == good
        assert server.bodies[-2]["max_tokens"] < 1000 < server.bodies[-1]["max_tokens"]


def test_a_model_that_refuses_the_cap_and_the_temperature_is_asked_without_them(project, server):
    def strict(body):
        if "max_tokens" in body:
            return failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")
        if "temperature" in body:
            return failure(400, "'temperature' does not support 0 with this model.")
        return translated(body)

    server.answer = strict
    assert project.ask("many.txt").count("refuses the temperature") == 1
    assert project.out.splitlines() == [backwards(line) for line in LINES]
    assert "max_completion_tokens" in server.bodies[-1]


def test_a_cap_that_is_too_large_for_the_model_is_left_to_the_server(project, server):
    server.script = [failure(400, "'max_tokens' or 'max_completion_tokens' is too large: 4200")]
    project.ask()
    assert project.out == backwards(LINES[0]) + "\n"
    assert set(server.bodies[-1]) == {"model", "messages", "temperature"}


def test_a_dummy_key_that_is_a_word_stays_in_a_translation(project, server, monkeypatch):
    monkeypatch.setenv("FAIRSEQ_RARE_API_KEY", "redlof")
    project.ask()
    assert project.out == "nepO eht redlof rebmun 10 won.\n"


def test_the_settings_for_other_services_and_plain_proxies_have_no_effect(
    project, server, monkeypatch
):
    with ScriptedServer() as other:
        for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "other-secret")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: other-secret")
        monkeypatch.setenv("OPENAI_LOG", "debug")
        monkeypatch.setenv("no_proxy", "")
        for name in ("OPENAI_BASE_URL", "http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(name, other.url)
        assert len(project.ask().splitlines()) == 2
        assert not other.headers
    assert "other-secret" not in str(server.headers) and "Authorization" not in str(server.headers)


def test_a_proxy_for_https_is_asked_for_a_tunnel_and_sees_no_key(project, server, monkeypatch):
    monkeypatch.setenv("FAIRSEQ_RARE_API_KEY", KEY)
    with ScriptedServer() as proxy:
        monkeypatch.setenv("https_proxy", f"http://me:word@127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "")
        log = project.ask(status=1, url=server.url.replace("http:", "https:"))
    assert proxy.tunnels == [f"127.0.0.1:{server.server_port}"] and "word" not in log
    assert KEY not in str(proxy.headers)


def test_a_redirect_is_not_followed(project, server):
    with ScriptedServer() as other:
        moved = Answer(307, headers={"Location": f"{other.url}/chat/completions?token=secret"})
        server.answer = lambda body: moved
        line = only_line(project.ask(status=1))
        assert other.url in line and "secret" not in line and not other.headers


def test_the_key_is_sent_and_is_never_written_though_the_server_echoes_it(
    project, server, monkeypatch
):
    monkeypatch.setenv("FAIRSEQ_RARE_API_KEY", f" {KEY}\n")
    count = itertools.count()

    def echoing(body):
        if next(count) < 6:
            return completion(f"{backwards(text_in(body['messages']))} {KEY}")
        return failure(500, f"cannot handle the header Bearer {KEY}")

    server.answer = echoing
    log = project.ask("one.txt -o a.txt --records r.jsonl --report r.html")
    log += project.ask("many.txt -o b.txt --parallel 1", status=1)
    assert "Bearer [key]" in log and "are saved" in log
    assert {headers["Authorization"] for headers in server.headers} == {f"Bearer {KEY}"}
    assert KEY not in log + str(project.snapshot())


def test_no_library_logs_the_key(server, monkeypatch, caplog):
    monkeypatch.setenv("FAIRSEQ_RARE_API_KEY", KEY)
    server.script = [failure(503, KEY)]
    with caplog.at_level(logging.DEBUG):
        translator_of(server.url).translate(LINES[0])
    assert "chat/completions" in caplog.text and KEY not in caplog.text


def test_a_secret_in_the_url_or_a_malformed_key_is_refused_without_being_shown(
    project, server, monkeypatch
):
    host = f"127.0.0.1:{server.server_port}"
    for url in (f"http://me:{KEY}@{host}/v1", f"{server.url}?key={KEY}", f"{KEY}@{host}"):
        assert KEY not in project.ask(status=2, url=url)
    monkeypatch.setenv("FAIRSEQ_RARE_API_KEY", f"Bearer {KEY}")
    assert KEY not in project.ask(status=2)
    assert not server.headers


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--model m --url {url} --beam 2", "--beam cannot reach a server"),
        ("--model m --url {url} --cpu", "--cpu cannot reach a server"),
        ("--model m --url {url} --temperature nan", "from 0 to 2"),
        ("--command cat --url {url}", "--url cannot go with --command"),
        ("--command cat --style formal", "--style cannot reach a --command"),
        ("--model ./m --temperature 0", "--temperature is for a server"),
        ("--model ./m --parallel 2", "--parallel is for a server"),
        ("--model {url}", "give that as --url"),
        ("--model . --style formal", "is no chat model"),
    ],
)
def test_a_flag_that_cannot_work_with_the_engine_is_refused(project, server, flags, message):
    flags = flags.format(url=server.url)
    assert message in project.run(f"translate one.txt -s en -t es {flags}", status=2)


def test_a_catalogues_context_comment_and_limit_reach_the_model(project, server):
    project.write(
        "a.pot",
        '#. On a button.\n#, max-length:6\nmsgctxt "verb"\nmsgid "Open"\nmsgstr ""\n\n'
        'msgctxt "adjective"\nmsgid "Open"\nmsgstr ""\n',
    )

    def answer(body):
        prompt = str(body["messages"])
        if "adjective" in prompt:
            return completion("Abierto")
        assert "verb" in prompt and "On a button." in prompt and "6 characters" in prompt
        return completion("Abrir" if "has 13 characters" in prompt else "Abrir archivo")

    server.answer = answer
    project.ask("a.pot")
    assert 'msgstr "Abrir"' in project.out and 'msgstr "Abierto"' in project.out
    assert "Review" not in project.out


def test_each_plural_form_is_asked_for_with_the_counts_that_take_it(project, server):
    project.write("a.pot", 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n')

    def answer(body):
        forms = {"2, 3, 4": "%d файла", "5, 6, 7": "%d файлов", "%d file": "%d файл"}
        return completion(next(form for sign, form in forms.items() if sign in str(body)))

    server.answer = answer
    project.ask("a.pot", target="ru")
    assert '[0] "%d файл"\nmsgstr[1] "%d файла"\nmsgstr[2] "%d файлов"' in project.out
    assert "msgstr" not in str(server.bodies)


def test_a_translation_that_stays_too_long_is_marked_once(project, server):
    project.write(
        "a.xlf",
        '<xliff version="1.2"><file source-language="en"><body>'
        '<trans-unit id="a" maxwidth="6" size-unit="char"><source>Open</source>'
        "<note>On a button.</note></trans-unit></body></file></xliff>",
    )
    server.answer = lambda body: completion("Abrir archivo")
    project.ask("a.xlf")
    assert "On a button." in str(server.bodies[0]) and len(server.bodies) == 2
    assert project.out.count("13 characters") == 1


def test_several_languages_share_one_server_and_one_count(project, server):
    log = project.ask("one.txt -o out.{lang}.txt", target="de,zh-TW")
    prompts = [body["messages"][0]["content"] for body in server.bodies]
    assert "into German" in prompts[0] and "into Chinese (Traditional, Taiwan)" in prompts[-1]
    assert log.count("to the model") == 1 and f"{len(prompts)} requests" in log


def test_a_template_of_ones_own_replaces_the_prompt(project, server):
    project.write("p.jinja", "\ufeffTo {{ target_language }}:\r\n{{ text }}\r\n")
    project.write("one.txt", "Keep {{ name }} here\n")
    server.answer = lambda body: completion("Deje {{ name }} aquí")
    project.ask("one.txt --prompt p.jinja")
    assert server.bodies[0]["messages"][0]["content"] == "To Spanish:\nKeep {{ name }} here"


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("Translate.", "has no place for the text"),
        ("{{ text }}", "has no place for the style"),
        ("{{ text }} {{ style }} {{ glossary }}", "no variable 'glossary'"),
        ("{{ text }}\n{% if %}", "p.jinja, line 2"),
        ("{{ text }} {{ style }} {% for t in terms %}{{ t.wrong }}{% endfor %}", "'wrong'"),
        ("{{ text.__class__.__mro__ }} {{ style }}", "unsafe"),
    ],
)
def test_a_template_that_cannot_work_is_refused_at_once(project, server, template, message):
    project.write("p.jinja", template)
    assert message in only_line(project.ask("one.txt --prompt p.jinja --style Formal", status=1))
    assert not server.headers
