package gridfuzz;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The solution's compiled classes: javac's folder, or kotlinc's jar without the Kotlin library. */
final class Classes {
    /** The name under which the solution's own file was compiled. */
    final String sourceFile;
    private final File place;

    Classes(String place, String sourceFile) {
        this.place = new File(place);
        this.sourceFile = sourceFile;
    }

    /** Reads every class anew. The keys are names with slashes. */
    Map<String, ClassFile> read() throws IOException {
        Map<String, ClassFile> files = new TreeMap<>();
        if (place.isDirectory()) {
            readFolder(place, files);
            return files;
        }
        try (ZipFile jar = new ZipFile(place)) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName();
                if (name.endsWith(".class") && !name.startsWith("kotlin/") && !name.startsWith("META-INF/")) {
                    add(jar.getInputStream(entry).readAllBytes(), files);
                }
            }
        }
        return files;
    }

    private static void readFolder(File folder, Map<String, ClassFile> files) throws IOException {
        for (File file : folder.listFiles()) {
            if (file.isDirectory()) {
                readFolder(file, files);
            } else {
                add(Files.readAllBytes(file.toPath()), files);
            }
        }
    }

    private static void add(byte[] bytes, Map<String, ClassFile> files) {
        ClassFile file = new ClassFile(bytes);
        files.put(file.name, file);
    }
}
