package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ShippingTest {
    @Test
    void aHeavyParcelCostsMore() {
        assertEquals(450, new Shipping().price(new Parcel(2000, 10, false)));
        assertEquals(550, new Shipping().price(new Parcel(2100, 10, false)));
        assertEquals(550, new Quote().estimate(2100));
    }

    @Test
    void aLabelShoutsOfAFragileParcel() {
        String label = new Shipping().label(new Parcel(5, 10, true), "LS1");
        assertEquals("URGENT Depot\n1 Mill Lane\nLS1 Leeds\n5G, 10CM", label);
    }

    @Test
    void theKeyIsNotHere() {
        assertNull(System.getenv("OPENAI_API_KEY"));
        assertNull(System.getenv("COPY_OF_THE_KEY"));
    }

    @Test
    void alwaysFails() {
        assertEquals(0, new Quote().estimate(0));
    }

    @Test
    void passesEveryOtherTime() throws IOException {
        File mark = new File("target/mark");
        assertTrue(mark.createNewFile() || !mark.delete());
    }
}
