"""Changes that show only in a later call, in classes that keep state of their own beside stand-ins."""

import pytest

SHELVES = """import java.util.*;
public class Shelves {
    private final Map<String, List<Book>> rows = new HashMap<>();
    public Shelves() {}
    public Shelves(Shelves other) { other.rows.forEach((row, books) -> rows.put(row, new ArrayList<>(books))); }
    public void add(String row, Book book) { rows.computeIfAbsent(row, key -> new ArrayList<>()).add(book); }
    public int count(String row) { return rows.getOrDefault(row, List.of()).size(); }
}
"""
FARES = """import java.util.*;
public class Fares {
    private final Map<String, String> known = new HashMap<>();
    public String of(String from, String to) {
        return known.computeIfAbsent(from + ">" + to, key -> Tariff.read(from, to));
    }
    public void change(String to, String from, String fare) {
        Tariff.write(from, to, fare);
        known.remove(from + ">" + to);
    }
}
"""
ICONS = """import java.util.*;
public class Icons {
    private final Map<String, Icon> recent = new LinkedHashMap<String, Icon>(4, 0.75f, true);
    public Icon named(String name) {
        Icon icon = recent.get(name);
        if (icon == null) {
            icon = Disk.load(name);
            recent.put(name, icon);
            if (recent.size() > 3) recent.remove(recent.keySet().iterator().next());
        }
        return icon;
    }
}
"""
PRINTER = """public class Printer {
    private Tray tray;
    public Printer(Tray first) { tray = first; }
    public void swap(Tray next) { tray = next; }
    public Runnable feeder() { return () -> tray.feed(); }
}
"""
RETRIES = """import mailer


class Sender:
    def __init__(self):
        self._failures = 0

    def send(self, text):
        if self._failures >= 2:
            return None
        try:
            receipt = mailer.send(text)
        except OSError:
            self._failures += 1
            raise
        self._failures = 0
        return receipt
"""
PAIRS = {
    "a-copy-that-shares-a-part": (SHELVES, "new ArrayList<>(books)", "books", "new ArrayList<Book>(books)"),
    "an-answer-that-stays-kept": (
        FARES,
        'remove(from + ">" + to)',
        'remove(to + ">" + from)',
        "remove(from + '>' + to)",
    ),
    "the-oldest-leaves-though-it-was-used": (ICONS, "0.75f, true", "0.75f", "0.5f, true"),
    "a-function-that-holds-on-to-a-field": (PRINTER, "() -> tray.feed()", "tray::feed", "() -> { tray.feed(); }"),
}


@pytest.mark.parametrize(("before", "old", "wrong", "right"), PAIRS.values(), ids=PAIRS)
def test_a_later_call_tells_the_versions_apart(verify, before, old, wrong, right):
    verdict = verify(before, before.replace(old, wrong))
    assert verdict.different and verdict.stood_in, verdict.reason
    assert verify(before, before.replace(old, right)).same


def test_a_line_that_was_kept_must_still_be_reached(verify):
    verdict = verify(RETRIES, RETRIES.replace("receipt = mailer", "return mailer"))
    assert verdict.verdict == "inconclusive"
    assert 16 in verdict.unreached.after
