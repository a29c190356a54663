"""A project's folder, in which `fairseq-rare` runs inside the test's own process."""

import logging
import shlex
from contextlib import contextmanager
from glob import glob
from pathlib import Path

import polib

from fairseq_rare._cli.main import main

ENGINE = "tee -a .seen-{lang} | tr a-z A-Z"
"""This command writes capitals, and notes what it was given for each language."""


class Project:
    def __init__(self, folder, monkeypatch, capfd):
        monkeypatch.chdir(folder)
        self._capfd = capfd
        self.out = self.err = ""

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())

    def read(self, name):
        return Path(name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def catalogue(self, name, messages, language=""):
        text = f'msgid ""\nmsgstr "Language: {language}\\n"\n'
        for source, translation in messages.items():
            text += f'\nmsgid "{source}"\nmsgstr "{translation}"\n'
        self.write(name, text)

    def translations(self, name):
        return {entry.msgid: entry.msgstr for entry in polib.pofile(name) if not entry.obsolete}

    def run(self, arguments, status=0):
        """Run a command line, whose patterns are expanded as a shell would. Return its log."""
        words = []
        for word in shlex.split(arguments):
            words += sorted(glob(word)) if "*" in word else [word]
        with _log_restored():
            ended_with = main(words)
        self.out, self.err = self._capfd.readouterr()
        assert "Traceback" not in self.err, self.err
        assert ended_with == status, self.out + self.err
        return self.err

    def translate(self, arguments, status=0, engine=ENGINE):
        return self.run(f"translate --command {shlex.quote(engine)} {arguments}", status)

    def take_seen(self, lang):
        path = Path(f".seen-{lang}")
        lines = path.read_text().splitlines() if path.exists() else []
        path.unlink(missing_ok=True)
        return lines

    def snapshot(self):
        """Return each file's bytes and its inode, which changes if the file is written anew."""
        files = [path for path in Path().rglob("*") if path.is_file()]
        return {str(path): (path.read_bytes(), path.stat().st_ino) for path in files}


@contextmanager
def _log_restored():
    """The command sets up the log for itself, and other tests expect it as it was."""
    own, root = logging.getLogger("fairseq_rare"), logging.getLogger()
    before = own.handlers, own.propagate, own.level, root.handlers
    try:
        yield
    finally:
        own.handlers, own.propagate, level, root.handlers = before
        own.setLevel(level)
