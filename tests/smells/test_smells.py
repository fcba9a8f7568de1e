from dataclasses import replace

import pytest

from refactorgpt.projects.agreement import scores
from refactorgpt.projects.java.analyzers import Mined
from refactorgpt.smells import facts, qmood
from refactorgpt.smells.class_smells import DETECTORS, smells
from refactorgpt.smells.method_smells import KINDS
from refactorgpt.smells.model import Model
from refactorgpt.smells.wilcoxon import Wilcoxon, wilcoxon


def times(count, text):
    return "\n".join(text.replace("#", str(number)) for number in range(count))


def method(body, taken="int a"):
    return f"class A {{ void f({taken}) {{\n{body}\n}} }}"


# Each kind, with the count that is just too much and the code for a count.
LIMITS = {
    "Complex Conditional": (3, lambda n: method(f"if ({' && '.join(['a > 0'] * n)}) a++;")),
    "Complex Method": (7, lambda n: method(times(n, "if (a > 0 || a < 0) a++;"))),
    "Long Identifier": (30, lambda n: method(f"int {'x' * n} = a;")),
    "Long Method": (98, lambda n: method(times(n, "a++; // counts\n// does not\n"))),
    "Long Parameter List": (5, lambda n: method("", times(n, "int a#,")[:-1])),
    "Long Statement": (121, lambda n: method(f'String s = "{"x" * (n - 21)}"\n    .trim();')),
    "Magic Number": (2, lambda n: method(f"int[] b = {{7}}; a = -1 * {n};")),
    "Empty Catch Clause": (1, lambda n: method(f"try {{ a++; }} catch (Error e) {{ {'a--;' * (not n)} }}")),
    "Missing Default": (1, lambda n: method(f"switch (a) {{ case 0: a++; {'default:' * (not n)} }}")),
    "Abstract Function Call From Constructor": (
        1,
        lambda n: f"abstract class A {{ A() {{ {'f();' * n} }} abstract void f(); }}",
    ),
    "Imperative Abstraction": (49, lambda n: method(times(n, "a++;")).replace("void", "public void")),
    "Multifaceted Abstraction": (7, lambda n: f"class A {{ {times(n, 'int a#; void f#() { a#++; }')} }}"),
    "Unnecessary Abstraction": (1, lambda n: f"class A {{ int a; {'void f() {}' * (not n)} }}"),
    "Unutilized Abstraction": (1, lambda n: f"class A {{ B b; }} class B {{ {'A a;' * (not n)} }}"),
    "Insufficient Modularization": (20, lambda n: f"class A {{ {times(n, 'public void f#() {}')} }}"),
    "Broken Modularization": (5, lambda n: f"class A {{ {times(n, 'int a#;')} }}"),
    "Hub-like Modularization": (20, lambda n: f"class A {{ {times(n, 'B# b#;')} }} {times(n, 'class B# { A a; }')}"),
    "Deficient Encapsulation": (1, lambda n: f"class A {{ {'public ' * n}int a; }}"),
    "Unexploited Encapsulation": (
        2,
        lambda n: method(times(n, "if (o instanceof B#) return;"), "Object o") + " class B0 {} class B1 extends B0 {}",
    ),
    "Deep Hierarchy": (7, lambda n: "class B0 {}" + "".join(f" class B{at + 1} extends B{at} {{}}" for at in range(n))),
    "Wide Hierarchy": (11, lambda n: "class A {} " + times(n, "class B# extends A {}")),
    "Broken Hierarchy": (1, lambda n: f"class A {{ void f0() {{}} }} class B extends A {{ public void f{n}() {{}} }}"),
    "Rebellious Hierarchy": (
        1,
        lambda n: f"class A {{ void f() {{}} }} class B extends A {{ void f() {{ {'f();' * (not n)} }} }}",
    ),
    "Missing Hierarchy": (
        2,
        lambda n: method(times(n, "if (o instanceof B#) return;"), "Object o") + " class B0 {} class B1 {}",
    ),
    "Multipath Hierarchy": (
        1,
        lambda n: f"interface I {{}} class A implements I {{}} class B extends A {'implements I' * n} {{}}",
    ),
    "Cyclic Hierarchy": (1, lambda n: f"class A {{ {'B b;' * n} }} class B extends A {{}}"),
}


@pytest.fixture
def model_of(product):
    return lambda code: Model({"A.java": facts.read("A.java", code, product.java.tree(code))})


@pytest.mark.parametrize("kind", [kind for kind in (*KINDS, *DETECTORS) if kind != "Cyclic-Dependent Modularization"])
def test_a_smell_starts_at_its_threshold(model_of, kind):
    limit, code = LIMITS[kind]
    found = [kind in {smell.kind for smell in smells(model_of(code(count)))["A.java"]} for count in (limit - 1, limit)]
    assert found == [False, True]


def test_a_cycle_runs_between_files(model_of):
    together = model_of("class A { B b; } class B { A a; }")
    a, b = together.types.values()
    apart = Model({"A.java": facts.Facts((a,), ()), "B.java": facts.Facts((replace(b, path="B.java"),), ())})
    assert (together.is_in_a_cycle(a), apart.is_in_a_cycle(a)) == (False, True)


def test_qmood_of_a_small_hierarchy(model_of):
    code = """abstract class A { public int open; private B b;
                  abstract void f(int x); public void g(int x, String s) {} }
              class B extends A { void f(int x) {} }"""
    measured = qmood.properties(model_of(code))
    shared = {"DSC": 2, "NOH": 1, "ANA": 0.5, "DAM": 0.75, "DCC": 1, "CAM": 0.875}
    assert measured == shared | {"MOA": 0.5, "MFA": 0.25, "NOP": 0.5, "CIS": 0.5, "NOM": 1.5}
    assert list(qmood.attributes(measured).values()) == pytest.approx(
        [1.2188, 0.4375, -1.2788, 0.985, 0.125, 0.5], abs=2e-4
    )
    assert (qmood.improvement(-2, -1), qmood.improvement(0, 1)) == (50, None)


def test_wilcoxon_agrees_with_the_tables():
    # For ten pairs, 25 of the 1,024 choices of signs give a rank sum of 8 or less.
    assert wilcoxon([-1, 2, -3, -4, 5, 6, 7, 8, 9, 10, 0]) == Wilcoxon(10, 8, 50 / 1024)
    assert wilcoxon([1, 1, -1]) == Wilcoxon(3, 2, 1.0)
    assert wilcoxon([0, 0]) is None


def test_the_approximation_for_many_pairs_agrees_with_the_exact_test(monkeypatch):
    mixed = [-size if size % 5 < 2 else size for size in range(1, 152)]
    approximate = wilcoxon(mixed).p
    monkeypatch.setattr("refactorgpt.smells.wilcoxon.MOST_EXACT", 200)
    assert approximate == pytest.approx(wilcoxon(mixed).p, rel=0.02)


def test_agreement_matches_each_refactoring_once():
    theirs = [Mined("Extract Method", "A", (10, 20)), Mined("Rename Method", "A", (1, 2))]
    ours = [
        Mined("Extract Method", "A", (30, 31)),
        Mined("Extract Method", "A", (20, 25)),
        Mined("Rename Method", "B", (1, 2)),
    ]
    assert scores(ours, theirs, by_lines=True) == scores(ours, theirs, by_lines=False) == (1, 0.333, 0.5, 0.4)
    assert scores(ours[:1], theirs, by_lines=True)[0] == 0
