package gridfuzz;

import gridfuzz.ClassFile.Reference;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;

/**
 * A warm case's standard streams and its exit. The solution's uses of the JDK's are redirected to
 * the public members here, which have the same names.
 */
public final class Streams {
    private static final String INPUT = "/dev/fd/0";
    private static final String OUTPUT = "/dev/fd/1";
    /** Output beyond this goes to the answer file, whose size gridfuzz watches. */
    private static final int MOST_BYTES_IN_MEMORY = 1 << 16;
    private static final int RUNNING = -1;

    public static FileDescriptor in;
    public static FileDescriptor out;

    private static final PrintStream STDERR = System.err;
    private static volatile int exitCode = RUNNING;
    private static InputStream input;
    private static Output output;
    private static BufferedReader lines;

    private Streams() {}

    public static void exit(int code) {
        if (!hasExited()) {
            exitCode = code & 0xff;
        }
        throw new Error("exit");
    }

    /** Stands in for the JDK's {@code IO}, whose reader would keep buffered input for the next case. */
    public static String readln() throws IOException {
        lines = lines == null ? new BufferedReader(new InputStreamReader(System.in)) : lines;
        return lines.readLine();
    }

    public static String readln(String prompt) throws IOException {
        System.out.print(prompt);
        return readln();
    }

    static boolean hasExited() {
        return exitCode != RUNNING;
    }

    static int exitCode() {
        return Math.max(exitCode, 0);
    }

    static void redirect(ClassFile file, boolean isFunction) {
        for (int index = 1; index < file.constantCount(); index++) {
            Reference used = file.reference(index);
            if (used == null) {
                continue;
            }
            boolean isStream = used.is("java/io/FileDescriptor", "in") || used.is("java/io/FileDescriptor", "out");
            if (used.is("java/lang/System", "exit") || used.is("java/lang/IO", "readln") || isStream && !isFunction) {
                file.redirect(index, "gridfuzz/Streams");
            }
        }
    }

    /** Whether the class may bypass {@code System.in} and {@code System.out}, or end the process. */
    static boolean needsFiles(ClassFile file) {
        return file.mentions("FileDescriptor") || file.mentions("/dev/") || file.uses("java/lang/Runtime");
    }

    static void openForFunction() {
        exitCode = RUNNING;
    }

    /** Opens streams that are buffered like the JVM's own, so that unflushed output is lost here too. */
    static void open(byte[] text, boolean throughFiles) throws IOException {
        exitCode = RUNNING;
        lines = null;
        output = new Output();
        if (throughFiles) {
            try (OutputStream file = new FileOutputStream(INPUT)) {
                file.write(text);
            }
            FileInputStream file = new FileInputStream(INPUT);
            input = file;
            in = file.getFD();
            out = output.spill().getFD();
        } else {
            input = new ByteArrayInputStream(text);
        }
        System.setIn(new BufferedInputStream(input, Math.min(text.length + 1, 8192)));
        System.setOut(new PrintStream(new BufferedOutputStream(output, 128), true));
        System.setErr(STDERR);
    }

    /** Returns what the case printed. */
    static byte[] close() throws IOException {
        input.close();
        if (output.file == null) {
            return output.memory.toByteArray();
        }
        output.file.close();
        try (RandomAccessFile file = new RandomAccessFile(OUTPUT, "rw")) {
            byte[] printed = new byte[(int) file.length()];
            file.readFully(printed);
            file.setLength(0);
            return printed;
        }
    }

    private static final class Output extends OutputStream {
        final ByteArrayOutputStream memory = new ByteArrayOutputStream();
        FileOutputStream file;

        FileOutputStream spill() throws IOException {
            file = new FileOutputStream(OUTPUT, true);
            memory.writeTo(file);
            return file;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (file == null && memory.size() + length > MOST_BYTES_IN_MEMORY) {
                spill();
            }
            if (!hasExited()) {
                (file == null ? memory : file).write(bytes, offset, length);
            }
        }
    }
}
