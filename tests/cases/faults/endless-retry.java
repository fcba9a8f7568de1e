import java.util.Scanner;

public class Guess {
    static int next(int n) {
        int result = n + 1;
        return result;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (true) {
            try {
                System.out.print("Guess: ");
                System.out.println(next(Integer.parseInt(in.nextLine())));
            } catch (Exception e) {
                System.out.println("Enter a number");
            }
        }
    }
}
