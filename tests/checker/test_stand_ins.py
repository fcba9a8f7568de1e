"""Code from work: a method without its class, or a file without its packages."""

import tomllib

import pytest

from refactorgpt.wiring import Order
from tests.support import CASES, cases, text_of

MISSING_JAVA = tomllib.loads((CASES / "missing_java.toml").read_text(encoding="utf-8"))
STOCK = (
    "class Stock {\n    private Shelf shelf;\n    Stock(Shelf shelf) { this.shelf = shelf; }\n"
    "    int left(int id) { return shelf.count(id); }\n}\n"
)
OPTIONAL = (
    "class Stock {\n    private Shelf shelf = null;\n    void setShelf(Shelf shelf) { this.shelf = shelf; }\n"
    "    int left(int id) { return shelf == null ? 0 : shelf.count(id); }\n}\n"
)
BUILT = """public class Stock {
    public static class Builder {
        private Shelf shelf;
        public Builder setShelf(Shelf shelf) { this.shelf = shelf; return this; }
        public Stock build() { return new Stock(shelf); }
    }
    private final Shelf shelf;
    private Stock(Shelf shelf) { this.shelf = shelf; }
    public static Builder builder() { return new Builder(); }
    public static Stock empty() { return new Stock(null); }
    public int left(int id) { return shelf == null ? 0 : shelf.count(id); }
}
"""
WATCHES = {
    "java": (
        "class Watch {\n    private final Runnable alarm = this::ring;\n    private void ring() { Bell.ring(); }\n"
        "    void start() { Clock.addListener(alarm); }\n    void stop() { Clock.removeListener(alarm); }\n}\n"
    ),
    "python": (
        "import bell, clock\n\n\nclass Watch:\n    def __init__(self):\n        self._alarm = lambda: bell.ring()\n\n"
        "    def start(self):\n        clock.add_listener(self._alarm)\n\n"
        "    def stop(self):\n        clock.remove_listener(self._alarm)\n\n"
        "    def _ring(self):\n        return bell.ring()\n"
    ),
}
QUERY = """public class Query {
    private final int limit;
    private final boolean all;
    public Query(int limit, boolean all) { this.limit = limit; this.all = all; }
    public Query withLimit(int most) { return new Query(most, all); }
    public Page run(Engine engine) { return engine.select(limit, all); }
}
"""
TENANT = (
    "class Tenant {\n    private String prefix;\n    Tenant(String name) { prefix = name; }\n"
    "    String read(String key) { return Store.get(prefix + key); }\n}\n"
)
EDITS = {
    "a-copy-that-forgets-a-private-field": (QUERY, "(most, all)", "(most, false)", "different"),
    "a-field-that-becomes-static": (TENANT, "private String", "private static String", "different"),
    "a-listener-that-is-made-anew": (
        WATCHES["java"],
        "Listener(alarm)",
        "Listener((Runnable) this::ring)",
        "different",
    ),
    "a-listener-that-is-kept-otherwise": (WATCHES["java"], "this::ring", "() -> ring()", "same"),
    "a-test-that-is-made-anew": (
        WATCHES["java"].replace("addListener", "offer").replace("removeListener", "removeIf"),
        "(alarm)",
        "((Runnable) this::ring)",
        "same",
    ),
    "a-lambda-that-is-made-anew": (WATCHES["python"], "(self._alarm)", "(lambda: bell.ring())", "different"),
    "a-bound-method-that-is-made-anew": (WATCHES["python"], "(self._alarm)", "(self._ring)", "same"),
    "a-field-that-loses-its-assignment": (STOCK, "this.shelf = shelf;", "", "different"),
    "a-field-that-loses-its-assignment-in-a-marked-class": (
        f"@Service {STOCK}",
        "this.shelf = shelf;",
        "",
        "different",
    ),
    "a-field-that-loses-a-needless-null": (OPTIONAL, " = null;", ";", "same"),
    "a-builder-that-is-left-empty": (BUILT, "new Stock(null)", "builder().build()", "same"),
    "a-new-field-that-is-filled-late": (
        "class Stock {\n    int left(int id) { return Shelf.MAIN.count(id); }\n}\n",
        "int left(int id) { return Shelf.MAIN",
        "private Shelf shelf;\n    int left(int id) { if (shelf == null) shelf = Shelf.MAIN; return shelf",
        "same",
    ),
    "a-text-that-is-decoded": ("def body(mail):\n    return str(mail.payload(), 'utf-8')\n", "8", "16", "different"),
    "an-error-that-is-raised-again": (
        "def save(self):\n    try:\n        self.write()\n    except Exception as e:\n        raise e\n",
        " as e:\n        raise e",
        ":\n        raise",
        "same",
    ),
    "two-starts-in-one-test": (
        "def skips(self):\n    name = self.name()\n    return name.startswith('_') or name.startswith('.')\n",
        "'_') or name.startswith('.')",
        "('_', '.'))",
        "same",
    ),
    "what-fails-a-test-of-its-type": (
        "def is_tag(self, tag):\n    if isinstance(tag, str):\n        return tag.lower() in self.tags\n    return 0\n",
        "return 0",
        "return 1",
        "different",
    ),
    "a-helper-of-a-decorated-method": (
        "    @cached\n    def _total(self):\n        return self.price() * 2\n",
        "self.price() * 2\n",
        "self._twice()\n\n    def _twice(self):\n        return self.price() * 2\n",
        "same",
    ),
    "an-object-that-shows-its-address": (
        f"def start(self):\n    self.{'watch' * 30}(threading.Event()).join()\n    return 1\n",
        "return 1",
        "return 2 - 1",
        "same",
    ),
    "an-option-by-keyword": (
        "def handle(self, **options):\n    if options['all']:\n        self.load(1)\n",
        "load(1)",
        "load(2)",
        "different",
    ),
    "options-that-are-passed-on": (
        "def save(self, **rest):\n    self.store(**rest)\n",
        "store(**rest)",
        "store()",
        "different",
    ),
    "fields-that-are-only-compared": (
        "boolean like(Option o) { return Objects.equals(name, o.name) && Objects.equals(mark, o.mark); }",
        "&&",
        "||",
        "different",
    ),
    "a-check-that-is-named-like-a-getter": ("void add(int n) { Validate.isTrue(n > 0); }", ">", "<", "different"),
}
ASKS_TWICE = {
    "python": (
        "def label(self):\n    if self.order.get_total() > 5:\n        return self.order.get_total()\n    return 0\n",
        "def label(self):\n    total = self.order.get_total()\n    return total if total > 5 else 0\n",
        "get_total",
    ),
    "java": (
        "int label(Order order) { if (order.getTotal() > 5) { return order.getTotal(); } return 0; }",
        "int label(Order order) { int total = order.getTotal(); return total > 5 ? total : 0; }",
        "getTotal",
    ),
}
FINDS = """def cancel(self, number):
    order = self.repository.find(7)
    if order is None:
        log.warn("no order")
        return
    order.cancel()
"""


@pytest.fixture
def verify(product):
    """Both versions go through intake, which gives a method its class."""
    return lambda before, after, **options: product.verify(product.request(Order(before, attempt=after, **options)))


@pytest.mark.parametrize(("folder", "case"), cases("fragments"))
def test_a_fragment_gets_its_verdict(verify, folder, case):
    verdict = verify(text_of(folder, "before.*"), text_of(folder, "after.*"))
    assert verdict.verdict == case["verdict"], verdict.reason
    assert "stand-ins" in verdict.grounds
    assert verdict.stood_in


@pytest.mark.parametrize(("before", "old", "new", "expected"), EDITS.values(), ids=EDITS)
def test_an_edit_gets_its_verdict(verify, before, old, new, expected):
    verdict = verify(before, before.replace(old, new))
    assert verdict.verdict == expected, verdict
    assert verdict.inputs


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("x.__str__(), x.__repr__(), x.__len__()", "str(x), repr(x), len(x)", "same"),
        ("x.__contains__('a'), x.__getitem__('a')", "'a' in x, x['a']", "same"),
        ("'%r %s' % (x, x), repr(x), str([x])", "f'{x!r} {x}', f'{x!r}', f'{[x]}'", "same"),
        ("str(x)", "repr(x)", "different"),
        ("x.__str__()", "x.__repr__()", "different"),
        ("'%r' % (x,)", "f'{x}'", "different"),
    ],
)
def test_the_ways_to_show_or_ask_a_stand_in_are_alike_only_where_they_are_for_any_object(verify, old, new, expected):
    verdict = verify(*(f"def show(self):\n    x = self.load()\n    self.write({each})\n" for each in (old, new)))
    assert verdict.verdict == expected, verdict


@pytest.mark.parametrize("paste", MISSING_JAVA.values(), ids=MISSING_JAVA)
def test_stand_ins_are_found_with_which_java_compiles(product, paste):
    snippet = product.snippet(paste, "java")
    assert product.java.written_stand_ins(snippet.code, snippet.is_cut).problem is None


@pytest.mark.parametrize(("before", "after", "getter"), ASKS_TWICE.values(), ids=ASKS_TWICE)
def test_a_getter_that_is_called_less_often_needs_the_users_word(verify, before, after, getter):
    doubted = verify(before, after)
    assert (doubted.verdict, doubted.getter) == ("inconclusive", getter)
    assert f"--assume-pure {getter}" in doubted.reason
    assert verify(before, after, pure=[getter]).same


def test_a_counterexample_tells_the_answers_that_led_to_it(verify):
    example = verify(FINDS, FINDS.replace("order is None", "False")).counterexample
    assert "when `self.repository.find(7)` gives nothing" in example.call
    assert example.before == "calls `log.warn('no order')`"
    assert example.after.startswith("raises AttributeError")


@pytest.mark.parametrize("name", ["class-method.py", "jdk-imports.java", "import-clash.java"])
def test_it_is_handed_over_with_static_metrics_alone(refactor, name):
    run = refactor((CASES / "faults" / name).read_text(encoding="utf-8"))
    stage = run.stages[run.final.stage]
    assert run.outcome == "refactored"
    assert "result" not in run.final.as_pasted
    assert (stage.metrics.time_ms, stage.metrics.peak_memory_kb) == (None, None)
    assert stage.metrics.loc == len([line for line in run.final.as_pasted.splitlines() if line.strip()])


def test_a_method_works_when_it_is_pasted_back(refactor, verify):
    paste = (CASES / "faults" / "method-pasted-back.py").read_text(encoding="utf-8")
    result = refactor(paste, technique="extract_method").final.as_pasted
    assert result.count("    def ") > 1
    whole = "class Weather:\n{}\nWeather().summary([21, 26, 27, 3, 50])\n"
    assert verify(whole.format(paste), whole.format(result)).same


def test_a_main_guard_does_not_change_what_stand_ins_answer(verify):
    before = "import depot\n\n\ndef show():\n    print(depot.draw())\n\n\nshow()\n"
    assert verify(before, before.replace("\nshow()", '\nif __name__ == "__main__":\n    show()')).same


def test_a_missing_driver_is_loaded_by_name_and_the_lines_after_it_are_checked(product):
    before = (
        'int save(String name) {\n    try {\n        Class.forName("org.depot.Driver");\n'
        "        int count = depot.insert(name);\n        return count * 2;\n"
        "    } catch (Exception e) {\n        return -1;\n    }\n}\n"
    )
    changes = (("count * 2", "count + count"), ("count * 2", "count * 3"), ("org.depot", "org.other"))
    requests = (product.request(Order(before, attempt=before.replace(*change))) for change in changes)
    assert [product.verify(request).verdict for request in requests] == ["same", "different", "different"]


def test_a_name_whose_absence_is_handled_gets_no_stand_in(verify):
    before = (
        "try:\n    _text = unicode\nexcept NameError:\n    _text = str\n\n\ndef show(n: int):\n    return _text(n)\n"
    )
    verdict = verify(before, before.replace("_text(n)", "str(n)"))
    assert verdict.same and not verdict.stood_in
