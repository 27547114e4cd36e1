package gridfuzz;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A class file taken apart far enough to change it (JVM specification, chapter 4). */
final class ClassFile {
    static final int SYNTHETIC = 0x1000;
    static final int BRIDGE = 0x0040;
    static final int ENUM = 0x4000;
    static final int FIELD_TAG = 9;
    static final int METHOD_TAG = 10;
    private static final int TEXT_TAG = 1;
    private static final int CLASS_TAG = 7;
    private static final int NAME_AND_TYPE_TAG = 12;
    /** The size of a constant, by tag. Text adds its length. */
    private static final int[] CONSTANT_BYTES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    final int flags;
    final String name;
    final String superclass;
    final List<Member> fields;
    final List<Member> methods;
    private final byte[] version;
    /** The bytes of each constant, with its tag. A slot that the format leaves unused is empty. */
    private final List<byte[]> constants = new ArrayList<>();
    private final Map<String, Integer> added = new HashMap<>();
    private final byte[] ancestry;
    private final List<Attribute> attributes;

    static final class Attribute {
        final String name;
        byte[] body;

        Attribute(String name, byte[] body) {
            this.name = name;
            this.body = body;
        }
    }

    static final class Member {
        int flags;
        String name;
        final String descriptor;
        final List<Attribute> attributes;

        Member(int flags, String name, String descriptor, List<Attribute> attributes) {
            this.flags = flags;
            this.name = name;
            this.descriptor = descriptor;
            this.attributes = attributes;
        }

        boolean is(int flag) {
            return (flags & flag) != 0;
        }
    }

    /** A field or method, as an instruction names it. */
    static final class Reference {
        final String owner;
        final String name;
        final String descriptor;

        Reference(String owner, String name, String descriptor) {
            this.owner = owner;
            this.name = name;
            this.descriptor = descriptor;
        }

        boolean is(String owner, String name) {
            return this.owner.equals(owner) && this.name.equals(name);
        }
    }

    ClassFile(byte[] bytes) {
        ByteBuffer file = ByteBuffer.wrap(bytes);
        version = take(file, 8);
        constants.add(new byte[0]);
        for (int count = file.getChar(); constants.size() < count;) {
            int tag = file.get(file.position());
            int textBytes = tag == TEXT_TAG ? file.getChar(file.position() + 1) : 0;
            constants.add(take(file, 1 + CONSTANT_BYTES[tag] + textBytes));
            if (CONSTANT_BYTES[tag] == 8) {
                constants.add(new byte[0]);
            }
        }
        int at = file.position();
        flags = file.getChar(at);
        name = className(file.getChar(at + 2));
        superclass = className(file.getChar(at + 4));
        ancestry = take(file, 8 + 2 * file.getChar(at + 6));
        fields = readMembers(file);
        methods = readMembers(file);
        attributes = readAttributes(file);
    }

    static byte[] take(ByteBuffer file, int length) {
        byte[] bytes = new byte[length];
        file.get(bytes);
        return bytes;
    }

    static Attribute find(List<Attribute> attributes, String name) {
        for (Attribute attribute : attributes) {
            if (attribute.name.equals(name)) {
                return attribute;
            }
        }
        return null;
    }

    static Member named(List<Member> members, String name) {
        for (Member member : members) {
            if (member.name.equals(name)) {
                return member;
            }
        }
        return null;
    }

    private List<Member> readMembers(ByteBuffer file) {
        List<Member> members = new ArrayList<>();
        for (int count = file.getChar(); count > 0; count--) {
            members.add(new Member(file.getChar(), text(file.getChar()), text(file.getChar()), readAttributes(file)));
        }
        return members;
    }

    List<Attribute> readAttributes(ByteBuffer file) {
        List<Attribute> read = new ArrayList<>();
        for (int count = file.getChar(); count > 0; count--) {
            read.add(new Attribute(text(file.getChar()), take(file, file.getInt())));
        }
        return read;
    }

    byte[] toBytes() {
        // This part is written before the constant pool, because writing it adds constants.
        Bytes rest = new Bytes().add(ancestry);
        for (List<Member> members : List.of(fields, methods)) {
            rest.u2(members.size());
            for (Member member : members) {
                rest.u2(member.flags).u2(addText(member.name)).u2(addText(member.descriptor));
                writeAttributes(rest, member.attributes);
            }
        }
        writeAttributes(rest, attributes);
        Bytes file = new Bytes().add(version).u2(constants.size());
        for (byte[] constant : constants) {
            file.add(constant);
        }
        return file.add(rest.toByteArray()).toByteArray();
    }

    void writeAttributes(Bytes file, List<Attribute> written) {
        file.u2(written.size());
        for (Attribute attribute : written) {
            file.u2(addText(attribute.name)).u4(attribute.body.length).add(attribute.body);
        }
    }

    private String text(int index) {
        byte[] constant = constants.get(index);
        try {
            String text = DataInputStream.readUTF(
                    new DataInputStream(new ByteArrayInputStream(constant, 1, constant.length - 1)));
            added.put(text, index);
            return text;
        } catch (IOException malformed) {
            throw new ClassFormatError(malformed.toString());
        }
    }

    private int operand(int index, int which) {
        return ByteBuffer.wrap(constants.get(index)).getChar(1 + 2 * which);
    }

    String className(int index) {
        return text(operand(index, 0));
    }

    int constantCount() {
        return constants.size();
    }

    /** The field or method that a constant names, or null if it names neither. */
    Reference reference(int index) {
        byte[] constant = constants.get(index);
        if (constant.length == 0 || constant[0] < FIELD_TAG || constant[0] >= NAME_AND_TYPE_TAG) {
            return null;
        }
        int member = operand(index, 1);
        return new Reference(className(operand(index, 0)), text(operand(member, 0)), text(operand(member, 1)));
    }

    /** Whether it uses a field or method of that class. */
    boolean uses(String owner) {
        for (int index = 1; index < constants.size(); index++) {
            Reference used = reference(index);
            if (used != null && used.owner.equals(owner)) {
                return true;
            }
        }
        return false;
    }

    /** Whether any name or string in it contains those ASCII characters. */
    boolean mentions(String part) {
        for (byte[] constant : constants) {
            if (new String(constant, StandardCharsets.ISO_8859_1).contains(part)) {
                return true;
            }
        }
        return false;
    }

    /** Makes every use of a field or method one of the same name and type in another class. */
    void redirect(int index, String owner) {
        ByteBuffer.wrap(constants.get(index)).putChar(1, (char) addClass(owner));
    }

    int addReference(int tag, String owner, String member, String descriptor) {
        // No name or descriptor holds a dot, so this key cannot clash with the key of a text.
        String key = String.join(".", owner, member, descriptor);
        if (!added.containsKey(key)) {
            int nameAndType = add(new Bytes().u1(NAME_AND_TYPE_TAG).u2(addText(member)).u2(addText(descriptor)));
            added.put(key, add(new Bytes().u1(tag).u2(addClass(owner)).u2(nameAndType)));
        }
        return added.get(key);
    }

    private int addClass(String className) {
        return add(new Bytes().u1(CLASS_TAG).u2(addText(className)));
    }

    /** Adds a text constant. Only ASCII is encoded here, since any other text is in the file already. */
    private int addText(String text) {
        if (!added.containsKey(text)) {
            added.put(text, add(new Bytes().u1(TEXT_TAG).u2(text.length()).add(text.getBytes(StandardCharsets.UTF_8))));
        }
        return added.get(text);
    }

    private int add(Bytes constant) {
        constants.add(constant.toByteArray());
        return constants.size() - 1;
    }

    String sourceFile() {
        Attribute source = find(attributes, "SourceFile");
        return source == null ? "" : text(ByteBuffer.wrap(source.body).getChar());
    }

    /**
     * Kotlin numbers the lines of inlined code past the end of the file. This gives, for each such
     * number, the line that called for it.
     */
    Map<Integer, Integer> inlinedLines() {
        Map<Integer, Integer> callers = new HashMap<>();
        Attribute debug = find(attributes, "SourceDebugExtension");
        String sourceMap = debug == null ? "" : new String(debug.body, StandardCharsets.UTF_8);
        int stratum = sourceMap.indexOf("*S KotlinDebug");
        if (stratum >= 0) {
            Matcher range = Pattern.compile("(?m)^(\\d+)#\\d+:(\\d+)(?:,(\\d+))?$").matcher(sourceMap.substring(stratum));
            while (range.find()) {
                int length = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
                for (int i = 0; i < length; i++) {
                    callers.put(Integer.parseInt(range.group(2)) + i, Integer.valueOf(range.group(1)));
                }
            }
        }
        return callers;
    }
}
