public class Clock {
    static int twice(int n) {
        int result = n * 2;
        return result;
    }

    public static void main(String[] args) throws InterruptedException {
        while (true) {
            System.out.println(twice(1));
            Thread.sleep(1000);
        }
    }
}
