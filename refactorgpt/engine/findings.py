"""What the Analyzer reports of a plan: its steps, its suggestions, and advice on the smells that are left."""

from dataclasses import replace

from refactorgpt.domain.findings import Finding, overlap
from refactorgpt.engine.engine import Engine, Plan
from refactorgpt.smells.advice import advise

MOST_FINDINGS = 12
MOST_SUGGESTIONS = 3
PLEA = "Nothing in the code names"


def findings_of(plan: Plan, engine: Engine) -> list[Finding]:
    """The best first."""
    steps = [(gain, finding) for gain, finding in plan.findings if not finding.placeholders]
    suggestions = _apart([(gain, _as_suggestion(finding)) for gain, finding in plan.findings if finding.placeholders])
    left = [
        (
            each.weight,
            Finding(each.technique, engine.limits.in_original(plan.result, each.lines), each.why, is_advice=True),
        )
        for each in (() if engine.forced else advise(plan.result))
    ]
    focus = engine.limits.focus
    left = [
        pair for pair in left if (not focus or overlap(pair[1].lines, focus)) and not _is_said(pair[1], suggestions)
    ]
    ranked = [
        finding
        for _, finding in sorted([*_apart(steps), *suggestions[:MOST_SUGGESTIONS], *left], key=lambda pair: -pair[0])
    ]
    # A second place for the same technique tells the reader less than the first place for another.
    firsts = list({finding.technique: finding for finding in reversed(ranked)}.values())
    return sorted(ranked, key=lambda finding: finding not in firsts)[:MOST_FINDINGS]


def without_plea(finding: Finding) -> str:
    """Its reason, without the sentence that asks the user for a name."""
    return finding.why.partition(f" {PLEA}")[0]


def _as_suggestion(finding: Finding) -> Finding:
    lacks = "it" if len(finding.placeholders) == 1 else "them"
    wanted = ", ".join(f"`{name}`" for name in finding.placeholders)
    return replace(finding, why=f"{finding.why} {PLEA} {wanted}, so this waits until you name {lacks}.")


def _is_said(advice: Finding, suggestions: list[tuple[float, Finding]]) -> bool:
    return any(each.technique == advice.technique and overlap(each.lines, advice.lines) for _, each in suggestions)


def _apart(found: list[tuple[float, Finding]]) -> list[tuple[float, Finding]]:
    """Of those for one technique at one place, the best."""
    kept: list[tuple[float, Finding]] = []
    for gain, finding in sorted(found, key=lambda pair: -pair[0]):
        if not any(other.technique == finding.technique and overlap(other.lines, finding.lines) for _, other in kept):
            kept.append((gain, finding))
    return kept
