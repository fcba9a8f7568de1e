from refactorgpt.techniques.base import Lesson, Technique

EXAMPLE = """\
def longest(words: list[str]):
    best = None
    for word in words:
        if best is None or len(word) > len(best):
            best = word
    return best
"""
IN_JAVA = """\
import java.util.List;

class Essay {
    static boolean hasLongWord(List<String> words) {
        for (String word : words) {
            if (word.length() > 12) {
                return true;
            }
        }
        return false;
    }
}
"""


class SubstituteAlgorithm(Technique):
    """Its moves are those of its special cases, each of which knows one algorithm."""

    name = "substitute_algorithm"
    title = "Substitute Algorithm"
    smell = "a hand-written algorithm has a simpler or faster equivalent"
    lesson = Lesson(
        (
            "Say what the code works out, and not how.",
            "Find the built-in, the library call or the table that works out the same.",
            "Compare the two at the edges: no items, equal items, and items of another kind.",
        ),
        "When the two differ at an edge that callers may rely on, or when writing the algorithm is the exercise.",
        EXAMPLE,
        IN_JAVA,
    )
