package refactorgpt.guest;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds members as a caller in the same package would, inherited ones included. */
final class Members {
    private static final List<Class<?>> WIDENING =
            List.of(byte.class, short.class, char.class, int.class, long.class, float.class, double.class);

    private Members() {}

    static Class<?> type(String name, ClassLoader program) throws ClassNotFoundException {
        if (name.endsWith("[]")) {
            return type(name.substring(0, name.length() - 2), program).arrayType();
        }
        for (Class<?> primitive : WIDENING) {
            if (primitive.getName().equals(name)) {
                return primitive;
            }
        }
        return name.equals("boolean") ? boolean.class : named(name, program);
    }

    /** A nested class may be named with a dot. */
    private static Class<?> named(String name, ClassLoader program) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, program);
        } catch (ClassNotFoundException absent) {
            int dot = name.lastIndexOf('.');
            if (dot < 0 || !Character.isUpperCase(name.charAt(name.lastIndexOf('.', dot - 1) + 1))) {
                throw absent;
            }
            return named(name.substring(0, dot) + "$" + name.substring(dot + 1), program);
        }
    }

    static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        for (Class<?> type : lineage(owner, new ArrayList<>())) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name) && field.trySetAccessible()) {
                    return field;
                }
            }
        }
        throw new NoSuchFieldException(name);
    }

    static Method method(Class<?> owner, String name, List<Class<?>> given) throws NoSuchMethodException {
        List<Method> named = new ArrayList<>();
        for (Class<?> type : lineage(owner, new ArrayList<>())) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isBridge()) {
                    named.add(method);
                }
            }
        }
        return mostSpecific(named, given, name);
    }

    static Constructor<?> constructor(Class<?> owner, List<Class<?>> given) throws NoSuchMethodException {
        return mostSpecific(List.of(owner.getDeclaredConstructors()), given, owner.getName());
    }

    /** Those of the interfaces that a caller can name, in a fixed order. */
    static List<Method> abstractMethods(Class<?> owner) {
        Map<String, Method> found = new TreeMap<>();
        for (Class<?> type : lineage(owner, new ArrayList<>())) {
            for (Method method : Modifier.isPrivate(type.getModifiers()) ? new Method[0] : type.getDeclaredMethods()) {
                boolean isOfObject = method.getName().equals("equals") || method.getName().equals("hashCode");
                if (Modifier.isAbstract(method.getModifiers()) && !isOfObject && method.trySetAccessible()) {
                    found.putIfAbsent(method.getName() + method.getParameterCount(), method);
                }
            }
        }
        return new ArrayList<>(found.values());
    }

    private static <E extends Executable> E mostSpecific(List<E> candidates, List<Class<?>> given, String name)
            throws NoSuchMethodException {
        E best = null;
        for (E candidate : candidates) {
            List<Class<?>> taken = List.of(candidate.getParameterTypes());
            boolean isBetter = best == null || !taken.equals(List.of(best.getParameterTypes())) && accepts(best, taken);
            if (!Modifier.isPrivate(candidate.getModifiers()) && accepts(candidate, given) && isBetter
                    && candidate.trySetAccessible()) {
                best = candidate;
            }
        }
        if (best == null) {
            throw new NoSuchMethodException(name);
        }
        return best;
    }

    private static boolean accepts(Executable candidate, List<Class<?>> given) {
        Class<?>[] taken = candidate.getParameterTypes();
        boolean fits = taken.length == given.size();
        for (int index = 0; fits && index < taken.length; index++) {
            int from = WIDENING.indexOf(given.get(index));
            boolean widens = from >= 0 && from < WIDENING.indexOf(taken[index]) && taken[index] != char.class;
            fits = widens || taken[index].isAssignableFrom(given.get(index));
        }
        return fits;
    }

    private static List<Class<?>> lineage(Class<?> type, List<Class<?>> found) {
        if (type != null && !found.contains(type)) {
            found.add(type);
            lineage(type.getSuperclass(), found);
            for (Class<?> implemented : type.getInterfaces()) {
                lineage(implemented, found);
            }
        }
        return found;
    }
}
