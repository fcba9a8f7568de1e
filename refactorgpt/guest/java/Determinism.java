package refactorgpt.guest;

import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/**
 * What an instrumented program calls in place of the clock, random numbers and System.exit.
 * The clock stands still within a call, so it does not matter how often a version reads it.
 */
public final class Determinism {
    private static final long START_MS = 1_700_000_000_250L;
    /** More than a minute, so that code which expires or counts minutes has something to do. */
    static final long BETWEEN_CALLS_MS = 61_500;
    /** In place of an exit status: it asks again each time it finds that its input has ended. */
    static final int KEEPS_ASKING = -1;
    /** In place of an exit status: it calls stand-ins, or sleeps and wakes, for ever. */
    static final int GOES_ON = -2;
    static final int MOST_PAUSES = 5000;
    private static final Map<Object, Integer> IDENTITIES = Collections.synchronizedMap(new IdentityHashMap<>());

    static volatile long nowMs;
    static volatile Integer exitStatus;
    static int pauses;
    static long sleptMs;
    private static Random shared;
    private static long seeds;

    static final class Exit extends Error {
        private static final long serialVersionUID = 1;
    }

    private Determinism() {}

    static void restart(long seed) {
        nowMs = START_MS + seed * 7_777_777 % 31_536_000 * 1000;
        seeds = seed << 20;
        shared = new Random(seed());
        exitStatus = null;
        pauses = 0;
        sleptMs = 0;
        IDENTITIES.clear();
    }

    public static long seed() {
        return ++seeds * 0x9E3779B97F4A7C15L;
    }

    public static Random generator() {
        return shared;
    }

    public static double random() {
        return shared.nextDouble();
    }

    public static UUID randomUUID() {
        return new UUID(shared.nextLong(), shared.nextLong());
    }

    public static SecureRandom secureRandom() {
        Random source = new Random(seed());
        return new SecureRandom() {
            private static final long serialVersionUID = 1;

            @Override
            public void nextBytes(byte[] bytes) {
                source.nextBytes(bytes);
            }
        };
    }

    public static long currentTimeMillis() {
        return nowMs;
    }

    public static long nanoTime() {
        return nowMs * 1_000_000;
    }

    public static Clock clock() {
        return clock(ZoneOffset.UTC);
    }

    public static Clock clock(ZoneId zone) {
        return Clock.fixed(Instant.ofEpochMilli(nowMs), zone);
    }

    public static Clock clock(Clock given) {
        return given;
    }

    public static Calendar calendar() {
        Calendar calendar = Calendar.getInstance();
        calendar.setTimeInMillis(nowMs);
        return calendar;
    }

    public static void sleep(long milliseconds) throws InterruptedException {
        Thread.sleep(Math.min(milliseconds, 0));
        if (++pauses > MOST_PAUSES) {
            if (Thread.activeCount() == 1) {
                stop(GOES_ON);
            }
            // Where the other threads stand by now is chance.
            Trace.stepsLeft = 0;
            Trace.step();
        }
        sleptMs += milliseconds;
        nowMs += milliseconds;
    }

    /**
     * Differs from object to object. HashMap folds its halves together, which leaves them all in one bucket, and so in
     * the order in which they were added.
     */
    public static int identity(Object value) {
        int half = 0x7E00 + IDENTITIES.computeIfAbsent(value, unknown -> IDENTITIES.size()) % 256;
        return half << 16 | half;
    }

    public static void exit(int status) {
        stop(status & 0xFF);
    }

    /** Leaves no steps, so that no catch or finally block runs on, as none would after a real exit. */
    static void stop(int status) {
        exitStatus = status;
        Trace.stepsLeft = 0;
        throw new Exit();
    }
}
