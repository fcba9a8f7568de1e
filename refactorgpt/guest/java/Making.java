package refactorgpt.guest;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;

/** Makes a stand-in's answer of any type, for one input. */
final class Making {
    private static final int MOST_DEPTH = 3;
    private static final int MOST_OBJECTS = 2000;
    private static final int MOST_ROOTS = 6;
    private static final String OBJECT = "java.lang.Object";

    /** The stand-ins that a later answer may turn out to be. */
    final Map<String, Object> roots = new TreeMap<>();
    private final Scene scene;
    private final Map<String, Object> made = new HashMap<>();
    private int depth;

    /** Stands for an object of which only the name is known. */
    private record Anything(String path) {
        @Override
        public boolean equals(Object other) {
            return StandIns.areEqual(this, other);
        }

        @Override
        public int hashCode() {
            return 1;
        }

        @Override
        public String toString() {
            return path;
        }
    }

    Making(Scene scene) {
        this.scene = scene;
    }

    /** {@code type} is as Java writes it, or several with | between them. {@code name} is the member's. */
    Object answer(String type, String name, String wholePath) {
        String path = Scene.shortened(wholePath);
        if (!made.containsKey(path + type)) {
            boolean lacks = type.contains(".") || Character.isUpperCase(type.charAt(0)) || type.endsWith("]");
            lacks = lacks && scene.lists("nullable", name) && scene.answers.truth("lacks", path, 0.2);
            made.put(path + type, lacks ? null : choose(type, path));
        }
        return made.get(path + type);
    }

    List<Object> items(String type, String path) {
        List<Object> items = new ArrayList<>();
        for (int left = depth > MOST_DEPTH ? 0 : scene.answers.size(path); left > 0; left--) {
            items.add(answer(type, "", path + ".get(" + items.size() + ")"));
        }
        return items;
    }

    Class<?> find(String type) {
        return scene.program.find(type, (String) scene.setup.get("package"));
    }

    /** Gives each field that a written type declares, or each of the paste's own class, an answer. */
    void fill(Object holder, boolean withOwn) {
        depth++;
        try {
            for (Class<?> type = holder.getClass(); type.getClassLoader() instanceof Program; type = type.getSuperclass()) {
                for (Field field : withOwn || isWritten(type) ? type.getDeclaredFields() : new Field[0]) {
                    if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && field.trySetAccessible()) {
                        set(field, holder, field(holder, field, isWritten(type)));
                    }
                }
            }
        } finally {
            depth--;
        }
    }

    void renew(List<Field> staticFields) {
        for (Field field : staticFields) {
            set(field, null, field(null, field, true));
        }
    }

    /** The first value of a field. One that {@code isMissing} is watched for writes. */
    Object field(Object holder, Field field, boolean isMissing) {
        String type = field.getGenericType().getTypeName();
        String name = field.getName();
        boolean isOfAClass = holder == null && isWritten(field.getDeclaringClass());
        String owner = isOfAClass ? scene.pathOf(field.getDeclaringClass()) : scene.pathOf(holder);
        String path = StandIns.within(owner, name);
        if (holder == null && name.equals(name.toUpperCase()) && isWritten(field.getType())) {
            return object(field.getType(), path);
        }
        Object first = answer(type, name, path);
        if (isMissing) {
            boolean isPlain = field.getType().isPrimitive() || field.getType() == String.class;
            Runnable renew = () -> set(field, holder, answer(type, name, scene.now(holder) + "." + name));
            scene.watch(holder, path, new Reading(field, holder, first), isPlain && holder != null ? renew : null, first);
        }
        return first;
    }

    /** Reads a field that its initialiser may not have set yet. */
    private record Reading(Field field, Object holder, Object first) implements java.util.function.Supplier<Object> {
        @Override
        public Object get() {
            try {
                return field.get(holder);
            } catch (IllegalAccessException | LinkageError unready) {
                return first;
            }
        }
    }

    private static void set(Field field, Object holder, Object value) {
        try {
            field.set(holder, value);
        } catch (IllegalAccessException | IllegalArgumentException fixed) {
            // A record's fields stay empty.
        }
    }

    private boolean isWritten(Class<?> type) {
        return type.getClassLoader() instanceof Program && scene.lists("written", shortName(type));
    }

    private static String shortName(Class<?> type) {
        String name = type.getName();
        return type.getClassLoader() instanceof Program ? name.substring(name.lastIndexOf('.') + 1).replace('$', '.') : name;
    }

    private Object choose(String types, String path) {
        String type = types.contains("|") ? scene.answers.choice(path, List.of(types.split("\\|"))) : types;
        Class<?> kind = find(type);
        String known = shortName(kind);
        List<String> constants = Json.list(Json.map(scene.setup.get("constants")).get(known));
        List<String> subtypes = Json.list(Json.map(scene.setup.get("subtypes")).get(known));
        List<String> options = new ArrayList<>(List.of(""));
        options.addAll(kind.isEnum() ? List.of() : constants);
        options.addAll(subtypes);
        if (scene.lists("compared", known)) {
            roots.keySet().stream().filter(root -> kind.isInstance(roots.get(root))).forEach(options::add);
        }
        String chosen = options.size() > 1 ? scene.answers.choice(path + " ", options) : "";
        if (roots.containsKey(chosen)) {
            return roots.get(chosen);
        }
        if (subtypes.contains(chosen)) {
            return value(find(chosen), chosen, path);
        }
        Object value = chosen.isEmpty() ? value(kind, type, path) : constant(chosen);
        if (chosen.isEmpty() && scene.lists("compared", known) && roots.size() < MOST_ROOTS) {
            roots.put(path, value);
        }
        return value;
    }

    private Object constant(String name) {
        int dot = name.lastIndexOf('.');
        try {
            return Members.field(find(name.substring(0, dot)), name.substring(dot + 1)).get(null);
        } catch (ReflectiveOperationException gone) {
            return null;
        }
    }

    private Object value(Class<?> kind, String type, String path) {
        Object plain = Plain.of(kind, path, scene.answers);
        if (plain != null) {
            return plain;
        }
        if (kind.isEnum()) {
            List<String> names = Arrays.stream(kind.getEnumConstants()).map(each -> ((Enum<?>) each).name()).toList();
            return names.isEmpty() ? null : kind.getEnumConstants()[names.indexOf(scene.answers.choice(path, names))];
        }
        Object container = kind.getClassLoader() instanceof Program && !kind.isArray() ? null : container(kind, type, path);
        if (container == null) {
            return depth >= MOST_DEPTH || made.size() > MOST_OBJECTS ? null : object(kind, path);
        }
        if (kind.isArray() || container instanceof Collection || container instanceof Map || container instanceof Appendable
                || container instanceof ByteArrayOutputStream) {
            scene.watch(container, path, () -> container, null, container);
        }
        return container;
    }

    @SuppressWarnings("unchecked")
    private Object container(Class<?> kind, String type, String path) {
        List<String> held = argumentsOf(type);
        if (kind.isArray()) {
            List<Object> items = items(kind.getComponentType().getTypeName(), path);
            Object array = Array.newInstance(kind.getComponentType(), items.size());
            for (int index = 0; index < items.size(); index++) {
                Array.set(array, index, items.get(index));
            }
            return array;
        }
        if (kind == Object.class) {
            return null;
        }
        Object empty = Map.class.isAssignableFrom(kind) || Iterable.class.isAssignableFrom(kind) ? Plain.empty(kind) : null;
        if (empty instanceof Map) {
            List<String> types = empty instanceof Properties ? List.of("java.lang.String", "java.lang.String") : held;
            for (Object key : items(types.get(0), path + ".keySet()")) {
                ((Map<Object, Object>) empty).put(key, answer(types.get(1), "", path + ".get(" + scene.describe(key) + ")"));
            }
        } else if (empty != null) {
            items(held.get(0), path).stream().filter(Objects::nonNull).forEach(((Collection<Object>) empty)::add);
        }
        if (empty != null) {
            return empty;
        }
        return switch (kind.getName()) {
            case "java.util.Optional" ->
                    scene.answers.truth("lacks", path, 0.3) ? Optional.empty() : Optional.ofNullable(answer(held.get(0), "", path + ".get()"));
            case "java.util.Iterator" -> items(held.get(0), path).iterator();
            case "java.util.Enumeration" -> java.util.Collections.enumeration(items(held.get(0), path));
            case "java.util.stream.Stream" -> items(held.get(0), path).stream();
            case "java.util.Map$Entry" -> new java.util.AbstractMap.SimpleEntry<>(
                    answer(held.get(0), "", path + ".getKey()"), answer(held.get(1), "", path + ".getValue()"));
            case "java.lang.StringBuilder" -> new StringBuilder(scene.answers.text(path));
            case "java.lang.StringBuffer" -> new StringBuffer(scene.answers.text(path));
            case "java.io.Writer", "java.io.StringWriter" -> new StringWriter();
            case "java.io.PrintWriter" -> new java.io.PrintWriter(System.out, true) { @Override public void close() { flush(); } };
            case "java.io.BufferedWriter" -> new java.io.BufferedWriter((StringWriter) answer("java.io.Writer", "", path), 1);
            case "java.io.PrintStream" -> System.out;
            case "java.io.OutputStream", "java.io.ByteArrayOutputStream" -> new ByteArrayOutputStream();
            case "java.io.InputStream" -> new ByteArrayInputStream(lines(path).getBytes(StandardCharsets.UTF_8));
            case "java.io.Reader" -> new StringReader(lines(path));
            case "java.io.BufferedReader" -> new java.io.BufferedReader(new StringReader(lines(path)));
            case "java.util.Scanner" -> new java.util.Scanner(lines(path));
            case "java.io.File" -> new File(fileName(path));
            case "java.nio.file.Path" -> new File(fileName(path)).toPath();
            default -> null;
        };
    }

    static String fileName(String path) {
        return "file-" + Integer.toHexString(path.hashCode()) + ".txt";
    }

    String lines(String path) {
        StringBuilder text = new StringBuilder();
        items("java.lang.String", path).forEach(line -> text.append(line).append('\n'));
        return text.toString();
    }

    /** With no constructor run. */
    Object object(Class<?> kind, String path) {
        Object object = kind == Object.class ? new Anything(path) : kind.isInterface() ? proxy(kind) : Plain.blank(kind);
        boolean isOwn = kind.getClassLoader() instanceof Program && !kind.isInterface() && !isWritten(kind);
        if (object != null) {
            scene.paths.put(object, path);
            fill(object, true);
            if (isOwn) {
                scene.paths.remove(object);
            }
        }
        return object;
    }

    private Object proxy(Class<?> kind) {
        InvocationHandler handler = (Object proxy, Method method, Object[] given) -> {
            if (method.isDefault() && Modifier.isPublic(method.getDeclaringClass().getModifiers())) {
                return InvocationHandler.invokeDefault(proxy, method, given);
            }
            if (method.getDeclaringClass() == Object.class) {
                return method.getName().equals("equals") ? (Object) StandIns.areEqual(proxy, given[0])
                        : method.getName().equals("hashCode") ? (Object) 1 : scene.pathOf(proxy);
            }
            String type = method.getReturnType() == void.class ? "" : method.getGenericReturnType().getTypeName();
            return StandIns.call(proxy, method.getName(), type, given == null ? new Object[0] : given);
        };
        return kind.isSealed() ? null : Proxy.newProxyInstance(scene.program, new Class<?>[] {kind}, handler);
    }

    private static List<String> argumentsOf(String type) {
        List<String> found = new ArrayList<>();
        int depth = 0;
        int start = type.indexOf('<') + 1;
        for (int at = start; start > 0 && at < type.length(); at++) {
            char letter = type.charAt(at);
            depth += letter == '<' ? 1 : letter == '>' ? -1 : 0;
            if (depth < 0 || depth == 0 && letter == ',') {
                found.add(type.substring(start, at).trim());
                start = depth < 0 ? 0 : at + 1;
            }
        }
        found.addAll(List.of(OBJECT, OBJECT));
        return found;
    }
}
