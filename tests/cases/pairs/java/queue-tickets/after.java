import java.util.*;

public class Tickets {
    private final Deque<Integer> waiting = new ArrayDeque<>();
    private Integer newest = 0;
    private int issued;

    public int draw() {
        issued++;
        waiting.add(issued);
        newest = issued;
        return issued;
    }

    public String call() {
        if (waiting.isEmpty()) return "nobody";
        var ticket = waiting.poll();
        return ticket == newest ? "last: " + ticket : "next: " + ticket;
    }

    public static void main(String[] args) {
        System.out.println(new Tickets().draw());
    }
}
