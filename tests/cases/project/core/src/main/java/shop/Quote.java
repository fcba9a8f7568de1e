package shop;

/** What a customer is told before sending. */
public class Quote {
    /** Adds {@link Shipping#surcharge_for(int)} to the base price. */
    public int estimate(int grams) {
        return Shipping.baseCents + Shipping.surcharge_for(grams);
    }
}
