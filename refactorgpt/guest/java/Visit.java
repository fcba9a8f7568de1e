package refactorgpt.guest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.BaseStream;

/** One input: the program is run, or called step by step. */
final class Visit {
    private static final Map<String, Integer> TAKEN_AT_ONCE = Map.of("LATER", 0, "PARTLY", 1, "DROPPED", 2);
    private static final int MOST_HANDLERS = 20;

    final List<Object> steps = new ArrayList<>();
    /** An argument could not be built, so the input says nothing of the call. */
    boolean ill;
    /** The line, type and message of the first error that the program ran into and did not throw itself. */
    List<Object> crash = List.of();
    /** How long the last call took. */
    long nanoseconds;

    private final Program program;
    private final Map<String, Object> setup;
    private final Surroundings surroundings;
    private final Describer describer;
    private final Values values;
    private final Map<String, Object> kept = new LinkedHashMap<>();
    /** The results that are used again after the last call: functions, and iterators that have items left. */
    private final Set<String> unfinished = new HashSet<>();
    private boolean isLeftLazy;

    Visit(Program program, Map<String, Object> setup, Surroundings surroundings) {
        this.program = program;
        this.setup = setup;
        this.surroundings = surroundings;
        this.describer = new Describer(Json.map(setup.get("fields")));
        this.values = new Values(program);
    }

    void run(Map<String, Object> input) {
        List<Map<String, Object>> calls = Json.list(input.get("calls"));
        if ((Boolean) input.get("script")) {
            step(input, 0);
        }
        for (int number = 1; number <= calls.size() && Determinism.exitStatus == null; number++) {
            Map<String, Object> call = calls.get(number - 1);
            Determinism.nowMs += Determinism.BETWEEN_CALLS_MS;
            step(call, number);
            if (call.get("bind") != null && values.bound.get(call.get("bind")) == null) {
                break;
            }
        }
        if (!calls.isEmpty() && Determinism.exitStatus == null) {
            Map<String, Object> lasting = calls.size() > 1 || isLeftLazy ? kept : new LinkedHashMap<>();
            for (Map<String, Object> field : Json.<Map<String, Object>>list(setup.get("state"))) {
                try {
                    lasting.put((String) field.get("name"), values.build(field));
                } catch (Throwable failure) {
                    lasting.put((String) field.get("name"), failure);
                }
            }
            Map<String, Object> seen = new HashMap<>(Map.of("afterwards", describeAll(lasting)));
            if (StandIns.scene != null) {
                seen.put("events", StandIns.scene.takeEvents());
            }
            surroundings.takeOutput(seen);
            steps.add(seen);
        }
    }

    private void step(Map<String, Object> call, int number) {
        Map<String, Object> seen = new HashMap<>();
        try {
            if (number == 0) {
                program.runMain((String) setup.get("main"), Json.<String>list(call.get("arguments")).toArray(new String[0]));
            } else {
                call(call, number, seen);
            }
            if (StandIns.scene != null) {
                List.copyOf(StandIns.scene.later).stream().limit(MOST_HANDLERS).forEach(Runnable::run);
            }
        } catch (Trace.OutOfSteps | StackOverflowError | OutOfMemoryError stop) {
            if (Determinism.exitStatus == null) {
                throw stop;
            }
        } catch (Throwable thrown) {
            if (Determinism.exitStatus == null) {
                noteFailure(thrown, number == 0, seen);
            }
        }
        if (Determinism.exitStatus != null && Determinism.exitStatus == Determinism.KEEPS_ASKING) {
            seen.putAll(Map.of("raises", "NoSuchElementException", "own", true, "message", "it asks again and again"));
            ill = true;
        } else if (Determinism.exitStatus != null && Determinism.exitStatus == Determinism.GOES_ON) {
            seen.clear();
            seen.putAll(Map.of("raises", "nothing, and goes on", "message", ""));
            if (Determinism.pauses > Determinism.MOST_PAUSES) {
                seen.put("slept", Determinism.sleptMs);
            }
        } else if (Determinism.exitStatus != null) {
            seen.put("exits", Determinism.exitStatus);
        }
        if (StandIns.scene != null) {
            StandIns.scene.later.clear();
            seen.put("events", StandIns.scene.takeEvents());
        }
        surroundings.takeOutput(seen);
        steps.add(seen);
    }

    private void noteFailure(Throwable thrown, boolean inMain, Map<String, Object> seen) {
        Class<?> family = thrown.getClass();
        while (family.getClassLoader() instanceof Program) {
            family = family.getSuperclass();
        }
        seen.put("raises", Describer.nameOf(thrown.getClass()));
        seen.put("family", family.getSimpleName());
        seen.put("own", Trace.isOwn(thrown));
        seen.put("message", thrown.getMessage() == null ? "" : Describer.shorten(thrown.getMessage()));
        StackTraceElement[] frames = thrown.getStackTrace();
        if (crash.isEmpty() && !Trace.isOwn(thrown) && frames.length > 0 && "Main.java".equals(frames[0].getFileName())) {
            crash = List.of(frames[0].getLineNumber(), seen.get("raises"), seen.get("message"));
        }
        boolean lacksInput = thrown instanceof NoSuchElementException;
        if (!Trace.isOwn(thrown) && (!inMain || lacksInput || Trace.isEnvironmental(thrown))) {
            Trace.forget(thrown);
        }
    }

    private void call(Map<String, Object> call, int number, Map<String, Object> seen) throws Throwable {
        Object[] given;
        Object receiver;
        try {
            receiver = values.build(call.get("receiver"));
            given = values.all(call.get("items"));
        } catch (Exception unbuilt) {
            ill = true;
            throw unbuilt;
        }
        Map<String, Object> changeable = new LinkedHashMap<>();
        for (int index = 0; index < given.length; index++) {
            if (!Describer.isScalar(given[index])) {
                changeable.put("argument " + (index + 1) + " of call " + number, given[index]);
            }
        }
        kept.putAll(changeable);
        if (!Describer.isScalar(receiver)) {
            changeable.put((String) Json.map(call.get("receiver")).get("text"), receiver);
        }
        if (StandIns.scene != null && receiver != null) {
            StandIns.making.roots.put("this", receiver);
        }
        Object result;
        try {
            result = values.call(call, receiver, given);
            nanoseconds = values.nanoseconds;
        } finally {
            if (Trace.stepsLeft > 0) {
                seen.put("state", describeAll(changeable));
            }
        }
        String label = call.get("bind") == null ? "the result of call " + number : (String) call.get("bind");
        StringJoiner held = new StringJoiner(", ");
        for (int index = 0; index < given.length; index++) {
            if (Describer.holds(receiver == null ? result : receiver, given[index])) {
                held.add("argument " + (index + 1) + " of call " + number);
            }
        }
        if (held.length() > 0) {
            seen.put("keeps", held.toString());
        }
        if (result != Void.TYPE) {
            int taken = TAKEN_AT_ONCE.getOrDefault(call.getOrDefault("use", ""), Describer.PREFIX);
            if (result instanceof BaseStream<?, ?> stream && taken < Describer.PREFIX) {
                result = stream.iterator();
            }
            seen.put("returns", describer.describe(result, label, true, taken));
            boolean isLazy = result instanceof Iterator || result instanceof BaseStream;
            isLeftLazy |= isLazy && taken < 2;
            if (isLazy ? taken < 2 : call.get("bind") == null) {
                unfinished.add(label);
            }
            values.bound.put(label, result);
            if (!Describer.isScalar(result)) {
                kept.put(label, result);
            }
        }
    }

    private String describeAll(Map<String, Object> labelled) {
        StringJoiner texts = new StringJoiner("; ");
        for (Map.Entry<String, Object> entry : labelled.entrySet()) {
            String label = entry.getKey();
            texts.add(label + " is " + describer.describe(entry.getValue(), label, unfinished.contains(label), Describer.PREFIX));
        }
        return texts.toString();
    }
}
