package gridfuzz;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives a warm case fresh static fields.
 *
 * <p>A new loader always does, but its classes are verified and compiled all over again. Where only
 * the entry class has a static initialiser, there is a faster way to the same state: zero every
 * static field and run that initialiser once more.
 */
final class GridfuzzLoader extends ClassLoader {
    private static final String INITIALISER = "<clinit>";
    /** Just as long, so that nothing in the class file moves. */
    private static final String CALLABLE_INITIALISER = "$clinit$";
    /** The size of a constant-pool entry, by tag (JVM specification, 4.4). Text adds its length. */
    private static final int[] CONSTANT_BYTES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4};
    private static final int TEXT_TAG = 1;

    private final Map<String, byte[]> classFiles;
    private final Map<String, Class<?>> defined = new ConcurrentHashMap<>();

    GridfuzzLoader(Map<String, byte[]> classFiles) {
        this.classFiles = classFiles;
    }

    /** A loader that can serve case after case, or null if these classes do not allow one. */
    static GridfuzzLoader reusable(Map<String, byte[]> classFiles, String entryClass) {
        Map<String, byte[]> patched = new HashMap<>(classFiles);
        for (Map.Entry<String, byte[]> file : patched.entrySet()) {
            String bytes = new String(file.getValue(), StandardCharsets.ISO_8859_1);
            if (!bytes.contains(INITIALISER)) {
                continue;
            }
            file.setValue(bytes.replace(INITIALISER, CALLABLE_INITIALISER).getBytes(StandardCharsets.ISO_8859_1));
            if (!file.getKey().equals(entryClass) || !unfreezeStaticFields(ByteBuffer.wrap(file.getValue()))) {
                return null;
            }
        }
        return new GridfuzzLoader(patched);
    }

    /** Clears their {@code final} flags, and returns false for an interface or enum, which needs them. */
    private static boolean unfreezeStaticFields(ByteBuffer file) {
        final int interfaceOrEnum = Modifier.INTERFACE | 0x4000;
        skip(file, 8); // The magic number and the version.
        for (int slots = file.getChar() - 1; slots > 0; slots--) {
            int tag = file.get();
            skip(file, CONSTANT_BYTES[tag] + (tag == TEXT_TAG ? file.getChar(file.position()) : 0));
            if (CONSTANT_BYTES[tag] == 8) {
                slots--; // A long or a double takes two.
            }
        }
        if ((file.getChar() & interfaceOrEnum) != 0) {
            return false;
        }
        skip(file, 4); // This class and its superclass.
        skip(file, 2 * file.getChar()); // Its interfaces.
        for (int fields = file.getChar(); fields > 0; fields--) {
            int flags = file.getChar(file.position());
            file.putChar((char) (Modifier.isStatic(flags) ? flags & ~Modifier.FINAL : flags));
            skip(file, 4); // Its name and type.
            for (int attributes = file.getChar(); attributes > 0; attributes--) {
                skip(file, 2);
                skip(file, file.getInt());
            }
        }
        return true;
    }

    private static void skip(ByteBuffer file, int bytes) {
        file.position(file.position() + bytes);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = classFiles.get(name);
        if (bytes == null) {
            return super.loadClass(name, resolve);
        }
        if (!defined.containsKey(name)) {
            defined.put(name, defineClass(name, bytes, 0, bytes.length));
        }
        return defined.get(name);
    }

    /** Does what the JVM no longer does by itself once the initialiser has been renamed. */
    void initialise(String entryClass) throws ReflectiveOperationException {
        for (Method method : loadClass(entryClass).getDeclaredMethods()) {
            if (method.getName().equals(CALLABLE_INITIALISER)) {
                method.setAccessible(true);
                method.invoke(null);
            }
        }
    }

    /** Also frees what they hold, which would otherwise live until the next full collection. */
    void zeroStaticFields() throws IllegalAccessException {
        for (Class<?> type : defined.values()) {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers())) {
                    field.setAccessible(true);
                    field.set(null, Array.get(Array.newInstance(field.getType(), 1), 0));
                }
            }
        }
    }
}
