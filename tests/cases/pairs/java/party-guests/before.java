import java.util.*;
import java.util.function.Consumer;

public class PartyGuests {
    private final List<String> guests = new ArrayList<>();

    public void invite(String name) {
        guests.add(name);
    }

    public boolean strikeOff(String name) {
        return guests.remove(name);
    }

    public int ringRound(Consumer<String> ring) {
        for (String guest : guests) {
            ring.accept(guest);
        }
        return guests.size();
    }
}
