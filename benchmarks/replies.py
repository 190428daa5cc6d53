"""Whether replies name a question's subject, and answer greetings and thanks in kind.

Usage: python -m benchmarks.replies CORPORA
"""

import re
import sys
from pathlib import Path

from benchmarks.babble import row, words_of
from corpus_engine import Model, read_paths

# Model-labelled: things that each room discusses, and ways to ask about them.
SUBJECTS = {
    "ubuntu": "nvidia grub wireless firefox samba wine xorg kernel printer flash",
    "fcc_python": "django flask pandas pip numpy regex virtualenv recursion pycharm dictionary",
    "fcc_datascience": "kaggle statistics python d3 survey regression dataset sql coursera math",
    "fcc_helpbasejumps": "mongoose heroku passport express yeoman angular twitter grunt npm c9",
}
QUESTIONS = (
    "ok but seriously, has anybody here tried {}?",
    "whats the deal with {} anyway",
    "I was wondering whether {} is any good",
    "could someone please tell me how {} works?",
    "honestly, who even needs {}?",
    "do you happen to like {}?",
    "should I be worried about {} tomorrow?",
    "where would a complete beginner learn {}?",
    "what is {}?",
    "{}?",
)
# Nothing was tuned on these. Each subject is in ten or more of its room's messages.
HELD_OUT_SUBJECTS = {
    "fcc_campcounselors": "gitter facebook slack medium nonprofit bonfire github",
    "fcc_curriculumdevelopment": "react redux sass es6 jquery accessibility algorithms security "
    "bootstrap codepen mongodb videos",
    "fcc_helpcontributors": "rebase squash gulp travis eslint mongo branch commit seed upstream "
    "translation",
    "fcc_livecoding": "twitch obs stream react youtube music chat javascript node css bot",
}
HELD_OUT_QUESTIONS = (
    "does anyone know much about {}?",
    "hey guys, quick question: how do I get started with {}?",
    "I keep hearing about {}, is it worth the trouble?",
    "what do you think of {}?",
    "why does everybody hate {} so much?",
    "can you explain {} to me like I'm five?",
    "any opinions on {}, folks?",
    "my friend says {} is overrated, is that true?",
    "so what happened with {} yesterday?",
    "is {} still a thing?",
)
CUSTOMS = {
    "good morning": r"(good ?)?(morn|afternoon|evening|day)|(hi|hello|hey|yo|howdy|gm)\b",
    "thanks!": r"(np|yw|no (prob|worr)|(you'?re |your |ur )?welcome|any ?time|sure|my pleasure)",
}
SEEDS = 100


def is_like(pattern, text):
    """A name before it is passed over."""
    words = [word for word in words_of(text) if not word.startswith("u_")]
    return len(words) <= 4 and bool(re.match(pattern, " ".join(words)))


def people_who_answer(documents, message, pattern):
    """Count those who have answered a short message like this in kind, within three messages."""
    people, cue = set(), " ".join(words_of(message))
    for at, asked in enumerate(documents):
        if len(words := words_of(asked.text)) <= 4 and cue in " ".join(words):
            soon = documents[at + 1 : at + 4]
            people |= {said.author for said in soon if is_like(pattern, said.text)} - {asked.author}
    return len(people)


def names_the_subject(model, subjects, questions):
    asked = [(question, subject) for subject in subjects.split() for question in questions]
    named = [
        subject in words_of(model.reply(question.format(subject), seed=seed).text)
        for seed, (question, subject) in enumerate(asked)
    ]
    return f"{sum(named)} of {len(named)}" if named else ""


def main(corpora):
    print(row("Room", "Names the subject", "Held out", *(f"{cue} (people)" for cue in CUSTOMS)))
    print("|---" * 5 + "|")
    for path in sorted(Path(corpora, "chat").iterdir()):
        [reading], room = read_paths([path]), path.name.partition(".")[0]
        model = Model()
        model.learn(reading.documents)
        cells = [
            names_the_subject(model, SUBJECTS.get(room, ""), QUESTIONS),
            names_the_subject(model, HELD_OUT_SUBJECTS.get(room, ""), HELD_OUT_QUESTIONS),
        ]
        for message, pattern in CUSTOMS.items():
            replies = (model.reply(message, seed=seed).text for seed in range(SEEDS))
            share = sum(is_like(pattern, text) for text in replies) / SEEDS
            cells.append(f"{share:.0%} ({people_who_answer(reading.documents, message, pattern)})")
        print(row(room, *cells), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
