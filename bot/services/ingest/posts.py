"""What happens to a channel's messages, and what each event changes in what it has learned."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Literal

from bot.services.policy.admission import Policy
from bot.services.policy.cleaning import conversation_in, without_spoilers
from bot.storage.tables.channels import Scope
from bot.storage.tables.messages import DELETED, Changes, Known, Learned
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
    #: The row of this message in an uploaded export that has no IDs.
    uploaded_as: int | None = None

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
        if not (source_id := policy.settings.live_source):
            continue
        if post.wanted == "live" and post.content is not None:
            changes.heard[channel_id] = max(changes.heard.get(channel_id, 0), post.id)
        if post.version < (known.version or 0):  # a page of history can be older than an event
            continue
        is_held = bool(known.document_ids)
        is_current = is_held and _is_unchanged(post, known)
        if not is_current:
            changes.removed += known.document_ids
        if not (is_current and known.is_learned):
            is_wanted = post.scope.guild_id not in full and (
                post.wanted == "requested" or (post.wanted == "live" and policy.settings.learning)
            )
            is_edit = is_held and not is_current
            document = document_of(post) if is_edit or is_wanted else None
            is_willing = policy.has_consent(post.author_id)
            outcome.unwilling += bool(
                document and not (is_willing or is_current or post.uploaded_as)
            )
            is_held = is_current
            if document and is_willing and policy.admits(document, post.version, now):
                name = tidy_name(post.display_name) or post.username
                original = known.document_ids[0] if is_current else post.uploaded_as
                changes.learned.append(
                    Learned(channel_id, source_id, document, name, post.renames, original)
                )
                is_held = True
        if (is_held or post.version) and post.version != known.version:
            changes.versions.append((source_id, post.id, post.place_id, post.version))
    return outcome


def document_of(post: Post) -> Document | None:
    return _redacted(post, conversation_in(post.content or ""))


def _redacted(post: Post, text: str) -> Document | None:
    document = Document(
        text, post.username, post.time, str(post.id), str(post.author_id), service="discord"
    )
    return next(iter(redacted([document])), None) if text else None


def _is_unchanged(post: Post, known: Known) -> bool:
    """Events are replayed and links unfurl. An upload keeps its quotes and code."""
    if not post.version or post.content is None:
        return post.version == (known.version or 0)
    forms = (document_of(post), _redacted(post, without_spoilers(post.content.strip())))
    return any(form and form.text == known.text for form in forms)
