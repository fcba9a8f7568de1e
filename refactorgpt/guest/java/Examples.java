package refactorgpt.guest;

import java.util.Map;

/** Prints what each of the user's own example calls gave, so that it is compared. One that throws stops no other. */
public final class Examples {
    static Map<String, Object> fields = Map.of();

    /** An expression with a value. Java prefers this to {@link Action} where both fit. */
    public interface Query {
        Object get() throws Exception;
    }

    /** A call of a void method. */
    public interface Action {
        void run() throws Exception;
    }

    private Examples() {}

    public static void show(Query example) {
        Object result;
        try {
            result = example.get();
        } catch (Exception thrown) {
            if (!Trace.isOwn(thrown)) {
                Trace.forget(thrown);
            }
            result = thrown;
        }
        System.out.println(new Describer(fields).describe(result, "the result", true, Describer.PREFIX));
    }

    /** The arguments of an assertion. */
    public static void showAll(Object[] values) {
        show(() -> values);
    }

    public static void show(Action example) {
        show(() -> {
            example.run();
            return null;
        });
    }
}
