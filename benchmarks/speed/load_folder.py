"""Print the seconds from opening a folder to having restored a sentence, which uses all of it."""

import sys
import time
from pathlib import Path

from fairseq_rare._rare.folder.folder import SOURCE, Folder
from fairseq_rare._rare.methods.swaps import Output
from fairseq_rare._rare.methods.zero import Zero

start = time.perf_counter()
folder = Folder.open(Path(sys.argv[1]))
method = Zero(folder.resources())
words = next(words for words in folder.text("test", SOURCE) if set(words) - method.source.known)
replacement = method.replace(words)
glosses = [method.lexicon.forward.best(word) or word for word in replacement.words]
method.restore(replacement, Output([*glosses, *method.symbols[:1]], None))
print(time.perf_counter() - start)
