package gridfuzz;

import gridfuzz.ClassFile.Attribute;
import gridfuzz.ClassFile.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Counts how often each block of the solution runs, and how deep its calls go. */
public final class Counts {
    private static final String SELF = "gridfuzz/Counts";
    /** If there are more blocks than this, some share a counter. */
    private static final int MOST_SITES = 1 << 15;
    /** What an interpreted frame holds besides its local variables. */
    private static final int FRAME_WORDS = 12;
    private static final String HASH_FIELD = "$hash$";

    static final long[] BY_SITE = new long[MOST_SITES];
    /** For each block, its lines in the solution's own file. */
    static final List<BitSet> LINES = new ArrayList<>();
    private static long depth;
    private static long deepest;
    private static int hashes;

    private Counts() {}

    /** The rewritten classes call this method and the three below it. */
    public static void hit(int site) {
        BY_SITE[site]++;
    }

    public static void enter(int words) {
        depth += words;
        deepest = Math.max(deepest, depth);
    }

    public static void leave(int words) {
        depth -= words;
    }

    public static int hash(int given) {
        return given != 0 ? given : ++hashes * 0x9e3779b9;
    }

    static int sites() {
        return Math.min(LINES.size(), MOST_SITES);
    }

    /** The deepest stack since the last call. Frames that an exception unwound are still counted. */
    static long takeStackBytes() {
        long bytes = 8 * deepest;
        depth = 0;
        deepest = 0;
        hashes = 0;
        return bytes;
    }

    static void rewrite(Collection<ClassFile> classes, String sourceFile) {
        for (ClassFile file : classes) {
            Map<Integer, Integer> inlined = file.inlinedLines();
            for (Code code : Code.allOf(file)) {
                int firstBlock = LINES.size();
                boolean isOwn = file.sourceFile().equals(sourceFile) && !isImplicit(code);
                addProbes(file, code, isOwn, inlined);
                if (!code.save()) {
                    LINES.subList(firstBlock, LINES.size()).clear();
                }
            }
            boolean isPlain = file.superclass.equals("java/lang/Object") && !Modifier.isInterface(file.flags);
            if (isPlain && ClassFile.named(file.methods, "hashCode") == null) {
                addRepeatableHash(file);
            }
        }
    }

    /** Whether the compiler wrote this code, which is then never reported as a line that did not run. */
    private static boolean isImplicit(Code code) {
        boolean onlyCallsSuper = code.method.name.equals("<init>") && code.offsets.size() == 3;
        return onlyCallsSuper || code.method.is(ClassFile.BRIDGE);
    }

    private static void addProbes(ClassFile file, Code code, boolean isOwn, Map<Integer, Integer> inlined) {
        int frameWords = Math.min(FRAME_WORDS + code.maxLocals, Short.MAX_VALUE);
        code.prologue.call(file, SELF, "enter", frameWords);
        BitSet blocks = code.blocks();
        int[] lines = code.lines();
        for (int at : code.offsets) {
            if (blocks.get(at)) {
                code.before(at).call(file, SELF, "hit", LINES.size() % MOST_SITES);
                LINES.add(new BitSet());
            }
            if (isOwn && lines[at] != 0) {
                LINES.get(LINES.size() - 1).set(inlined.getOrDefault(lines[at], lines[at]));
            }
            if (code.returns(at)) {
                code.before(at).call(file, SELF, "leave", frameWords);
            }
        }
    }

    /**
     * The order of a hash table of objects would otherwise differ from case to case, and the counts
     * with it. This adds {@code int hashCode() { return $hash$ = Counts.hash($hash$); }}.
     */
    private static void addRepeatableHash(ClassFile file) {
        final int loadThis = 42;
        final int copyUnder = 90;
        final int returnInt = 172;
        final int getField = 180;
        final int putField = 181;
        int field = file.addReference(ClassFile.FIELD_TAG, file.name, HASH_FIELD, "I");
        Bytes code = new Bytes().u1(loadThis).u1(loadThis).u1(getField).u2(field);
        code.invoke(file, SELF, "hash", "(I)I").u1(copyUnder).u1(putField).u2(field).u1(returnInt);
        Bytes body = new Bytes().u2(3).u2(1).u4(code.size()).add(code.toByteArray()).u2(0).u2(0);
        List<Attribute> attributes = List.of(new Attribute("Code", body.toByteArray()));
        file.fields.add(new Member(Modifier.PRIVATE | ClassFile.SYNTHETIC, HASH_FIELD, "I", List.of()));
        file.methods.add(new Member(Modifier.PUBLIC, "hashCode", "()I", attributes));
    }
}
