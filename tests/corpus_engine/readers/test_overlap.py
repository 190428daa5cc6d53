from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Document
from corpus_engine.readers.overlap import MessageIndex

MESSAGES = st.builds(
    Document, st.sampled_from(["lol", "ok"]), st.sampled_from("ab"), st.integers(1, 3)
)


def new(known, documents):
    index = MessageIndex()
    index.add(known, range(len(known)))
    return [document for document in documents if index.match(document) is None]


@given(st.lists(MESSAGES, max_size=20), st.integers(0, 20))
def test_an_older_export_and_what_a_newer_adds_make_up_the_chat(chat, cut):
    assert chat[:cut] + new(chat[:cut], chat) == chat


def test_a_discord_id_survives_an_edit_but_a_short_id_proves_nothing():
    for message_id, added in (("1" * 18, 0), ("1", 1)):
        assert (
            len(new([Document("a", "x", 1, message_id)], [Document("b", "y", 1, message_id)]))
            == added
        )


def test_namesakes_and_different_discord_messages_never_match():
    for first, second in (
        (Document("lol", "Alex#1111", 1), Document("lol", "Alex#2222", 1)),
        (Document("lol", "Al", 1, author_id="user1"), Document("lol", "Al", 1, author_id="user2")),
        (Document("lol", "Al", 1, "1" * 18), Document("lol", "Al", 1, "2" * 18)),
    ):
        assert new([first], [second]) == [second]


def test_a_change_of_date_format_or_of_a_names_tag_adds_nothing():
    old = [Document("a", "Ann#1234", stamp="1/2/24, 9:05 PM")]
    assert new(old, [Document("a", "ann", stamp="02/01/2024, 21:05")]) == []
    later = [Document("a", "ann", stamp=s) for s in ("14/01/2024, 21:05", "02/01/2024, 21:17")]
    assert new(old, later) == later
