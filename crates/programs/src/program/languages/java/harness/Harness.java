package gridfuzz;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;

/**
 * Runs a Java or Kotlin solution once, or as a warm worker.
 *
 * <p>Usage: {@code MODE CLASSES SOURCE_FILE CLASS METHOD PARAMETERS [ARGUMENT...]}. The modes
 * {@code function} and {@code stdin} run it; {@code find} and {@code lines} describe it. The
 * package uses no lambdas, which would add to every start.
 */
public final class Harness {
    private Harness() {}

    public static void main(String[] args) throws Exception {
        String mode = args[0];
        Classes classes = new Classes(args[1], args[2]);
        Call call = new Call(args[3], args[4], args[5]);
        if (mode.equals("find")) {
            call.printCandidates(classes);
            return;
        } else if (mode.equals("lines")) {
            printLines(classes);
            return;
        }
        Crash.reportAll(classes);
        boolean isFunction = mode.equals("function");
        if (isFunction) {
            System.setOut(new Silence());
            System.setErr(new Silence());
        }
        String[] programArguments = isFunction ? null : Arrays.copyOfRange(args, 6, args.length);
        if (System.getenv("GRIDFUZZ_WARM") != null) {
            new Worker(classes, call, programArguments).start();
            return;
        }
        Entry entry = call.bind(Harness.class.getClassLoader(), isFunction);
        if (!isFunction) {
            entry.runMain(programArguments);
            return;
        }
        try (InputStream arguments = new FileInputStream("/dev/fd/3");
                OutputStream answer = new FileOutputStream("/dev/fd/4", true)) {
            answer.write(entry.call(arguments.readAllBytes()));
        }
        // A function has answered when it returns, so threads that it left running are not waited for.
        System.exit(0);
    }

    private static void printLines(Classes classes) throws Exception {
        Map<String, ClassFile> files = classes.read();
        Counts.rewrite(files.values(), classes.sourceFile);
        StringBuilder pairs = new StringBuilder();
        for (int block = 0; block < Counts.sites(); block++) {
            BitSet lines = Counts.LINES.get(block);
            for (int line = lines.nextSetBit(0); line >= 0; line = lines.nextSetBit(line + 1)) {
                pairs.append(block).append(' ').append(line).append('\n');
            }
        }
        System.out.print(pairs);
    }
}
