package gridfuzz;

import java.util.HashMap;
import java.util.Map;

/** Defines the rewritten classes, ahead of the originals on the class path. */
final class Loader extends ClassLoader {
    private final Map<String, byte[]> bytes;

    Loader(Map<String, byte[]> bytes) {
        this.bytes = bytes;
    }

    /** The bytes of each class, keyed by its name with dots. */
    static Map<String, byte[]> bytesOf(Map<String, ClassFile> files) {
        Map<String, byte[]> bytes = new HashMap<>();
        for (ClassFile file : files.values()) {
            bytes.put(file.name.replace('/', '.'), file.toBytes());
        }
        return bytes;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] file = bytes.get(name);
        if (file == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, file, 0, file.length);
    }
}
