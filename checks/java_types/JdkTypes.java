import java.lang.reflect.*;
import java.util.*;
import java.util.stream.*;

/** Prints kit/class_path/jdk_types.txt. Run it on the newest JDK: java JdkTypes.java */
public class JdkTypes {
    static final String[] PACKAGES = {
        "java.lang String StringBuilder Boolean Byte Short Integer Long Float Double Character Enum",
        "java.lang Error IllegalArgumentException IllegalStateException NullPointerException",
        "java.lang NumberFormatException ArithmeticException ClassCastException SecurityException",
        "java.lang UnsupportedOperationException IndexOutOfBoundsException InterruptedException",
        "java.math BigDecimal BigInteger",
        "java.util ArrayList LinkedList LinkedHashSet TreeSet LinkedHashMap TreeMap Map$Entry",
        "java.util Iterator Optional Date UUID NoSuchElementException",
        "java.util.concurrent ConcurrentHashMap TimeoutException ExecutionException",
        "java.time Instant LocalDate LocalTime LocalDateTime OffsetDateTime ZonedDateTime Duration",
        "java.time.format DateTimeParseException",
        "java.io File ByteArrayInputStream Reader FileNotFoundException UncheckedIOException",
        "java.net ConnectException SocketTimeoutException UnknownHostException",
        "java.sql SQLException",
        "java.text ParseException",
        "org.w3c.dom Document Element NodeList",
    };

    public static void main(String[] arguments) throws Exception {
        var types = new TreeSet<Class<?>>(Comparator.comparing(Class::getName));
        for (String line : PACKAGES) {
            String[] words = line.split(" ");
            for (int i = 1; i < words.length; i++) {
                add(Class.forName(words[0] + "." + words[i]), types);
            }
        }
        System.out.println("# checks/java_types/JdkTypes.java wrote this on Java " + Runtime.version().feature() + ".");
        types.forEach(type -> System.out.println(describe(type)));
    }

    static void add(Class<?> type, Set<Class<?>> types) {
        if (types.add(type)) {
            supertypes(type).forEach(each -> add(each, types));
        }
    }

    static Stream<Class<?>> supertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
            .filter(each -> each != Object.class);
    }

    static String describe(Class<?> type) {
        var methods = new TreeMap<String, String>();
        for (Method method : type.getDeclaredMethods()) {
            int access = method.getModifiers();
            boolean isInherited = supertypes(type).flatMap(each -> Stream.of(each.getMethods()))
                .anyMatch(it -> it.getName().equals(method.getName()) && it.getReturnType() == method.getReturnType());
            if (Modifier.isPublic(access) && !method.isBridge() && !isInherited) {
                String name = method.getName() + (method.getParameterCount() > 0 ? "(" : "");
                methods.merge(name, result(method.getGenericReturnType()), (a, b) -> a.equals(b) ? a : "?");
            }
        }
        return String.join("|",
            type.getName(),
            type.isInterface() ? "interface" : Modifier.isFinal(type.getModifiers()) ? "final" : "class",
            Stream.of(type.getTypeParameters()).map(Type::getTypeName).collect(Collectors.joining(" ")),
            supertypes(type).map(Class::getName).collect(Collectors.joining(" ")),
            methods.entrySet().stream().map(it -> it.getKey() + ":" + it.getValue()).collect(Collectors.joining(" ")));
    }

    /** A type of java.lang or java.util has its simple name. "?" stands for one that kit has no use for. */
    static String result(Type type) {
        String name = type.getTypeName().replace(" ", "").replaceAll("java\\.(lang|util)\\.(?=[A-Z])", "");
        return name.matches(".*(\\?|Stream|Spliterator|function|constant|temporal|chrono).*") ? "?" : name;
    }
}
