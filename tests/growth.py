"""Finding the source's regular expressions, and text on which their cost grows too fast."""

import ast
import gc
import importlib
import random
import re
import time
from collections import defaultdict, deque
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path

import regex

import bot
import corpus_engine

PATTERN_TYPES = (re.Pattern, regex.Pattern)
ANCHORED = {"match", "fullmatch"}
SIZE, FACTOR = 1500, 16
# Linear cost grows by FACTOR, and quadratic cost by its square.
MOST_GROWTH = 4 * FACTOR
# Below this many seconds a ratio says more about the clock than about the code.
NEGLIGIBLE = 0.004

ATOM = re.compile(
    r"""(?P<syntax> \(\?(?:P?<\w+>|P=\w+|<?[=!]|[a-z]*:?) | \(\*\w+\) | \{\d*,?\d*\} | \\[bBAZ]
                  | [()|*+?^$] )
      | (?P<literal> (?:[^\\\[()|*+?^${.] | \\\W)+ )
      | \[\^?(?:\\.|\[(?:\\.|[^\]\\])*\](?=[\]\[\\-])|[^\]\\])+\]
      | \\p\{[^}]*\} | \\u.{4} | \\x.. | \\?.""",
    re.VERBOSE | re.DOTALL,
)
ALPHABET = "a1 A\n.-_:/<>\"'=,()[]{}@!*|`\\\0é\u0301漢🇫“”«„\u200e"


@cache
def sources():
    """Each module's name, with its syntax tree."""
    found = {}
    for package in (bot, corpus_engine):
        root = Path(package.__file__).parent
        for path in sorted(root.rglob("*.py")):
            parts = path.relative_to(root.parent).with_suffix("").parts
            if parts[-1] != "__main__":
                found[".".join(parts).removesuffix(".__init__")] = ast.parse(path.read_bytes())
    return found


def matchers():
    """Every pattern that is a module's constant or a literal, as a function of a text."""
    found, seen = {}, set()
    for module, tree in sources().items():
        for name, value in vars(importlib.import_module(module)).items():
            for at, (pattern, method) in enumerate(patterns_in(value)):
                if pattern not in seen:
                    seen.add(pattern)
                    methods = {method} if method else uses(module, name)
                    found[f"{module}.{name}" + f"[{at}]" * bool(at)] = pattern, methods
        for node in ast.walk(tree):
            match node:
                case ast.Call(
                    ast.Attribute(ast.Name("re" | "regex" as library), method),
                    [ast.Constant(str(source)), *_],
                ) if method not in ("compile", "escape"):
                    pattern = importlib.import_module(library).compile(source)
                    found[f"{module}:{source}"] = pattern, {method}
    return {name: (pattern, matcher(pattern, use)) for name, (pattern, use) in found.items()}


def patterns_in(value):
    if isinstance(value, PATTERN_TYPES) and isinstance(value.pattern, str):
        yield value, None
    elif isinstance(value, partial):
        yield from patterns_in(value.func)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from patterns_in(item)
    elif type(value).__name__.startswith("builtin") and isinstance(value.__self__, PATTERN_TYPES):
        yield value.__self__, value.__name__


def uses(module, name):
    """The methods called on a constant. Any other use of it might be a search."""
    scope = module if name.startswith("_") else None
    return uses_by_name().get((scope, name), {"search"})


@cache
def uses_by_name():
    found = defaultdict(set)
    for module, tree in sources().items():
        for parent in ast.walk(tree):
            for node in ast.iter_child_nodes(parent):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                    scope = module if node.id.startswith("_") else None
                    found[scope, node.id].add(getattr(parent, "attr", "search"))
    return found


def matcher(pattern, methods):
    if methods <= ANCHORED:
        return lambda text: [getattr(pattern, method)(text) for method in methods]
    return lambda text: deque(pattern.finditer(text), 0)


def spellings(pattern):
    """For each literal or class of a pattern, in order, some strings that would match it."""
    source = pattern.pattern
    if pattern.flags & re.VERBOSE:
        source = re.sub(r"(\\.|\[(?:\\.|[^\]\\])*\])|\s+|#.*", lambda kept: kept[1] or "", source)
    found = (
        [re.sub(r"\\(.)", r"\1", atom[0])] if atom["literal"] else characters_for(atom[0])
        for atom in ATOM.finditer(source)
        if not atom["syntax"]
    )
    return list(filter(None, found))


@cache
def characters_for(atom):
    try:
        return list(dict.fromkeys(filter(None, regex.findall(atom, ALPHABET + atom))))
    except regex.error:
        return []


def attacks(pieces, count):
    """Seeded (start, unit, end) triples, whose unit is repeated.

    The start and the unit lead a pattern on, and the end makes it fail and go back over them.
    """
    draw = random.Random(0)

    def spelled(start, stop):
        chosen = [piece for piece in pieces[start:stop] if draw.random() < 0.85]
        return "".join(draw.choice(piece[: draw.choice([1, 3, 99])]) for piece in chosen)

    found = {}
    for at in islice(cycle(range(len(pieces))), count):
        unit = draw.choice(["", "", " "]) + spelled(at, at + draw.choice([1, 1, 1, 2, 3, 5]))
        opening = max(0, at - draw.randint(0, 4))
        start = spelled(0, draw.randint(0, 2)) + spelled(opening, opening + draw.randint(0, 3))
        end = "".join(draw.sample(ALPHABET, draw.choice([1, 1, len(ALPHABET) // 2])))
        found[start, unit or pieces[at][0], end] = None
    return list(found)


def repeated(attack, size):
    start, unit, end = attack
    return start + unit * (size // len(unit)) + end


def cost(function, text):
    """This thread's own CPU time, to which other processes add little."""
    started = time.thread_time()
    function(text)
    return time.thread_time() - started


def grows_too_fast(function, text_of):
    """A slow moment can only add time, so one fair run in three is enough to pass."""
    small, large = text_of(SIZE), text_of(SIZE * FACTOR)
    gc.disable()
    try:
        allowed = MOST_GROWTH * min(cost(function, small) for _ in range(2))
        return all(cost(function, large) > max(allowed, NEGLIGIBLE) for _ in range(3))
    finally:
        gc.enable()


def superlinear(function, candidates, checked=3):
    """Return an attack on which the cost grows too fast, looking among the costliest."""
    ranked = sorted(candidates, key=lambda attack: -cost(function, repeated(attack, SIZE)))
    slow = (each for each in ranked[:checked] if grows_too_fast(function, partial(repeated, each)))
    return next(slow, None)
