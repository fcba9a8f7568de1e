package shop.app;

import java.io.File;
import shop.Customer;
import shop.Parcel;
import shop.Shipping;

/** Where the customer pays. */
public class Checkout {
    public int total(Customer customer, Parcel parcel, String wrapping) {
        int cents = new Shipping().price(parcel);
        if ("yes".equals(wrapping) || "true".equals(wrapping) || "on".equals(wrapping)) {
            cents += 1;
        }
        return customer.spendVoucher(cents);
    }

    public int archivedOrders() {
        File archive = new File("no-such-archive");
        if (archive.isDirectory()) {
            int count = archive.list().length;
            return count > 500 ? 0 : count;
        }
        return 0;
    }
}
