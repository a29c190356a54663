"""Inline tags: taken out before translating, and put back around the right words."""

import html
import itertools
import random
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from commands import xx
from hypothesis import given, settings
from hypothesis import strategies as st

import fairseq_rare
from fairseq_rare._engines.engine import Engine, Hypothesis
from fairseq_rare._pipeline.translation import Input
from fairseq_rare._rare.methods.registry import METHODS
from fairseq_rare._rare.tokenizer import Tokenizer
from fairseq_rare._rare.translating.lexical import method_pipeline
from fairseq_rare._rare.translating.reader import FolderReader

WORDS = dict(
    pair.split(":")
    for pair in (
        "the:die red:rote big:große cat:Katze dog:Dogge sees:sieht save:speichern file:Datei "
        "note:Hinweis now:jetzt and:und open:öffnen unhappy:unglücklich"
    ).split()
)
TAG = re.compile(r"<[^<>]*>")


def word_by_word(text):
    return re.sub(r"[A-Za-z]+", lambda word: WORDS.get(word[0].lower(), word[0]), text)


def backwards(text):
    body = text.rstrip(".")
    return " ".join(word_by_word(body).split()[::-1]) + text[len(body) :]


def translator(function, source="en", target="de", read=None):
    def each(texts):
        if read is not None:
            read.extend(texts)
        return [function(text) for text in texts]

    return fairseq_rare.from_function(each, source, target)


def translated(function, text, **options):
    return translator(function, **options).translate_with_records(text)[0]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("the <b>red cat</b> sees the dog.", "Dogge die sieht <b>Katze rote</b> die."),
        ("<b>save</b> the file.", "Datei die <b>speichern</b>."),
        ("<b>save</b>.", "<b>speichern</b>."),
        ("<b>red </b><i>cat</i> now", "jetzt <i>Katze</i> <b>rote</b>"),
        ("<a href='x'>the <b>big</b> cat</a> now", "jetzt <a href='x'>Katze <b>große</b> die</a>"),
        ("<b>cat</b> sees <i>cat</i> now", "jetzt <i>Katze</i> sieht <b>Katze</b>"),
        ("cat sees <i>cat</i> now", "jetzt <i>Katze</i> sieht Katze"),
        ("open <b>%(name)s</b> now", "jetzt <b>%(name)s</b> öffnen"),
        ("<u>s</u>ave now", "jetzt <u>s</u>peichern"),
        ("file<sup>1</sup> now", "jetzt Datei<sup>1</sup>"),
        ("<b>un</b>happy cat", "Katze <b>un</b>glücklich"),
        ("<b>Save now. Open the file.</b>", "<b>jetzt speichern. Datei die öffnen.</b>"),
        ("the cat<x1/> sees dog", "Dogge sieht Katze<x1/> die"),
        ("the <a id='n'></a>cat sees dog", "Dogge sieht <a id='n'></a>Katze die"),
        ("<x1/>Save the file.</a>", "<x1/>Datei die speichern.</a>"),
        ("<b>open <x1/></b> now", "jetzt <b><x1/> öffnen</b>"),
        ("<i><p>red cat</p></i><br/>big dog", "<i><p>Katze rote</p></i><br/>Dogge große"),
    ],
)
def test_tags_follow_their_words_when_the_order_changes(source, expected):
    result = translated(backwards, source)
    assert (result.text, result.review) == (expected, [])


@pytest.mark.parametrize(
    ("source", "price", "expected"),
    [
        ("<b>$</b>25.50", "$25,50", "<b>$</b>25,50"),
        ("<b>$</b>25.50", "25,50 $", "25,50 <b>$</b>"),
        ("$<b>25.50</b>", "25,50 $", "<b>25,50</b> $"),
        ("<b>$25.50</b>", "$25,50", "<b>$25,50</b>"),
        ("<b>$25.50</b>", "25,50 $", "<b>25,50 $</b>"),
        ("<i>$</i>25<sup>.50</sup>", "25,50 $", "25<sup>,50</sup> <i>$</i>"),
    ],
)
def test_a_tag_follows_the_part_of_a_price_that_it_held(source, price, expected):
    result = translated(lambda text: text.replace("Only $25.50", f"Nur {price}"), f"Only {source}")
    assert (result.text, result.review) == (f"Nur {expected}", [])


def test_placeholders_that_act_as_tags_go_around_the_translation_of_their_words():
    read = []
    result = translated(backwards, "open the %1$sred file%2$s & save.", read=read)
    assert read[0] == "open the red file & save."
    assert (result.text, result.review) == ("speichern & %1$sDatei rote%2$s die öffnen.", [])


def test_such_placeholders_do_not_make_a_text_markup_that_is_escaped():
    result = translated(lambda text: word_by_word(text.replace("and", "&")), "{a}cat{b} and dog")
    assert result.text == "{a}Katze{b} & Dogge"


def test_pairs_without_numbers_are_marked_if_they_change_places():
    source = "the %scat%s sees the %sdog%s"
    assert translated(word_by_word, source).faults == []
    assert [fault.kind.value for fault in translated(backwards, source).faults] == ["order"]


@pytest.mark.parametrize(
    "source",
    [
        "<b>note: </b>the cat",
        "<b>note</b>: the cat",
        "<b>note:</b> the cat",
        "the<b> red </b>cat",
        "the<b> </b>cat",
        'the "<b>red</b>" cat and <i>"dog"</i>',
        "the <b>cat (red)</b>, <i>dog</i>",
        "<b>red</b> <i>cat</i><u>, dog</u>",
        "open <b>+</b> now",
        "Save <b>the file. Open</b> the dog.",
        "<b>Save now. </b>Open the file.",
        "cat &amp; <b>dog &quot;red&quot;</b> &#39;big&#39;",
    ],
)
def test_white_space_and_punctuation_stay_on_their_side_of_a_tag(source):
    result = translated(word_by_word, source)
    assert (result.text, result.review) == (word_by_word(source), [])


def test_punctuation_is_followed_into_the_target_languages_style():
    french = {"Note: save it.": "Remarque : gardez-le.", "Note": "Remarque"}
    result = translated(french.get, "<b>Note: </b>save it.", target="fr")
    assert result.text == "<b>Remarque : </b>gardez-le."


def test_the_sentence_is_read_whole_but_for_a_tag_that_is_a_word():
    read = []
    translated(word_by_word, "<x1/>The <b>cat</b><x2/> sees <x3/> now.<ex id='4'/>", read=read)
    assert read[0] == "The cat sees <x3/> now."


def test_a_word_is_found_by_marks_when_alone_it_is_translated_otherwise():
    def by_context(text):
        return "Ufer" if text == "bank" else backwards(text.replace("bank", "Sparkasse"))

    result = translated(by_context, "the big <b>bank</b> sees the red dog")
    assert (result.text, result.review) == ("Dogge rote die sieht <b>Sparkasse</b> große die", [])


def test_an_article_that_the_phrase_gains_alone_stays_outside():
    french = {
        "Ask the government.": "Demandez à l'État.",
        "government": "L'État",
        'Ask the "government".': "Demandez à l'« État ».",
    }
    result = translated(french.get, "Ask the <b>government</b>.", target="fr")
    assert (result.text, result.review) == ("Demandez à l'<b>État</b>.", [])


def test_a_phrase_is_found_whole_when_the_marked_translation_words_it_otherwise():
    german = {
        "Click Merge Cards here.": "Hier auf Karten vereinen klicken.",
        "Merge Cards": "Fusion von Karten",
        'Click "Merge Cards" here.': 'Hier auf "Merge Karten" klicken.',
    }
    result = translated(german.get, "Click <b>Merge Cards</b> here.")
    assert result.text == "Hier auf <b>Karten vereinen</b> klicken."


def test_a_pair_whose_words_are_not_found_is_kept_and_marked_for_review():
    def free(text):
        return "Ufer" if text == "cat" else "ganz was anderes"

    result = translated(free, "the <b>cat</b> sees")
    assert result.text == "ganz <b>was</b> anderes"
    assert result.review == ["the place of <b> is a guess"]


def test_chinese_works_on_either_side():
    to_chinese = {"Note: click Save now.": "注意：现在点击保存。", "Save": "保存", "Note": "注意"}
    result = translated(to_chinese.get, "<i>Note:</i> click <b>Save</b> now.", target="zh")
    assert result.text == "<i>注意：</i>现在点击<b>保存</b>。"
    to_english = {"现在点击保存。": "Click Save now.", "保存": "save", "谢谢。": "Thanks."}
    source = "现在点击<b>保存</b>。<i>谢谢。</i>"
    result = translated(to_english.get, source, source="zh", target="en")
    assert result.text == "Click <b>Save</b> now. <i>Thanks.</i>"


def test_a_bare_ampersand_is_escaped_in_markup_and_only_there():
    def terse(text):
        return word_by_word(text).replace("und", "&").replace("sieht", "<")

    sources = [
        "<b>cat</b> and dog sees",
        "cat and dog &amp; file",
        "cat and dog",
        "<b>cat</b> & dog",
        "<g1>cat</g1> and dog",
    ]
    assert translator(terse).translate(sources) == [
        "<b>Katze</b> &amp; Dogge &lt;",
        "Katze &amp; Dogge &amp; Datei",
        "Katze & Dogge",
        "<b>Katze</b> & Dogge",
        "<g1>Katze</g1> & Dogge",
    ]


def test_an_entity_inside_a_word_is_read_as_its_letter_and_written_as_it_was():
    french = {"It isn't the café.": "Ce n'est pas le café.", "café": "café"}
    result = translated(french.get, "It isn&#39;t the <b>caf&eacute;</b>.", target="fr")
    assert result.text == "Ce n&#39;est pas le <b>caf&eacute;</b>."


def test_a_term_keeps_its_mark_when_a_tag_falls_inside_it():
    (result,) = translator(word_by_word).translate_with_records(
        "the <b>red</b> cat", glossary={"red cat": "rote Katze"}
    )
    (term,) = (mark for mark in result.record["marks"] if mark["kind"] == "term")
    assert result.text[slice(*term["translation"])] == "rote</b> Katze"
    assert result.record["input"][slice(*term["input"])] == "red</b> cat"


@pytest.mark.parametrize(
    "shape", ["<b>cat</b> ", "<b>Cat</b> sees. ", "dog<x/> ", "<i>cat ", "<i>the <b>cat</b> "]
)
def test_what_the_engine_reads_grows_in_step_with_the_number_of_tags(shape):
    sizes = []
    for count in (300, 600):
        read = []
        source = shape * count + "</i>" * count * shape.startswith("<i>")
        result = translated(word_by_word, source, read=read)
        assert TAG.findall(result.text) == TAG.findall(source)
        sizes.append(sum(map(len, read)))
    assert sizes[1] < 2.5 * sizes[0]


def test_five_thousand_pairs_in_one_sentence_each_find_their_word():
    result = translated(word_by_word, "<b>cat</b> " * 5000)
    assert result.text == "<b>Katze</b> " * 5000


def test_our_own_models_place_tags_by_their_attention(data, model):
    own = fairseq_rare.from_pretrained(
        model("zero").parent, "checkpoint_last.pt", data, beam=2, max_len_b=20
    )
    source = f"{xx('Anna')} <b>{xx('cat')}</b> <i>{xx('finds')}</i>."
    assert own.translate(source) == "Anna <i>finds</i> the <b>cat</b>."


@pytest.mark.parametrize("attended", range(3))
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{} <b>{}</b> <i>{}</i>.", "Anna <i>finds</i> the <b>cat</b>."),
        ("{} <b>{} {}</b>.", "Anna <b>finds the cat</b>."),
    ],
)
def test_what_an_article_attends_to_moves_no_tag(resources, attended, source, expected):
    class Attending(Hypothesis):
        alignment = np.eye(4)[[0, 2, attended, 1, 3]]

    class OneSentence(Engine):
        def translate(self, requests):
            sources = [request.text for request in requests]
            whole = Attending("Anna finds the cat .")
            return [[whole if len(text.split()) == 4 else Hypothesis("house")] for text in sources]

    class Tokenizers:
        tokenize = Tokenizer.of(resources.source.style).tokenize
        detokenize = Tokenizer.of(resources.target.style).detokenize

    pipeline = method_pipeline(OneSentence(), FolderReader(METHODS["unk"](resources), Tokenizers))
    (result,) = pipeline.translate([Input(source.format(xx("Anna"), xx("cat"), xx("finds")))])
    assert (result.text, list(result.review)) == (expected, [])


SPANS = [" %s ", "{name}", " https://example.org/a ", "&amp;", "&quot;", "&#39;", " my_file.txt "]
SPACED = [f"{word} " for word in WORDS]
LEAVES = [
    *WORDS,
    "Cat",
    "12",
    "it&#39;s",
    "it's",
    "caf&#233;",
    "猫",
    "。",
    ". The ",
    ",",
    ":",
    "(",
    ")",
    '"',
    "\n",
    *[" "] * 12,
]
LONE = ["<x/>", " <x/> ", "<br/>", "<a></a>", " <a></a> ", "<!-- c -->", "<code>a b</code>"]


def random_segment(seed, leaves=(LEAVES, LEAVES, SPACED, SPACED, SPANS, LONE)):
    """Well formed, with a number on each element to tell them apart."""
    chance, numbers = random.Random(seed), itertools.count()

    def part(depth):
        if depth < 3 and chance.random() < 0.3:
            name = chance.choice("bigbigp")
            return f"<{name}>{content(depth + 1)}</{name}>"
        return chance.choice(chance.choice(leaves))

    def content(depth):
        return "".join(part(depth) for _ in range(chance.randint(1, 3 if depth else 8)))

    return re.sub(r"<(\w+)", lambda tag: f'{tag[0]} id="{next(numbers)}"', content(0))


segments = st.integers(0, 10**6).map(random_segment)


def unreliable(seed):
    """Shuffles, drops, repeats and changes words, the same way each time it sees a text."""

    def function(text):
        chance = random.Random(f"{seed} {text}")
        words = word_by_word(text).split()
        if chance.random() < 0.6:
            chance.shuffle(words)
        others = ["", "&", "<", "R&D", "字", "„so“", "]]>", "{0} {0}", "{0}en"]
        changed = (chance.choice(others).format(w) if chance.random() < 0.2 else w for w in words)
        return " ".join(changed)

    return function


def parents(segment):
    root = ElementTree.fromstring(f"<root>{segment}</root>")
    return {child.get("id"): parent.get("id") for parent in root.iter() for child in parent}


@settings(max_examples=200)
@given(segments)
def test_an_engine_that_returns_its_input_gives_the_text_back(segment):
    result = translated(str, segment)
    assert result.text == segment
    assert not [reason for reason in result.review if "guess" in reason]


@settings(max_examples=200)
@given(segments, st.integers(0, 9))
def test_whatever_the_engine_writes_the_tags_and_their_parents_are_kept(segment, seed):
    result = translated(unreliable(seed), segment)
    if TAG.search(segment):
        assert parents(result.text) == parents(segment)
        assert sorted(TAG.findall(result.text)) == sorted(TAG.findall(segment))
    for mark in result.record["marks"]:
        if mark["kind"] in ("tag", "placeholder", "url", "code", "symbol"):
            assert result.text[slice(*mark["translation"])] == segment[slice(*mark["input"])]


@settings(max_examples=100)
@given(st.integers(0, 10**6), st.integers(0, 9))
def test_placing_pairs_does_not_change_the_translation(number, seed):
    others = [", ", ". The ", " 猫 ", "\n", *(f" {span} " for span in SPANS)]
    tagged = random_segment(number, [SPACED, others])
    inline = re.compile(r'</?[big]( id="\d+")?>')
    texts = translator(unreliable(seed)).translate([tagged, inline.sub("", tagged)])
    assert html.unescape(inline.sub("", texts[0])) == html.unescape(texts[1])
