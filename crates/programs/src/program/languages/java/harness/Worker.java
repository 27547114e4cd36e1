package gridfuzz;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Takes batches of cases, and replies to each. */
final class Worker implements Runnable {
    private final Classes classes;
    private final Call call;
    private final String[] programArguments;

    /** {@code programArguments} is null if the solution is a function. */
    Worker(Classes classes, Call call, String[] programArguments) {
        this.classes = classes;
        this.call = call;
        this.programArguments = programArguments;
    }

    void start() {
        new Thread(new ThreadGroup("solution"), this, "main", Cases.quickStackBytes()).start();
    }

    @Override
    public void run() {
        try (InputStream requests = new BufferedInputStream(new FileInputStream("/dev/fd/5"), 1 << 16);
                OutputStream replies = new FileOutputStream("/dev/fd/6", true);
                OutputStream done = new FileOutputStream("/dev/fd/7")) {
            Cases cases = new Cases(classes, call, programArguments);
            for (List<byte[]> batch = readBatch(requests); !batch.isEmpty(); batch = readBatch(requests)) {
                Crash.wasReported = false;
                for (byte[] input : batch) {
                    Cases.Ending ending = cases.run(input);
                    replies.write(reply(ending));
                    // gridfuzz reads standard error only for the last reply, so a failure ends the batch.
                    if (ending.exitCode != 0 || Crash.wasReported || cases.isSpoiled()) {
                        break;
                    }
                }
                done.write(cases.isSpoiled() ? 'x' : '.');
            }
        } catch (Exception | Error thrown) {
            Crash.report(thrown);
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(0);
    }

    private static List<byte[]> readBatch(InputStream requests) throws IOException {
        List<byte[]> batch = new ArrayList<>();
        int length = 0;
        for (int next = requests.read(); next >= 0; next = requests.read()) {
            if (next > ' ') {
                length = 10 * length + next - '0';
                continue;
            }
            batch.add(new byte[length]);
            length = 0;
            if (next == '\n') {
                break;
            }
        }
        for (byte[] input : batch) {
            requests.readNBytes(input, 0, input.length);
        }
        return batch;
    }

    private static byte[] reply(Cases.Ending ending) {
        StringBuilder counts = new StringBuilder();
        for (int site = 0; site < Counts.sites(); site++) {
            if (Counts.BY_SITE[site] != 0) {
                counts.append(site).append(' ').append(Counts.BY_SITE[site]).append(' ');
                Counts.BY_SITE[site] = 0;
            }
        }
        String head = (ending.exitCode << 8) + " " + ending.cpuNanos / 1000 + " 0 " + Counts.takeStackBytes() + " "
                + ending.answer.length + " " + counts.length() + "\n";
        Bytes reply = new Bytes().add(head.getBytes(StandardCharsets.ISO_8859_1)).add(ending.answer);
        return reply.add(counts.toString().getBytes(StandardCharsets.ISO_8859_1)).toByteArray();
    }
}
