"""Picking the best of several candidates for one sentence, backing off until one is new."""

from dataclasses import dataclass, replace
from itertools import islice, starmap
from operator import itemgetter

import numpy as np

from corpus_engine.ngrams.generate.content_filter import ContentFilter
from corpus_engine.ngrams.generate.draft import GIVEN
from corpus_engine.ngrams.generate.natural.judge import NEW, WHOLLY_COPIED, Candidate, Cost, Judge
from corpus_engine.ngrams.generate.natural.openings import AroundTopic, AtStart, Opening
from corpus_engine.ngrams.generate.natural.walker import Route, Walker

# How many routes are drawn in a round, and the most rounds for each walker.
CANDIDATES, ROUNDS = 12, 5
# How many of the first round's routes begin at each place. Of many places, the blandest would win.
_WALKS = 4
# How many more rounds to go on for while the filter has stopped everything.
_LAST_ROUNDS = 25
# A walker that finds fewer new sentences than this would give the same one time after time.
_VARIED = 3

_Routes = list[tuple[Cost, Route]]


@dataclass(frozen=True)
class Chooser:
    opening: Opening
    judge: Judge
    content_filter: ContentFilter
    #: The text that the sentence will follow.
    before: str
    candidates: int = CANDIDATES
    rounds: int = ROUNDS

    def choose(self, walkers: list[Walker]) -> Candidate | None:
        """Return a sentence, if there is any. Each walker should be freer than the one before."""
        walkers = [replace(walker, length=self.judge.length) for walker in walkers]
        drawn: dict[object, tuple[Cost, Route]] = {}
        flawed: list[Candidate] = []
        for walker in walkers:
            best, new = None, set()
            for again in range(self.rounds):
                routes = self._routes(walker, 1 if again else _WALKS)
                routes = [each for each in routes if each[1].path not in drawn]
                drawn |= {route.path: (estimate, route) for estimate, route in routes}
                new |= {route.path for estimate, route in routes if estimate.copying == NEW}
                best = self._best(routes, best)
                varied = len(new) >= min(_VARIED, self.rounds)
                if best and varied and best.is_new and not best.cost.flawed:
                    return best
                if again and not routes:
                    break
            flawed += [best] if best and varied and best.is_new else []
        if flawed:
            return flawed[0]
        freest = max(walkers, key=lambda walker: len(walker.sources))
        return self._any(list(drawn.values()), freest) or self._word_by_word(freest)

    def _any(self, routes: _Routes, walker: Walker) -> Candidate | None:
        """With so little to say, pick at random among the least copied, or it would never vary."""
        found = self._written(sorted(routes, key=itemgetter(0)))
        unsaid = sum(each.cost.copying < WHOLLY_COPIED for each in found)
        if unsaid < _VARIED and isinstance(self.opening, AtStart):
            found += self._written(self._halves(walker))
        ranks = [(each.cost.copying, not each.is_new and each.route.borrowed) for each in found]
        least = [each for each, rank in zip(found, ranks, strict=True) if rank == min(ranks)]
        return walker.random.choice(least) if least else None

    def _halves(self, walker: Walker) -> _Routes:
        """Return routes that join the start of one message to the end of any other."""
        rows_at = self.judge.state.corpus.rows_at
        return [
            (estimate, route)
            for estimate, route in self._routes(replace(walker, order=1, share=1))
            if len(route.spans) == len(set(rows_at(np.array(route.path)[:, 0]))) == 2
        ]

    def _word_by_word(self, walker: Walker) -> Candidate | None:
        """Avoid whatever the filter stops, in ever shorter sentences."""
        for attempt in range(_LAST_ROUNDS):
            loose = replace(
                walker, order=1, share=0, max_tokens=max(1, walker.max_tokens >> attempt // 3)
            )
            if best := self._best(self._routes(loose), None):
                return best
        return None

    def _routes(self, walker: Walker, per_place: int = 1) -> _Routes:
        walks = (self.opening.begin(walker) for _ in range(self.candidates // per_place))
        routes = [walk() for walk in walks if walk for _ in range(per_place)]
        return sorted(zip(self.judge.estimates(routes), routes, strict=True), key=itemgetter(0))

    def _best(self, routes: _Routes, best: Candidate | None) -> Candidate | None:
        """Write out routes from the most promising down, until none that is left could win."""
        for estimate, route in routes:
            if best and (best.cost <= estimate or estimate.copying != NEW):
                break
            found = self._write(estimate, route)
            if found and (not best or found.cost < best.cost):
                best = found
        return best

    def _written(self, routes: _Routes) -> list[Candidate]:
        """Write out the first few routes that can be used, and return each different text once."""
        found = islice(filter(None, starmap(self._write, routes)), self.candidates)
        return list({each.draft.text: each for each in found}.values())

    def _write(self, estimate: Cost, route: Route) -> Candidate | None:
        found = self.judge.write(route, estimate, new_sentence=isinstance(self.opening, AtStart))
        if not found or (isinstance(self.opening, AroundTopic) and GIVEN not in found.draft.orders):
            return None
        return found if self.content_filter.allows(self.before + found.draft.text) else None
