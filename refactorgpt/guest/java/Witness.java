package refactorgpt.guest;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Keeps a digest of the calls that one test makes into a changed file, if they run a changed method: what each gives or
 * throws, and how it leaves its arguments.
 */
public final class Witness {
    private static final int MOST_PARTS = 400;
    private static final int MOST_DEPTH = 6;
    /** Of one test. Lines that only later calls reach do not count. */
    private static final int MOST_CALLS = 2000;

    private static int depth;
    private static int calls;
    private static boolean hasRunAChange;
    private static Throwable thrown;
    private static long digest;
    private static int room;
    private static int[] seen;

    private Witness() {}

    static void prepare(int sites, int comparisons) {
        Trace.prepare(Collections.nCopies(sites, List.of(0L, 0L)), comparisons);
        restart();
    }

    /** The digest, a tab, and the sites that were reached. The next test starts afresh. */
    static synchronized String take() {
        int[] counts = calls < MOST_CALLS ? Trace.seen : seen;
        String sites = IntStream.range(0, counts.length).filter(site -> counts[site] > 0)
                .mapToObj(String::valueOf).collect(Collectors.joining(" "));
        String taken = digest + "\t" + sites;
        restart();
        return taken;
    }

    public static synchronized void enter(boolean isChanged) {
        if (depth++ == 0) {
            hasRunAChange = false;
            thrown = null;
        }
        hasRunAChange |= isChanged;
    }

    public static synchronized void threw(Throwable failure) {
        if (depth == 1) {
            thrown = failure;
        }
    }

    public static synchronized void leave(Object result, Object[] given) {
        if (depth == 1 && hasRunAChange && calls < MOST_CALLS) {
            note(thrown == null ? result : thrown);
            for (Object argument : given) {
                note(argument);
            }
            if (++calls == MOST_CALLS) {
                seen = Trace.seen.clone();
            }
        }
        depth--;
    }

    private static void restart() {
        digest = 0;
        calls = 0;
        Trace.start(Long.MAX_VALUE, -1);
        Determinism.restart(0);
    }

    private static void note(Object value) {
        room = MOST_PARTS;
        try {
            walk(value, 0);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            digest++;
        }
    }

    private static void walk(Object value, int level) throws ReflectiveOperationException {
        digest = 31 * digest + text(value).hashCode();
        if (value != null && level < MOST_DEPTH) {
            for (Object part : partsOf(value)) {
                if (--room > 0) {
                    walk(part, level + 1);
                }
            }
        }
    }

    private static String text(Object value) throws NoSuchMethodException {
        if (value == null || value instanceof Enum) {
            return value == null ? "null" : ((Enum<?>) value).name();
        }
        if (value instanceof Throwable failure) {
            return failure.getClass().getName() + failure.getMessage();
        }
        boolean hasParts = value instanceof Collection || value instanceof Map || value instanceof Map.Entry
                || value instanceof Optional;
        boolean saysWhatItHolds = isOfTheJdk(value.getClass()) && !hasParts
                && value.getClass().getMethod("toString").getDeclaringClass() != Object.class;
        return saysWhatItHolds ? value.toString() : "";
    }

    private static List<Object> partsOf(Object value) throws ReflectiveOperationException {
        List<Object> parts = new ArrayList<>();
        Class<?> type = value.getClass();
        for (int at = 0; type.isArray() && at < Math.min(Array.getLength(value), MOST_PARTS); at++) {
            parts.add(Array.get(value, at));
        }
        if (isOfTheJdk(type) || value instanceof ArrayList || value instanceof HashMap) {
            Collection<?> held = value instanceof Map<?, ?> map ? map.entrySet()
                    : value instanceof Collection<?> items ? items : List.of();
            held.stream().limit(MOST_PARTS).forEach(parts::add);
            if (value instanceof Map.Entry<?, ?> entry) {
                Collections.addAll(parts, entry.getKey(), entry.getValue());
            } else if (value instanceof Optional<?> optional) {
                parts.add(optional.orElse(null));
            }
        }
        for (; !type.isArray() && !isOfTheJdk(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    parts.add(field.get(value));
                }
            }
        }
        return parts;
    }

    private static boolean isOfTheJdk(Class<?> type) {
        return type.getModule().isNamed();
    }
}
