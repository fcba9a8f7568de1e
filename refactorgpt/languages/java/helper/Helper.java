package refactorgpt.helper;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import refactorgpt.guest.Json;

/**
 * A warm javac. It answers one line of JSON with another, and never runs the code that it is given.
 * The tree in an answer is that of the request's first source.
 */
public final class Helper {
    // -proc:none is what keeps a snippet from running here, as an annotation processor.
    private static final List<String> OPTIONS = List.of(
            "-proc:none", "-XDstringConcat=inline", "-XDallowStringFolding=false", "-implicit:none", "-Xmaxerrs", "999",
            "-Xlint:none,divzero,empty,fallthrough,finally,overrides");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final String guests;
    private StandardJavaFileManager platform;
    private List<String> platformPath;

    private Helper(String guests) {
        this.guests = guests;
    }

    /** The one argument is the class path that instrumented copies are compiled against. */
    public static void main(String[] arguments) throws IOException {
        Helper helper = new Helper(arguments[0]);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            String answer;
            try {
                answer = Json.write(helper.answer(Json.read(line)));
            } catch (RuntimeException | StackOverflowError | AssertionError crash) {
                answer = Json.write(Map.of("crash", crash.toString()));
            }
            System.out.println(answer);
        }
    }

    private Map<String, Object> answer(Map<String, Object> request) throws IOException {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        MemoryFiles files = new MemoryFiles(platform(Json.list(request.get("path"))));
        List<JavaFileObject> sources = new ArrayList<>();
        for (String code : Json.<String>list(request.get("sources"))) {
            sources.add(MemoryFiles.source(sources.isEmpty() ? "Main" : "Beside", code));
        }
        List<String> options = new ArrayList<>(OPTIONS);
        options.addAll(Json.list(request.get("options")));
        JavacTask task = (JavacTask) compiler.getTask(Writer.nullWriter(), files, diagnostics, options, null, sources);
        task.setLocale(Locale.ROOT);
        Map<String, Object> answer = new HashMap<>();
        CompilationUnitTree unit = task.parse().iterator().next();
        boolean parsed = errors(diagnostics, sources).isEmpty();
        Tree deep = parsed ? firstBelow(unit, (Long) request.get("deepest")) : null;
        if (deep != null) {
            long start = Trees.instance(task).getSourcePositions().getStartPosition(unit, deep);
            long line = unit.getLineMap().getLineNumber(Math.max(start, 0));
            return Map.of("crash", "on line " + line + " it is nested more than " + request.get("deepest") + " levels deep");
        }
        if (parsed) {
            task.analyze();
            if (Boolean.TRUE.equals(request.get("tree"))) {
                Symbols symbols = new Symbols(task, unit);
                answer.put("tree", new TreeDump(task, unit, symbols).dump());
                answer.put("symbols", symbols.described());
            }
            if (errors(diagnostics, sources).isEmpty()) {
                task.generate();
                answer.put("classes", files.bundle());
            }
        }
        answer.put("parsed", parsed);
        answer.put("errors", errors(diagnostics, sources));
        answer.put("warnings", described(Diagnostic.Kind.WARNING, diagnostics, sources));
        return answer;
    }

    /** The first part of a tree that lies deeper than so many levels, or null. */
    private static Tree firstBelow(Tree root, long levels) {
        return new TreeScanner<Tree, Long>() {
            @Override
            public Tree scan(Tree tree, Long left) {
                return tree == null || left == 0 ? tree : super.scan(tree, left - 1);
            }

            @Override
            public Tree reduce(Tree later, Tree earlier) {
                return earlier == null ? later : earlier;
            }
        }.scan(root, levels);
    }

    /** Kept while the class path stays the same, since it holds the index of each jar. */
    private StandardJavaFileManager platform(List<String> path) throws IOException {
        if (!path.equals(platformPath)) {
            if (platform != null) {
                platform.close();
            }
            List<File> entries = Stream.concat(path.stream(), Stream.of(guests)).map(File::new).toList();
            platform = compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
            platform.setLocation(StandardLocation.CLASS_PATH, entries);
            platform.setLocation(StandardLocation.SOURCE_PATH, List.of());
            platformPath = path;
        }
        return platform;
    }

    private static List<Object> errors(DiagnosticCollector<JavaFileObject> diagnostics, List<JavaFileObject> sources) {
        return described(Diagnostic.Kind.ERROR, diagnostics, sources);
    }

    private static List<Object> described(
            Diagnostic.Kind kind, DiagnosticCollector<JavaFileObject> diagnostics, List<JavaFileObject> sources) {
        List<Object> found = new ArrayList<>();
        for (Diagnostic<?> diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getKind() == kind) {
                found.add(Map.of(
                        "file", diagnostic.getSource() == null ? 0 : sources.indexOf(diagnostic.getSource()),
                        "line", diagnostic.getLineNumber(),
                        "span", List.of(diagnostic.getStartPosition(), diagnostic.getEndPosition()),
                        "code", diagnostic.getCode(),
                        "message", diagnostic.getMessage(Locale.ROOT)));
            }
        }
        return found;
    }
}
