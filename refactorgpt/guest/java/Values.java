package refactorgpt.guest;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds the values and makes the calls that the host describes. Each is a JSON object, told apart by its "is". */
final class Values {
    private static final int MOST_MEDDLERS = 6;

    final Map<String, Object> bound = new HashMap<>();
    long nanoseconds;
    private final Program program;
    private int meddlers;

    Values(Program program) {
        this.program = program;
    }

    Object[] all(Object described) throws Throwable {
        List<Object> items = Json.list(described);
        Object[] built = new Object[items.size()];
        for (int index = 0; index < built.length; index++) {
            built[index] = build(items.get(index));
        }
        return built;
    }

    @SuppressWarnings("unchecked")
    Object build(Object described) throws Throwable {
        if (!(described instanceof Map)) {
            // As a literal in a caller's code is.
            return described instanceof String text ? text.intern() : described;
        }
        Map<String, Object> value = Json.map(described);
        String text = (String) value.get("text");
        Object[] items = all(value.get("items"));
        switch ((String) value.get("is")) {
            case "name":
                return bound.get(text);
            case "shared":
                if (!bound.containsKey(text)) {
                    bound.put(text, build(value.get("made")));
                }
                return bound.get(text);
            case "grow", "shrink":
                List<Object> list = (List<Object>) items[0];
                if (list.isEmpty()) {
                    return null;
                }
                return value.get("is").equals("grow") ? list.size() < 8 && list.add(list.get(0)) : list.remove(list.size() - 1);
            case "array":
                Object array = Array.newInstance(Members.type(text, program), items.length);
                for (int index = 0; index < items.length; index++) {
                    Array.set(array, index, items[index]);
                }
                return array;
            case "collection":
                Object made = Class.forName(text).getConstructor().newInstance();
                for (int index = 0; index < items.length; index++) {
                    if (made instanceof Map) {
                        ((Map<Object, Object>) made).put(items[index], items[++index]);
                    } else {
                        ((Collection<Object>) made).add(items[index]);
                    }
                }
                return made;
            case "function":
                Class<?>[] implemented = {Members.type(text, program)};
                Stub stub = new Stub((String) value.get("does"), items, this, value.get("first"));
                return Proxy.newProxyInstance(program, implemented, stub);
            case "call":
                return call(value, build(value.get("receiver")), items);
            default:
                return number((String) value.get("is"), text);
        }
    }

    /** Calls a method or a constructor, or reads or sets a field. What that throws is thrown as it is. */
    Object call(Map<String, Object> call, Object receiver, Object[] given) throws Throwable {
        Class<?> owner = Members.type((String) call.get("owner"), program);
        String name = (String) call.get("name");
        List<Class<?>> types = new ArrayList<>();
        for (String type : Json.<String>list(call.get("types"))) {
            types.add(Members.type(type, program));
        }
        try {
            switch ((String) call.get("way")) {
                case "new":
                    return Members.constructor(owner, types).newInstance(given);
                case "get":
                    return Members.field(owner, name).get(receiver);
                case "set":
                    Field field = Members.field(owner, name);
                    field.set(receiver, given[0]);
                    return Void.TYPE;
                default:
                    Method method = Members.method(owner, name, types);
                    long started = System.nanoTime();
                    Object result = method.invoke(receiver, given);
                    nanoseconds = System.nanoTime() - started;
                    return method.getReturnType() == void.class ? Void.TYPE : result;
            }
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** A callback that leads back to itself would never end. */
    private void meddle(Object action) throws Throwable {
        if (action != null && meddlers++ > MOST_MEDDLERS) {
            Trace.stepsLeft = 0;
            Trace.step();
        }
        try {
            Object answer = build(action);
            if (action != null && Boolean.TRUE.equals(Json.map(action).get("shown"))) {
                System.out.println(answer);
            }
        } finally {
            meddlers -= action == null ? 0 : 1;
        }
    }

    private static Object number(String type, String text) {
        return switch (type) {
            case "int" -> (Object) Integer.valueOf(text);
            case "long" -> (Object) Long.valueOf(text);
            case "short" -> (Object) Short.valueOf(text);
            case "byte" -> (Object) Byte.valueOf(text);
            case "float" -> (Object) Float.valueOf(text);
            case "double" -> (Object) Double.valueOf(text);
            default -> (Object) text.charAt(0);
        };
    }

    /**
     * Stands for a lambda. It prints each call that returns nothing, so that such calls are compared.
     * {@code meddling} describes what it does before it answers, if anything.
     */
    private record Stub(String does, Object[] answers, Values values, Object meddling) implements InvocationHandler {
        @Override
        public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
            if (method.isDefault()) {
                return InvocationHandler.invokeDefault(proxy, method, given);
            }
            if (method.getDeclaringClass() == Object.class) {
                return method.getName().equals("equals") ? (Object) (proxy == given[0])
                        : method.getName().equals("hashCode") ? (Object) 1 : "a function";
            }
            String first = given == null ? "" : String.valueOf(given[0]);
            values.meddle(meddling);
            if (does.equals("fails") && first.hashCode() % 2 == 0) {
                throw new IllegalStateException();
            }
            if (does.equals("tells") || method.getReturnType() == void.class) {
                System.out.println(first);
            }
            switch (does) {
                case "first":
                    return given[0];
                case "compares":
                    return first.compareTo(String.valueOf(given[1]));
                default:
                    return answers.length == 0 ? null : answers[Math.floorMod(first.hashCode(), answers.length)];
            }
        }
    }
}
