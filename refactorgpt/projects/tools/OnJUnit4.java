import java.util.function.BiConsumer;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs one class of tests for the guest Suite, and tells it the name of each with what it threw, or null. */
public final class OnJUnit4 extends RunListener {
    private final BiConsumer<String, Throwable> ended;
    private Throwable thrown;
    private boolean isSkipped;

    private OnJUnit4(BiConsumer<String, Throwable> ended) {
        this.ended = ended;
    }

    public static void run(Class<?> tests, BiConsumer<String, Throwable> ended) {
        JUnitCore core = new JUnitCore();
        core.addListener(new OnJUnit4(ended));
        core.run(tests);
    }

    @Override
    public void testStarted(Description test) {
        thrown = null;
        isSkipped = false;
    }

    @Override
    public void testFailure(Failure failure) {
        thrown = failure.getException();
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        isSkipped = true;
    }

    @Override
    public void testFinished(Description test) {
        if (!isSkipped) {
            ended.accept(test.getMethodName(), thrown);
        }
    }
}
