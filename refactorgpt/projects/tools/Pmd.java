import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.sourceforge.pmd.PMDConfiguration;
import net.sourceforge.pmd.PmdAnalysis;
import net.sourceforge.pmd.reporting.RuleViolation;

/** {@code Pmd RULES LIST} checks the files that LIST names, and prints a line for each violation. */
public final class Pmd {
    public static void main(String[] arguments) throws IOException {
        PMDConfiguration configuration = new PMDConfiguration();
        configuration.addRuleSet(arguments[0]);
        configuration.setIgnoreIncrementalAnalysis(true);
        for (String line : Files.readAllLines(Path.of(arguments[1]))) {
            configuration.addInputPath(Path.of(line));
        }
        try (PmdAnalysis analysis = PmdAnalysis.create(configuration)) {
            if (analysis.getReporter().numErrors() > 0) {
                System.exit(1);
            }
            for (RuleViolation violation : analysis.performAnalysisAndCollectReport().getViolations()) {
                String file = violation.getFileId().getUriString();
                System.out.println("violation\t" + violation.getRule().getName() + "\t" + file);
            }
        }
    }
}
