package refactorgpt.guest;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** What the types and members that were written for a paste do when they are used. */
public final class StandIns {
    private static final int MOST_CALLBACK_DEPTH = 2;
    private static final Pattern KEEPS_HANDLERS =
            Pattern.compile("(?i)listener|handler|callback|^on|setOn|^post|later|schedule|subscribe|register|^observe");
    private static final Pattern TAKES_BACK = Pattern.compile(
            "(remove|delete)(\\w*(Listener|Handler|Callbacks?|Observer|Hook))?|(un|de)(register|subscribe|bind|tach)\\w*"
                    + "|disconnect|cancel|off");
    private static final Pattern LOG = Pattern.compile("(?i)([\\w.]*[._t])?log(ger)?(\\(.*\\))?");
    private static final Pattern CONSTANT = Pattern.compile("(.*\\.)?[A-Z][A-Z_0-9]*");
    private static final List<Field> STATIC_FIELDS = new ArrayList<>();
    private static final Map<String, Boolean> GETTERS = new HashMap<>();

    static Scene scene;
    static Making making;
    private static Pattern getters;
    private static int callbacks;
    private static Object lastResult;

    /** Chooses the constructor that only calls the one above it. */
    public static final class Quietly {}

    private StandIns() {}

    /** Classes that {@code areKept} from input to input get new answers in their static fields. */
    static void start(Scene next, boolean areKept) {
        boolean isNew = scene == null || scene.program != next.program;
        scene = next;
        making = new Making(next);
        getters = getters != null ? getters : Pattern.compile((String) next.setup.get("getters"));
        if (isNew) {
            STATIC_FIELDS.clear();
            for (String name : areKept ? Json.<String>list(next.setup.get("holders")) : List.<String>of()) {
                next.program.initialise(making.find(name));
            }
        } else {
            making.renew(STATIC_FIELDS);
        }
    }

    /** Lets a {@code catch} of a checked exception compile, where only a stand-in throws it. */
    public static <E extends Throwable> void mayThrow() throws E {}

    /** The name of a class that loads in place of a missing one, such as a database's driver. */
    public static synchronized String className(String name) {
        try {
            Class.forName(name, false, scene.program);
            return name;
        } catch (ClassNotFoundException missing) {
            String call = "Class.forName" + listed(new Object[] {name});
            scene.act("calls `" + call + "`");
            fail(scene.turn(Scene.shortened(call)));
            return Object.class.getName();
        }
    }

    /** An argument that a caller gives. */
    public static Object standIn(String type, String name) {
        Object made = making.answer(type, "", name);
        making.roots.putIfAbsent(name, made);
        return made;
    }

    /** {@code receiver} is a class for a static method, and null for one of the paste's own class. */
    @SuppressWarnings("unchecked")
    public static synchronized <T> T call(Object receiver, String name, String type, Object[] given) {
        String suffix = name.replace('$', '.') + listed(given);
        String owner = scene.pathOf(receiver);
        String path;
        // A call such as `Validate.isTrue(x)` is made for what it does, since nothing uses its answer.
        boolean mayOnlyAnswer = !type.isEmpty() || given.length == 0;
        boolean isAGetter = scene.lists("pure", name)
                || mayOnlyAnswer && GETTERS.computeIfAbsent(name, word -> getters.matcher(word).matches());
        if (isAGetter) {
            scene.look(name, within(owner, suffix));
            path = within(scene.now(receiver), suffix);
        } else {
            scene.act("calls `" + within(owner, suffix) + "`");
            path = scene.turn(Scene.shortened(within(owner, suffix)));
            age(receiver instanceof Class ? null : receiver, given);
        }
        if (!LOG.matcher(owner).matches()) {
            fail(path);
        }
        give(name, given);
        Object size = given.length == 0 ? bySize(receiver, name, type) : null;
        Object result = size != null || type.isEmpty() ? size : making.answer(typeFor(type, given), name, path);
        lastResult = isAGetter ? null : result;
        return (T) result;
    }

    public static synchronized void made(Object object, String type, Object[] given) {
        String call = "new " + type + listed(given);
        boolean isExtended = !object.getClass().getName().replace('$', '.').endsWith(type);
        if (isExtended && given.length == 0) {
            // It may be an anonymous class, for which a lambda would do as well.
            making.fill(object, false);
            return;
        }
        scene.act("calls `" + call + "`");
        String path = scene.turn(Scene.shortened(call));
        if (!isExtended) {
            scene.paths.put(object, path);
        }
        making.fill(object, false);
        age(null, given);
        fail(path);
        give("handler", given);
    }

    @SuppressWarnings("unchecked")
    public static <T> T field(Object holder, Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            if (holder == null) {
                STATIC_FIELDS.add(field);
            }
            return (T) making.field(holder, field, !scene.lists("injected", name));
        } catch (NoSuchFieldException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @SuppressWarnings("unchecked")
    public static <T> Iterator<T> itemsOf(Object whole, String type) {
        return (Iterator<T>) making.items(type, scene.now(whole)).iterator();
    }

    public static String nameOf(Object object) {
        return scene.pathOf(object);
    }

    /** Of an object that the code asks for its text. */
    public static String textOf(Object object) {
        return scene.answers.text(scene.now(object) + ".toString()");
    }

    /** Puts a file of the sandbox in the place of one that does not exist. Its name is a String, a File or a Path. */
    @SuppressWarnings("unchecked")
    public static <T> T file(T name, boolean isRead) {
        File named = new File(String.valueOf(name));
        if (name == null || named.exists() || !isRead && named.getParent() == null) {
            return name;
        }
        File local = new File(Making.fileName(named.getPath()));
        if (isRead && !local.exists() && scene.answers.truth("is", "exists(" + named + ")", 0.8)) {
            try {
                Files.write(local.toPath(), making.lines("the file " + named).getBytes(StandardCharsets.UTF_8));
            } catch (IOException full) {
                throw new UncheckedIOException(full);
            }
        }
        return (T) (name instanceof File ? local : name instanceof String ? local.getPath() : local.toPath());
    }

    public static boolean areEqual(Object one, Object other) {
        if (one == other || !scene.paths.containsKey(other)) {
            return one == other;
        }
        String[] paths = {scene.pathOf(one), scene.pathOf(other)};
        Arrays.sort(paths);
        boolean hasAConstant = CONSTANT.matcher(paths[0]).matches() || CONSTANT.matcher(paths[1]).matches();
        return !hasAConstant && scene.answers.truth("is", paths[0] + ".equals(" + paths[1] + ")", 0.3);
    }

    public static int compare(Object one, Object other) {
        return Long.compare(rank(one), rank(other));
    }

    /** The name of a member, as the paste would write it. */
    static String within(String owner, String member) {
        return owner.equals("this") ? member : owner + "." + member;
    }

    private static long rank(Object value) {
        return scene.answers.number("the rank of " + scene.describe(value), true).longValue();
    }

    private static String listed(Object[] given) {
        StringJoiner texts = new StringJoiner(", ", "(", ")");
        for (Object value : given) {
            // The real parameter's type would widen a whole number.
            boolean isWhole = value instanceof Long || value instanceof Short || value instanceof Byte;
            texts.add(isAFunction(value) ? "a function" : isWhole ? value.toString() : scene.describe(value));
        }
        return texts.toString();
    }

    private static void age(Object receiver, Object[] given) {
        if (receiver != null) {
            scene.age(receiver);
        }
        for (Object value : given) {
            if (scene.paths.containsKey(value)) {
                scene.age(value);
            }
        }
    }

    /** So that an object's size, its emptiness and its items agree. */
    private static Object bySize(Object receiver, String name, String type) {
        if (type.equals("int") && (name.equals("size") || name.equals("length"))) {
            return scene.answers.size(scene.now(receiver));
        }
        return type.equals("boolean") && name.equals("isEmpty") ? (Object) (scene.answers.size(scene.now(receiver)) == 0) : null;
    }

    /** A method that is given a class is likely to answer with an object of it. */
    private static String typeFor(String types, Object[] given) {
        for (Object value : types.contains("|") ? given : new Object[0]) {
            if (value instanceof Class<?> named) {
                return named.getName();
            }
        }
        return types;
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> void fail(String path) throws E {
        String name = scene.failure(path);
        if (!name.isEmpty()) {
            Object error = making.object(making.find(name), "the " + name.replaceFirst(".*\\.", ""));
            throw (E) (error instanceof Throwable thrown ? thrown : new RuntimeException("failed"));
        }
    }

    private static boolean isAFunction(Object value) {
        Class<?> type = value == null || scene.paths.containsKey(value) ? Object.class : value.getClass();
        boolean isNameless = type.isSynthetic() || type.isAnonymousClass() || Modifier.isPrivate(type.getModifiers());
        return isNameless && type.getClassLoader() instanceof Program && !type.isEnum() && !type.isRecord();
    }

    /** A function that has no public name is known by what it does when it is called. */
    private static void give(String taker, Object[] given) {
        for (Object function : given) {
            if (!isAFunction(function)) {
                continue;
            }
            boolean isNameless = function.getClass().isSynthetic() || function.getClass().isAnonymousClass();
            if (isNameless && !TAKES_BACK.matcher(taker).matches()) {
                scene.functions.add(function);
            } else if (scene.functions.contains(function)) {
                scene.act("takes back a function that it gave");
            }
            if (KEEPS_HANDLERS.matcher(taker).find()) {
                scene.later.add(() -> callBack(function));
            } else {
                callBack(function);
            }
        }
    }

    private static void callBack(Object function) {
        List<Method> methods = new ArrayList<>(Members.abstractMethods(function.getClass()));
        if (!function.getClass().isSynthetic()) {
            methods = new ArrayList<>(List.of(function.getClass().getDeclaredMethods()));
            methods.removeIf(each -> each.isSynthetic() || (each.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) != 0);
            methods.sort(Comparator.comparing(Method::toString));
        }
        for (Method method : callbacks < MOST_CALLBACK_DEPTH ? methods : List.<Method>of()) {
            callbacks++;
            try {
                scene.act("gives a function that " + outcome(function, method));
            } finally {
                callbacks--;
            }
        }
    }

    private static String outcome(Object function, Method method) {
        Type[] types = method.getGenericParameterTypes();
        Object[] given = new Object[types.length];
        for (int index = 0; index < given.length; index++) {
            given[index] = making.answer(types[index].getTypeName(), "", "given" + (index + 1));
        }
        try {
            method.setAccessible(true);
            Object result = method.invoke(function, given);
            return result == null || result == lastResult && scene.paths.containsKey(result) ? "ends" : "returns " + scene.describe(result);
        } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof Error stop && !(stop instanceof AssertionError)) {
                throw stop;
            }
            return "throws " + Describer.nameOf(thrown.getCause().getClass());
        } catch (IllegalAccessException | IllegalArgumentException unfit) {
            return "cannot be called";
        }
    }
}
