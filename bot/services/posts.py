"""What happens to a channel's messages, and what each event changes in what it has learned."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Literal

from bot.services.cleaning import conversation_in
from bot.services.policy import Policy
from bot.storage.channels import Scope
from bot.storage.messages import DELETED, Changes, Known, Learned
from corpus_engine.document import Document
from corpus_engine.names import tidy_name
from corpus_engine.text.redaction import redacted


@dataclass(frozen=True)
class Post:
    """A message as it stood when it was heard or read."""

    scope: Scope
    #: The channel or thread that it is in.
    place_id: int
    id: int
    #: When it was last edited, 0 if never, or DELETED.
    version: float
    #: Empty if it is not a member's own words, and None if Discord withholds its content.
    content: str | None = ""
    time: float = 0
    author_id: int = 0
    username: str = ""
    display_name: str = ""
    #: Whether that is what the server shows now, nickname and all.
    renames: bool = False
    #: Whether it is learned if it is new: while learning is on, on request, or not at all.
    wanted: Literal["live", "requested", "never"] = "live"

    @classmethod
    def deleted(cls, scope: Scope, place_id: int, message_id: int) -> "Post":
        return cls(scope, place_id, message_id, DELETED)


@dataclass
class Outcome:
    changes: Changes
    #: How many were passed over for want of their authors' consent.
    unwilling: int = 0


def latest(posts: list[Post]) -> list[Post]:
    """Keep each message's last version."""
    kept: dict[tuple[Scope, int], Post] = {}
    for post in posts:
        if post.version >= kept.get(key := (post.scope, post.id), post).version:
            kept[key] = post
    return list(kept.values())


def decide(
    posts: list[Post],
    held: list[Known],
    policies: Mapping[int, Policy],
    full: Container[int | None],
    now: float,
) -> Outcome:
    """`full` holds the servers that have no room for more."""
    outcome = Outcome(changes := Changes())
    for post, known in zip(posts, held, strict=True):
        policy, channel_id = policies[post.scope.channel_id], post.scope.channel_id
        if not (source_id := policy.chosen.live_source):
            continue
        if post.wanted == "live" and post.content is not None:
            changes.heard[channel_id] = max(changes.heard.get(channel_id, 0), post.id)
        document = document_of(post)
        if not _is_news(post, known, document):
            continue
        is_wanted = post.wanted == "requested" or (post.wanted == "live" and policy.chosen.learning)
        if known.document_id:
            changes.removed.append(known.document_id)
        elif not is_wanted or post.scope.guild_id in full:
            document = None
        if document and not policy.has_consent(post.author_id):
            outcome.unwilling, document = outcome.unwilling + 1, None
        if is_learned := bool(document and policy.admits(document, now)):
            assert document is not None
            name = tidy_name(post.display_name) or post.username
            changes.learned.append(Learned(channel_id, source_id, document, name, post.renames))
        if is_learned or post.version > known.version:
            changes.versions.append((source_id, post.id, post.place_id, post.version))
    return outcome


def document_of(post: Post) -> Document | None:
    if not (text := conversation_in(post.content or "")):
        return None
    document = Document(text, post.username, post.time, str(post.id), str(post.author_id))
    return next(iter(redacted([document])), None)


def _is_news(post: Post, known: Known, document: Document | None) -> bool:
    """Events are replayed, links unfurl, and a page of history can be older than an event."""
    if post.version != known.version:
        return post.version > known.version
    if not known.document_id:
        return True
    is_comparable = bool(post.version) and post.content is not None
    return is_comparable and known.text != (document and document.text)
