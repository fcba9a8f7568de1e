package refactorgpt.guest;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Scanner;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaCompiler.CompilationTask;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Compiles some of a repository's test classes with the sources that they need, and runs them.
 *
 * <p>Its arguments are the source of a runner, the repository, the module in it, the folders of sources and resources,
 * the jars, the counts of the sites and comparisons that are traced, and the files of tests. A file that does not
 * compile or load is left out, and standard error says why. Each test is answered by a line: the mark from standard
 * input, and then its name, its failure if it has one, its pace, and what {@link Witness} saw, with tabs between them.
 * A test that uses too much of the processor is answered as stopped, and is the last.
 */
public final class Suite {
    private static final Path CLASSES = Path.of("target", "classes");
    private static final int LONGEST_FAILURE = 400;
    /** Of the processor, for one test. */
    private static final Duration SLOW = Duration.ofSeconds(1);
    private static final Duration ENDLESS = Duration.ofSeconds(Long.getLong("refactorgpt.endless"));

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    private final PrintStream answers = System.out;
    private final PrintStream complaints = System.err;
    private final Thread tester = Thread.currentThread();
    private final String mark;
    private final List<String> options;
    private volatile Running running;

    private record Running(String name, Duration since) {}

    private Suite(String mark, String folders, String jars) {
        this.mark = mark;
        String path = String.join(File.pathSeparator, CLASSES.toString(), System.getProperty("java.class.path"), jars);
        options = List.of("-nowarn", "-parameters", "-d", CLASSES.toString(), "-sourcepath", folders, "-cp", path);
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Suite suite = new Suite(new Scanner(System.in).nextLine(), arguments[3], arguments[4]);
        Path runner = Path.of(arguments[0]);
        Path top = Path.of(arguments[1]);
        prepare(top.resolve(arguments[2]));
        Witness.prepare(Integer.parseInt(arguments[5]), Integer.parseInt(arguments[6]));
        if (!suite.compiles(runner)) {
            return;
        }
        List<Path> folders = Stream.of(arguments[3].split(File.pathSeparator)).map(Path::of).filter(Files::exists).toList();
        suite.applyLombok(folders);
        suite.compileProviders(folders);
        List<String> tests = Stream.of(arguments).skip(7).filter(test -> suite.compiles(top.resolve(test))).toList();
        ClassLoader loader = loader(CLASSES + File.pathSeparator + arguments[3] + File.pathSeparator + arguments[4]);
        Thread.currentThread().setContextClassLoader(loader);
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        suite.watchForAHang();
        Class<?> framework = loader.loadClass(withoutSuffix(runner.getFileName().toString()));
        for (String test : tests) {
            suite.run(framework, test);
        }
        Runtime.getRuntime().halt(0);
    }

    /** Tests name files by their path from the module, and write beside them. */
    private static void prepare(Path module) throws IOException {
        Files.createDirectories(CLASSES);
        try (Stream<Path> entries = Files.list(module)) {
            for (Path entry : entries.filter(each -> !each.endsWith("target")).toList()) {
                Files.createSymbolicLink(entry.getFileName(), entry);
            }
        }
    }

    private static ClassLoader loader(String path) throws IOException {
        List<URL> places = new ArrayList<>();
        for (String place : path.split(File.pathSeparator)) {
            places.add(new File(place).toURI().toURL());
        }
        return new URLClassLoader(places.toArray(URL[]::new), Suite.class.getClassLoader());
    }

    private static String withoutSuffix(String file) {
        return file.substring(0, file.lastIndexOf('.'));
    }

    /** It works only on files that are named to the compiler. Of two namesakes, that of the earlier folder counts. */
    private void applyLombok(List<Path> folders) throws IOException {
        Map<Path, Path> sources = new TreeMap<>();
        for (Path folder : folders) {
            try (Stream<Path> entries = Files.walk(folder)) {
                for (Path entry : entries.filter(each -> each.toString().endsWith(".java")).toList()) {
                    if (Files.readString(entry, StandardCharsets.ISO_8859_1).contains("import lombok.")) {
                        sources.putIfAbsent(folder.relativize(entry), entry);
                    }
                }
            }
        }
        try {
            task(sources.values(), null).call();
        } catch (RuntimeException noneOrTooOld) {
            // The tests that need no such file can still run.
        }
    }

    /** No source names them, and a ServiceLoader fails if one is missing. */
    private void compileProviders(List<Path> folders) throws IOException {
        for (Path services : folders.stream().map(each -> each.resolve("META-INF/services")).filter(Files::exists).toList()) {
            for (File listing : services.toFile().listFiles(File::isFile)) {
                for (String line : Files.readAllLines(listing.toPath())) {
                    String source = line.replaceFirst("[#$].*", "").strip().replace('.', '/') + ".java";
                    folders.stream().map(each -> each.resolve(source)).filter(Files::exists).findFirst().ifPresent(this::compiles);
                }
            }
        }
    }

    private boolean compiles(Path source) {
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        CompilationTask task = task(List.of(source), found);
        task.setProcessors(List.of());
        boolean compiles = task.call();
        found.getDiagnostics().stream()
                .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
                .findFirst()
                .ifPresent(error -> complaints.println(oneLine(error.getMessage(Locale.ROOT))));
        return compiles;
    }

    private CompilationTask task(Collection<Path> sources, DiagnosticCollector<JavaFileObject> found) {
        return compiler.getTask(Writer.nullWriter(), files, found, options, null, files.getJavaFileObjectsFromPaths(sources));
    }

    private void run(Class<?> runner, String file) {
        String name = withoutSuffix(file.replaceFirst(".*src/\\w+/java/", "")).replace('/', '.');
        Consumer<String> started = test -> running = new Running(file + "#" + oneLine(test), used());
        Consumer<Throwable> ended = thrown -> {
            String failure = thrown == null ? "" : oneLine(thrown.toString());
            String shown = failure.substring(0, Math.min(failure.length(), LONGEST_FAILURE));
            answer(running, shown, hasUsed(running, SLOW) ? "slow" : "quick", Witness.take());
            running = null;
        };
        try {
            Class<?> type = runner.getClassLoader().loadClass(name);
            runner.getMethod("run", Class.class, Consumer.class, Consumer.class).invoke(null, type, started, ended);
        } catch (ReflectiveOperationException | LinkageError unrunnable) {
            complaints.println(oneLine(String.valueOf(unrunnable.getCause() == null ? unrunnable : unrunnable.getCause())));
        }
    }

    private void watchForAHang() {
        new Timer(true).schedule(new TimerTask() {
            @Override
            public void run() {
                Running test = running;
                if (test != null && hasUsed(test, ENDLESS)) {
                    answer(test, "stopped", "stopped", "\t");
                    Runtime.getRuntime().halt(0);
                }
            }
        }, 0, SLOW.toMillis());
    }

    private void answer(Running test, String failure, String pace, String seen) {
        answers.println("\n" + mark + String.join("\t", test.name(), failure, pace, seen));
    }

    private boolean hasUsed(Running test, Duration time) {
        return used().minus(test.since()).compareTo(time) > 0;
    }

    private Duration used() {
        return Duration.ofNanos(ManagementFactory.getThreadMXBean().getThreadCpuTime(tester.getId()));
    }

    private static String oneLine(String text) {
        return text.replaceAll("\\s+", " ");
    }
}
