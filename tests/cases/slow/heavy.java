public class Primes {
    static boolean isPrime(int n) {
        boolean prime = true;
        for (int d = 2; d < n; d++) {
            if (n % d == 0) {
                prime = false;
                break;
            }
        }
        if (prime == true) {
            return true;
        } else {
            return false;
        }
    }

    static int countPrimes(int limit) {
        int count = 0;
        for (int n = 2; n < limit; n++) {
            if (isPrime(n)) {
                count = count + 1;
            }
        }
        return count;
    }

    public static void main(String[] args) {
        System.out.println(countPrimes(120000));
    }
}
