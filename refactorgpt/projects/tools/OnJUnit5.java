import java.util.function.Consumer;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one class of tests for the guest Suite, and tells it the name of each, and then what it threw or null. */
public final class OnJUnit5 implements TestExecutionListener {
    private final Consumer<String> started;
    private final Consumer<Throwable> ended;
    private Throwable inSetUp;

    private OnJUnit5(Consumer<String> started, Consumer<Throwable> ended) {
        this.started = started;
        this.ended = ended;
    }

    public static void run(Class<?> tests, Consumer<String> started, Consumer<Throwable> ended) throws Throwable {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        OnJUnit5 listener = new OnJUnit5(started, ended);
        LauncherFactory.create().execute(request.selectors(DiscoverySelectors.selectClass(tests)).build(), listener);
        if (listener.inSetUp != null) {
            throw listener.inSetUp;
        }
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest()) {
            // What follows the engine and the class tells nested classes, overloads and invocations apart.
            started.accept(test.getUniqueId().replaceFirst("^(\\[[^/]*/){2}", "").replaceAll("\\[[\\w-]+:|]", ""));
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (!test.isTest()) {
            inSetUp = result.getThrowable().orElse(inSetUp);
        } else if (result.getStatus() != TestExecutionResult.Status.ABORTED) {
            ended.accept(result.getThrowable().orElse(null));
        }
    }
}
