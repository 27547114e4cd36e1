package gridfuzz;

import gridfuzz.ClassFile.Member;
import gridfuzz.ClassFile.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives each case fresh static fields in classes that stay loaded, and so stay compiled.
 *
 * <p>Each static initialiser becomes a plain method. Wherever the JVM would have run it, the code
 * calls {@link #ensure} instead, so initialisers run in the order that a new process gives them.
 * After a case the fields are zeroed, and every initialiser is due again.
 */
public final class Statics {
    private static final String SELF = "gridfuzz/Statics";
    private static final String INITIALISER = "<clinit>";
    private static final String CALLABLE_INITIALISER = "$clinit$";
    /** These classes make the JDK cache an enum's constants, which then cannot be reset. */
    private static final Set<String> ENUM_CACHES = Set.of("java/util/EnumMap", "java/util/EnumSet");
    private static final Set<String> ENUM_LOOKUPS = Set.of("getEnumConstants", "enumSwitch", "typeSwitch");

    private static final List<String> NAMES = new ArrayList<>();
    private static final List<Field> FIELDS = new ArrayList<>();
    private static final List<Object> ZEROS = new ArrayList<>();
    private static Map<String, ClassFile> files;
    private static ClassLoader kept;
    private static Method[] initialisers;
    private static int[] superclasses;
    private static boolean[] started;
    private static boolean[] ready;

    private Statics() {}

    /** The rewritten classes call this to run a static initialiser that is due. */
    public static void ensure(int type) {
        if (!ready[type]) {
            initialise(type);
        }
    }

    /** The same, for a class that the harness uses by reflection. */
    static void ensure(Class<?> type) {
        if (type.getClassLoader() == kept) {
            initialise(NAMES.indexOf(type.getName().replace('.', '/')));
        }
    }

    private static synchronized void initialise(int type) {
        if (type < 0 || started[type]) {
            return;
        }
        started[type] = true;
        initialise(superclasses[type]);
        try {
            if (initialisers[type] != null) {
                initialisers[type].invoke(null);
            }
        } catch (IllegalAccessException | InvocationTargetException thrown) {
            if (thrown.getCause() instanceof Error) {
                throw (Error) thrown.getCause();
            }
            throw new ExceptionInInitializerError(thrown.getCause());
        }
        ready[type] = true;
    }

    /** Zeroes every static field, which also frees what the fields held. */
    static void reset() throws IllegalAccessException {
        for (int i = 0; i < FIELDS.size(); i++) {
            FIELDS.get(i).set(null, ZEROS.get(i));
        }
        Arrays.fill(started, false);
        Arrays.fill(ready, false);
    }

    /** Returns false if these classes cannot be reset. They are then half rewritten, and must be dropped. */
    static boolean rewrite(Map<String, ClassFile> classes) {
        files = classes;
        for (ClassFile file : classes.values()) {
            Member initialiser = ClassFile.named(file.methods, INITIALISER);
            if (initialiser != null) {
                initialiser.name = CALLABLE_INITIALISER;
            }
            // An interface's fields must stay final.
            if (initialiser != null && Modifier.isInterface(file.flags) || cachesEnums(file)) {
                return false;
            }
            NAMES.add(file.name);
        }
        for (ClassFile file : classes.values()) {
            for (Member field : file.fields) {
                if (field.is(Modifier.STATIC) && ClassFile.find(field.attributes, "ConstantValue") == null) {
                    field.flags &= ~Modifier.FINAL;
                }
            }
            for (Code code : Code.allOf(file)) {
                if (!guard(file, code)) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean cachesEnums(ClassFile file) {
        boolean hasEnum = false;
        for (ClassFile other : files.values()) {
            hasEnum |= (other.flags & ClassFile.ENUM) != 0;
        }
        for (int index = 1; hasEnum && index < file.constantCount(); index++) {
            Reference used = file.reference(index);
            if (used == null) {
                continue;
            }
            // Every enum has a `valueOf` that calls Enum's. Only a call from elsewhere counts.
            ClassFile owner = used.owner.equals("java/lang/Enum") ? file : files.get(used.owner);
            boolean isEnum = owner != null && (owner.flags & ClassFile.ENUM) != 0;
            boolean looksUp = used.name.equals("valueOf") && used.owner.equals("java/lang/Enum") != isEnum;
            if (looksUp || ENUM_CACHES.contains(used.owner) || ENUM_LOOKUPS.contains(used.name)) {
                return true;
            }
        }
        return false;
    }

    /** Inserts the calls of {@link #ensure}. One for a method goes inside it, to cover method references too. */
    private static boolean guard(ClassFile file, Code code) {
        Member method = code.method;
        if ((method.is(Modifier.STATIC) || method.name.equals("<init>")) && hasInitialiser(file)) {
            code.prologue.call(file, SELF, "ensure", NAMES.indexOf(file.name));
        }
        for (int at : code.offsets) {
            ClassFile used = null;
            if (code.opcode(at) == Code.NEW) {
                used = files.get(file.className(code.operand(at)));
            } else if (code.opcode(at) == Code.GETSTATIC || code.opcode(at) == Code.PUTSTATIC) {
                Reference field = file.reference(code.operand(at));
                used = files.get(field.owner);
                while (used != null && ClassFile.named(used.fields, field.name) == null) {
                    used = files.get(used.superclass);
                }
            }
            if (used != file && hasInitialiser(used)) {
                code.before(at).call(file, SELF, "ensure", NAMES.indexOf(used.name));
            }
        }
        return code.save();
    }

    private static boolean hasInitialiser(ClassFile file) {
        return file != null
                && (ClassFile.named(file.methods, CALLABLE_INITIALISER) != null
                        || hasInitialiser(files.get(file.superclass)));
    }

    /** Finds the fields and initialisers of the rewritten classes. */
    static void attach(ClassLoader loader) throws ReflectiveOperationException {
        kept = loader;
        initialisers = new Method[NAMES.size()];
        superclasses = new int[NAMES.size()];
        started = new boolean[NAMES.size()];
        ready = new boolean[NAMES.size()];
        for (int id = 0; id < NAMES.size(); id++) {
            ClassFile file = files.get(NAMES.get(id));
            Class<?> type = loader.loadClass(file.name.replace('/', '.'));
            superclasses[id] = NAMES.indexOf(file.superclass);
            if (ClassFile.named(file.methods, CALLABLE_INITIALISER) != null) {
                initialisers[id] = type.getDeclaredMethod(CALLABLE_INITIALISER);
                initialisers[id].setAccessible(true);
            }
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers())) {
                    field.setAccessible(true);
                    FIELDS.add(field);
                    ZEROS.add(Array.get(Array.newInstance(field.getType(), 1), 0));
                }
            }
        }
    }
}
