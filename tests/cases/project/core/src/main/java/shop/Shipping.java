package shop;

import java.util.Locale;

/** Prices and labels for parcels. */
public class Shipping {
    static final int baseCents = 450;

    public int price(Parcel parcel) {
        int cents = baseCents;
        if (parcel.getGrams() > 2000) {
            cents += surcharge_for(parcel.getGrams());
        }
        return cents;
    }

    public String label(Parcel parcel, String zip) {
        return envelope("Depot", "1 Mill Lane", "Leeds", zip, true) + "\n" + describe(parcel, "g");
    }

    /** One cent for each gram above the allowance. */
    static int surcharge_for(int grams) {
        return Math.max(0, grams - 2000);
    }

    /**
     * A parcel in a few words.
     *
     * @param parcel what is sent
     * @param unit the unit of its weight
     */
    private static String describe(Parcel parcel, String unit) {
        String text = parcel.getGrams() + unit + ", " + parcel.getLength() + "cm";
        return parcel.isFragile() ? text.toUpperCase(Locale.ROOT) : text;
    }

    /**
     * The front of an envelope.
     *
     * @param name who gets it
     * @param street with the number
     * @param city the town
     * @param zip its postcode
     * @param urgent whether to hurry
     */
    private String envelope(String name, String street, String city, String zip, boolean urgent) {
        String heading = urgent && !zip.isEmpty() ? "URGENT " + name : name;
        return heading + "\n" + lines(street, city, zip);
    }

    private String lines(String street, String city, String zip) {
        return street + "\n" + zip + " " + city;
    }
}
