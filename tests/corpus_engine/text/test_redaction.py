import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Document
from corpus_engine.text.private import private_spans
from corpus_engine.text.redaction import redacted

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


def test_bare_digits_are_a_phone_number_only_when_called_one():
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


@pytest.mark.parametrize(
    "name", ["token", "Secret", "password", "signature", "API_KEY", "sig", "pwd", "auth"]
)
def test_a_link_goes_whatever_its_secret_is_called(name):
    assert redacted([Document(f"see https://a.example/?{name}=hunter")]) == [Document("see")]


def test_a_nul_does_not_hide_what_follows_it():
    documents = [Document("a\0b\0c"), Document("mail ann@example.org"), Document("bye")]
    assert [item.text for item in redacted(documents)] == ["a\0b\0c", "mail", "bye"]
