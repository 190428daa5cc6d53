"""The pages of /help."""

from typing import Literal, get_args

import discord

from bot.views.reply import Reply, buttons, card

Page = Literal["start", "course", "options", "moderators"]
PAGE_BUTTON = "smarg:help:"

#: A command for each exercise in docs/exercises.md, under its heading there.
EXERCISES = {
    "Entropy": ["/lab entropy corpus:cartographer tokens:chars order:1"],
    "Choosing an order and a unit": [
        "/babble corpus:cartographer style:invented order:3",
        "/lab next corpus:cartographer tokens:chars order:4 text:the kingd",
    ],
    "Soda, pop or coke": ["/soda said:one syllable", "/soda said:pop"],
    "Random text": ["/babble corpus:cartographer style:textbook words:50 tokens:whitespace"],
    "Perplexity with add-σ": [
        "/perplexity corpus:cartographer classroom:True tokens:whitespace sigma:0.01",
        "/lab tune corpus:cartographer classroom:True tokens:whitespace",
    ],
    "Linear interpolation": [
        "/perplexity corpus:cartographer classroom:True tokens:whitespace lambdas:.1,.3,.6"
    ],
    "Stemming": ["/lab entropy corpus:cartographer other_corpus:lighthouse stem:5"],
    "The reverse model": ["/lab reverse corpus:lighthouse text:Which one has been on the floor?"],
    "Comparing smoothing methods": ["/lab compare corpus:lighthouse order:4"],
    "Word classes": ["/lab classes corpus:lighthouse"],
    "Beyond Kneser-Ney": ["/perplexity corpus:lighthouse smoothing:mixture order:5"],
    "Spell-checking": ["/perplexity corpus:lighthouse text:Teh seagul has my ladel."],
    "Guessing the author": [
        "/whowrote corpus:lighthouse text:Darling, the acoustics...",
        "/lab authors corpus:lighthouse",
    ],
}

_PAGES = """\
- **Course** has a command to copy for each exercise in language modelling.
- **Options** explains the choices of `tokens`, `smoothing` and `method`.
- **Moderators** is about teaching me, and making me forget."""
_PLAY = """\
- `/babble` makes up a sentence. Try `prompt`, `about`, `like` or `chaos`.
- Mention me, or reply to me, and I answer.{unheard}
- `/whowrote` guesses which author wrote a text, and `/quiz` makes a game of it.
- `/quiz` also has a daily round, and `/leaderboard` shows who is beating me.
- `/stats` is a card of your own style, and `/dialogue` has two authors talk.
- `/perplexity` measures how surprising a text is here.
- `/soda` works out by Bayes' rule where a speaker is from.
- `/lab` tunes, compares and dissects the model, with charts.
- On a message, **Apps** has **How surprising?** and **Who wrote this?**
- Add `scope`, a `channel`, a `file` or a `corpus` to ask about other text.
- `/privacy` joins, shows, exports or erases your own data."""
_UNHEARD = " Leave a reply's ping on, or I cannot read it."
_TEACH = """\
- `/setup` gets the whole server going in one step.
- `/train library` learns a starter or public corpus.
- `/train file` learns a chat export, a book, a table or a zip of them.
- `/train text` learns what you paste.
- `/train link` says that an author in an upload is a member.
- `/train status` lists what I have learned here.
- `/forget` unlearns a source, a member, a phrase, a stretch of time or everything.
- `/settings` has the order, blocked words, consent and retention."""
_LISTEN = """
- `/learning on` learns new messages, and `/train history` earlier ones."""
_OPTIONS = {
    "tokens": """\
- `chat` parts words from punctuation, and keeps links and emoji whole.
- `whitespace` splits only at spaces.
- `chars` makes each character a token.""",
    "smoothing": """\
- `none` uses the raw counts, so an unseen n-gram has probability 0.
- `laplace` adds 1 to every count.
- `add-sigma` adds `sigma` to every count.
- `good-turing` re-estimates each count from the counts of counts.
- `interpolated` averages the orders, weighted by `lambdas`.
- `kneser-ney` discounts counts, and backs off to words that follow many others.
- `mixture` blends that with word classes, skipped words and the text so far.""",
    "method": """\
- `style` weighs words, spelling and habits, and is the only one to give odds.
- `bigram-distance` finds the nearest frequencies of word pairs.
- `unigram-bigram-distance` adds single words to that.
- `overlap` finds who has used the most of the text's words.
- `euclidean` finds the nearest vector of word frequencies.
- `perplexity` finds whose own model is least surprised.
- `delta` is Burrows's Delta, on the commonest words.
- `cosine-delta` is its cosine form.""",
    "classroom": "Follows the assignment's recipe: an 80/20 split, with a vocabulary that takes in "
    "the test text. Add `tokens:whitespace` to match a program that does a plain split.",
}


def page(name: Page, *, may_listen: bool, note: str | None = None) -> Reply:
    match name:
        case "start":
            embed = _start(may_listen=may_listen)
        case "course":
            embed = _course()
        case "options":
            embed = _with_fields(card("Options"), _OPTIONS)
        case "moderators":
            embed = card("For moderators", _TEACH + _LISTEN * may_listen)
    others = {other.title(): PAGE_BUTTON + other for other in get_args(Page) if other != name}
    return Reply(note, embed, buttons(others))


def _start(*, may_listen: bool) -> discord.Embed:
    embed = card(
        "Smarg",
        "I learn which words follow which, and talk nonsense. A quiet channel draws on the others.",
        "From a channel I learn only members who joined, unless a notice says otherwise."
        if may_listen
        else "I learn only what is given to /train. I cannot read the channel's messages.",
    )
    play = _PLAY.format(unheard="" if may_listen else _UNHEARD)
    return _with_fields(embed, {"Anyone": play, "More pages": _PAGES})


def _course() -> discord.Embed:
    how = "Copy a command and send it. For your own text, attach a `file` in place of `corpus`."
    commands = {name: "\n".join(f"`{line}`" for line in lines) for name, lines in EXERCISES.items()}
    return _with_fields(card("A course in language modelling", how), commands)


def _with_fields(embed: discord.Embed, fields: dict[str, str]) -> discord.Embed:
    for name, value in fields.items():
        embed.add_field(name=name, value=value, inline=False)
    return embed
