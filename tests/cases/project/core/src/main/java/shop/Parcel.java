package shop;

/** Something to send. */
public class Parcel {
    private final int grams;
    private final int length;
    private final boolean fragile;

    public Parcel(int grams, int length, boolean fragile) {
        this.grams = grams;
        this.length = length;
        this.fragile = fragile;
    }

    public int getGrams() {
        return grams;
    }

    public int getLength() {
        return length;
    }

    public boolean isFragile() {
        return fragile;
    }
}
