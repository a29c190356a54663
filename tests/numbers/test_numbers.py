"""Numbers keep their value: they are read, written and matched by it."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare._numbers import find_numbers, locate_numbers, stray_numbers, write_number


@pytest.mark.parametrize(
    ("langs", "text", "written"),
    [
        ("en de", "The table has 1,000 rows.", ["1.000"]),
        ("en de", "It earned 1,234,567.89 dollars", ["1.234.567,89"]),
        ("en de", "It costs $3.50, or 2.5% of 12345.", ["3,50", "2,5", "12345"]),
        ("en de", "About 3.5 years, at -4.25 °C", ["3,5", "-4,25"]),
        ("en de", "1.5 million and 2 billion", ["1,5 Millionen", "2 Milliarden"]),
        ("en de", "pi is 3.142", ["3,142"]),
        ("en de", "at 5:30 p.m. or 12 am", ["17:30 Uhr", "0 Uhr"]),
        ("en de-CH", "1,001,234.5 rows", ["1'001'234.5"]),
        ("eng_Latn fra_Latn", "1,234.5 rows", ["1\u202f234,5"]),
        ("fr en", "1\xa0000,5 et 20 000 à 15 h 30", ["1,000.5", "20,000", "3:30 pm"]),
        ("de en", "um 15 Uhr, 80.000 und 80,000", ["3 pm", "80,000", "80.000"]),
        ("de en", "15 am Montag, 1,2 Mrd. Euro", ["15", "1.2 billion"]),
        ("zh en", "5 万 人", ["50,000"]),
        ("zh en", "文件有35亿个字符。", ["3.5 billion"]),
        ("zh en", "文件有三百五十个字符。", ["350"]),
        ("zh en", "３５０个，１．５万人，1亿2000万", ["350", "15,000", "120 million"]),
        ("zh en", "二〇一四年 7 月，7 个 月", ["2014", "July", "7"]),
        ("zh en", "下午3点半，5 千米", ["3:30 pm", "5"]),
        ("zh de", "3.5 万", ["35.000"]),
        ("ja en", "3億人", ["300 million"]),
        ("ko en", "5만명", ["50,000"]),
        ("en zh", "1.5 million", ["150万"]),
        ("xx en", "1.000 2,5", ["1.000", "2,5"]),
        ("en xx", "1,000 at 3 pm", ["1,000", "3 pm"]),
    ],
)
def test_a_number_is_read_by_one_locale_and_written_by_the_other(langs, text, written):
    source, target = langs.split()
    found = [write_number(number, target) for number in find_numbers(text, source)]
    assert [word.replace("’", "'") for word in found] == written


@pytest.mark.parametrize(
    "text",
    [
        "Python 3.11 is required.",
        "python 3.11 is required .",
        "Use Python 3.10 or 3.11",
        "see section 4.2 lists",
        "Version 1.100",
        "on 1.2.2000 or 2000-02-01",
        "agent 007 in 1984",
        "call +49 30 123456",
        "at 10:30",
    ],
)
def test_versions_dates_and_identifiers_are_copied(text):
    numbers = find_numbers(text, "en")
    assert numbers and all(n.copied and write_number(n, "de") == n.text for n in numbers)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "MP3, x1, the G-8, 3D and 5a3f"),
        ("zh", "一般 统一 一个 万一 千万 十分 几十 三四十 星期三 一点 百分比 一一"),
    ],
)
def test_part_of_a_word_is_no_number(lang, text):
    assert find_numbers(text, lang) == []


def located(langs, source, written):
    source_lang, target_lang = langs.split()
    places = locate_numbers(find_numbers(source, source_lang), written, target_lang)
    return [place and written[place.start : place.stop] for place in places]


@pytest.mark.parametrize(
    ("langs", "source", "written", "said"),
    [
        ("zh en", "5 万 人", "50,000 people", ["50,000"]),
        ("zh en", "5 万 人", "fifty thousand people", ["fifty thousand"]),
        ("zh en", "7 月", "in July", ["July"]),
        ("zh en", "2020年7月5日", "on 7/5/2020", ["2020", "7", "5"]),
        ("de en", "um 15 Uhr", "at 3 pm", ["3 pm"]),
        ("de en", "um 12 Uhr", "at noon", ["noon"]),
        ("de en", "am 2. Tag", "on the second day", ["second"]),
        ("de en", "am 7. Tag", "on the 7th day", ["7"]),
        ("en de", "at 5:30 p.m.", "um 17:30 Uhr", ["17:30 Uhr"]),
        ("en de", "from 3-5 pm", "von 15 bis 17 Uhr", ["15", "17 Uhr"]),
        ("en de", "1.5 million", "1,5 Millionen", ["1,5 Millionen"]),
        ("en de", "£1.5m", "1,5 Millionen Pfund", ["1,5 Millionen"]),
        ("en de", "1.5m long", "1,5 m lang", ["1,5"]),
        ("en de", "1,000 or 1,000", "1 000 oder 1000", ["1 000", "1000"]),
        ("en de", "100, 200", "100 200", ["100", "200"]),
        (
            "en de",
            "2 cats, a 3-year-old",
            "zwei Katzen, ein Dreijähriger",
            ["zwei", "Dreijähriger"],
        ),
        ("en de", "the 1990s", "die 90er", ["90"]),
        ("en de", "won 2-1 in 2016-17", "siegte 2016/2017 2:1", ["2", "1", "2016", "2017"]),
        ("en de", "it is 3.5.", "es ist 3,5.", ["3,5"]),
        ("en fr", "the 21st century", "le XXIe siècle", ["XXIe"]),
        ("en fr", "EUR 1 231 million", "1 231 millions d’euros", ["1 231 millions"]),
    ],
)
def test_a_number_is_found_in_any_wording_that_has_its_value(langs, source, written, said):
    assert located(langs, source, written) == said


@pytest.mark.parametrize(
    ("langs", "source", "written"),
    [
        ("en de", "1,000 rows", "1,000 Zeilen"),
        ("en de", "Python 3.11", "Python 3,11"),
        ("en de", "at 5:30 p.m.", "um 5:30 Uhr"),
        ("en de", "2 billion", "2 Billionen"),
        ("en de", "-5 degrees", "5 Grad"),
        ("en de", "2 cats", "zweiundzwanzig Zweifel"),
        ("en de", "1 cat", "eine 7"),
        ("en de", "007", "7"),
        ("de en", "2 Katzen", "twenty-two or two hundred cats"),
        ("de en", "um 15 Uhr", "at 15 pm"),
        ("zh en", "5 万 人", "5 people"),
        ("zh en", "7 月", "seven months"),
        ("zh en", "7 月", "7 months"),
    ],
)
def test_a_number_with_another_value_is_not_found(langs, source, written):
    assert located(langs, source, written) == [None]


def test_a_number_that_the_source_has_twice_is_wanted_twice():
    assert located("en de", "5 by 5", "5 mal") == ["5", None]


def test_a_garbled_number_is_one_stray():
    numbers, written = find_numbers("12 earned 1,234,567.89", "en"), "12 mit 1 234.67.89 Dollar"
    assert stray_numbers(numbers, written, "de") == [range(7, 18)]


LANGS = st.sampled_from(["en", "de", "fr", "zh", "es", "ru", "xx"])
PIECES = [*"0159.,:-/ 万亿三十月点５\xa0", "000", " million", " pm", " Uhr", "m", "Python "]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), LANGS, LANGS)
def test_numbers_lie_apart_in_any_text_and_so_do_their_places(text, source, target):
    numbers = find_numbers(text, source)
    assert all(text[n.start : n.end] == n.text and write_number(n, target) for n in numbers)
    assert all(a.end <= b.start for a, b in zip(numbers, numbers[1:], strict=False))
    places = [k for place in locate_numbers(numbers, text, target) for k in place or ()]
    assert len(places) == len(set(places))


@given(st.integers(-(10**12), 10**12), st.integers(0, 4), st.sampled_from(["", " million"]), LANGS)
def test_what_we_write_has_the_value_that_we_read(digits, decimals, scale, target):
    numbers = find_numbers(f"{Decimal(digits).scaleb(-decimals):,f}{scale} rows", "en")
    written = write_number(numbers[0], target)
    assert locate_numbers(numbers, written, target) == [range(len(written))]
