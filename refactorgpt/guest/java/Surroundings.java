package refactorgpt.guest;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The streams and files around a program, made new for each input. */
final class Surroundings {
    private static final int PROMPT = 300;
    /** So that a loop which prints for ever ends by its steps, long before the clock. */
    private static final int STEPS_PER_WRITE = 10;
    private static final Pattern FRAMES = Pattern.compile("(?m)^\\t+(at .*|\\.\\.\\. \\d+ more)\\n");

    Typing stdin;
    private final Written stdout = new Written();
    private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    private Stream out = new Stream(stdout);
    private Stream err = new Stream(stderr);

    /** Kept from input to input, since a class may hold on to System.out, unless the program closes it. */
    private static final class Stream extends PrintStream {
        Stream(ByteArrayOutputStream sink) {
            super(sink, false, StandardCharsets.UTF_8);
        }

        boolean isClosed() {
            return out == null;
        }
    }

    private static final class Written extends ByteArrayOutputStream {
        private int asked;

        /** The end of what has been written since the last time. */
        synchronized String recent() {
            int start = Math.max(asked, count - PROMPT);
            asked = count;
            return new String(buf, start, count - start, StandardCharsets.UTF_8);
        }

        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            Trace.stepsLeft -= STEPS_PER_WRITE;
            super.write(bytes, start, length);
        }

        @Override
        public synchronized void reset() {
            asked = 0;
            super.reset();
        }
    }

    void prepare(String text, boolean atTerminal, List<String> files) throws IOException {
        byte[] content = text.getBytes(StandardCharsets.UTF_8);
        out = out.isClosed() ? new Stream(stdout) : out;
        err = err.isClosed() ? new Stream(stderr) : err;
        stdin = new Typing(content, atTerminal, stdout::recent);
        System.setIn(stdin);
        System.setOut(out);
        System.setErr(err);
        for (String name : files) {
            Files.write(new File(name).toPath(), content);
        }
    }

    int printed() {
        return stdout.size();
    }

    void takeOutput(Map<String, Object> seen) {
        take("stdout", stdout, seen);
        take("stderr", stderr, seen);
    }

    /** Removes what the program left, and says what that was. */
    String clearFiles() throws IOException {
        List<String> found = new ArrayList<>();
        clear(new File("."), found);
        return Describer.shorten(String.join(", ", found));
    }

    private static void take(String aspect, ByteArrayOutputStream written, Map<String, Object> seen) {
        if (written.size() > 0) {
            // The host drops stack traces too, but cannot where a long text is known by its checksum.
            String text = written.toString(StandardCharsets.UTF_8);
            seen.put(aspect, Describer.shorten(text.contains("\tat ") ? FRAMES.matcher(text).replaceAll("") : text));
            written.reset();
        }
    }

    private static void clear(File folder, List<String> found) throws IOException {
        File[] files = folder.listFiles();
        Arrays.sort(files);
        for (File file : files) {
            String name = file.getPath().substring(2);
            if (file.isDirectory()) {
                found.add(name + "/");
                clear(file, found);
            } else {
                found.add(name + ": " + Json.write(new String(Files.readAllBytes(file.toPath()), StandardCharsets.ISO_8859_1)));
            }
            Files.delete(file.toPath());
        }
    }
}
