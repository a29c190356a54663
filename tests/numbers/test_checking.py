"""Each number of a translation is right, wrong or unclear, and only a safe one is written."""

import random
from decimal import Decimal

import pytest
from babel import localedata

from fairseq_rare._numbers import (
    check_units_of_written,
    find_numbers,
    find_numbers_in,
    number_spans,
)
from fairseq_rare._text.edits import Placed
from fairseq_rare._text.findings import Verdict


def findings_of(row):
    """A row is the two languages, the source and the translation, with ` | ` between them."""
    langs, source, translation = row.split(" | ")
    spans = number_spans(source, *langs.split())
    return find_numbers_in(spans, source, translation, *langs.split())


def verdicts_of(row):
    return {finding.verdict for finding in findings_of(row)}


def spans_of(row):
    langs, source = row.split(" | ")
    return number_spans(source, *langs.split())


@pytest.mark.parametrize(
    "row",
    [
        # Times.
        "en de | The talk runs 1:30-3:00 pm. | Der Vortrag geht von 13:30 bis 15:00 Uhr.",
        "en de | from 11 to 1 pm | von 11 bis 13 Uhr",
        "en de | from 3 to 5 pm | von 3 bis 5 Uhr nachmittags",
        "de en | von 13 bis 15 Uhr | from 1 to 3 pm",
        "de en | von 9 bis 17 Uhr | from 9 am to 5 pm",
        "en de | at 10:30 | um 10.30 Uhr",
        "en fr | at 10:30 | à 10 h 30",
        "en de | 6 p.m. | 6 p.m.",
        "en ja | at 3 pm | 午後3時に",
        "en ja | at 10:26 PM | 午後10時26分に",
        "en ko | at 3:30 pm | 오후 3시 30분에",
        "en zh | at 3 pm | 下午三点",
        "ja zh | 16時に | 下午4时",
        "ja zh | 午後4時に | 下午4时",
        "en es | at 3 pm | a las 3 de la tarde",
        "en es | at 3 pm | a las 15.00 horas",
        "en ru | at 7 pm | в 7 часов вечера",
        "en cs | from 6-8 p.m. | od 18. do 20. hodiny",
        "en de | at 12:30:45,123 | um 12:30:45,123",
        # Dates, eras and fractions.
        "en de | on 03/04/2020 | am 04.03.2020",
        "en de | on 03/04/2020 | am 4. März 2020",
        "en de | on 3/25/20 | am 25. März 2020",
        "en de | on 03/25/2020 | am 03/25/2020",
        "en cs | on 03/04/2020 | dne 4. 3. 2020",
        "en ja | on 03/04/2020 | 2020年3月4日に",
        "en de | on March 4, 2020 | am 04.03.2020",
        "en de | on 2020-03-04 | am 2020-03-04",
        "ja en | 令和2年 | in 2020",
        "zh-TW en | 民國109年 | in 2020",
        "th en | ปี 2563 | in 2020",
        "en de | 3/4 of them | drei Viertel davon",
        "en de | 3/4 of them | 75 % davon",
        "en ja | 3/4 of them | 4分の3",
        "cs uk | v 19. století | XIX століття",
        "cs uk | v 19. století | ХІХ століття",
        "uk cs | XIX століття | v 19. století",
        # Scale words.
        "ru en | о 3 миллионах человек | 3 million people",
        "he en | 3 מיליון אנשים | 3 million people",
        "sw en | watu milioni 3 | 3 million people",
        "en sw | 150 million people | watu milioni 150",
        "en cs | 4.5 billion years ago | před 4,5 miliardami let",
        "en ru | 4.5 billion years | с 4,5 миллиардами лет",
        "en fi | in 4.5 billion years | 4,5 miljardissa vuodessa",
        "en hi | 4.5 billion years | 4.5 अरब वर्ष",
        "en hi | 4.5 billion years | 4 अरब 50 करोड़ वर्ष",
        "en he | 4.5 billion years | 4.5 מיליארד שנה",
        "en pt | 4.5 billion years | 4,5 mil milhões de anos",
        "en pt | 4.5 billion years | 4,5 bilhões de anos",
        "en es | 4.5 billion years | 4.500 millones de años",
        "en ne | 150 million people | १५ करोड मानिस",
        "en ko | 120 million people | 1억 2000만 명",
        "en ja | 1.2 trillion yen | 1兆2000億円",
        "zh en | 投资达4个亿 | invested 400 million",
        "en de | $1.5m | 1,5 Millionen Dollar",
        # Locales and words.
        "en es-419 | 1,234 files | 1,234 archivos",
        "en sr-Latn | 5 files | pet datoteka",
        "en sr@latin | 2 million files | 2 miliona datoteka",
        "en zh-TW | 50,000 files | 5萬個檔案",
        "en nb | 2 files | to filer",
        "en de | 250 cats | zweihundertfünfzig Katzen",
        "de en | 250 Katzen | two hundred and fifty cats",
        "en de | five cats | 5 Katzen",
        "en de | COVID-19 spreads | Covid-19 breitet sich aus",
        "en ja | the FTSE 250 | FTSE250",
        "en de |   -0, --null |   -0, --null",
        "en ko | Article 5 | 제5조",
        "ko en | 3월에 | in March",
        "en ja | Sept. | 9月",
        "en vi | in March | vào tháng 3",
        "cs en | dne 4. 3. 2020 | on March 4, 2020",
        "zh en | 高度 为 ３ ． ７５ 。 | the height is 3.75 .",
        "zh en | ３ ． ５ 万 人 | 35,000 people",
        "en ja | It tripled. | 3倍になった。",
        # Quarters, durations in two units, and months.
        "en de | Q3 sales | der Umsatz des 3. Quartals",
        "en de | Q3 sales | der Umsatz im dritten Quartal",
        "en fr | Q4 sales | les ventes du 4e trimestre",
        "en fr | Q4 sales | les ventes du T4",
        "en ja | Q2 sales | 第2四半期の売上",
        "de en | im dritten Quartal | in Q3",
        "en fr | It takes 90 minutes. | Cela prend 1 h 30.",
        "fr en | Cela prend 1 h 30. | It takes 90 minutes.",
        "en de | Wait 1.5 hours. | Warte 1 Stunde und 30 Minuten.",
        "en de | 2 hours 30 minutes | 150 Minuten",
        "en ja | 90 minutes | 1時間30分",
        "en es | on March 5, 2024 | el 5 de marzo de 2024",
        "en de | on March 5, 2024 | am 05.03.2024",
        "en de | from March 5 to May 5 | vom 5. März bis zum 5. Mai",
        "en de | from 9 am until the evening | von 9 Uhr bis abends",
        "en de | at 2 am | um 2 Uhr nachts",
        "en de | at 9 pm | um 9 Uhr abends",
        "en de | 5 mcg | 5 µg",
        "en de | It costs $5 for 10 items. | 10 Artikel kosten 5 $.",
        "en cs | It costs $5-10. | Stojí 5 až 10 $.",
        "en sv | 30 km | 3 mil",
        # Lists.
        "en de | 1,2,3 | 1, 2, 3",
        "en de | 1, 2, 3 | 1,2,3",
        "en de | 555-123-4567 | 555 123 4567",
        "en de | 1920 x 1080 | 1920x1080",
        "en de | Call +31 20 123 4567. | Ruf 0031 20 123 4567 an.",
        # Units and currencies.
        "en de | 40 pounds | 18 Kilo",
        "en de | He is 5 years old. | Er ist 5.",
        "zh en | 八五折 | 15% off",
        "en ja | It costs $699. | 699ドルです。",
        "en cs | £1.8 billion | 1,8 miliardy liber",
        "en fr | €2 million | 2 millions d’euros",
        "en de | $5 or €5 | 5 € oder 5 $",
        "en de | -$5 | -5 $",
        "en de | 5 miles | 8 km",
        "en de | 5 miles | 5 Meilen (8 km)",
        "en de | 5-10 miles | 8 bis 16 Kilometer",
        "en cs | 5 miles | 5 mil",
        "cs en | 5 mil | 5 miles",
        "en de | 40 acres | 16 Hektar",
        "en de | 95°F | 35 °C",
        "en de | 48 hours | 2 Tage",
        "en de | 5 tons | 5 Tonnen",
        "en fr | 5 MB | 5 Mo",
        "en de | a 15% rise | ein 15-prozentiger Anstieg",
        "en de | from 5% to 10% | von 5 auf 10 Prozent",
        "en tr | 15% | %15",
        "en zh | 15% | 百分之十五",
        "zh en | 打8折 | 20% off",
        "en zh | 20% off | 打八折",
        "en de | Call +31 20 123 4567. | Rufen Sie +31 20 1234567 an.",
    ],
)
def test_a_number_that_is_said_in_the_target_languages_own_way_is_right(row):
    assert verdicts_of(row) <= {Verdict.RIGHT}


@pytest.mark.parametrize(
    "row",
    [
        "en de | Open ports 80,443. | Öffnen Sie die Ports 80,443.",
        "en de | at coordinates 120,340 | bei den Koordinaten 120,340",
        "en de | Rating 4.5 | Bewertung 4,5",
        "en de | on 03/04/2020 | am 03/04/2020",
        "en de | at 10:30 | um halb elf",
        "en de | open 24/7 | rund um die Uhr geöffnet",
        "en de | 30 minutes | eine halbe Stunde",
        "en de | 5 miles | acht Kilometer",
        "en de | -5 degrees | 5 Grad unter null",
        "en de | two decades | 20 Jahre",
        "ru en | 3 миллионера | 3 millionaires",
        "en de | in 14 days | in zwei Wochen",
        "en de | in two weeks | in 14 Tagen",
        "en de | a 5-year plan | ein Fünfjahresplan",
        "en de | $0.50 | 50 Cent",
        "en ja | $3.74 | 3ドル74セント",
        "en de | in the early 1900s | im frühen 20. Jahrhundert",
        "en vi | Tuesday | Thứ 3",
        "en th | at 6 p.m. | หกโมงเย็น",
        "en ar | 2 files | ملفان",
        "en cs | with 5 files | s pěti soubory",
        "en cs | with 3 files | se třemi soubory",
        "en hi | 450 million years | 450 मिलियन वर्ष",
        "hi en | 450 मिलियन वर्ष | 450 million years",
        "en hi | 15% more | 15 फीसदी अधिक",
        "en mt | 25 billion years | 25 biljun sena",
        "en yo | 5 files | fáìlì márùn-ún",
        "en ja | 18 months ago | 1年半前",
        "ja en | 令和元年 | in 2019",
        "en de | at 0500 | um 5:00 Uhr",
        "en es | Wait 1.5 hours. | Espera una hora y media.",
        "en es | Wait 2.5 hours. | Espera 2 horas y media.",
        "en pl | Wait 1.5 hours. | Poczekaj półtorej godziny.",
        "en it | Drink 1.5 cups. | Bevi una tazza e mezza.",
        "en es | 500,000 people | medio millón de personas",
        "en es | 50% of them | la mitad",
        "en it | in 15 minutes | tra un quarto d'ora",
        "en ar | About 2 million people came. | حضر حوالي مليوني شخص.",
        "en ar | 3 million people | ثلاثة ملايين شخص",
        "en de | He is the #1 seller. | Er ist der beste Verkäufer.",
        "en sw | at 9 am | saa tatu asubuhi",
        "en sw | at 9:30 am | saa 3:30 asubuhi",
        "sw en | saa 3 asubuhi | at 9 am",
        "sw en | saa tatu asubuhi | at 9 am",
        "en ja | I bought 3 apples. | りんごをみっつ買いました。",
        "en ja | 30 apples | りんごがさんじゅっこ",
        "en sv | It is 30 km away. | Det är tre mil bort.",
        "de en | am 5. März 2024 | on 05/03/2024",
        "en de | 5 km | 5 kg",
    ],
)
def test_a_number_that_we_cannot_read_is_unclear_and_gets_no_correction(row):
    assert verdicts_of(row) - {Verdict.RIGHT} == {Verdict.UNCLEAR}
    assert not any(finding.correction for finding in findings_of(row))


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("en de | 5 files | 50 Dateien", "the number '5' became '50'"),
        ("en cs | 5 files | 50 souborů", "the number '5' became '50'"),
        ("en ar | 2 files | 3 ملفات", "the number '2' became '3'"),
        ("en de | 5 files | Dateien", "the number '5' is missing"),
        ("en cs | 5 files | soubory", "the number '5' is missing"),
        ("en ja | 25 files | ファイル", "the number '25' is missing"),
        ("en de | at 10:30 | heute", "the number '10:30' is missing"),
        ("en de | at 10:30 | um 10:40", "the number '10:30' became '10:40'"),
        ("en de | at 5 pm | um 5 Uhr", "became '5 Uhr', which may be read as the morning"),
        ("en de | from 3 to 5 pm | von 3 bis 17 Uhr", "became '3', which may be read as"),
        ("en de | on 03/04/2020 | am 04.03.2021", "'03/04/2020' became '04.03.2021'"),
        ("en de | 3/4 cup | 3/5 Tasse", "'3/4' became '3/5'"),
        ("en de | 2 billion | 2 Billionen", "'2 billion' became '2 Billionen'"),
        ("ru en | 3 миллиона | 3 people", "'3 миллиона' became '3'"),
        ("en de | $1.5m | 1,5 $", "'$1.5m' became '1,5'"),
        ("zh en | 打8折 | 8% off", "'8' does not mean in the translation what it does"),
        ("en de | -5 degrees | 5 Grad", "without its minus"),
        ("en de | -$5 | 5 $", "without its minus"),
        ("en de | 40 acres | 40 Hektar", "changed from 'acres' to 'Hektar'"),
        ("en de | 40 dollars | 40 Euro", "changed from 'dollars' to 'Euro'"),
        ("en ru | $40 | 40 евро", "changed from '$' to 'евро'"),
        ("en ja | 40 dollars | 40円", "changed from 'dollars' to '円'"),
        ("en de | 5 mg | 5 g", "changed from 'mg' to 'g'"),
        ("en ru | 5 mg | 5 граммов", "changed from 'mg' to 'граммов'"),
        ("en de | 3 months | 3 Jahre", "changed from 'months' to 'Jahre'"),
        ("en de | 95°F | 95 °C", "changed from '°F' to '°C'"),
        ("en de | 5 miles | 12 km", "'5' became '12'"),
        ("en de | It rose 15%. | Es stieg um 15.", "'15' has lost its '%'"),
        ("en cs | It rose 15%. | Vzrostlo o 15.", "'15' has lost its '%'"),
        ("en de | Take 5 mg. | Nehmen Sie 5.", "'5' has lost its 'mg'"),
        ("en de | It may help. | Es hilft 5 Leuten.", "has '5', which the source does not say"),
        ("en de | It costs $5. | Es kostet 5.", "'5' has lost its '$'"),
        ("en de | 25 files | 25 25 Dateien", "has '25' more often than the source"),
        ("en de | Q3 sales | im 4. Quartal", "'Q3' became '4'"),
        ("en fr | 90 minutes | 1 h 50", "'90' became '1 h 50'"),
        ("en de | 2.5 hours | 2 Stunden lang warten", "'2.5' became '2'"),
        ("en de | see step 2 | siehe Schritt", "'2' is missing"),
        ("en de | 17.3 hours | Stunden", "'17.3' is missing"),
        ("en sw | at 9 am | saa 5 asubuhi", "'9 am' became '5'"),
        ("en de | 5 mg | 5 µg", "from 'mg' to 'µg'"),
        ("en de | 5 mg | 5 ml", "from 'mg' to 'ml'"),
        ("en de | 5 mcg | 5 mg", "from 'mcg' to 'mg'"),
        ("en sv | 60 miles | 60 mil", "from 'miles' to 'mil'"),
        ("en de | $5 for 10 items | 10 $ für 5 Artikel", "the '$' of '5' has gone to '10'"),
        ("en de | 5 km in 10 minutes | 10 km in 5 Minuten", "'km' of '5' has gone to '10'"),
        ("en de | March 5, 2024 | 5. Mai 2024", "'March 5' became '5. Mai'"),
        ("en es | 5th of March | 5 de mayo", "became '5 de mayo'"),
        ("en de | March 5, 2024 | 03.05.2024", "day and month of 'March 5' swapped"),
        ("en de | at 9 am | um 9 Uhr abends", "in the other half of the day"),
        ("en es | at 9 am | a las 9 de la noche", "in the other half of the day"),
        ("en ja | 10% in a decade | 10年で19%", "has '19', which"),
        ("en ja | on Jan. 6 | 1月に", "'6' is missing"),
        ("en de | some files | 25 Dateien", "has '25', which the source does not say"),
    ],
)
def test_a_number_that_is_plainly_amiss_is_one_wrong_finding(row, reason):
    faults = [each for each in findings_of(row) if each.verdict is not Verdict.RIGHT]
    assert [(each.verdict, each.correction) for each in faults] == [(Verdict.WRONG, None)]
    assert reason in faults[0].reason


@pytest.mark.parametrize(
    ("row", "corrected"),
    [
        ("en de | 1,000 rows | 1,000 Zeilen", "1.000 Zeilen"),
        ("en de | 80,443 people | 80,443 Menschen", "80.443 Menschen"),
        ("en de | $1,234 | 1,234 Dollar", "1.234 Dollar"),
        ("en de | 1,234,567.89 in all | 1 234.67.89 insgesamt", "1.234.567,89 insgesamt"),
        ("en de | order 839201 | Auftrag 83921", "Auftrag 839201"),
        ("en de | Use Python 3.11 | Nutze Python 3,11", "Nutze Python 3.11"),
        ("en de | see section 4.2 | siehe Abschnitt 4,2", "siehe Abschnitt 4.2"),
        ("en de | Call +31201234567. | Ruf 31201234567 an.", "Ruf +31201234567 an."),
        ("en de | Call +31 20 123 4567. | Ruf 31 20 123 4567 an.", "Ruf +31 20 123 4567 an."),
    ],
)
def test_wrong_marks_and_a_garbled_copy_are_corrected_in_place(row, corrected):
    [finding] = findings_of(row)
    translation = row.split(" | ")[2]
    before, after = translation[: finding.place.start], translation[finding.place.stop :]
    assert finding.verdict is Verdict.WRONG
    assert before + finding.correction + after == corrected


@pytest.mark.parametrize(
    "row",
    [
        "en de | $1,234 | 1,234 Euro",
        "en de | 12,345 people | rund 12.340 Menschen",
        "zh en | 在7月 | in 7 months",
        "en de | in 1984 | im Jahr 1948",
    ],
)
def test_no_correction_is_given_where_more_than_the_digits_may_have_changed(row):
    assert [(each.verdict, each.correction) for each in findings_of(row)] == [(Verdict.WRONG, None)]


@pytest.mark.parametrize(
    ("row", "target"),
    [
        ("en de | 1,234", "1.234"),
        ("en de | 12.25", "12,25"),
        ("en de | 0.330", "0,330"),
        ("en de | \x004.87\x00", "4,87"),
        ("en de | \0\0\0 3.11", "3.11"),
        ("en de | -0", "-0"),
        ("en de | 6 p.m.", "18 Uhr"),
        ("en de | -$5.50", "-5,50 $"),
        ("en de | 12:30:45,123", "12:30:45,123"),
        ("en es-419 | 1,234", "1,234"),
        ("en zh-TW | 1.5 million", "150萬"),
        ("en sr-Latn | 2 million", "2.000.000"),
        ("en sw | 150 million", "150,000,000"),
        ("en ne | 150 million", "150,000,000"),
        ("en mt | 25 billion", "25,000,000,000"),
        ("zh en | ３．７５", "3.75"),
    ],
)
def test_a_lone_number_is_written_whole_by_the_targets_rules(row, target):
    [span] = spans_of(row)
    assert (span.target, span.can_write) == (target, True)
    assert span.text == row.split(" | ")[1].strip("\0 ")


@pytest.mark.parametrize(
    "row",
    [
        "en ja | at 3 pm",
        "en de | Open ports 80,443.",
        "en de | on 03/04/2020",
        "en de | 5 to 6 million",
        "ru en | 3 миллионера",
        "ja en | 令和2年",
        "zh en | 打8折",
    ],
)
def test_a_number_whose_meaning_or_form_is_not_sure_is_never_written(row):
    assert {span.can_write for span in spans_of(row)} == {False}


@pytest.mark.parametrize("name", ["五十嵐さん", "八百屋", "九十九里浜", "三千子さん"])
def test_a_japanese_name_is_no_number(name):
    assert find_numbers(name, "ja") == []


@pytest.mark.parametrize(("unit", "verdicts"), [("Acres", []), ("Hektar", [Verdict.WRONG])])
def test_the_unit_is_checked_beside_a_number_that_we_wrote_ourselves(unit, verdicts):
    [span] = number_spans("40 acres", "en", "de")
    written = [Placed(span, range(2))]
    findings = check_units_of_written(written, "40 acres", f"40 {unit}", "en", "de")
    assert [each.verdict for each in findings] == verdicts


def test_a_unit_makes_an_amount_of_a_decimal_after_a_capitalised_word():
    assert [span.target for span in spans_of("en pl | Wait 1.5 hours.")] == ["1,5"]
    assert [span.target for span in spans_of("en pl | Python 3.5 users")] == ["3.5"]


def test_of_two_equal_numbers_the_one_with_the_unit_stands_for_the_sources():
    [finding] = findings_of("en ja | 10% in a decade | 10年で10%")
    assert (finding.verdict, finding.place) == (Verdict.RIGHT, range(4, 6))


def random_amount(rng):
    value = Decimal(rng.randrange(-(10**3), 10 ** rng.randint(1, 9))).scaleb(-rng.randint(0, 3))
    return rng.choice(["{:,f} rows", "{:f} kg", "${:,f}", "{:f} million", "{:,f}%"]).format(value)


def test_whatever_we_may_write_is_read_back_as_the_same_value():
    rng = random.Random(0)
    locales = rng.sample(sorted(localedata.locale_identifiers()), 25)
    locales += ["de-CH", "es-419", "sr-Latn", "zh-TW", "nb", "sw", "ne", "mt", "ar", "hi", "ja"]
    written = 0
    for lang in locales:
        for _ in range(20):
            source = rng.choice([random_amount(rng), f"{rng.randint(1, 12)}:15 pm"])
            [span] = number_spans(source, "en", lang)
            if span.can_write:
                translation = source[: span.start] + span.target + source[span.end :]
                findings = find_numbers_in([span], source, translation, "en", lang)
                assert [each.verdict for each in findings] == [Verdict.RIGHT], (lang, translation)
                written += 1
    assert written > 8 * len(locales)


@pytest.mark.parametrize("lang", ["de", "cs", "hi", "ja", "ar", "fi", "sw", "xx"])
def test_a_changed_digit_is_wrong_in_every_language(lang):
    rng = random.Random(0)
    for _ in range(50):
        value = rng.randrange(1, 10 ** rng.randint(1, 6))
        changed = rng.choice([value * 10, value + 1])
        assert verdicts_of(f"en {lang} | We have {value} cats. | x {changed} y") == {Verdict.WRONG}


def test_a_line_with_hundreds_of_changed_numbers_has_each_of_them_reported():
    source = " ".join(f"{k} cats," for k in range(300))
    translation = " ".join(f"{k + 1000} Katzen," for k in range(300))
    findings = findings_of(f"en de | {source} | {translation}")
    assert [each.verdict for each in findings if each.span] == [Verdict.WRONG] * 300


def test_any_two_texts_get_one_finding_for_each_span():
    rng = random.Random(0)
    pieces = [
        *"01259.,:-/+$% 万亿三十月点時折５．\xa0\0",
        "000",
        " million",
        " pm",
        " km",
        "m",
        "令和",
    ]
    langs = ["en", "de", "zh", "ja", "cs", "sw", "xx"]
    for _ in range(1500):
        source, translation = ("".join(rng.choices(pieces, k=rng.randint(1, 12))) for _ in "st")
        pair = rng.choices(langs, k=2)
        spans = number_spans(source, *pair)
        findings = find_numbers_in(spans, source, translation, *pair)
        assert all(source[span.start : span.end] == span.text for span in spans)
        assert all(a.end <= b.start for a, b in zip(spans, spans[1:], strict=False))
        assert [each.span for each in findings if each.span] == spans
        assert all(each.reason or each.verdict is Verdict.RIGHT for each in findings)


@pytest.mark.parametrize(
    ("row", "start", "end"),
    [
        ("en de | 80,443 people | 80,443 Leute", "'80,443' keeps the source's marks", "'80.443'"),
        ("en de | Use Python 3.11 | Nutze Python 3,11", "'3.11' became '3,11'", "'3.11'"),
    ],
)
def test_the_reason_for_wrong_marks_says_what_happened_and_what_to_write(row, start, end):
    (finding,) = findings_of(row)
    assert finding.reason.startswith(start) and finding.reason.endswith(f"; write {end}")


@pytest.mark.parametrize("row", ["en de | 5 miles | 8 KILOMETER", "en ru | 5 miles | 8 КИЛОМЕТРОВ"])
def test_a_unit_in_capitals_is_read(row):
    assert verdicts_of(row) == {Verdict.RIGHT}
