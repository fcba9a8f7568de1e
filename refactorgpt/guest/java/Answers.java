package refactorgpt.guest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** What stand-ins answer on one input. Each answer hangs on its question alone, so both versions get the same. */
final class Answers {
    private static final int MOST_REPORTED = 120;
    private static final int MOST_ITEMS = 40;
    private static final List<Object> SIZES = List.of(1L, 1L, 1L, 2L, 2L, 3L);

    final List<Object> reported = new ArrayList<>();
    private final Map<String, Object> given;
    private final Map<String, Object> alike = new HashMap<>();
    private final Map<String, Object> known = new HashMap<>();
    private final Map<String, Object> luck;

    /** What is not {@code given} is drawn by {@code luck}. Without that, it is the plainest answer. */
    Answers(Map<String, Object> given, Map<String, Object> luck) {
        this.given = given;
        this.luck = luck;
        given.keySet().stream().sorted().forEach(key -> alike.putIfAbsent(withoutArguments(key), given.get(key)));
    }

    boolean truth(String verb, String subject, double chance) {
        String question = verb + " " + subject;
        boolean drawn = luck == null ? chance > 0.5 : roll(question).nextDouble() < chance;
        return (Boolean) ask(question, drawn, List.of());
    }

    Number number(String subject, boolean isWhole) {
        String question = "is " + subject;
        return (Number) ask(question, isWhole ? drawn(question, "numbers", 0L) : drawn(question, "fractions", 0.0), List.of());
    }

    String text(String subject) {
        String question = "reads " + subject;
        return (String) ask(question, drawn(question, "texts", "a"), List.of());
    }

    int size(String subject) {
        if (!truth("holds", subject, 0.75)) {
            return 0;
        }
        String question = "counts " + subject;
        Number size = (Number) ask(question, luck == null ? SIZES.get(0) : pick(question, SIZES), List.of());
        return (int) Math.min(Math.max(1, size.longValue()), MOST_ITEMS);
    }

    String choice(String subject, List<String> options) {
        String question = "picks " + subject;
        String chosen = (String) ask(question, luck == null ? options.get(0) : pick(question, options), options);
        return options.contains(chosen) ? chosen : options.get(0);
    }

    /** Never drawn, since the versions may guard different calls: the host gives it to both. */
    String failure(String subject, List<String> near) {
        String question = "fails " + subject;
        if (near.isEmpty() && !alike.containsKey(withoutArguments(question))) {
            return "";
        }
        List<String> options = new ArrayList<>(List.of(""));
        options.addAll(near);
        return (String) ask(question, "", options);
    }

    private Object drawn(String question, String pool, Object plainest) {
        return luck == null ? plainest : pick(question, Json.list(luck.get(pool)));
    }

    private Object pick(String question, List<?> pool) {
        return pool.get(roll(question).nextInt(pool.size()));
    }

    private SplittableRandom roll(String question) {
        return new SplittableRandom((Long) luck.get("seed") << 32 ^ question.hashCode() & 0xFFFFFFFFL);
    }

    private Object ask(String question, Object drawn, List<String> options) {
        Object answer = known.get(question);
        if (!fits(answer, drawn)) {
            answer = given.get(question);
            // An input that is varied in an argument keeps the answers that led it on its way.
            answer = answer != null || alike.isEmpty() ? answer : alike.get(withoutArguments(question));
            answer = fits(answer, drawn) ? answer : drawn;
            known.put(question, answer);
            if (reported.size() < MOST_REPORTED) {
                reported.add(List.of(question, answer, options));
            }
        }
        return answer;
    }

    private static boolean fits(Object answer, Object drawn) {
        return drawn instanceof Number ? answer instanceof Number : drawn.getClass().isInstance(answer);
    }

    private static String withoutArguments(String question) {
        StringBuilder rest = new StringBuilder();
        int depth = 0;
        for (char letter : question.toCharArray()) {
            depth += letter == '(' ? 1 : 0;
            if (depth <= 0) {
                rest.append(letter);
            }
            depth -= letter == ')' ? 1 : 0;
        }
        return rest.toString();
    }
}
