package gridfuzz;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes what a function returned as JSON. */
final class Answer {
    private final StringBuilder json = new StringBuilder();

    private Answer() {}

    static byte[] text(Object value) throws ReflectiveOperationException {
        Answer answer = new Answer();
        answer.write(value);
        return answer.json.append('\n').toString().getBytes(StandardCharsets.UTF_8);
    }

    private void write(Object value) throws ReflectiveOperationException {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            json.append(value);
            return;
        }
        List<Object> items = itemsOf(value);
        String gap = "";
        if (items != null) {
            boolean isRow = value instanceof char[] || !items.isEmpty() && items.get(0) instanceof Character;
            json.append(isRow ? "Chars([" : "[");
            for (Object item : items) {
                json.append(gap);
                write(item);
                gap = ",";
            }
            json.append(isRow ? "])" : "]");
        } else if (value instanceof Map<?, ?>) {
            json.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                json.append(gap);
                quote(entry.getKey());
                json.append(':');
                write(entry.getValue());
                gap = ",";
            }
            json.append('}');
        } else {
            quote(value);
        }
    }

    private void quote(Object value) {
        json.append('"');
        for (char letter : String.valueOf(value).toCharArray()) {
            if (letter == '"' || letter == '\\' || letter < ' ') {
                json.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
            } else {
                json.append(letter);
            }
        }
        json.append('"');
    }

    /** The items of an array, a collection or one of Kotlin's tuples. For anything else it is null. */
    private static List<Object> itemsOf(Object value) throws ReflectiveOperationException {
        List<Object> items = new ArrayList<>();
        Class<?> type = value.getClass();
        int fields = type.getName().equals("kotlin.Pair") ? 2 : type.getName().equals("kotlin.Triple") ? 3 : 0;
        if (value instanceof Iterable<?>) {
            for (Object item : (Iterable<?>) value) {
                items.add(item);
            }
        } else if (type.isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                items.add(Array.get(value, i));
            }
        } else if (fields == 0) {
            return null;
        }
        for (int i = 1; i <= fields; i++) {
            items.add(type.getMethod("component".concat(Integer.toString(i))).invoke(value));
        }
        return items;
    }
}
