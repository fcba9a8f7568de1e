public class LedgerLine {
    /** Reads "CR 120" or "DR 45" as signed cents; anything else counts as 0. */
    public static int cents(String line) {
        if (!line.matches("(CR|DR) [0-9]+")) {
            return 0;
        }
        String digits = line.substring(3);
        try {
            int amount = Integer.parseInt(digits);
            return line.startsWith("DR") ? -amount : amount;
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
