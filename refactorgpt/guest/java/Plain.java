package refactorgpt.guest;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Locale;
import java.util.Properties;
import java.util.Random;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Answers of the JDK's types that hold no stand-ins. */
final class Plain {
    private static final long DAY_MS = 86_400_000;

    private static Object unsafe;
    private static Method allocate;

    private Plain() {}

    /** Null for any other type. */
    static Object of(Class<?> kind, String path, Answers answers) {
        return switch (kind.getName()) {
            case "boolean", "java.lang.Boolean" -> answers.truth("is", path, 0.5);
            case "int", "java.lang.Integer", "java.lang.Number" -> whole(path, answers).intValue();
            case "long", "java.lang.Long" -> whole(path, answers).longValue();
            case "short", "java.lang.Short" -> whole(path, answers).shortValue();
            case "byte", "java.lang.Byte" -> whole(path, answers).byteValue();
            case "double", "java.lang.Double" -> answers.number(path, false).doubleValue();
            case "float", "java.lang.Float" -> answers.number(path, false).floatValue();
            case "char", "java.lang.Character" -> (answers.text(path) + " ").charAt(0);
            case "java.lang.String", "java.lang.CharSequence" -> new String(answers.text(path));
            case "java.math.BigDecimal" -> BigDecimal.valueOf(whole(path, answers).longValue());
            case "java.math.BigInteger" -> BigInteger.valueOf(whole(path, answers).longValue());
            case "java.util.Date" -> new Date(moment(path, answers).toEpochMilli());
            case "java.sql.Date" -> new java.sql.Date(moment(path, answers).toEpochMilli());
            case "java.sql.Timestamp" -> new java.sql.Timestamp(moment(path, answers).toEpochMilli());
            case "java.time.Instant" -> moment(path, answers);
            case "java.time.LocalDate" -> LocalDate.ofInstant(moment(path, answers), ZoneOffset.UTC);
            case "java.time.LocalDateTime" -> LocalDateTime.ofInstant(moment(path, answers), ZoneOffset.UTC);
            case "java.time.ZonedDateTime" -> moment(path, answers).atZone(ZoneOffset.UTC);
            case "java.time.Duration" -> Duration.ofSeconds(whole(path, answers).intValue());
            case "java.util.UUID" -> new UUID(0, path.hashCode());
            case "java.util.Locale" -> Locale.US;
            case "java.util.Random" -> new Random(path.hashCode());
            case "java.util.regex.Pattern" -> Pattern.compile(Pattern.quote(answers.text(path)));
            case "java.nio.charset.Charset" -> StandardCharsets.UTF_8;
            case "java.net.URI" -> URI.create("urn:stand-in:" + Integer.toHexString(path.hashCode()));
            case "java.lang.Class" -> answers.truth("is", path + " == String.class", 0.5) ? String.class : Object.class;
            case "java.awt.Color" -> new java.awt.Color(path.hashCode());
            default -> null;
        };
    }

    /** A map or a collection. Null if none of the usual ones is of this type. */
    static Object empty(Class<?> kind) {
        Comparator<Object> byName = Comparator.comparing(String::valueOf);
        return Stream.of(
                        new ArrayList<>(), new LinkedHashSet<>(), new LinkedList<>(), new LinkedHashMap<>(),
                        new TreeSet<>(byName), new TreeMap<>(byName), new Stack<>(), new ArrayDeque<>(), new Properties())
                .filter(kind::isInstance).findFirst().orElse(null);
    }

    /** An object whose constructor has not run. Null for an abstract class. */
    static Object blank(Class<?> kind) {
        try {
            if (!(kind.getClassLoader() instanceof Program)) {
                return Throwable.class.isAssignableFrom(kind)
                        ? kind.getConstructor(String.class).newInstance("failed") : kind.getConstructor().newInstance();
            }
            if (allocate == null) {
                Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                unsafe = instance.get(null);
                allocate = instance.getType().getMethod("allocateInstance", Class.class);
            }
            return allocate.invoke(unsafe, kind);
        } catch (ReflectiveOperationException unmade) {
            return null;
        }
    }

    private static Number whole(String path, Answers answers) {
        return answers.number(path, true);
    }

    private static Instant moment(String path, Answers answers) {
        return Instant.ofEpochMilli(Determinism.nowMs + whole(path, answers).intValue() % 10_000 * DAY_MS);
    }
}
