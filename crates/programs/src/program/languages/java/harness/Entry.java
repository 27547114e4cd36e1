package gridfuzz;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.List;

/** The method where a case starts, with the means to get an object to call it on. */
final class Entry {
    private final Method method;
    private final Type[] types;
    private final List<Parameter> parameters;
    /** Makes the object to call the method on. It is null for a static method. */
    private final Maker receiver;

    Entry(Class<?> type, Method method, List<Parameter> parameters) {
        this.method = method;
        this.parameters = parameters;
        types = method.getGenericParameterTypes();
        receiver = Modifier.isStatic(method.getModifiers()) ? null : Maker.of(type);
        method.setAccessible(true);
    }

    static boolean canCall(Class<?> type, Method method) {
        return Modifier.isStatic(method.getModifiers()) || Maker.of(type) != null;
    }

    void runMain(String[] arguments) throws ReflectiveOperationException {
        invoke(types.length == 0 ? new Object[0] : new Object[] {arguments.clone()});
    }

    /** A method that returns nothing has left its answer in its first argument, as on LeetCode. */
    byte[] call(byte[] tokens) throws ReflectiveOperationException {
        ByteBuffer rest = ByteBuffer.wrap(tokens);
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            arguments[i] = parameters.get(i).read(rest, types[i]);
        }
        Object returned = invoke(arguments);
        return Answer.text(method.getReturnType() == void.class ? arguments[0] : returned);
    }

    private Object invoke(Object[] arguments) throws ReflectiveOperationException {
        return method.invoke(receiver == null ? null : receiver.make(), arguments);
    }

    private static final class Maker {
        /** Where Kotlin keeps an {@code object} or a companion. */
        private Field singleton;
        private Constructor<?> constructor;
        /** Makes the enclosing object that an inner class needs. */
        private Maker outer;

        /** Returns null if no object of that class can be made. */
        static Maker of(Class<?> type) {
            Maker maker = new Maker();
            Class<?> around = type.getDeclaringClass();
            maker.singleton = singleton(type, "INSTANCE", type);
            if (maker.singleton == null && around != null) {
                maker.singleton = singleton(around, type.getSimpleName(), type);
            }
            if (maker.singleton != null) {
                return maker;
            }
            boolean isInner = around != null && !Modifier.isStatic(type.getModifiers());
            maker.outer = isInner ? of(around) : null;
            if (Modifier.isAbstract(type.getModifiers()) || isInner && maker.outer == null) {
                return null;
            }
            try {
                maker.constructor = isInner ? type.getDeclaredConstructor(around) : type.getDeclaredConstructor();
            } catch (NoSuchMethodException absent) {
                return null;
            }
            maker.constructor.setAccessible(true);
            return maker;
        }

        private static Field singleton(Class<?> holder, String name, Class<?> type) {
            for (Field field : holder.getDeclaredFields()) {
                if (field.getName().equals(name) && field.getType() == type && Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    return field;
                }
            }
            return null;
        }

        Object make() throws ReflectiveOperationException {
            if (singleton != null) {
                Statics.ensure(singleton.getDeclaringClass());
                return singleton.get(null);
            }
            return outer == null ? constructor.newInstance() : constructor.newInstance(outer.make());
        }
    }
}
