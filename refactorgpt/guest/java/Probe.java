package refactorgpt.guest;

import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code Probe FOLDER} runs an instrumented program on the inputs that the host sends, and says what it saw.
 * A request is a line of JSON with a mark and some cases. Each case is answered by a line: the mark, then JSON.
 */
public final class Probe {
    private final Map<String, byte[]> classes;
    private final Map<String, Object> setup;
    private final Surroundings surroundings = new Surroundings();
    private Program program;

    private Probe(String folder) throws IOException {
        try (DataInputStream in = new DataInputStream(new FileInputStream(folder + "/classes"))) {
            classes = Program.read(in);
        }
        try (FileInputStream in = new FileInputStream(folder + "/setup.json")) {
            setup = Json.read(new String(in.readAllBytes(), StandardCharsets.US_ASCII));
        }
        Program.surround(Json.list(setup.get("folders")), Json.list(setup.get("jars")));
        Trace.prepare(Json.list(setup.get("lines")), ((Long) setup.get("comparisons")).intValue());
        Examples.fields = Json.map(setup.get("fields"));
    }

    public static void main(String[] arguments) throws IOException {
        holdIterationOrder();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        OutputStream answers = new FileOutputStream(FileDescriptor.out);
        Probe probe = new Probe(arguments[0]);
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            Map<String, Object> request = Json.read(line);
            for (Map<String, Object> input : Json.<Map<String, Object>>list(request.get("cases"))) {
                String answer = request.get("mark") + " " + Json.write(probe.observe(input)) + "\n";
                answers.write(answer.getBytes(StandardCharsets.US_ASCII));
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private Map<String, Object> observe(Map<String, Object> input) throws IOException {
        long steps = (Long) input.get("steps");
        Trace.start(steps, (Long) input.getOrDefault("fault", -1L));
        Determinism.restart((Long) input.get("seed"));
        surroundings.prepare((String) input.get("stdin"), (Boolean) input.get("terminal"), Json.list(input.get("files")));
        boolean isStateless = (Boolean) setup.get("stateless");
        if (program == null || !isStateless) {
            program = new Program(classes);
        }
        if (setup.get("missing") != null) {
            StandIns.start(new Scene(Json.map(setup.get("missing")), input, program, surroundings::printed), isStateless);
        }
        Visit visit = new Visit(program, setup, surroundings);
        Map<String, Object> answer = new HashMap<>();
        try {
            visit.run(input);
        } catch (Trace.OutOfSteps | StackOverflowError | OutOfMemoryError stop) {
            answer.put("limit", stop instanceof StackOverflowError ? "stack" : "memory");
            // It may have struck in a static initializer, which leaves the class unusable.
            program = null;
        }
        if (Trace.stepsLeft < 0 && Determinism.exitStatus == null) {
            answer.put("limit", "steps");
        }
        surroundings.takeOutput(new HashMap<>());
        String files = surroundings.clearFiles();
        if (!files.isEmpty()) {
            visit.steps.add(Map.of("files", files));
        }
        List<Object> seen = new ArrayList<>();
        for (int site = 0; site < Trace.seen.length; site++) {
            if (Trace.seen[site] > 0) {
                seen.add(List.of(site, Trace.seen[site]));
            }
        }
        long work = Determinism.exitStatus == null ? steps - Trace.stepsLeft : 0;
        answer.putAll(Map.of("steps", visit.steps, "ill", visit.ill, "seen", seen, "pairs", Trace.pairs, "work", work));
        List<Object> cut = new ArrayList<>();
        Trace.cutShort.forEach((site, error) -> cut.add(List.of(site, error)));
        answer.putAll(Map.of("prompts", surroundings.stdin.prompts, "cut", cut));
        answer.put("answers", StandIns.scene == null ? List.of() : StandIns.scene.answers.reported);
        answer.put("crash", visit.crash);
        answer.put("nanoseconds", visit.nanoseconds);
        return answer;
    }

    /** Set.of and Map.of iterate in an order that is drawn anew in each JVM. */
    private static void holdIterationOrder() {
        int variant = Integer.getInteger("refactorgpt.variant", 0);
        long salt = 0x5DEECE66L + variant * 0x1F123BB5L;
        try {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object unsafe = instance.get(null);
            Class<?> collections = Class.forName("java.util.ImmutableCollections");
            for (String name : List.of("SALT32L", "REVERSE")) {
                Field field = collections.getDeclaredField(name);
                Object offset = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, field);
                boolean isSalt = field.getType() == long.class;
                type.getMethod(isSalt ? "putLong" : "putBoolean", Object.class, long.class, field.getType())
                        .invoke(unsafe, collections, offset, isSalt ? (Object) salt : (Object) (variant % 2 == 1));
            }
        } catch (ReflectiveOperationException | UnsupportedOperationException closed) {
            // A program that shows this order will then differ from itself, and the verdict says so.
        }
    }
}
