package shop.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import shop.Customer;
import shop.Parcel;

class CheckoutTest {
    @Test
    void theBestVoucherIsSpent() {
        Customer customer = new Customer();
        customer.addVoucher(100);
        customer.addVoucher(900);
        assertEquals(351, new Checkout().total(customer, new Parcel(1, 1, false), "bag"));
        assertEquals(1, customer.getVouchersSpent());
    }
}
