package gridfuzz;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Runs a Java solution once, or with fresh static fields for each request.
 *
 * <p>Usage: {@code (function | stdin) CLASSES [CLASS [ARGUMENT...]]}. Without a class, it prints
 * the one to run. It uses no lambdas, which would add to every start.
 */
public final class GridfuzzHarness {
    private static final String ROWS = "/dev/fd/3";
    private static final String ANSWER = "/dev/fd/4";
    private static final String REQUESTS = "/dev/fd/5";
    private static final String REPLIES = "/dev/fd/6";

    /** Up to this input size, time and stack depth do not hang on what the JIT has compiled. */
    private static final int SMALL_INPUT_BYTES = 512;

    private static final boolean WARM = System.getenv("GRIDFUZZ_WARM") != null;
    private static final Map<String, byte[]> CLASSES = new TreeMap<>();
    private static boolean isFunction;
    /** A warm case has ended or called {@code exit}, so nothing more that it prints counts. */
    private static volatile boolean exited;

    private GridfuzzHarness() {}

    public static void main(String[] args) throws Exception {
        isFunction = args[0].equals("function");
        readClasses(new File(args[1]), "");
        if (args.length == 2) {
            printEntryClass();
            return;
        }
        Thread.setDefaultUncaughtExceptionHandler(new CrashReporter());
        if (isFunction) {
            System.setOut(new Silence());
            System.setErr(new Silence());
        }
        if (WARM) {
            serve(args[2]);
        } else {
            runCase(GridfuzzHarness.class.getClassLoader(), args[2], Arrays.copyOfRange(args, 3, args.length));
        }
    }

    /** Stands in for {@code System.exit} in the solution. */
    public static void exit(int code) {
        if (!WARM || (code != 0 && !exited)) {
            System.exit(code);
        }
        System.out.flush();
        exited = true;
        throw new Error("exit");
    }

    private static void readClasses(File folder, String prefix) throws IOException {
        for (File file : folder.listFiles()) {
            String name = prefix + file.getName();
            if (file.isDirectory()) {
                readClasses(file, name + ".");
            } else if (!name.startsWith("gridfuzz.")) {
                CLASSES.put(name.substring(0, name.lastIndexOf('.')), Files.readAllBytes(file.toPath()));
            }
        }
    }

    /** Of several that would do, the class that the judge asks for wins. */
    private static void printEntryClass() throws ClassNotFoundException {
        String chosen = null;
        for (String name : CLASSES.keySet()) {
            Class<?> type = Class.forName(name, false, GridfuzzHarness.class.getClassLoader());
            boolean isUsual = type.getSimpleName().equals(isFunction ? "Solution" : "Main");
            Method method = entryMethod(type);
            boolean canRun = method != null && (Modifier.isStatic(method.getModifiers()) || constructor(type) != null);
            if (canRun && (chosen == null || isUsual)) {
                chosen = name;
            }
        }
        if (chosen != null) {
            System.out.println(chosen);
        }
    }

    private static Method entryMethod(Class<?> type) {
        Method found = null;
        for (Method method : type.getDeclaredMethods()) {
            boolean named = method.getName().equals(isFunction ? "solution" : "main");
            if (!named || method.getParameterCount() != 1 || Modifier.isAbstract(method.getModifiers())) {
                continue;
            }
            Class<?> parameter = method.getParameterTypes()[0];
            if (parameter == String[].class) {
                return method;
            }
            if (isFunction && parameter.isAssignableFrom(ArrayList.class)) {
                found = method;
            }
        }
        return found;
    }

    /** One that takes nothing, or for an inner class just the outer instance; or null. */
    private static Constructor<?> constructor(Class<?> type) {
        Class<?> outer = Modifier.isStatic(type.getModifiers()) ? null : type.getDeclaringClass();
        if (Modifier.isAbstract(type.getModifiers()) || (outer != null && constructor(outer) == null)) {
            return null;
        }
        try {
            return outer == null ? type.getDeclaredConstructor() : type.getDeclaredConstructor(outer);
        } catch (NoSuchMethodException absent) {
            return null;
        }
    }

    private static Object instantiate(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = constructor(type);
        constructor.setAccessible(true);
        boolean isInner = constructor.getParameterCount() == 1;
        return isInner ? constructor.newInstance(instantiate(type.getDeclaringClass())) : constructor.newInstance();
    }

    private static void runCase(ClassLoader loader, String className, String[] args) throws Exception {
        Class<?> type = Class.forName(className, true, loader);
        Method method = entryMethod(type);
        method.setAccessible(true);
        Object instance = Modifier.isStatic(method.getModifiers()) ? null : instantiate(type);
        if (!isFunction) {
            method.invoke(instance, (Object) args);
            return;
        }
        String[] rows;
        try (InputStream file = new FileInputStream(ROWS)) {
            rows = new String(file.readAllBytes(), StandardCharsets.UTF_8).split("\n");
        }
        boolean takesArray = method.getParameterTypes()[0].isArray();
        Object argument = takesArray ? rows : new ArrayList<>(Arrays.asList(rows));
        StringBuilder tokens = new StringBuilder();
        appendTokens(tokens, method.invoke(instance, argument));
        try (OutputStream file = new FileOutputStream(ANSWER, true)) {
            file.write(tokens.append('\n').toString().getBytes(StandardCharsets.UTF_8));
        }
        if (!WARM) {
            // A thread that it left running is no part of its answer.
            System.exit(0);
        }
    }

    private static void appendTokens(StringBuilder tokens, Object value) {
        if (value instanceof Iterable<?>) {
            for (Object item : (Iterable<?>) value) {
                appendTokens(tokens, item);
            }
        } else if (value != null && value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                appendTokens(tokens, Array.get(value, i));
            }
        } else {
            tokens.append(tokens.length() == 0 ? "" : " ").append(value);
        }
    }

    private static void serve(String className) throws Exception {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        ThreadGroup threads = new ThreadGroup("solution");
        GridfuzzLoader reusable = GridfuzzLoader.reusable(CLASSES, className);
        try (InputStream requests = new FileInputStream(REQUESTS);
                OutputStream replies = new FileOutputStream(REPLIES)) {
            while (requests.read() >= 0) {
                exited = false;
                renewStreams();
                boolean reuse = reusable != null && Standard.IN.available() <= SMALL_INPUT_BYTES;
                GridfuzzLoader loader = reuse ? reusable : new GridfuzzLoader(CLASSES);
                WarmCase run = new WarmCase(threads, loader, className, clock);
                run.start();
                run.join();
                // Work in other threads can be timed only by the wall clock.
                long handedOver = System.nanoTime();
                long nanos = run.cpuNanos + (joinAll(threads) ? System.nanoTime() - handedOver : 0);
                System.out.flush();
                exited = true;
                loader.zeroStaticFields();
                replies.write(("0 " + nanos / 1000 + " 0\n").getBytes(StandardCharsets.UTF_8));
            }
        }
        System.exit(0);
    }

    /** Waits as the JVM would before exiting, and returns whether there was anything to wait for. */
    private static boolean joinAll(ThreadGroup group) throws InterruptedException {
        Thread[] threads = new Thread[group.activeCount() + 1];
        List<Thread> alive = Arrays.asList(threads).subList(0, group.enumerate(threads));
        for (Thread thread : alive) {
            if (!thread.isDaemon() && !isFunction) {
                thread.join();
                joinAll(group);
                return true;
            }
        }
        return false;
    }

    /** Empty buffers over the same descriptors, which a solution's {@code close} leaves open. */
    private static void renewStreams() {
        System.setIn(new BufferedInputStream(Standard.IN) {
            @Override
            public void close() {}
        });
        if (!isFunction) {
            System.setOut(new PrintStream(new BufferedOutputStream(new UntilExit())));
        }
    }

    /** Made once: a descriptor keeps hold of every stream that was ever opened on it. */
    private static final class Standard {
        static final InputStream IN = new FileInputStream(FileDescriptor.in);
        static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);
    }

    private static final class UntilExit extends OutputStream {
        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!exited) {
                Standard.OUT.write(bytes, offset, length);
            }
        }
    }

    /** Skips the formatting too, so that debugging prints cost no time. */
    private static final class Silence extends PrintStream {
        Silence() {
            super(OutputStream.nullOutputStream());
        }

        @Override
        public void print(String text) {}

        @Override
        public void println(String text) {}

        @Override
        public void println(Object value) {}

        @Override
        public PrintStream format(String format, Object... values) {
            return this;
        }
    }

    private static final class WarmCase extends Thread {
        private final GridfuzzLoader loader;
        private final String className;
        private final ThreadMXBean clock;
        long cpuNanos;

        WarmCase(ThreadGroup group, GridfuzzLoader loader, String className, ThreadMXBean clock) {
            super(group, "main");
            this.loader = loader;
            this.className = className;
            this.clock = clock;
        }

        @Override
        public void run() {
            try {
                loader.initialise(className);
                runCase(loader, className, new String[0]);
            } catch (Exception | Error thrown) {
                getUncaughtExceptionHandler().uncaughtException(this, thrown);
            }
            cpuNanos = clock.getCurrentThreadCpuTime();
        }
    }

    private static final class CrashReporter implements Thread.UncaughtExceptionHandler {
        private final PrintStream stderr = System.err;

        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            if (exited) {
                return;
            }
            Throwable cause = thrown;
            while (isWrapper(cause) && cause.getCause() != null) {
                cause = cause.getCause();
            }
            String message = cause.getMessage() == null ? "" : ": " + cause.getMessage();
            stderr.println("\ngridfuzz: crash: " + cause.getClass().getName() + place(cause) + message);
            // As in any JVM, only the main thread's death sets the exit code.
            if (thread.getName().equals("main")) {
                System.exit(1);
            }
        }

        private static boolean isWrapper(Throwable thrown) {
            return thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
        }

        private static String place(Throwable cause) {
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (CLASSES.containsKey(frame.getClassName())) {
                    return " at line " + frame.getLineNumber();
                }
            }
            return "";
        }
    }
}
