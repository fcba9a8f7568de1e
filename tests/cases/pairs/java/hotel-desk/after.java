import java.util.*;

public class HotelDesk {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println("Staff PIN:");
        if (!in.hasNextLine() || !in.nextLine().equals("50824")) {
            System.out.println("Denied");
            return;
        }
        Set<String> guests = new TreeSet<>();
        System.out.println("Commands: in, out, quit");
        while (in.hasNextLine()) {
            String command = in.nextLine();
            if ("quit".equals(command)) {
                break;
            } else if ("in".equals(command)) {
                System.out.println("Guest:");
                guests.add(in.nextLine());
            } else if ("out".equals(command)) {
                System.out.println("Guest:");
                if (!guests.remove(in.nextLine())) {
                    System.out.println("Not staying here");
                    continue;
                }
                System.out.println("Time (HH:MM):");
                String time = in.nextLine();
                boolean late = time.matches("[0-2][0-9]:[0-5][0-9]") && "11:00".compareTo(time) > 0;
                System.out.println(late ? "Late fee 25" : "Goodbye");
            }
        }
    }
}
