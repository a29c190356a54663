"""Small PO catalogues, for the tests of PO files and of the messages in them."""

import polib
from documents import Translator, translated

HEADER = r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Language: de\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

"""
TEMPLATE = r"""# SOME DESCRIPTIVE TITLE.
#, fuzzy
msgid ""
msgstr ""
"Project-Id-Version: a name so long that "
"it is wrapped\n"
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

"""


def catalogue(*messages):
    return HEADER + "".join(f'msgid "{polib.escape(m)}"\nmsgstr ""\n\n' for m in messages)


def entry_for(po, message, table=(), flags="", target="fr"):
    body = f'{flags and "#, "}{flags}\nmsgid "{polib.escape(message)}"\nmsgstr ""\n'
    return polib.pofile(translated(po, TEMPLATE + body, Translator(table), target=target))[0]
