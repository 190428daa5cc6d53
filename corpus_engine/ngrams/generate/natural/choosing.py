"""The best of several candidates for one sentence, backing off until one of them is new."""

from dataclasses import dataclass, replace
from operator import itemgetter

from corpus_engine.ngrams.generate.content_filter import ContentFilter
from corpus_engine.ngrams.generate.draft import GIVEN
from corpus_engine.ngrams.generate.natural.judge import STALE, Judge, Sentence
from corpus_engine.ngrams.generate.natural.openings import Afresh, Around, Opening
from corpus_engine.ngrams.generate.natural.paths import Path
from corpus_engine.ngrams.generate.natural.walker import Walker

# How many more rounds to go on for while the screen has stopped everything.
_LAST_ROUNDS = 25
# A walker that finds fewer new sentences than this would give the same one time after time.
_VARIED = 3


@dataclass(frozen=True)
class Chooser:
    #: Each is freer than the one before, and is used only if that one has little new to say.
    walkers: list[Walker]
    content_filter: ContentFilter
    #: How many are drawn in a round, and the most rounds for each walker.
    candidates: int = 5
    rounds: int = 5

    def choose(self, opening: Opening, judge: Judge, before: str) -> Sentence | None:
        """Return a sentence that may follow the text `before`, if there is any."""
        scarce: list[Sentence] = []
        for walker in self.walkers:
            best, new = None, set()
            for _ in range(self.rounds):
                paths = self._paths(walker, opening, judge)
                new |= {tuple(path.spans) for estimate, path in paths if estimate < STALE}
                best = self._best(paths, best, opening, judge, before)
                varied = len(new) >= min(_VARIED, self.rounds)
                if best and varied and not best.flawed:
                    break
            if best and varied and not best.stale:
                return best
            scarce += [best] if best else []
        if fresh := [sentence for sentence in scarce if not sentence.stale]:
            return walker.random.choice(fresh)
        own_first = sorted(scarce, key=lambda found: (found.path.borrowed, found.staleness))
        return own_first[0] if own_first else self._word_by_word(opening, judge, before)

    def _word_by_word(self, opening: Opening, judge: Judge, before: str) -> Sentence | None:
        """Step round whatever the screen stops, in ever shorter sentences."""
        walker = max(self.walkers, key=lambda walker: len(walker.sources))
        for attempt in range(_LAST_ROUNDS):
            loose = replace(walker, order=1, reach=0, room=max(1, walker.room >> attempt // 3))
            if best := self._best(self._paths(loose, opening, judge), None, opening, judge, before):
                return best
        return None

    def _paths(self, walker: Walker, opening: Opening, judge: Judge) -> list[tuple[float, Path]]:
        paths = filter(None, (opening.walk(walker) for _ in range(self.candidates)))
        return sorted(((judge.estimate(path), path) for path in paths), key=itemgetter(0))

    def _best(
        self,
        paths: list[tuple[float, Path]],
        best: Sentence | None,
        opening: Opening,
        judge: Judge,
        before: str,
    ) -> Sentence | None:
        """Write out paths from the most promising down, until none that is left could win."""
        for estimate, path in paths:
            if best and (best.cost <= estimate or (best.staleness == 1 and estimate >= STALE)):
                break
            found = judge.write(path, estimate, afresh=isinstance(opening, Afresh))
            if found and (not best or found.cost < best.cost):
                keeps_topic = not isinstance(opening, Around) or GIVEN in found.draft.orders
                if keeps_topic and self.content_filter.allows(before + found.draft.text):
                    best = found
        return best
