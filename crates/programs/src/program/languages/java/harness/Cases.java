package gridfuzz;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Map;
import java.util.concurrent.ForkJoinWorkerThread;

/**
 * Runs case after case in one JVM, each with fresh static fields.
 *
 * <p>A small case runs the quick way, in classes that {@link Statics} resets. Those are compiled by
 * now, so they are faster and their frames smaller than in a new process. That must hide no
 * time-out and no overflow, so a large case gets classes of its own, and so does a small one that
 * has overflowed a fraction of the stack.
 */
final class Cases {
    private static final boolean IS_COUNTING = Boolean.getBoolean("gridfuzz.counts");
    private static final long STACK_BYTES = Long.getLong("gridfuzz.stack", 1 << 20);
    private static final long MEMORY_BYTES = Long.getLong("gridfuzz.memory", 1L << 31);
    private static final int LARGEST_QUICK_INPUT = 4096;
    /** How many times as large a frame may be when it is interpreted. */
    private static final int FRAME_GROWTH = 8;
    /** The JVM reserves about this much of each thread's stack. */
    private static final int GUARD_BYTES = 128 << 10;
    private static final int JOIN_MILLISECONDS = 20;

    private final Call call;
    private final String[] programArguments;
    private final boolean isFunction;
    private final ThreadMXBean threadClock = ManagementFactory.getThreadMXBean();
    /** Measures the time of all threads. It is null unless the solution starts some. */
    private OperatingSystemMXBean processClock;
    private final Map<String, byte[]> classFiles;
    private boolean needsFiles;
    /** The entry into the classes that are reset. It is null if they cannot be. */
    private Entry quick;
    private boolean isSpoiled;

    static final class Ending {
        int exitCode;
        long cpuNanos;
        byte[] answer = {};
        Throwable thrown;
    }

    Cases(Classes classes, Call call, String[] programArguments) throws IOException, ReflectiveOperationException {
        this.call = call;
        this.programArguments = programArguments;
        isFunction = programArguments == null;
        Map<String, ClassFile> files = classes.read();
        for (ClassFile file : files.values()) {
            needsFiles |= Streams.needsFiles(file);
            if (file.mentions("java/lang/Thread") || file.mentions("/concurrent/") || file.mentions("/Timer")) {
                processClock = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
            }
            Streams.redirect(file, isFunction);
        }
        if (IS_COUNTING) {
            Counts.rewrite(files.values(), classes.sourceFile);
        }
        classFiles = Loader.bytesOf(files);
        if (Statics.rewrite(files)) {
            Loader kept = new Loader(Loader.bytesOf(files));
            Statics.attach(kept);
            quick = call.bind(kept, isFunction);
        }
    }

    /** The stack for the thread that calls {@link #run}. A counting run gets all of it, since its counts do not depend on the JIT. */
    static long quickStackBytes() {
        return IS_COUNTING ? 0 : STACK_BYTES / FRAME_GROWTH + GUARD_BYTES;
    }

    boolean isSpoiled() {
        return isSpoiled;
    }

    Ending run(byte[] input) throws Exception {
        // A judge's flags may let garbage fill more than the limit, which would read as the next case's.
        Runtime heap = Runtime.getRuntime();
        if (heap.totalMemory() - heap.freeMemory() > MEMORY_BYTES / 4 + (8 << 20)) {
            heap.gc();
        }
        boolean isLarge = input.length > LARGEST_QUICK_INPUT && !IS_COUNTING;
        Ending ending = null;
        if (quick != null && !isLarge) {
            ending = new Attempt(input, quick, needsFiles).finish();
            Statics.reset();
        }
        if (ending == null || ending.thrown instanceof StackOverflowError && !IS_COUNTING) {
            ending = new Attempt(input, null, needsFiles || isLarge).finish();
        }
        if (ending.thrown != null) {
            Crash.report(ending.thrown);
            ending.exitCode = 1;
            isSpoiled |= ending.thrown instanceof VirtualMachineError;
        }
        return ending;
    }

    private final class Attempt implements Runnable {
        private final Ending ending = new Ending();
        private final byte[] input;
        /** This is null if the case is to load the classes anew, on a new thread. */
        private final Entry entry;
        private final boolean throughFiles;

        Attempt(byte[] input, Entry entry, boolean throughFiles) {
            this.input = input;
            this.entry = entry;
            this.throughFiles = throughFiles;
        }

        Ending finish() throws IOException, InterruptedException {
            if (isFunction) {
                Streams.openForFunction();
            } else {
                Streams.open(input, throughFiles);
            }
            long processStart = processClock == null ? 0 : processClock.getProcessCpuTime();
            if (entry == null) {
                Thread thread = new Thread(this, "main");
                thread.start();
                thread.join();
            } else {
                run();
                Thread.interrupted();
            }
            if (processClock != null) {
                awaitThreads();
                ending.cpuNanos = Math.max(ending.cpuNanos, processClock.getProcessCpuTime() - processStart);
            }
            ending.exitCode = Streams.exitCode();
            if (!isFunction) {
                ending.answer = Streams.close();
            }
            return ending;
        }

        @Override
        public void run() {
            long start = threadClock.getCurrentThreadCpuTime();
            try {
                Entry bound = entry != null ? entry : call.bind(new Loader(classFiles), isFunction);
                if (isFunction) {
                    ending.answer = bound.call(input);
                } else {
                    bound.runMain(programArguments);
                }
            } catch (ReflectiveOperationException | RuntimeException | Error thrown) {
                ending.thrown = Streams.hasExited() ? null : Crash.unwrap(thrown);
            }
            ending.cpuNanos = threadClock.getCurrentThreadCpuTime() - start;
        }

        /** Waits as the JVM would before exiting. If it would have killed a running thread, the worker cannot be reused. */
        private void awaitThreads() throws InterruptedException {
            for (Thread other = otherThread(); other != null && !isSpoiled; other = otherThread()) {
                boolean isCutOff = other.isDaemon() || isFunction || Streams.hasExited() || ending.thrown != null;
                other.join(JOIN_MILLISECONDS);
                isSpoiled = isCutOff && other.isAlive();
            }
        }

        /** Finds another running thread, preferring one that would keep a JVM alive. */
        private Thread otherThread() {
            Thread[] threads = new Thread[Thread.activeCount() + 8];
            Thread found = null;
            for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
                boolean isOther = threads[i] != Thread.currentThread() && !(threads[i] instanceof ForkJoinWorkerThread);
                if (isOther && (found == null || found.isDaemon())) {
                    found = threads[i];
                }
            }
            return found;
        }
    }
}
