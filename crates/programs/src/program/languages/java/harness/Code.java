package gridfuzz;

import gridfuzz.ClassFile.Attribute;
import gridfuzz.ClassFile.Member;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A method's instructions, before each of which more can be inserted. Inserted code must not jump, and
 * must leave the stack as it was. The verifier's stack map frames then only need new offsets.
 */
final class Code {
    static final int GETSTATIC = 178;
    static final int PUTSTATIC = 179;
    static final int NEW = 187;
    private static final int IINC = 132;
    private static final int TABLESWITCH = 170;
    private static final int LOOKUPSWITCH = 171;
    private static final int WIDE = 196;
    private static final int GOTO_W = 200;
    /** Each instruction's length, by opcode in rows of 32; 0 where it varies. */
    private static final String LENGTHS = "11111111111111112323322222111111"
            + "11111111111111111111112222211111"
            + "11111111111111111111111111111111"
            + "11111111111111111111111111111111"
            + "11113111111111111111111113333333"
            + "33333333320011111133333335532311"
            + "3311043355";

    final Member method;
    final int maxLocals;
    /** Where each instruction starts. */
    final List<Integer> offsets = new ArrayList<>();
    /** This code runs once in each call, even where a loop starts at the first instruction. */
    final Bytes prologue = new Bytes();
    private final ClassFile owner;
    private final int maxStack;
    private final ByteBuffer code;
    private final ByteBuffer handlers;
    private final List<Attribute> attributes;
    private final Bytes[] inserted;
    /** For each old offset, the new offset of the inserted code, and that of the instruction itself. */
    private final int[] start;
    private final int[] moved;

    private Code(ClassFile owner, Member method, ByteBuffer body) {
        this.owner = owner;
        this.method = method;
        maxStack = body.getChar();
        maxLocals = body.getChar();
        code = ByteBuffer.wrap(ClassFile.take(body, body.getInt()));
        handlers = ByteBuffer.wrap(ClassFile.take(body, 8 * body.getChar()));
        attributes = owner.readAttributes(body);
        inserted = new Bytes[code.limit()];
        start = new int[code.limit() + 1];
        moved = new int[code.limit()];
        for (int at = 0; at < code.limit(); at += length(at)) {
            offsets.add(at);
        }
    }

    static List<Code> allOf(ClassFile owner) {
        List<Code> all = new ArrayList<>();
        for (Member method : owner.methods) {
            Attribute body = ClassFile.find(method.attributes, "Code");
            if (body != null) {
                all.add(new Code(owner, method, ByteBuffer.wrap(body.body)));
            }
        }
        return all;
    }

    int opcode(int at) {
        return code.get(at) & 0xff;
    }

    /** The constant that the instruction names. */
    int operand(int at) {
        return code.getChar(at + 1);
    }

    boolean returns(int at) {
        return opcode(at) >= 172 && opcode(at) <= 177;
    }

    Bytes before(int at) {
        if (inserted[at] == null) {
            inserted[at] = new Bytes();
        }
        return inserted[at];
    }

    private boolean isShortJump(int at) {
        return opcode(at) >= 153 && opcode(at) <= 168 || opcode(at) == 198 || opcode(at) == 199;
    }

    private boolean isSwitch(int at) {
        return opcode(at) == TABLESWITCH || opcode(at) == LOOKUPSWITCH;
    }

    /** Where the table of a switch starts, after its padding to four bytes. */
    private static int table(int at) {
        return (at + 4) & ~3;
    }

    private int length(int at) {
        int table = table(at);
        switch (opcode(at)) {
            case TABLESWITCH:
                return table + 16 + 4 * (code.getInt(table + 8) - code.getInt(table + 4)) - at;
            case LOOKUPSWITCH:
                return table + 8 + 8 * code.getInt(table + 4) - at;
            case WIDE:
                return opcode(at + 1) == IINC ? 6 : 4;
            default:
                return LENGTHS.charAt(opcode(at)) - '0';
        }
    }

    /** Whether that word of a switch's table is a jump, and not a key or a count. */
    private boolean isJumpInTable(int at, int word) {
        return word == 0 || word >= 3 && (opcode(at) == TABLESWITCH || word % 2 == 1);
    }

    /** The offsets at which basic blocks start. */
    BitSet blocks() {
        BitSet blocks = new BitSet();
        blocks.set(0);
        for (int at : offsets) {
            if (isShortJump(at) || opcode(at) == GOTO_W) {
                blocks.set(at + (isShortJump(at) ? code.getShort(at + 1) : code.getInt(at + 1)));
                blocks.set(at + length(at));
            }
            for (int word = 0; isSwitch(at) && table(at) + 4 * word < at + length(at); word++) {
                if (isJumpInTable(at, word)) {
                    blocks.set(at + code.getInt(table(at) + 4 * word));
                }
            }
        }
        for (int entry = 0; entry < handlers.limit(); entry += 8) {
            blocks.set(handlers.getChar(entry + 4));
        }
        return blocks;
    }

    /** The line of each byte of code, or 0. */
    int[] lines() {
        int[] lines = new int[code.limit()];
        Attribute table = ClassFile.find(attributes, "LineNumberTable");
        for (int entry = 2; table != null && entry < table.body.length; entry += 4) {
            ByteBuffer body = ByteBuffer.wrap(table.body);
            lines[body.getChar(entry)] = body.getChar(entry + 2);
        }
        for (int at = 1; at < lines.length; at++) {
            lines[at] = lines[at] == 0 ? lines[at - 1] : lines[at];
        }
        return lines;
    }

    /** Puts the new code in the method. If that would be too long, it changes nothing and returns false. */
    boolean save() {
        int next = prologue.size();
        for (int at : offsets) {
            start[at] = next;
            moved[at] = next + (inserted[at] == null ? 0 : inserted[at].size());
            next = length(at) + (isSwitch(at) ? table(moved[at]) - (table(at) - at) : moved[at]);
        }
        start[code.limit()] = next;
        if (next > Character.MAX_VALUE) {
            return false;
        }
        Bytes body = new Bytes().u2(maxStack + 1).u2(maxLocals).u4(next).add(prologue.toByteArray());
        for (int at : offsets) {
            if (!writeInstruction(body.add(before(at).toByteArray()), at)) {
                return false;
            }
        }
        body.u2(handlers.limit() / 8);
        for (int field = 0; field < handlers.limit() / 2; field++) {
            int value = handlers.getChar(2 * field);
            body.u2(field % 4 == 3 ? value : start[value]);
        }
        // The other attributes only name local variables for a debugger, so they are dropped.
        List<Attribute> kept = new ArrayList<>();
        for (Attribute attribute : attributes) {
            if (attribute.name.equals("LineNumberTable")) {
                kept.add(new Attribute(attribute.name, movedLines(ByteBuffer.wrap(attribute.body))));
            } else if (attribute.name.equals("StackMapTable")) {
                kept.add(new Attribute(attribute.name, movedFrames(ByteBuffer.wrap(attribute.body))));
            }
        }
        owner.writeAttributes(body, kept);
        ClassFile.find(method.attributes, "Code").body = body.toByteArray();
        return true;
    }

    private boolean writeInstruction(Bytes body, int at) {
        body.u1(opcode(at));
        if (isShortJump(at)) {
            int distance = start[at + code.getShort(at + 1)] - moved[at];
            body.u2(distance);
            return distance == (short) distance;
        }
        if (opcode(at) == GOTO_W) {
            body.u4(start[at + code.getInt(at + 1)] - moved[at]);
        } else if (isSwitch(at)) {
            body.add(new byte[table(moved[at]) - moved[at] - 1]);
            for (int word = 0; table(at) + 4 * word < at + length(at); word++) {
                int value = code.getInt(table(at) + 4 * word);
                body.u4(isJumpInTable(at, word) ? start[at + value] - moved[at] : value);
            }
        } else {
            body.write(code.array(), at + 1, length(at) - 1);
        }
        return true;
    }

    private byte[] movedLines(ByteBuffer old) {
        Bytes table = new Bytes().u2(old.getChar());
        while (old.hasRemaining()) {
            int at = old.getChar();
            table.u2(at == 0 ? 0 : start[at]).u2(old.getChar());
        }
        return table.toByteArray();
    }

    /** Moves the stack map frames (section 4.7.4). Those with their offset in the tag get their long forms. */
    private byte[] movedFrames(ByteBuffer old) {
        final int oneItem = 247;
        final int same = 251;
        final int full = 255;
        Bytes table = new Bytes().u2(old.getChar());
        for (int at = -1, previous = -1; old.hasRemaining(); previous = start[at]) {
            int tag = old.get() & 0xff;
            at += 1 + (tag < 128 ? tag % 64 : old.getChar());
            int kind = tag < 64 ? same : tag < 128 ? oneItem : tag;
            table.u1(kind).u2(start[at] - previous - 1);
            if (kind == full) {
                for (int list = 0; list < 2; list++) {
                    int count = old.getChar();
                    copyTypes(old, table.u2(count), count);
                }
            } else {
                copyTypes(old, table, kind == oneItem ? 1 : kind - same);
            }
        }
        return table.toByteArray();
    }

    private void copyTypes(ByteBuffer old, Bytes table, int count) {
        final int object = 7;
        final int uninitialised = 8;
        for (int i = 0; i < count; i++) {
            int tag = old.get();
            table.u1(tag);
            if (tag >= object) {
                int operand = old.getChar();
                table.u2(tag == uninitialised ? moved[operand] : operand);
            }
        }
    }
}
