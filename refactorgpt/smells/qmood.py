"""QMOOD (Bansiya and Davis, 2002): eleven design properties, and the six attributes made of them."""

import statistics
from collections.abc import Mapping

from refactorgpt.smells.facts import Type
from refactorgpt.smells.model import Model

# The RefAgent paper misprints Understandability, Functionality and Extendibility.
WEIGHTS = {
    "Reusability": {"CAM": 0.25, "DCC": -0.25, "CIS": 0.5, "DSC": 0.5},
    "Flexibility": {"DAM": 0.25, "DCC": -0.25, "MOA": 0.5, "NOP": 0.5},
    "Understandability": {"DAM": 0.33, "CAM": 0.33} | dict.fromkeys(("ANA", "DCC", "NOP", "NOM", "DSC"), -0.33),
    "Functionality": {"CAM": 0.12} | dict.fromkeys(("NOP", "CIS", "DSC", "NOH"), 0.22),
    "Extendibility": {"ANA": 0.5, "DCC": -0.5, "MFA": 0.5, "NOP": 0.5},
    "Effectiveness": dict.fromkeys(("ANA", "DAM", "MOA", "MFA", "NOP"), 0.2),
}


def properties(model: Model) -> dict[str, float]:
    """DSC and NOH are counts. The others are means over the classes."""
    types = list(model.types.values())
    rows = [of_class(each, model) for each in types]
    means = {name: round(statistics.fmean(row[name] for row in rows), 4) for name in rows[0]} if rows else {}
    roots = sum(bool(model.children[each.name]) and not model.parents(each) for each in types)
    return {"DSC": len(types), "NOH": roots, **means}


def of_class(each: Type, model: Model) -> dict[str, float]:
    methods = [method for method in each.methods if method.name != "<init>"]
    inherited = {m.signature for m in model.inheritable(each)} - {method.signature for method in methods}
    taken = [set(method.parameters) for method in methods]
    distinct = set().union(*taken)
    return {
        "ANA": len(model.known(each.ancestors)),
        "DAM": statistics.fmean(not field.is_public for field in each.fields) if each.fields else 1,
        "DCC": len(model.fan_out(each)),
        "CAM": sum(map(len, taken)) / (len(methods) * len(distinct)) if distinct else 0,
        "MOA": sum(bool(model.known(field.types)) for field in each.fields),
        "MFA": len(inherited) / (len(inherited) + len(methods)) if inherited else 0,
        "NOP": sum("abstract" in method.flags for method in methods),
        "CIS": sum("public" in method.flags for method in methods),
        "NOM": len(methods),
    }


def attributes(measured: Mapping[str, float]) -> dict[str, float]:
    return {
        name: round(sum(weight * measured.get(part, 0) for part, weight in weights.items()), 4)
        for name, weights in WEIGHTS.items()
    }


def improvement(before: float, after: float) -> float | None:
    """In percent."""
    return round(100 * (after - before) / abs(before), 2) if before else None
