import gr.uom.java.xmi.diff.CodeRange;
import java.nio.file.Path;
import java.util.List;
import org.refactoringminer.api.Refactoring;
import org.refactoringminer.api.RefactoringHandler;
import org.refactoringminer.rm1.GitHistoryRefactoringMinerImpl;

/** {@code Miner BEFORE AFTER} prints each refactoring between two folders: its type, and where it stood before. */
public final class Miner extends RefactoringHandler {
    public static void main(String[] arguments) {
        new GitHistoryRefactoringMinerImpl().detectAtDirectories(Path.of(arguments[0]), Path.of(arguments[1]), new Miner());
        System.exit(0);
    }

    @Override
    public void handle(String commit, List<Refactoring> refactorings) {
        for (Refactoring refactoring : refactorings) {
            CodeRange narrowest = null;
            for (CodeRange range : refactoring.leftSide()) {
                narrowest = narrowest == null || lines(range) < lines(narrowest) ? range : narrowest;
            }
            if (narrowest != null) {
                System.out.println(String.join("\t", "refactoring", refactoring.getName(), narrowest.getFilePath(),
                        String.valueOf(narrowest.getStartLine()), String.valueOf(narrowest.getEndLine())));
            }
        }
    }

    @Override
    public void handleException(String commit, Exception failure) {
        System.out.println(failure);
        System.exit(1);
    }

    private static int lines(CodeRange range) {
        return range.getEndLine() - range.getStartLine();
    }
}
