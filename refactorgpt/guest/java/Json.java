package refactorgpt.guest;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON that the host speaks. Written here because no jar may be needed to check a snippet. */
public final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** Reads the host's compact JSON, which has no spaces. */
    public static Map<String, Object> read(String text) {
        return map(new Json(text).value());
    }

    @SuppressWarnings("unchecked")
    public static Map<String, Object> map(Object value) {
        return (Map<String, Object>) value;
    }

    @SuppressWarnings("unchecked")
    public static <T> List<T> list(Object value) {
        return value == null ? List.of() : (List<T>) value;
    }

    /** Writes ASCII, so that no encoding stands between the two processes. */
    public static String write(Object value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    private static void write(Object value, StringBuilder out) {
        if (value instanceof Map<?, ?> entries) {
            String separator = "";
            out.append('{');
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                quote(entry.getKey().toString(), out.append(separator));
                write(entry.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else if (value instanceof Collection<?> items) {
            String separator = "";
            out.append('[');
            for (Object item : items) {
                write(item, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            out.append(value);
        } else {
            quote(value.toString(), out);
        }
    }

    private static void quote(String text, StringBuilder out) {
        out.append('"');
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
                out.append("\\u").append(Integer.toHexString(0x10000 | letter), 1, 5);
            } else {
                out.append(letter);
            }
        }
        out.append('"');
    }

    private Object value() {
        if (skip("{")) {
            Map<String, Object> entries = new LinkedHashMap<>();
            while (!skip("}")) {
                String key = (String) value();
                skip(":");
                entries.put(key, value());
                skip(",");
            }
            return entries;
        }
        if (skip("[")) {
            List<Object> items = new ArrayList<>();
            while (!skip("]")) {
                items.add(value());
                skip(",");
            }
            return items;
        }
        return skip("\"") ? string() : word();
    }

    private Object word() {
        int start = at;
        while (",]}".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        String word = text.substring(start, at);
        return switch (word) {
            case "null" -> null;
            case "true", "false" -> Boolean.valueOf(word);
            default -> word.chars().allMatch(letter -> letter == '-' || Character.isDigit(letter))
                    ? (Object) Long.valueOf(word) : (Object) Double.valueOf(word);
        };
    }

    private String string() {
        StringBuilder out = new StringBuilder();
        for (char letter = text.charAt(at++); letter != '"'; letter = text.charAt(at++)) {
            if (letter != '\\') {
                out.append(letter);
            } else if (skip("u")) {
                out.append((char) Integer.parseInt(text, at, at + 4, 16));
                at += 4;
            } else {
                out.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
            }
        }
        return out.toString();
    }

    private boolean skip(String expected) {
        boolean found = text.charAt(at) == expected.charAt(0);
        at += found ? 1 : 0;
        return found;
    }
}
