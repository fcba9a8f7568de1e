package refactorgpt.guest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The hooks that an instrumented program calls. Each hands back what it was given, so types stay as they were. */
public final class Trace {
    private static final int PAIRS_PER_COMPARISON = 4;
    private static final int MOST_PAIRS = 120;
    private static final double LARGEST = 2e19;
    private static final int STEPS_PER_CATCH = 100;
    /** How often a program may find that its input has ended, and ask again. */
    private static final int MOST_ENDS = 3;
    private static final Set<Throwable> OWN = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
    private static final Set<Throwable> ENDS = ConcurrentHashMap.newKeySet();

    static int[] seen;
    static long stepsLeft;
    static List<Object> pairs;
    private static List<List<Long>> lines;
    private static int[] room;
    private static double[] numbers;
    private static String[] texts;
    private static boolean[] ties;
    private static long fault;
    /** The sites at which an error struck that the program did not mean, each with the error's name. */
    static Map<Integer, String> cutShort;

    /** Thrown at every step once none are left, so that a catch block cannot go on. */
    static final class OutOfSteps extends Error {
        private static final long serialVersionUID = 1;

        OutOfSteps() {
            super(null, null, false, false);
        }
    }

    private Trace() {}

    static void prepare(List<List<Long>> linesOfSites, int comparisons) {
        lines = linesOfSites;
        seen = new int[lines.size()];
        room = new int[comparisons];
        numbers = new double[comparisons];
        texts = new String[comparisons];
        ties = new boolean[comparisons];
    }

    static void start(long steps, long switchedOn) {
        fault = switchedOn;
        ENDS.clear();
        cutShort = new ConcurrentHashMap<>();
        stepsLeft = steps;
        Arrays.fill(seen, 0);
        Arrays.fill(room, PAIRS_PER_COMPARISON);
        pairs = Collections.synchronizedList(new ArrayList<>());
        OWN.clear();
    }

    public static void step() {
        if (--stepsLeft < 0) {
            throw new OutOfSteps();
        }
    }

    public static boolean hit(int site) {
        step();
        seen[site]++;
        return true;
    }

    /** Records the first of two sites if the test holds, and the second if not. */
    public static boolean branch(int site, boolean test) {
        hit(test ? site : site + 1);
        return test;
    }

    /** Whether this planted fault is switched on. */
    public static boolean isOn(int number) {
        return fault == number;
    }

    /** The outcome of a comparison, but with its boundary moved while this fault is on. */
    public static boolean moved(int number, int comparison, boolean outcome) {
        return outcome != (isOn(number) && ties[comparison]);
    }

    /** Marks an exception whose message the program worded. */
    public static <E extends Throwable> E own(E made) {
        OWN.add(made);
        return made;
    }

    static boolean isOwn(Throwable thrown) {
        return OWN.contains(thrown) || Program.isSurrounded() && isMadeByTheProject(thrown);
    }

    /** Only one file of a project is instrumented, and a throw may move to another. The JVM throws some by itself. */
    private static boolean isMadeByTheProject(Throwable thrown) {
        StackTraceElement[] frames = thrown.getStackTrace();
        boolean mayBeImplicit = thrown instanceof NullPointerException || thrown instanceof ArithmeticException
                || thrown instanceof ArrayIndexOutOfBoundsException || thrown instanceof ClassCastException
                || thrown instanceof NegativeArraySizeException || thrown instanceof ArrayStoreException
                || thrown instanceof Error;
        return !mayBeImplicit && frames.length > 0 && frames[0].getModuleName() == null
                && !frames[0].getClassName().startsWith("refactorgpt.guest.");
    }

    /** The sandbox makes these failures happen, so a line that met one was not really tried. */
    public static void caught(Throwable thrown) {
        stepsLeft -= STEPS_PER_CATCH;
        if (thrown.getClass() == NoSuchElementException.class && Typing.hasEnded()) {
            ENDS.add(thrown);
            if (ENDS.size() > MOST_ENDS) {
                Determinism.stop(Determinism.KEEPS_ASKING);
            }
        }
        if (isEnvironmental(thrown) && !isOwn(thrown)) {
            forget(thrown);
        }
    }

    static boolean isEnvironmental(Throwable thrown) {
        String name = thrown.getClass().getName();
        return thrown instanceof IOException || thrown instanceof UncheckedIOException || thrown instanceof LinkageError
                || thrown instanceof ClassNotFoundException || name.startsWith("java.sql.") || name.startsWith("java.awt.");
    }

    /** Takes back one visit to each site that an error cut short. */
    static void forget(Throwable thrown) {
        StackTraceElement[] frames = thrown.getStackTrace();
        for (int site = 0; site < seen.length; site++) {
            for (int at = 0; at < frames.length && seen[site] > 0; at++) {
                int line = "Main.java".equals(frames[at].getFileName()) ? frames[at].getLineNumber() : 0;
                if (lines.get(site).get(0) <= line && line <= lines.get(site).get(1)) {
                    seen[site]--;
                    if (!(thrown instanceof NoSuchElementException && Typing.hasEnded())) {
                        cutShort.put(site, thrown.getClass().getSimpleName());
                    }
                    break;
                }
            }
        }
    }

    public static char left(int comparison, char value) {
        numbers[comparison] = value;
        return value;
    }

    public static char right(int comparison, char value) {
        note(comparison, value);
        return value;
    }

    public static int left(int comparison, int value) {
        numbers[comparison] = value;
        return value;
    }

    public static int right(int comparison, int value) {
        note(comparison, value);
        return value;
    }

    public static long left(int comparison, long value) {
        numbers[comparison] = value;
        return value;
    }

    public static long right(int comparison, long value) {
        note(comparison, value);
        return value;
    }

    public static float left(int comparison, float value) {
        numbers[comparison] = value;
        return value;
    }

    public static float right(int comparison, float value) {
        note(comparison, value);
        return value;
    }

    public static double left(int comparison, double value) {
        numbers[comparison] = value;
        return value;
    }

    public static double right(int comparison, double value) {
        note(comparison, value);
        return value;
    }

    public static String leftText(int comparison, String value) {
        texts[comparison] = value;
        return value;
    }

    public static String rightText(int comparison, String value) {
        String left = texts[comparison];
        if (left != null && value != null && left.length() + value.length() < 160 && hasRoom(comparison)) {
            pairs.add(List.of(comparison, left, value));
        }
        return value;
    }

    private static void note(int comparison, double right) {
        ties[comparison] = numbers[comparison] == right;
        if (Math.abs(numbers[comparison]) + Math.abs(right) < LARGEST && hasRoom(comparison)) {
            pairs.add(List.of(comparison, numbers[comparison], right));
        }
    }

    private static boolean hasRoom(int comparison) {
        return room[comparison] > 0 && room[comparison]-- > 0 && pairs.size() < MOST_PAIRS;
    }
}
