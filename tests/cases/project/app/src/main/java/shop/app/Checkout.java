package shop.app;

import java.io.File;
import shop.Customer;
import shop.Parcel;
import shop.Shipping;

/** Where the customer pays. */
public class Checkout {
    private static final String GIFT_BAG = "bag";
    private static final String GIFT_BOX = "box";
    private static final String GIFT_PAPER = "paper";

    public int total(Customer customer, Parcel parcel, String wrapping) {
        int cents = new Shipping().price(parcel);
        if (wrapping.equals(GIFT_BAG) || wrapping.equals(GIFT_BOX) || wrapping.equals(GIFT_PAPER)) {
            cents += 1;
        }
        return customer.spendVoucher(cents);
    }

    public int archivedOrders() {
        File archive = new File("no-such-archive");
        if (archive.isDirectory()) {
            int orders = java.lang.reflect.Array.getLength(archive.list()); // Reflection has no normal form.
            if (orders > 500) {
                return 0;
            }
            return orders;
        }
        return 0;
    }
}
