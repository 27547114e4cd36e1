package gridfuzz;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/** One argument of the call: which types can hold it, and how it is read into one. */
final class Parameter {
    private final String name;
    private final int depth;
    private final boolean isText;
    private final long least;
    private final long most;

    /** Parses {@code DEPTH:LEAST:MOST:NAME}. The bounds are empty for characters. */
    Parameter(String description) {
        String[] parts = description.split(":", 4);
        depth = Integer.parseInt(parts[0]);
        isText = parts[1].isEmpty();
        least = isText ? 0 : Long.parseLong(parts[1]);
        most = isText ? 0 : Long.parseLong(parts[2]);
        name = parts[3];
    }

    /** Why that type cannot hold it, or null if it can. */
    String misfit(Type declared) {
        Type type = declared;
        int lists = 0;
        for (; lists < depth && itemOf(type) != null; lists++) {
            type = itemOf(type);
        }
        Class<?> leaf = classOf(type);
        String shown = declared.getTypeName().replaceAll("java\\.(lang|util)\\.|\\? extends ", "");
        boolean isRow = isText && lists == depth - 1 && takesString(leaf);
        boolean isLeaf = isText ? takesString(leaf) || leaf == char.class || leaf == Character.class : bits(leaf) > 0;
        if (!isRow && !(lists == depth && isLeaf)) {
            return "`" + name + "` is " + kind() + ", which " + shown + " cannot hold";
        }
        long outside = Math.max(most, ~least) >> (bits(leaf) - 1);
        if (!isText && outside != 0) {
            return "`" + name + "` goes from " + least + " to " + most + ", so " + shown + " is too narrow for it";
        }
        return null;
    }

    /** Whether a function that takes it as this type can change its cells. */
    boolean canBeChanged(Type declared) {
        Type type = declared;
        for (int lists = 0; lists < depth && type != null; lists++) {
            type = itemOf(type);
        }
        return depth > 0 && type != null;
    }

    private String kind() {
        if (depth == 0) {
            return isText ? "a character" : "an integer";
        }
        return "a list of " + "lists of ".repeat(depth - 1) + (isText ? "characters" : "integers");
    }

    private static boolean takesString(Class<?> type) {
        return type.isAssignableFrom(String.class);
    }

    /** How many bits of a signed integer it holds exactly; 0 if it holds none. */
    private static int bits(Class<?> type) {
        if (type == int.class || type == Integer.class) {
            return Integer.SIZE;
        } else if (type == long.class || type.isAssignableFrom(Long.class)) {
            return Long.SIZE;
        } else if (type == short.class || type == Short.class) {
            return Short.SIZE;
        } else if (type == byte.class || type == Byte.class) {
            return Byte.SIZE;
        }
        return type == double.class || type == Double.class ? 54 : 0;
    }

    private static Class<?> classOf(Type type) {
        if (type instanceof Class<?>) {
            return (Class<?>) type;
        } else if (type instanceof ParameterizedType) {
            return classOf(((ParameterizedType) type).getRawType());
        } else if (type instanceof WildcardType) {
            return classOf(((WildcardType) type).getUpperBounds()[0]);
        } else if (type instanceof GenericArrayType) {
            return Array.newInstance(classOf(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        }
        return classOf(((TypeVariable<?>) type).getBounds()[0]);
    }

    /** The type of its items, or null if it is no array or list. */
    private static Type itemOf(Type type) {
        if (type instanceof WildcardType) {
            return itemOf(((WildcardType) type).getUpperBounds()[0]);
        } else if (type instanceof GenericArrayType) {
            return ((GenericArrayType) type).getGenericComponentType();
        }
        Class<?> raw = classOf(type);
        if (Iterable.class.isAssignableFrom(raw)
                && (raw.isAssignableFrom(ArrayList.class) || raw.isAssignableFrom(LinkedList.class))) {
            return type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments()[0] : Object.class;
        }
        return raw.getComponentType();
    }

    /** Reads the argument. {@link #misfit} must have accepted the type. */
    Object read(ByteBuffer tokens, Type type) {
        return read(tokens, type, depth);
    }

    private Object read(ByteBuffer tokens, Type type, int lists) {
        Class<?> raw = classOf(type);
        if (lists == 0) {
            return isText ? character(raw, word(tokens, 1).charAt(0)) : number(raw, integer(tokens));
        }
        int length = (int) integer(tokens);
        String row = isText && lists == 1 ? word(tokens, length) : null;
        Type item = itemOf(type);
        if (item == null) {
            return row;
        } else if (raw == char[].class) {
            return row.toCharArray();
        } else if (raw == int[].class) {
            int[] numbers = new int[length];
            for (int i = 0; i < length; i++) {
                numbers[i] = (int) integer(tokens);
            }
            return numbers;
        }
        Object array = raw.isArray() ? Array.newInstance(raw.getComponentType(), length) : null;
        List<Object> list = raw.isAssignableFrom(ArrayList.class) ? new ArrayList<>(length) : new LinkedList<>();
        for (int i = 0; i < length; i++) {
            Object value = row == null ? read(tokens, item, lists - 1) : character(classOf(item), row.charAt(i));
            if (array == null) {
                list.add(value);
            } else {
                Array.set(array, i, value);
            }
        }
        return array == null ? list : array;
    }

    private static Object character(Class<?> type, char value) {
        return takesString(type) ? String.valueOf(value) : (Object) value;
    }

    private Object number(Class<?> type, long value) {
        switch (bits(type)) {
            case Byte.SIZE:
                return (byte) value;
            case Short.SIZE:
                return (short) value;
            case Integer.SIZE:
                return (int) value;
            case Long.SIZE:
                boolean isUntyped = type == Object.class && least == (int) least && most == (int) most;
                return isUntyped ? (Object) (int) value : (Object) value;
            default:
                return (double) value;
        }
    }

    /** Each token is followed by one byte of white space. */
    private static String word(ByteBuffer tokens, int length) {
        int at = tokens.position();
        tokens.position(length == 0 ? at : at + length + 1);
        return new String(tokens.array(), at, length, StandardCharsets.ISO_8859_1);
    }

    private static long integer(ByteBuffer tokens) {
        byte next = tokens.get();
        while (next <= ' ') {
            next = tokens.get();
        }
        boolean isNegative = next == '-';
        long value = 0;
        for (next = isNegative ? tokens.get() : next; next > ' '; next = tokens.get()) {
            value = 10 * value + next - '0';
        }
        return isNegative ? -value : value;
    }
}
