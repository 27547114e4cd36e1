package gridfuzz;

import java.io.OutputStream;
import java.io.PrintStream;

/** Discards a function's debugging prints without formatting them, so that they cost no time. */
final class Silence extends PrintStream {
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
