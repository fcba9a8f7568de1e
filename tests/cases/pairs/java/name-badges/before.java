public class NameBadges {
    /** "Lovelace, Ada" becomes "Ada L." */
    public static String badge(String entry) {
        int comma = entry.indexOf(", ");
        if (comma < 1) {
            return entry;
        }
        String given = entry.substring(comma + 2);
        return given + " " + new String(Character.toChars(entry.codePointAt(0))) + ".";
    }
}
