package gridfuzz;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;

/** Finds the function that the spec asks for, or a {@code main}, among the solution's classes. */
final class Call {
    private static final String USUAL_CLASS = "Solution";

    /** This is empty if the function may be in any class. */
    private final String className;
    private final String methodName;
    private final List<Parameter> parameters = new ArrayList<>();

    /** {@code descriptions} has one line for each parameter. */
    Call(String className, String methodName, String descriptions) {
        this.className = className;
        this.methodName = methodName;
        for (String description : descriptions.split("\n")) {
            if (!description.isEmpty()) {
                parameters.add(new Parameter(description));
            }
        }
    }

    /** Looks the method up. Its names must be among those that {@link #printCandidates} printed. */
    Entry bind(ClassLoader loader, boolean isFunction) throws ReflectiveOperationException {
        Class<?> type = Class.forName(className, false, loader);
        for (Method method : isFunction ? type.getDeclaredMethods() : new Method[0]) {
            if (method.getName().equals(methodName) && misfit(type, method) == null) {
                return new Entry(type, method, parameters);
            }
        }
        return new Entry(type, mainOf(type), parameters);
    }

    /** Prints the methods that could be called, in the form that {@code entry.rs} describes. */
    void printCandidates(Classes classes) throws IOException, ClassNotFoundException {
        List<Class<?>> types = new ArrayList<>();
        for (ClassFile file : classes.read().values()) {
            if (file.sourceFile().equals(classes.sourceFile)) {
                Class<?> type = Class.forName(file.name.replace('/', '.'), false, Call.class.getClassLoader());
                types.add(isLikely(type) ? 0 : types.size(), type);
            }
        }
        for (Class<?> type : types) {
            if (mainOf(type) != null) {
                print("main", type, "main");
            }
            List<Method> others = new ArrayList<>();
            for (Method method : type.getDeclaredMethods()) {
                if (method.isSynthetic() || Modifier.isAbstract(method.getModifiers())) {
                    continue;
                }
                if (method.getName().equals(methodName)) {
                    printFit("function", type, method);
                } else if (Modifier.isPublic(method.getModifiers()) && !method.getName().equals("main")) {
                    others.add(method);
                }
            }
            if (className.isEmpty() && type.getSimpleName().equals(USUAL_CLASS) && others.size() == 1) {
                printFit("other", type, others.get(0));
            }
        }
    }

    private boolean isLikely(Class<?> type) {
        String name = type.getSimpleName();
        return className.isEmpty() ? name.equals(USUAL_CLASS) || name.equals("Main") : name.equals(className);
    }

    private void printFit(String kind, Class<?> type, Method method) {
        String why = misfit(type, method);
        print(why == null ? kind : "misfit", type, why == null ? method.getName() : why);
    }

    private static void print(String kind, Class<?> type, String detail) {
        System.out.println(kind + "\t" + type.getName() + "\t" + detail);
    }

    private String misfit(Class<?> type, Method method) {
        Type[] taken = method.getGenericParameterTypes();
        if (taken.length != parameters.size()) {
            String plural = taken.length == 1 ? "" : "s";
            return "it takes " + taken.length + " argument" + plural + ", and the call has " + parameters.size();
        }
        for (int i = 0; i < taken.length; i++) {
            String why = parameters.get(i).misfit(taken[i]);
            if (why != null) {
                return why;
            }
        }
        boolean canAnswerInPlace = taken.length > 0 && parameters.get(0).canBeChanged(taken[0]);
        if (method.getReturnType() == void.class && !canAnswerInPlace) {
            return "it returns nothing";
        }
        return Entry.canCall(type, method) ? null : type.getSimpleName() + " has no constructor without arguments";
    }

    /** Chooses as a current JVM does: {@code main} need not be static, and one with arguments comes first. */
    private static Method mainOf(Class<?> type) {
        Method found = null;
        for (Method method : type.getDeclaredMethods()) {
            Class<?>[] taken = method.getParameterTypes();
            boolean takesArguments = taken.length == 1 && taken[0] == String[].class;
            if (method.getName().equals("main")
                    && (takesArguments || taken.length == 0 && found == null)
                    && Entry.canCall(type, method)) {
                found = method;
            }
        }
        return found;
    }
}
