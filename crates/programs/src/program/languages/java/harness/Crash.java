package gridfuzz;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Map;

/** Names an uncaught exception, with the line of the solution that it came from. */
final class Crash implements Thread.UncaughtExceptionHandler {
    private static Crash reporter;
    /** Whether any thread has reported a crash since this was last cleared. */
    static volatile boolean wasReported;

    private final PrintStream stderr = System.err;
    private final Classes classes;
    private final Thread main = Thread.currentThread();
    private Map<String, ClassFile> files;

    private Crash(Classes classes) {
        this.classes = classes;
    }

    static void reportAll(Classes classes) {
        reporter = new Crash(classes);
        Thread.setDefaultUncaughtExceptionHandler(reporter);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        if (!Streams.hasExited()) {
            report(thrown);
        }
        // As in any JVM, only the main thread's death sets the exit code.
        if (thread == main) {
            System.exit(1);
        }
    }

    static Throwable unwrap(Throwable thrown) {
        boolean isWrapper = thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
        return isWrapper && thrown.getCause() != null ? unwrap(thrown.getCause()) : thrown;
    }

    static void report(Throwable thrown) {
        wasReported = true;
        Throwable cause = unwrap(thrown);
        if (cause instanceof OutOfMemoryError) {
            // There may be no memory left in which to build a longer line.
            reporter.stderr.println("\ngridfuzz: crash: java.lang.OutOfMemoryError");
            return;
        }
        String message = cause.getMessage() == null ? "" : ": " + cause.getMessage();
        reporter.stderr.println("\ngridfuzz: crash: " + cause.getClass().getName() + reporter.place(cause) + message);
    }

    private synchronized String place(Throwable cause) {
        try {
            files = files == null ? classes.read() : files;
        } catch (IOException unreadable) {
            return "";
        }
        for (StackTraceElement frame : cause.getStackTrace()) {
            ClassFile file = files.get(frame.getClassName().replace('.', '/'));
            if (file != null && frame.getLineNumber() > 0) {
                int line = file.inlinedLines().getOrDefault(frame.getLineNumber(), frame.getLineNumber());
                return " at line " + line + (file.sourceFile().equals(classes.sourceFile) ? "" : " of " + file.sourceFile());
            }
        }
        return "";
    }
}
