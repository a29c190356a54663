import pytest
from documents import Translator, translated
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from fairseq_rare._errors import RareError

V1 = """<?xml version='1.0' encoding='UTF-8'?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en-US" target-language="de" datatype="plaintext" original="é"><body>
{}
</body></file></xliff>
"""
V2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0"
 srcLang="en" trgLang="de">
<file id="f">
{}
</file></xliff>"""


@pytest.fixture
def xlf(tmp_path):
    return tmp_path / "messages.xlf"


def unit(source, rest=""):
    return V1.format(f'<trans-unit id="1"><source>{source}</source>{rest}</trans-unit>')


ACCEPTED = '<note from="fairseq-rare">Machine translation by fairseq-rare, accepted unread</note>'
MACHINE = '<note from="fairseq-rare">Machine translation by fairseq-rare</note>'


def target(content):
    return f'<target state="translated">{content}</target>{ACCEPTED}'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_missing_targets_change(xlf, newline):
    body = """<!-- <source>no</source> -->
  <trans-unit id='1'>
    <source>One &amp; it&apos;s
two</source>{}
    <note>Mine</note>
    <alt-trans><source>Other</source><target/></alt-trans>
  </trans-unit>
  <trans-unit id="2"><source>Two</source>{}</trans-unit>
  <trans-unit id="3"><source>Two</source>{}</trans-unit>
  <trans-unit id="4"><source>OK</source><target>OK</target></trans-unit>
  <trans-unit id="5"><source>Go</source><target state="new">L&#111;s</target></trans-unit>
  <group translate="no"><trans-unit id="6"><source>Kept</source></trans-unit>
  <trans-unit id="7" translate="yes"><source><![CDATA[<b>a</b>]]></source>{}</trans-unit></group>"""
    before = body.format("", "<target state='new'/>", '<target state="new">Two</target>', "")
    after = body.format(
        "\n    " + target("ONE &amp; IT&apos;S\nTWO").replace("<note", "\n    <note"),
        "<target state='translated'>TWO</target>" + ACCEPTED,
        target("TWO"),
        target("&lt;b&gt;A&lt;/b&gt;"),
    )
    before, after = (V1.format(text).replace("\n", newline) for text in (before, after))
    translate = Translator()
    assert translated(xlf, before, translate) == after
    assert translate.segments == ["One & it's\ntwo", "Two", "<b>a</b>"]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ('<g id="1" ctype="bold">', "</g>"),
        ('<bpt id="1">&lt;b></bpt>', '<ept id="1">&lt;/b></ept>'),
        ('<bx id="1" rid="r"/>', '<ex id="2" rid="r"/>'),
        ('<x id="START_LINK_1" equiv-text="a > b"/>', '<x id="CLOSE_LINK"/>'),
        ('<pc id="1">', "</pc>"),
        ('<sc id="1"/>', '<ec startRef="1"/>'),
    ],
)
def test_inline_elements_move_with_their_words(xlf, opening, closing):
    source = f'Send {opening}it{closing} to <ph id="2">%s</ph>'
    translate = Translator({"Send <g1>it</g1> to <x2/>": "An <x2/> <g1>es</g1> senden"})
    expected = target(f'An <ph id="2">%s</ph> {opening}es{closing} senden')
    assert translated(xlf, unit(source), translate) == unit(source, expected)


def test_protected_text_stays_and_a_sub_flow_is_translated(xlf):
    source = (
        'a <mrk mtype="protected">b</mrk> <sm id="m" translate="no"/>c<em startRef="m"/> '
        '<ph id="1">img <sub>d</sub></ph>'
    )
    expected = source.replace("a <", "A <").replace(">d<", ">D<")
    assert translated(xlf, unit(source)) == unit(source, target(expected))


def test_overlapping_codes_keep_their_order(xlf):
    codes = ['<bx id="1"/>', '<bx id="2"/>', '<ex id="1"/>', '<ex id="2"/>']
    source = "a{}b{}c{}d{}e".format(*codes)
    translate = Translator({"a<x1/>b<x2/>c<x3/>d<x4/>e": "A<x4/>B<x3/>C<x2/>D<x1/>E"})
    assert translated(xlf, unit(source), translate) == unit(
        source, target("A{}B{}C{}D{}E".format(*codes))
    )


def test_text_that_looks_like_a_short_tag_stays_text(xlf):
    source = '&lt;x1/&gt; and <x id="a"/>'
    assert translated(xlf, unit(source)) == unit(source, target('&lt;x1/&gt; AND <x id="a"/>'))


def test_the_segments_of_a_seg_source_are_repeated_in_the_target(xlf):
    segments = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    seg_source = f"<seg-source>{segments.format('One.', 'Two.')}</seg-source>"
    before = unit("One. Two.", f"{seg_source}<target>{segments.format('', '')}</target>")
    assert translated(xlf, before) == unit(
        "One. Two.", seg_source + target(segments.format("ONE.", "TWO."))
    )


def test_a_unit_whose_tags_are_lost_keeps_everything_and_needs_review(xlf):
    source = 'a <g id="1">b</g>'
    translate = Translator({"a <g1>b</g1>": "</g1>A B"}, {"a <g1>b</g1>": ["<odd> & so"]})
    assert translated(xlf, unit(source), translate) == unit(
        source,
        '<target state="needs-review-translation">A B<g id="1"></g></target>'
        f'{MACHINE}<note from="fairseq-rare">Review: the inline elements could not be placed, and '
        'are at the end</note><note from="fairseq-rare">Review: &lt;odd&gt; &amp; so</note>',
    )


def test_version_2_has_states_on_segments_and_notes_on_units(xlf):
    body = """<unit id="1">{}
  <segment{}><source>One.</source>{}</segment>
  <ignorable><source> </source></ignorable>
  <segment state="{}"><source xml:space="preserve">Two.</source>{}</segment>
  <segment state="final"><source>Three.</source><target>Drei.</target></segment>
</unit>
<unit id="2"><notes><note>Mine</note>{}</notes><segment{}><source>One.</source>{}</segment></unit>
<unit id="3" translate="no"><segment><source>Kept</source></segment></unit>"""
    note = (
        MACHINE.replace("from=", "category=") + '<note category="fairseq-rare">Review: why</note>'
    )
    accepted = ACCEPTED.replace("from=", "category=")
    state, one = ' state="initial" subState="fairseq-rare:needs-review"', "<target>ONE.</target>"
    two = '<target xml:space="preserve">TWO.</target>'
    before = V2.format(body.format("", "", "", "initial", "", "", "", ""))
    after = body.format(
        f"\n  <notes>{note}{accepted}</notes>", state, one, "translated", two, note, state, one
    )
    translate = Translator(review={"One.": ["why"]})
    assert translated(xlf, before.replace(' trgLang="de"', ""), translate) == V2.format(after)
    assert translated(xlf, V2.format(after)) == V2.format(after)


def test_a_namespace_prefix_is_used_for_the_new_elements(xlf):
    def prefixed(text):
        text = text.replace("xmlns=", "xmlns:t=")
        for name in ("xliff", "file", "body", "trans-unit", "source", "target", "note"):
            text = text.replace(f"<{name}", f"<t:{name}").replace(f"</{name}", f"</t:{name}")
        return text

    assert translated(xlf, prefixed(unit("a"))) == prefixed(unit("a", target("A")))


@pytest.mark.parametrize(("encoding", "written"), [("UTF-16", "Łä"), ("ISO-8859-1", "&#321;ä")])
def test_the_encoding_is_kept(xlf, encoding, written):
    before, after = (
        text.replace("UTF-8", encoding).encode(encoding)
        for text in (unit("a"), unit("a", target(written)))
    )
    assert translated(xlf, before, Translator({"a": "Łä"})) == after


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (unit("a & b"), 4, "not well-formed"),
        (unit("a")[:-10], 5, "unclosed token"),
        ("", 1, "no element found"),
        ("<html/>", 1, "root"),
        (V1.format('<trans-unit id="1"/>'), 4, "no <source>"),
        (unit("a").replace('"de"', '"fr"'), 3, "en-US to fr, not en to de"),
        (V2.format("").replace('"en"', '"fr"'), 1, "fr to de, not en to de"),
        (unit("<g>" * 200 + "a" + "</g>" * 200), 4, "200 deep"),
        (
            unit("&e;").replace("?>", '?><!DOCTYPE xliff [<!ENTITY e SYSTEM "e.txt">]>'),
            1,
            "entity e",
        ),
    ],
    ids=range(9),
)
def test_a_broken_file_gets_one_error_with_its_line_before_any_translation(
    xlf, content, line, cause
):
    translate = Translator()
    with pytest.raises(RareError, match=f"messages.xlf, line {line}: .*{cause}"):
        translated(xlf, content, translate)
    assert not translate.calls


def test_an_outside_dtd_is_not_read(xlf):
    (xlf.parent / "e.dtd").write_text('<!ENTITY e "private">')
    doctype = f'?><!DOCTYPE xliff SYSTEM "{xlf.parent / "e.dtd"}">'
    output = translated(xlf, unit("a &e;").replace("?>", doctype))
    assert output == unit("a &e;", target("A &e;")).replace("?>", doctype)


def test_nesting_just_under_the_limit_is_translated(xlf):
    source = '<g id="1">' * 195 + "a" + "</g>" * 195
    assert translated(xlf, unit(source)) == unit(source, target(source.replace("a", "A")))


@given(st.lists(st.sampled_from(["<g1>", "</g1>", "<x2/>", "<x3/>", "a", "&", "<", "]]>", "\x01"])))
def test_any_translation_gives_well_formed_xml_with_the_sources_elements(tmp_path_factory, parts):
    path = tmp_path_factory.getbasetemp() / "any.xlf"
    translate = Translator({"a <g1>b</g1> <x2/>": "".join(parts)})
    output = translated(path, unit('a <g id="1">b</g> <x id="2"/>').encode(), translate)
    inline = etree.fromstring(output).find(".//{*}target").iterdescendants()
    assert sorted(element.get("id") for element in inline) == ["1", "2"]


@pytest.mark.parametrize(
    ("before", "after"), [("new", "translated"), ("needs-review-l10n", "needs-review-l10n")]
)
def test_the_empty_segments_of_a_partly_translated_target_are_filled(tmp_path, before, after):
    one, two = '<mrk mtype="seg" mid="1">{}</mrk>', '<mrk mtype="seg" mid="2">{}</mrk>'
    rest = f"<seg-source>{one.format('One.')} {two.format('Two.')}</seg-source>"
    rest += f'<target state="{{}}">{one.format("Eins &#38;")} {{}}</target>'
    content = unit("One. Two.", rest.format(before, '<mrk mtype="seg" mid="2"/>'))
    translate = Translator()
    output = translated(tmp_path / "a.sdlxliff", content, translate)
    assert output == unit("One. Two.", rest.format(after, two.format("TWO.")) + ACCEPTED)
    assert translate.segments == ["Two."]


@pytest.mark.parametrize(
    ("group", "own", "too_long"),
    [
        ("", 'maxwidth="4" size-unit="char"', True),
        ('size-unit="char"', 'maxwidth="4"', True),
        ("", 'maxwidth="5" size-unit="char"', False),
        ("", 'maxwidth="4"', False),  # pixels
    ],
)
def test_a_target_longer_than_maxwidth_needs_review(xlf, group, own, too_long):
    source = '<source>a &amp; <ph id="1">%s</ph><g id="2">b</g></source>'
    body = f'<group {group}><trans-unit id="1" {own}>{source}</trans-unit></group>'
    translate = Translator()
    output = translated(xlf, V1.format(body), translate)
    assert ("needs-review" in output) == ("has 5 characters" in output) == too_long
    assert bool(translate.translations[0].review) == too_long


def test_a_machines_translation_needs_review_and_is_no_longer_approved(xlf):
    before = unit("a", "<target/>").replace('id="1"', 'id="1" approved="yes"')
    after = unit("a", f'<target state="needs-review-translation">A</target>{MACHINE}')
    assert translated(xlf, before, accept=False) == after.replace('id="1"', 'id="1" approved="no"')


def test_a_target_that_has_only_tags_is_not_translated(xlf):
    segments = '<mrk mtype="seg" mid="1"><x id="1"/>{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    seg_source = f"<seg-source>{segments.format('One.', 'Two.')}</seg-source>"
    for second, expected in (("", "TWO."), ("Zwei.", "Zwei.")):
        before = unit("One. Two.", f"{seg_source}<target>{segments.format('', second)}</target>")
        after = unit("One. Two.", seg_source + target(segments.format("ONE.", expected)))
        assert translated(xlf, before) == after
    before = unit('Go <x id="1"/>', '<target state="new"><x id="1"/></target>')
    assert translated(xlf, before) == unit('Go <x id="1"/>', target('GO <x id="1"/>'))


def test_a_target_that_needs_review_is_redone_on_request(xlf):
    old_notes = f'{MACHINE}<note from="fairseq-rare">Review: old</note><note>Mine</note>'
    before = unit("a", f'<target state="needs-review-translation">b</target>{old_notes}')
    assert translated(xlf, before) == before
    notes = f'<note from="fairseq-rare">Replaced: b</note>{ACCEPTED}<note>Mine</note>'
    after = unit("a", f'<target state="translated">A</target>{notes}')
    assert translated(xlf, before, redo_fuzzy=True) == after


@pytest.mark.parametrize(
    ("attribute", "source", "expected"),
    [
        ('its:translate="no"', "a", None),
        ("", 'a <g id="1" its:translate="no">b</g>', 'A <g id="1" its:translate="no">b</g>'),
        ('translate="no"', 'a <mrk translate="yes">b</mrk>', 'a <mrk translate="yes">B</mrk>'),
        (
            "",
            'a <mrk translate="no">b <mrk translate="yes">c</mrk></mrk>',
            'A <mrk translate="no">b <mrk translate="yes">C</mrk></mrk>',
        ),
    ],
)
def test_the_innermost_translate_attribute_decides(xlf, attribute, source, expected):
    before, after = unit(source), unit(source, target(expected) if expected else "")
    start = f'<trans-unit {attribute} id="1"'
    before, after = (text.replace('<trans-unit id="1"', start) for text in (before, after))
    assert translated(xlf, before) == after


@pytest.mark.parametrize(("can_reorder", "is_marked"), [("no", True), ("yes", False)])
def test_pairs_that_may_not_be_reordered_need_review_if_they_were(xlf, can_reorder, is_marked):
    source = f'<pc id="1" canReorder="{can_reorder}">a</pc> <pc id="2" canReorder="no">b</pc>'
    content = V2.format(f'<unit id="1"><segment><source>{source}</source></segment></unit>')
    translate = Translator({"<g1>a</g1> <g2>b</g2>": "<g2>B</g2> <g1>A</g1>"})
    assert ("forbids to reorder" in translated(xlf, content, translate)) == is_marked


def test_apostrophes_are_doubled_in_a_java_bundle(xlf):
    content = unit("See {0}").replace("plaintext", "javapropertyresourcebundle")
    assert ">Voir l''{0}<" in translated(xlf, content, Translator({"See {0}": "Voir l'{0}"}))
