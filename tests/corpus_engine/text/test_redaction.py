import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Document
from corpus_engine.text.pii.detection import private_spans
from corpus_engine.text.redaction import redacted, redacted_text

NOISE = "q7Zk2LmX9aRt4VbN8cWp1YhD5sGf3JuE6oKi"
PRIVATE = [
    "ann.lee+chat@mail.example.co.uk",
    "zoë@exämple.org",
    "+44 7700 900123",
    "+1 (202) 555-0143",
    "+4915112345678",
    "+33\u00a06\u00a012\u00a034\u00a056\u00a078",
    "(202) 555-0143",
    "202.555.0143",
    "1-800-555-0199",
    "07700 900123",
    "06 12 34 56 78",
    "(02) 5550 1234",
    "8 (912) 345-67-89",
    "(11) 98765-4321",
    *("612 34 56 78", "612 345 678", "9123 4567", "20 12 34 56", "98765 43210", "70123-84567"),
    *("+44 (0) 20 7946 0958", "0044 7700 900123", "030 / 1234567", "415 - 555 - 0132"),
    *("4155550132", "13812345678", "447911123456", "123-456-7890", "03-2019-1234"),
    *("415-555-0132x204", "415-555-0132 ext. 204", "+14155550132x9", "415-555-0132/33"),
    *("０９０－１２３４－５６７８", "090ー1234ー5678", "٠٥٠١٢٣٤٥٦٧", "+९१ ९८७६५ ४३२१०"),
    *("415\u2011555\u20110132", "4111\xa01111\xa01111\xa01111", "ann＠example.org"),
    *("wa.me/14155550132", "https://wa.me/14155550132?text=hi", "t.me/+14155550132"),
    *("tel://4155550132", "tel:+14155550132", "sms:5550132", "viber://chat?number=%2B14155550132"),
    "https://api.whatsapp.com/send?phone=14155550132",
    *("o'neil@example.org", "иван@пример.рф", "张三@example.org"),
    "4111 1111 " + "1111 1111",
    "3782822463" + "10005",
    "AK" + "IA" + NOISE[:16].upper(),
    "gh" + "p_" + NOISE,
    "s" + "k-proj-" + NOISE,
    "s" + "k_live_" + NOISE[:24],
    "xo" + "xb-1234-5678-" + NOISE[:24],
    "AI" + "za" + NOISE[:35],
    "M" + NOISE[:25] + ".Gh3_aB." + NOISE,
    "ey" + "J" + NOISE + ".ey" + "J" + NOISE + "." + NOISE,
    "-----BEGIN RSA PRIV" + f"ATE KEY-----\n{NOISE}\nab==\n-----END RSA PRIV" + "ATE KEY-----",
    "9e107d9d372bb682" * 2,
    NOISE + "/a+B==",
    "https://discord.com/api/web" + "hooks/123456789012345678/" + NOISE,
    "postgres://ann:" + "hunter2@localhost/shop",
    "https://example.org/feed?a=1&access_" + "token=abcdefgh",
]
ORDINARY = [
    "2024-01-02 10:30:15",
    "01.02.2024 10 people",
    "01-02-24 1030",
    "5.15.0-1034-generic",
    "192.168.100.200:8080",
    "$1,299,000.00",
    "1 000 000 000",
    "+10000000",
    "+51.5073509",
    "3.14159265358979",
    "1700000000",
    *("pays 75000-90000 a year", "75000 – 90000", "8500-9250", "2003-2004", "ports 6881-6889"),
    *("numbers 03 11 19 27 35 42", "01-07-19-27-35-42-44", "10 20 30 40", "1280 1024"),
    *("worked there 01.2019-06.2020", "01/2019 - 06/2020", "01.02.2024-05.02.2024"),
    *("08.30-12.45", "09.00-12.00 13.00-17.00", "driver 173.14.12", "212.58.244.70"),
    *("gained +15000000 xp", "+12345678", "+2 500 000 000", "650 000 000", "$612 345 678"),
    *("4155550132 bytes", "e5b8da3e-0618-4751-9000-178730516918", "12036885_4155550132_n.jpg"),
    *("ssh pi@raspberrypi.local", "root@nas.example.lan", "getty@tty1.service", "icon@dark.png"),
    "0110100101",
    "4111 1111 1111 1112",
    "978-0-306-40615-7",
    "<@123456789012345678> <:wave:412345678901234567> <t:1700000000:R>",
    "412345678901234567",
    "@ann react@18.2.0 logo@2x.png git@example.org:ann/bot.git ann@laptop:~$",
    "Donaudampfschifffahrtsgesellschaftskapitän",
    "AbstractSingletonProxyFactoryBean2Impl",
    "/usr/lib/x86_64-linux-gnu/libQt5Core",
    "https://example.org/ann/bot/commit/" + "9e107d9d372bb682" * 2 + "?page=2025550143",
]


def cleaned(text):
    return [document.text for document in redacted([Document(text)])]


@pytest.mark.parametrize("private", PRIVATE, ids=range(len(PRIVATE)))
def test_what_is_private_goes_and_the_rest_stays(private):
    assert cleaned(f"try {private} today") == ["try today"]
    assert cleaned(f"Here it is: <{private}>. Bye") == ["Here it is:. Bye"]
    assert cleaned(f"one\n{private}\ntwo") == ["one\ntwo"]
    assert cleaned(private) == []


@pytest.mark.parametrize("text", ORDINARY)
def test_an_ordinary_message_is_the_same_object(text):
    document = Document(f"see  {text} now", "Ann")
    assert redacted([document])[0] is document


@pytest.mark.parametrize(
    "private",
    ["mira@example.org", "415-555-0132", "07700 900123", "+14155550132", "4111 1111 1111 1111"],
)
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        *(("_{}_", ""), ("a **{}** b", "a b"), ("a __{}__ b", "a b"), ("...{}", "")),
        *(("{0},{0}", ""), ("{0}/{0}", ""), ("{0} {0}", ""), ("{0};{0}", ""), ("1: {}", "1:")),
        *(("電話は{}です", "電話はです"), ("โทร{}ค่ะ", "โทรค่ะ"), ("번호 {}로", "번호 로")),
        *(("Mum:{}", "Mum:"), ("Mum -{}", "Mum -"), ("{}-thanks", "-thanks")),
    ],
)
def test_what_stands_next_to_it_neither_hides_it_nor_goes_with_it(private, text, kept):
    assert redacted_text(text.format(private)) == kept


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("mine (612 34 56 78) is new", "mine is new"),
        ("Mum-07700 900123", "Mum-"),
        ("Mum415-555-0132pls", "Mumpls"),
        ("ring +44 20 7946 0958 24 hours a day", "ring 24 hours a day"),
        ("+1 415 555 0132 415 555 0133", ""),
        ("06 12 34 56 78 06 12 34 56 79", ""),
        ("since 2024 4111 1111 1111 1111", "since 2024"),
        ("01.02.2024 07700 900123", "01.02.2024"),
        ("call me on 75000-90000", "call me on"),
        ("电话5550132", "电话"),
        ("_AK" + "IA" + NOISE[:16].upper() + "_", ""),
        ("gh" + "p_" + NOISE + "です", "です"),
    ],
)
def test_context_says_where_it_starts_and_ends(text, kept):
    assert redacted_text(text) == kept


@pytest.mark.parametrize(
    "region", ["US", "GB", "DE", "FR", "ES", "IT", "TR", "RU", "IN", "CN", "JP", "KR", "BR", "MX"]
)
@pytest.mark.parametrize("style", ["NATIONAL", "INTERNATIONAL", "E164", "RFC3966"])
def test_a_mobile_goes_as_its_own_country_writes_it(region, style):
    number = phonenumbers.example_number_for_type(region, phonenumbers.PhoneNumberType.MOBILE)
    written = phonenumbers.format_number(number, getattr(phonenumbers.PhoneNumberFormat, style))
    assert redacted_text(f"try {written} today") == "try today"


def test_bare_digits_go_by_what_they_are_called():
    assert cleaned("call me on 2025550143, ok?") == ["call me on, ok?"]
    assert cleaned("@447700900123 hello") == ["hello"]
    assert cleaned("I scored 2025550143") == ["I scored 2025550143"]


def test_an_unsaved_contact_gets_one_pseudonym():
    names = ["+44 7700 900123", "\u202a+447700900123\u202c", "ann@example.org", "1234", None]
    documents = redacted([Document("hi", name) for name in names])
    first, again, other, *rest = (document.author for document in documents)
    assert first == again != other
    assert first[:-4] == other[:-4] == "Contact "
    assert rest == ["1234", None]
    assert redacted(documents) == documents


def test_many_documents_keep_their_order_and_the_list_is_left_alone():
    texts = ["é fine", "a@example.org", "or b@example.org"] * 20_000
    documents = list(map(Document, texts))
    assert [document.text for document in redacted(documents)] == ["é fine", "or"] * 20_000
    assert [document.text for document in documents] == texts


@given(st.lists(st.sampled_from([*PRIVATE, *ORDINARY, *"     \n.(-)@", "202", "555", "0143"])))
def test_nothing_private_is_left_to_find(parts):
    once = redacted([Document("".join(parts))])
    assert redacted(once) == once
    assert not any(list(private_spans(document.text)) for document in once)


@given(st.text("0123456789０٣", min_size=7, max_size=13), st.data())
def test_the_prefilter_hides_no_number_from_the_rules(digits, data):
    gaps = st.sampled_from(["", "", "", "", " ", "-", " - ", ".", "\xa0", "ー", ") ", " (", " / "])
    number = "".join(digit + data.draw(gaps) for digit in digits)
    for text in (number, f"+{number}", f"0{number}", f"tel {number}", f"wa.me/{number}"):
        assert (redacted_text(text) != text) == any(private_spans(text))


@pytest.mark.parametrize(
    "name", ["token", "Secret", "password", "signature", "API_KEY", "sig", "pwd", "auth"]
)
def test_a_link_goes_whatever_its_secret_is_called(name):
    assert redacted([Document(f"see https://a.example/?{name}=hunter")]) == [Document("see")]


def test_a_nul_does_not_hide_what_follows_it():
    documents = [Document("a\0b\0c"), Document("mail ann@example.org"), Document("bye")]
    assert [item.text for item in redacted(documents)] == ["a\0b\0c", "mail", "bye"]
