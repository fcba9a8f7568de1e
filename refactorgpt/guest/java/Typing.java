package refactorgpt.guest;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Standard input. At a terminal it comes a line at a time, and what was printed before each line is noted. */
final class Typing extends InputStream {
    private static final int MOST_PROMPTS = 80;
    private static Typing current;

    final List<Object> prompts = new ArrayList<>();
    private final byte[] content;
    private final boolean atTerminal;
    private final Supplier<String> printed;
    private int position;
    private boolean hasEnded;

    /** {@code printed} gives what has been printed since it was last asked. */
    Typing(byte[] content, boolean atTerminal, Supplier<String> printed) {
        this.content = content;
        this.atTerminal = atTerminal;
        this.printed = printed;
        current = this;
    }

    static boolean hasEnded() {
        return current.hasEnded;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public synchronized int read(byte[] into, int offset, int most) {
        boolean startsALine = position == 0 || content[position - 1] == '\n';
        if (atTerminal && startsALine && !hasEnded && prompts.size() < MOST_PROMPTS) {
            prompts.add(printed.get());
        }
        hasEnded = position == content.length;
        int count = 0;
        while (count < most && position < content.length && !(atTerminal && count > 0 && content[position - 1] == '\n')) {
            into[offset + count++] = content[position++];
        }
        return hasEnded ? -1 : count;
    }

    @Override
    public int available() {
        return atTerminal ? 0 : content.length - position;
    }
}
