package refactorgpt.guest;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Scanner;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.BaseStream;

/**
 * Writes down what a caller can see of a value. Two values behave the same if their texts are equal.
 * It serves one input, and remembers its objects, since a caller can tell a shared object from a copy.
 */
final class Describer {
    static final int PREFIX = 40;
    private static final int MOST_DEPTH = 60;
    private static final int LONGEST = 20_000;
    /** A function that was returned is known by what it answers to the first of these groups that it accepts. */
    private static final Object[][] TRIALS = {{7, 250, 0}, {"Ab c", "", "z"}, {2.5, 100.0, 0.0}, {7L, 250L, 0L}};

    private final Map<String, Object> fields;
    private final Map<Object, String> known = new IdentityHashMap<>();
    private Set<Object> visited;
    private String label;
    private boolean uses;
    private int mostDrawn;

    /** {@code fields} has what the original's classes show: fields, and accessors with () after them. */
    Describer(Map<String, Object> fields) {
        this.fields = fields;
    }

    static String shorten(String text) {
        return text.length() <= LONGEST ? text
                : text.substring(0, LONGEST) + "... (" + text.length() + " characters, checksum " + text.hashCode() + ")";
    }

    /** A private or nameless class is known by the nearest one that a caller can name. */
    static String nameOf(Class<?> type) {
        boolean hidden = type.isAnonymousClass() || type.isLocalClass() || Modifier.isPrivate(type.getModifiers());
        return hidden ? nameOf(type.getSuperclass()) : type.getSimpleName();
    }

    static boolean isScalar(Object value) {
        return value == null || value instanceof String || value instanceof Boolean || value instanceof Character
                || value instanceof Enum || value instanceof Number && value.getClass().getName().startsWith("java.lang");
    }

    /** Whether an object of the program has this very collection or array in a field. */
    static boolean holds(Object holder, Object part) throws IllegalAccessException {
        boolean canChange = holder != null && part != null && (isContainer(part) || part.getClass().isArray());
        for (Class<?> type = canChange ? holder.getClass() : null; isOwn(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible() && field.get(holder) == part) {
                    return true;
                }
            }
        }
        return false;
    }

    /** With {@code use}, iterators are drawn from and functions are called, which can be done only once. */
    String describe(Object value, String name, boolean use, int most) {
        mostDrawn = most;
        label = name;
        uses = use;
        visited = Collections.newSetFromMap(new IdentityHashMap<>());
        return shorten(text(value, 0));
    }

    private String text(Object value, int depth) {
        if (isScalar(value)) {
            return scalar(value);
        }
        if (StandIns.scene != null && StandIns.scene.paths.containsKey(value)) {
            return StandIns.nameOf(value);
        }
        if (depth > MOST_DEPTH) {
            return "...";
        }
        if (!isMutable(value)) {
            return contents(value, depth + 1);
        }
        String place = depth == 0 ? label : "part " + visited.size() + " of " + label;
        known.putIfAbsent(value, place);
        String firstPlace = known.get(value);
        if (!visited.add(value)) {
            return "<" + firstPlace + ">";
        }
        String text = contents(value, depth + 1);
        return firstPlace.equals(place) ? text : text + " <the same object as " + firstPlace + ">";
    }

    private static String scalar(Object value) {
        if (value instanceof String text) {
            return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
        }
        if (value instanceof Enum<?> constant) {
            return constant.getDeclaringClass().getSimpleName() + "." + constant.name();
        }
        if (value instanceof Short || value instanceof Byte) {
            return (value instanceof Short ? "(short) " : "(byte) ") + value;
        }
        String suffix = value instanceof Long ? "L" : value instanceof Float ? "f" : "";
        return value instanceof Character ? "'" + value + "'" : value + suffix;
    }

    private static boolean isMutable(Object value) {
        Class<?> type = value.getClass();
        if (type.isArray()) {
            return Array.getLength(value) > 0;
        }
        if (!isOwn(type)) {
            return value instanceof Appendable || isContainer(value) && !isUnmodifiable(value);
        }
        for (; isOwn(type) && !(value instanceof Throwable); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                Class<?> held = field.getType();
                boolean changes = held.isArray() || Collection.class.isAssignableFrom(held) || Map.class.isAssignableFrom(held);
                if (!Modifier.isStatic(field.getModifiers()) && (changes || !Modifier.isFinal(field.getModifiers()))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isContainer(Object value) {
        return value instanceof Collection || value instanceof Map;
    }

    private static boolean isUnmodifiable(Object value) {
        String name = value.getClass().getName();
        return name.contains("Immutable") || name.contains("$Unmodifiable") || name.contains("Collections$Empty")
                || name.contains("Collections$Singleton") || name.contains("Collections$Copies");
    }

    private static boolean isOwn(Class<?> type) {
        return type != null && type.getClassLoader() instanceof Program;
    }

    private String contents(Object value, int depth) {
        Class<?> type = value.getClass();
        if (type.isArray()) {
            StringJoiner items = new StringJoiner(", ", "{", "}");
            for (int index = 0; index < Array.getLength(value); index++) {
                Trace.step();
                items.add(text(Array.get(value, index), depth));
            }
            return items.toString();
        }
        if (fields.containsKey(type.getName()) && !(value instanceof Throwable)) {
            return instance(value, depth);
        }
        if (isContainer(value)) {
            Collection<?> items = value instanceof Map<?, ?> entries ? entries.entrySet() : (Collection<?>) value;
            String kind = value instanceof Map ? "map " : value instanceof Set ? "set " : "";
            String fixed = type.getName().equals("java.util.Arrays$ArrayList") ? "fixed-size " : "";
            return (isUnmodifiable(value) ? "unmodifiable " : fixed) + kind + draw(items::iterator, Integer.MAX_VALUE, depth);
        }
        return other(value, depth);
    }

    private String other(Object value, int depth) {
        if (value instanceof Map.Entry<?, ?> entry) {
            return text(entry.getKey(), depth) + "=" + text(entry.getValue(), depth);
        }
        if (value instanceof Optional<?> optional) {
            return optional.isPresent() ? "Optional.of(" + text(optional.get(), depth) + ")" : "Optional.empty()";
        }
        if (value instanceof Throwable thrown) {
            return nameOf(thrown.getClass()) + (Trace.isOwn(thrown) ? "(" + thrown.getMessage() + ")" : "");
        }
        if (value instanceof Iterator || value instanceof BaseStream) {
            return !uses ? "an iterator" : "an iterator of "
                    + draw(() -> value instanceof BaseStream<?, ?> stream ? stream.iterator() : (Iterator<?>) value, mostDrawn, depth);
        }
        if (value instanceof Iterable<?> items && isOwn(value.getClass())) {
            return "an iterable of " + draw(items::iterator, PREFIX, depth);
        }
        if (isOwn(value.getClass()) || value.getClass().isSynthetic()) {
            return "an object" + (uses && depth < 4 ? tryOut(value, depth) : "");
        }
        return nameOf(value.getClass()) + "(" + (value instanceof Scanner ? "" : value) + ")";
    }

    private String draw(Supplier<Iterator<?>> start, int most, int depth) {
        StringJoiner items = new StringJoiner(", ", "[", "]");
        try {
            Iterator<?> source = start.get();
            for (int drawn = 0; drawn < most && source.hasNext(); drawn++) {
                items.add(text(source.next(), depth));
            }
        } catch (RuntimeException thrown) {
            items.add("<throws " + other(thrown, depth) + ">");
        }
        return items.toString();
    }

    private String instance(Object value, int depth) {
        boolean used = uses;
        uses = false;
        StringJoiner parts = new StringJoiner(", ", nameOf(value.getClass()) + "(", ")");
        for (String name : Json.<String>list(fields.get(value.getClass().getName()))) {
            try {
                Object part = name.endsWith("()")
                        ? Members.method(value.getClass(), name.substring(0, name.length() - 2), List.of()).invoke(value)
                        : Members.field(value.getClass(), name).get(value);
                parts.add(name + "=" + text(part, depth));
            } catch (ReflectiveOperationException failure) {
                parts.add(name + "=" + failure(failure));
            }
        }
        uses = used;
        return parts.toString();
    }

    /** Calls the methods of the interfaces that a lambda, or an object of a private class, stands behind. */
    private String tryOut(Object value, int depth) {
        StringJoiner answers = new StringJoiner(", ", " with ", "").setEmptyValue("");
        for (Method method : Members.abstractMethods(value.getClass())) {
            for (Object[] group : TRIALS) {
                List<String> tried = new ArrayList<>();
                for (int turn = 0; turn < group.length; turn++) {
                    Object[] given = new Object[method.getParameterCount()];
                    for (int index = 0; index < given.length; index++) {
                        given[index] = group[(turn + index) % group.length];
                    }
                    tried.add(method.getName() + Arrays.toString(given) + " = " + answer(value, method, given, depth));
                }
                if (!tried.get(0).endsWith("<throws ClassCastException>")) {
                    answers.add(String.join(", ", tried));
                    break;
                }
            }
        }
        return answers.toString();
    }

    private String answer(Object value, Method method, Object[] given, int depth) {
        try {
            return text(method.invoke(value, given), depth);
        } catch (IllegalArgumentException wrongKind) {
            return "<throws ClassCastException>";
        } catch (ReflectiveOperationException failure) {
            return failure(failure);
        }
    }

    private static String failure(ReflectiveOperationException failure) {
        Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
        if (cause instanceof Trace.OutOfSteps || cause instanceof VirtualMachineError) {
            throw (Error) cause;
        }
        return "<throws " + nameOf(cause.getClass()) + ">";
    }
}
