"""The structure of Markdown as markdown-it renders it, which is another parser than our own."""

import re
from collections import Counter

from markdown_it import MarkdownIt

PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\r?\n.*?^\1\r?$", re.S | re.M)
EMPHASIS_AS_HTML = {"<em>": "em", "<strong>": "strong", "<del>": "s"}


def structure_of(text):
    """Return the blocks in order, each with its code, its links, its emphasis and its HTML."""
    text = re.sub(r'<a id="[^"]*"></a>', "", FRONT_MATTER.sub("", text.removeprefix("\ufeff")))
    blocks = []
    for token in PARSER.parse(text):
        if token.type == "inline":
            blocks.append(Counter(_inline_elements(token.children)))
        elif token.type == "html_block":
            blocks.append(Counter(re.findall(r"<[/!a-zA-Z][^<>]*>", token.content)))
        else:
            blocks.append((token.type, token.tag, token.attrs, token.info, token.content))
    return blocks


def _inline_elements(tokens):
    for token in tokens:
        if token.type in ("text", "softbreak") or token.nesting < 0:
            continue
        if token.content in EMPHASIS_AS_HTML and token.type == "html_inline":
            yield EMPHASIS_AS_HTML[token.content]
        elif token.type in ("link_open", "image"):
            yield token.attrGet("href"), token.attrGet("src"), token.attrGet("title")
        elif token.type in ("code_inline", "html_inline"):
            if token.content.replace("/", "", 1) not in EMPHASIS_AS_HTML:
                yield token.type, " ".join(token.content.split())
        else:
            yield token.tag
