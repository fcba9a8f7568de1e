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
        int plainFrom = 0;
        for (int at = 0; at < text.length(); at++) {
            char letter = text.charAt(at);
            if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
                out.append(text.substring(plainFrom, at));
                out.append(letter == '\n' ? "\\n" : "\\u" + Integer.toHexString(0x10000 | letter).substring(1));
                plainFrom = at + 1;
            }
        }
        out.append(text.substring(plainFrom)).append('"');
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
        boolean isWhole = true;
        for (char letter = text.charAt(at); letter != ',' && letter != ']' && letter != '}'; letter = text.charAt(++at)) {
            isWhole &= letter == '-' || Character.isDigit(letter);
        }
        String word = text.substring(start, at);
        return switch (word) {
            case "null" -> null;
            case "true", "false" -> Boolean.valueOf(word);
            default -> isWhole ? (Object) Long.valueOf(word) : (Object) Double.valueOf(word);
        };
    }

    private String string() {
        String plain = text.substring(at, text.indexOf('"', at));
        if (plain.indexOf('\\') < 0) {
            at += plain.length() + 1;
            return plain;
        }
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
