package refactorgpt.guest;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** All that the stand-ins of one input share: their names, their answers, and the record of what is done to them. */
final class Scene {
    private static final int MOST_ACTS = 150;
    private static final int STEPS_PER_CALL = 300;
    private static final int LONGEST_PATH = 140;

    final Map<String, Object> setup;
    final Answers answers;
    final Program program;
    /** How the program came by each stand-in. */
    final Map<Object, String> paths = new IdentityHashMap<>();
    /** Calls the handlers that were given to stand-ins. */
    final List<Runnable> later = new ArrayList<>();
    /** The lambdas and the objects of nameless classes that were given to stand-ins. */
    final Set<Object> functions = Collections.newSetFromMap(new IdentityHashMap<>());
    private final IntSupplier printed;
    private final List<Watch> watches = new ArrayList<>();
    private final Map<Object, Integer> ages = new IdentityHashMap<>();
    private final Map<String, Integer> turns = new HashMap<>();
    private List<String> events = new ArrayList<>();
    private int acts;
    private boolean hasFailed;

    /** Java cannot intercept a write to a field or to a list, so each is looked at again before the next event. */
    private final class Watch {
        final Object holder;
        final String path;
        final Supplier<Object> value;
        final Runnable renew;
        String seen;

        Watch(Object holder, String path, Supplier<Object> value, Runnable renew, Object first) {
            this.holder = holder;
            this.path = path;
            this.value = value;
            this.renew = renew;
            seen = describe(first);
        }
    }

    Scene(Map<String, Object> setup, Map<String, Object> input, Program program, IntSupplier printed) {
        this.setup = setup;
        this.program = program;
        this.printed = printed;
        answers = new Answers(Json.map(input.get("answers")), Json.map(input.get("luck")));
    }

    static String shortened(String path) {
        return path.length() <= LONGEST_PATH ? path : path.substring(0, LONGEST_PATH / 2) + "..."
                + Integer.toHexString(path.hashCode()) + "..." + path.substring(path.length() - 35);
    }

    boolean lists(String fact, String name) {
        return Json.list(setup.get(fact)).contains(name);
    }

    String pathOf(Object value) {
        return value instanceof Class<?> type ? type.getSimpleName() : paths.getOrDefault(value, "this");
    }

    /** Its path, with its age if the calls that it took part in have changed it. */
    String now(Object value) {
        Integer age = ages.get(value);
        String path = pathOf(value);
        return age != null && answers.truth("changes", path, 0.3) ? path + "@" + age : path;
    }

    String describe(Object value) {
        String path = paths.get(value);
        return path != null ? path : new Describer(Examples.fields).describe(value, "it", false, 0);
    }

    /** {@code renew} gives it a new value once its holder has changed. */
    void watch(Object holder, String path, Supplier<Object> value, Runnable renew, Object first) {
        watches.add(new Watch(holder, path, value, renew, first));
    }

    void age(Object value) {
        ages.merge(value, 1, Integer::sum);
        for (Watch watch : List.copyOf(watches)) {
            if (watch.holder == value && watch.renew != null && !now(value).equals(pathOf(value))) {
                watch.renew.run();
                watch.seen = describe(watch.value.get());
            }
        }
    }

    void act(String what) {
        if (++acts > MOST_ACTS) {
            Determinism.stop(Determinism.GOES_ON);
        }
        charge();
        noteWrites();
        int count = printed.getAsInt();
        events.add(count > 0 ? what + ", having printed " + count + " bytes" : what);
    }

    /** Records the call of a getter. */
    void look(String name, String call) {
        charge();
        if (!lists("pure", name)) {
            events.add("?" + name + " " + call);
        }
    }

    /** Tells a call that acts from earlier ones like it. */
    String turn(String call) {
        int turn = turns.merge(call, 1, Integer::sum);
        return turn > 1 ? call + "#" + turn : call;
    }

    List<String> takeEvents() {
        if (Trace.stepsLeft > 0) {
            noteWrites();
        }
        List<String> taken = events;
        events = new ArrayList<>();
        return taken;
    }

    /** The name of what this call throws, if it does. */
    String failure(String call) {
        if (hasFailed) {
            return "";
        }
        List<List<Object>> guards = Json.list(setup.get("guards"));
        Set<String> near = new LinkedHashSet<>();
        for (StackTraceElement frame : guards.isEmpty() ? new StackTraceElement[0] : new Throwable().getStackTrace()) {
            int line = "Main.java".equals(frame.getFileName()) ? frame.getLineNumber() : 0;
            for (List<Object> guard : guards) {
                if ((Long) guard.get(0) <= line && line <= (Long) guard.get(1)) {
                    near.addAll(Json.list(guard.get(2)));
                }
            }
        }
        String name = answers.failure(call, List.copyOf(near));
        hasFailed = !name.isEmpty();
        return name;
    }

    private void charge() {
        Trace.stepsLeft -= STEPS_PER_CALL;
        Trace.step();
    }

    private void noteWrites() {
        Set<String> writes = new TreeSet<>();
        for (Watch watch : List.copyOf(watches)) {
            String seen = describe(watch.value.get());
            if (!seen.equals(watch.seen)) {
                writes.add("leaves `" + watch.path + "` as " + seen);
                watch.seen = seen;
            }
        }
        events.addAll(writes);
    }
}
