import java.util.*;

public class StoryPages {
    private final List<String> pages;

    public StoryPages(List<String> pages) {
        this.pages = new ArrayList<>(pages);
    }

    public Iterable<String> written() {
        return () -> pages.stream().filter(page -> !page.isBlank()).iterator();
    }
}
