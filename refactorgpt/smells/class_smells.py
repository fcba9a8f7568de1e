"""The seventeen design smells, with the thresholds of open-source DesigniteJava."""

import itertools
from collections.abc import Callable

from refactorgpt.domain.project import Smell
from refactorgpt.smells.facts import Type
from refactorgpt.smells.model import Model, reachable

MANY_METHODS = 30


def smells(model: Model) -> dict[str, tuple[Smell, ...]]:
    """Of both sorts, by file."""
    return {
        path: (
            *(
                Smell(kind, each.name.rpartition(".")[2], each.line)
                for each in facts.types
                for kind, holds in DETECTORS.items()
                if holds(each, model)
            ),
            *facts.smells,
        )
        for path, facts in model.files.items()
    }


def lack_of_cohesion(each: Type) -> float:
    """The groups of methods that share no field, over the number of methods. One group gives 0."""
    edges: dict[str, set[str]] = {}
    for number, method in enumerate(each.methods):
        for name in method.fields:
            edges.setdefault(str(number), set()).add(name)
            edges.setdefault(name, set()).add(str(number))
    groups = {min(reachable(edges, [str(number)])) for number in range(len(each.methods))}
    return len(groups) / len(each.methods) if len(groups) > 1 else 0


def is_too_large(each: Type, _: Model | None = None) -> bool:
    public = sum("public" in method.flags for method in each.methods)
    return public >= 20 or len(each.methods) >= MANY_METHODS or sum(m.cyclomatic for m in each.methods) >= 100


def is_multifaceted(each: Type, _: Model | None = None) -> bool:
    return len(each.fields) >= 7 and len(each.methods) >= 7 and lack_of_cohesion(each) >= 0.8


def _is_imperative(each: Type, _: Model) -> bool:
    public = [method for method in each.methods if "public" in method.flags]
    return len(public) == 1 and public[0].lines > 50


def _is_unutilized(each: Type, model: Model) -> bool:
    used = [each, *model.known(each.ancestors)]
    return not any(model.fan_in[other.name] - {each.name} for other in used)


def _tests_one_hierarchy(each: Type, model: Model) -> bool:
    pairs = (pair for method in each.methods for pair in itertools.combinations(model.known(method.tested), 2))
    return any(model.known({a.name, *a.ancestors} & {b.name, *b.ancestors}) for a, b in pairs)


def _overrides_nothing(each: Type, model: Model) -> bool:
    own = {method.signature for method in each.methods if method.name != "<init>"}
    is_open = any("public" in method.flags for method in each.methods)
    offered = ({m.signature for m in (*parent.methods, *model.inheritable(parent))} for parent in model.parents(each))
    return is_open and any(own.isdisjoint(signatures) for signatures in offered)


def _rebels(each: Type, model: Model) -> bool:
    inherited = {method.signature for method in model.inheritable(each)}
    return any(method.does_nothing and method.signature in inherited for method in each.methods)


def _lacks_a_hierarchy(each: Type, model: Model) -> bool:
    return any(len(model.known(method.tested - set(each.ancestors))) >= 2 for method in each.methods)


def _inherits_twice(each: Type, model: Model) -> bool:
    return any(a.name in b.ancestors for a, b in itertools.permutations(model.parents(each), 2))


def _is_bare(each: Type) -> bool:
    return not each.methods and each.kind not in ("ENUM", "RECORD")


DETECTORS: dict[str, Callable[[Type, Model], bool]] = {
    "Imperative Abstraction": _is_imperative,
    "Multifaceted Abstraction": is_multifaceted,
    "Unnecessary Abstraction": lambda each, _: _is_bare(each) and len(each.fields) <= 5,
    "Unutilized Abstraction": _is_unutilized,
    "Insufficient Modularization": is_too_large,
    "Broken Modularization": lambda each, _: _is_bare(each) and len(each.fields) >= 5,
    "Hub-like Modularization": lambda each, model: min(len(model.fan_in[each.name]), len(model.fan_out(each))) >= 20,
    "Cyclic-Dependent Modularization": lambda each, model: model.is_in_a_cycle(each),
    "Deficient Encapsulation": lambda each, _: any(field.is_public for field in each.fields),
    "Unexploited Encapsulation": _tests_one_hierarchy,
    "Deep Hierarchy": lambda each, model: model.depth(each) > 6,
    "Wide Hierarchy": lambda each, model: len(model.children[each.name]) > 10,
    "Broken Hierarchy": _overrides_nothing,
    "Rebellious Hierarchy": _rebels,
    "Missing Hierarchy": _lacks_a_hierarchy,
    "Multipath Hierarchy": _inherits_twice,
    "Cyclic Hierarchy": lambda each, model: any(each.name in used.ancestors for used in model.fan_out(each)),
}
