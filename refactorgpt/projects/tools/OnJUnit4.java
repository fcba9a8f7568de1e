import java.util.function.Consumer;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs one class of tests for the guest Suite, and tells it the name of each, and then what it threw or null. */
public final class OnJUnit4 extends RunListener {
    private final Consumer<String> started;
    private final Consumer<Throwable> ended;
    private Throwable thrown;
    private boolean isSkipped;

    private OnJUnit4(Consumer<String> started, Consumer<Throwable> ended) {
        this.started = started;
        this.ended = ended;
    }

    public static void run(Class<?> tests, Consumer<String> started, Consumer<Throwable> ended) {
        JUnitCore core = new JUnitCore();
        core.addListener(new OnJUnit4(started, ended));
        core.run(tests);
    }

    @Override
    public void testStarted(Description test) {
        thrown = null;
        isSkipped = false;
        started.accept(test.getMethodName());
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
            ended.accept(thrown);
        }
    }
}
