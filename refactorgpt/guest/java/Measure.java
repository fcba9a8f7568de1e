package refactorgpt.guest;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits for a program, runs it, then repeats it in silence to time it. Standard input has a mark of 16 letters, the
 * program's size, the name of its main class, its classes, and then the program's own input.
 * The figures follow the program's own standard error, each on a line that starts with the mark.
 */
public final class Measure extends Thread {
    private static final int MOST_RUNS = 7;
    private static final long REPEAT_WITHIN_NS = 150_000_000;
    private static final long MOST_SLEEP_MS = 1100;
    private static final long LOOK_EVERY_MS = 25;

    private final PrintStream figures =
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
    private final String mark;
    private volatile long started;
    private volatile boolean firstRunTold;

    /** Scanner asks only once after the end, so that is all that can be told of a program that keeps asking it. */
    private final class Input extends ByteArrayInputStream {
        private boolean hasEnded;

        Input(byte[] text) {
            super(text);
        }

        @Override
        public synchronized int read(byte[] into, int start, int length) {
            int taken = super.read(into, start, length);
            if (taken < 0 && count == 0 && !hasEnded && !firstRunTold) {
                hasEnded = true;
                tell("wants", "input");
            }
            return taken;
        }
    }

    private Measure(String mark) {
        this.mark = mark;
    }

    public static void main(String[] arguments) throws IOException {
        DataInputStream in = new DataInputStream(System.in);
        Measure measure = new Measure(new String(in.readNBytes(16), StandardCharsets.US_ASCII));
        in.readInt();
        String entry = new String(in.readNBytes(in.readUnsignedShort()), StandardCharsets.UTF_8);
        Map<String, byte[]> classes = Program.read(in);
        byte[] input = in.readAllBytes();
        Runtime.getRuntime().addShutdownHook(measure);
        if (maySleep(classes)) {
            ThreadGroup program = Thread.currentThread().getThreadGroup();
            Thread watcher = new Thread(program.getParent(), () -> measure.stopWhenItKeepsPausing(program));
            watcher.setDaemon(true);
            watcher.start();
        }
        Throwable failure = measure.runOnce(classes, entry, input);
        long spent = System.nanoTime() - measure.started;
        if (failure != null) {
            printAsUncaught(failure);
            measure.run();
            measure.tell("error", failure.toString().split("\n")[0]);
            Runtime.getRuntime().halt(1);
        }
        measure.run();
        measure.tell("exit", 0);
        PrintStream shown = System.out;
        PrintStream silence = new PrintStream(OutputStream.nullOutputStream());
        System.setOut(silence);
        System.setErr(silence);
        for (int runs = 1; runs < MOST_RUNS && spent < REPEAT_WITHIN_NS; runs++) {
            if (measure.runOnce(classes, entry, input) != null) {
                break;
            }
            long elapsed = System.nanoTime() - measure.started;
            measure.tell("time", elapsed);
            spent += elapsed;
        }
        shown.flush();
        Runtime.getRuntime().halt(0);
    }

    /** Tells the first run's figures. It is also the shutdown hook, for a program that calls System.exit. */
    @Override
    public void run() {
        if (!firstRunTold) {
            firstRunTold = true;
            long elapsed = System.nanoTime() - started;
            System.out.flush();
            System.err.flush();
            tell("time", elapsed);
            tell("memory", peakMemoryKb());
        }
    }

    /** Without a stream, whose classes would count as the program's memory. */
    private static boolean maySleep(Map<String, byte[]> classes) {
        for (byte[] code : classes.values()) {
            if (new String(code, StandardCharsets.ISO_8859_1).contains("sleep")) {
                return true;
            }
        }
        return false;
    }

    private void stopWhenItKeepsPausing(ThreadGroup program) {
        for (long slept = 0; !firstRunTold; LockSupport.parkNanos(LOOK_EVERY_MS * 1_000_000)) {
            Thread[] threads = new Thread[program.activeCount()];
            List<State> states = Arrays.stream(threads, 0, program.enumerate(threads)).map(Thread::getState).toList();
            if (states.contains(State.TIMED_WAITING) && !states.contains(State.RUNNABLE)) {
                slept += LOOK_EVERY_MS;
            }
            if (slept > MOST_SLEEP_MS) {
                System.out.flush();
                tell("stopped", "pauses");
                Runtime.getRuntime().halt(1);
            }
        }
    }

    private Throwable runOnce(Map<String, byte[]> classes, String className, byte[] input) {
        System.setIn(new Input(input));
        Program program = new Program(classes);
        started = System.nanoTime();
        try {
            program.runMain(className, new String[0]);
            return null;
        } catch (Throwable failure) {
            return failure;
        }
    }

    private void tell(String name, Object value) {
        figures.print("\n" + mark + " " + name + " " + value + "\n");
    }

    private static void printAsUncaught(Throwable failure) {
        StackTraceElement[] frames = failure.getStackTrace();
        int own = frames.length;
        while (own > 0 && (frames[own - 1].getModuleName() != null
                || frames[own - 1].getClassName().startsWith("refactorgpt.guest."))) {
            own--;
        }
        failure.setStackTrace(Arrays.copyOf(frames, own));
        System.err.print("Exception in thread \"main\" ");
        failure.printStackTrace();
    }

    /** 0 where the system has no such file; the host then uses its own samples. */
    private static long peakMemoryKb() {
        try (FileInputStream in = new FileInputStream("/proc/self/status")) {
            String status = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            int start = status.indexOf("VmHWM:") + "VmHWM:".length();
            return Long.parseLong(status.substring(start, status.indexOf("kB", start)).trim());
        } catch (IOException | RuntimeException unknown) {
            return 0;
        }
    }
}
