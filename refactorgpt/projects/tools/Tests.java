import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jacoco.agent.rt.RT;
import org.jacoco.cli.internal.core.analysis.Analyzer;
import org.jacoco.cli.internal.core.analysis.CoverageBuilder;
import org.jacoco.cli.internal.core.analysis.IClassCoverage;
import org.jacoco.cli.internal.core.analysis.ICounter;
import org.jacoco.cli.internal.core.instr.Instrumenter;
import org.jacoco.cli.internal.core.runtime.OfflineInstrumentationAccessGenerator;
import org.jacoco.cli.internal.core.tools.ExecFileLoader;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs a module's tests again and again in one warm JVM. Libraries stay loaded; the project's classes are loaded anew.
 *
 * <p>A request is three lines of tab-separated names: class folders, the classes whose coverage is wanted, and test
 * classes. Each line of the answer is the mark that was given as the argument, a word, and the word's fields.
 * JaCoCo comes from its shaded jars, so that its ASM cannot clash with the project's.
 */
public final class Tests implements TestExecutionListener {
    private static final Pattern INVOCATION = Pattern.compile(":#(\\d+)]");

    private final PrintStream answers = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    private final String mark;
    private String testClass;

    private Tests(String mark) {
        this.mark = mark;
    }

    public static void main(String[] arguments) throws IOException {
        Tests tests = new Tests(arguments[0]);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        ProcessHandle.current().parent().ifPresent(host -> host.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
        for (String folders = requests.readLine(); folders != null; folders = requests.readLine()) {
            tests.answer(names(folders), names(requests.readLine()), names(requests.readLine()));
        }
        Runtime.getRuntime().halt(0);
    }

    private void answer(List<String> folders, List<String> watched, List<String> testClasses) throws IOException {
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        try (ProjectLoader loader = new ProjectLoader(folders, watched)) {
            Thread.currentThread().setContextClassLoader(loader);
            Launcher launcher = LauncherFactory.create();
            for (String name : testClasses) {
                long started = System.nanoTime();
                run(launcher, loader, name);
                tell("took", name, String.valueOf((System.nanoTime() - started) / 1_000_000));
            }
            tellCoverage(loader, watched);
        }
        System.setProperties(properties);
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        tell("done");
    }

    private void run(Launcher launcher, ClassLoader loader, String name) {
        testClass = name;
        tell("class", name);
        try {
            Class<?> type = Class.forName(name, false, loader);
            LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
            launcher.execute(request.selectors(DiscoverySelectors.selectClass(type)).build(), this);
        } catch (ClassNotFoundException | LinkageError | RuntimeException failure) {
            tell("failed", name + "#", describe(failure));
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            tell("failed", nameOf(test), result.getThrowable().map(Tests::describe).orElse(""));
        } else if (test.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
            tell("passed", nameOf(test));
        }
    }

    private String nameOf(TestIdentifier test) {
        if (!(test.getSource().orElse(null) instanceof MethodSource method)) {
            return testClass + "#" + (test.isTest() ? test.getDisplayName() : "");
        }
        StringBuilder name = new StringBuilder(method.getClassName() + "#" + method.getMethodName());
        for (Matcher number = INVOCATION.matcher(test.getUniqueId()); number.find();) {
            name.append('[').append(number.group(1)).append(']');
        }
        return name.toString();
    }

    private void tellCoverage(ProjectLoader loader, List<String> watched) throws IOException {
        if (watched.isEmpty()) {
            return;
        }
        ExecFileLoader executions = new ExecFileLoader();
        try {
            executions.load(new ByteArrayInputStream(RT.getAgent().getExecutionData(true)));
        } catch (IllegalStateException notStarted) {
            // JaCoCo starts with the first watched class that is used, so no line of one has run.
        }
        CoverageBuilder coverage = new CoverageBuilder();
        Analyzer analyzer = new Analyzer(executions.getExecutionDataStore(), coverage);
        for (String name : watched) {
            analyzer.analyzeClass(loader.bytesOf(name), name);
        }
        for (IClassCoverage type : coverage.getClasses()) {
            for (int line = type.getFirstLine(); line <= type.getLastLine(); line++) {
                int status = type.getLine(line).getStatus();
                if (status != ICounter.EMPTY) {
                    tell(status == ICounter.NOT_COVERED ? "missed" : "reached", type.getName(), String.valueOf(line));
                }
            }
        }
    }

    private synchronized void tell(String word, String... fields) {
        StringBuilder line = new StringBuilder("\n" + mark + "\t" + word);
        for (String field : fields) {
            line.append('\t').append(field.replaceAll("\\s+", " "));
        }
        answers.println(line);
    }

    private static String describe(Throwable failure) {
        for (StackTraceElement frame : failure.getStackTrace()) {
            if (frame.getModuleName() == null && !frame.getClassName().startsWith("org.junit.")) {
                return failure + " at " + frame;
            }
        }
        return failure.toString();
    }

    private static List<String> names(String line) {
        return line.isEmpty() ? List.of() : List.of(line.split("\t"));
    }

    /** Looks in the project's folders first, since a library may bring another version of the project. */
    private static final class ProjectLoader extends URLClassLoader {
        private final List<String> watched;

        ProjectLoader(List<String> folders, List<String> watched) throws IOException {
            super(new URL[0], ClassLoader.getSystemClassLoader());
            this.watched = watched;
            for (String folder : folders) {
                addURL(new File(folder).toURI().toURL());
            }
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            synchronized (this) {
                Class<?> loaded = findLoadedClass(name);
                if (loaded != null) {
                    return loaded;
                }
                return locate(name) == null ? super.loadClass(name, resolve) : findClass(name);
            }
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!watched.contains(name)) {
                return super.findClass(name);
            }
            try {
                Instrumenter instrumenter = new Instrumenter(new OfflineInstrumentationAccessGenerator());
                byte[] bytes = instrumenter.instrument(bytesOf(name), name);
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException unreadable) {
                throw new ClassNotFoundException(name, unreadable);
            }
        }

        byte[] bytesOf(String name) throws IOException {
            try (InputStream in = locate(name).openStream()) {
                return in.readAllBytes();
            }
        }

        private URL locate(String name) {
            return findResource(name.replace('.', '/') + ".class");
        }
    }
}
