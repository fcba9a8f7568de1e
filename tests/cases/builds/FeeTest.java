package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

@DisplayName("Fees")
class FeeTest {
    @Test
    void aGramCostsThree() {
        assertEquals(6, new Fee().of(2));
    }

    /** The graph does not tie this to Tax, so only the whole suite shows when it breaks. */
    @Test
    void taxHasNoFields() throws ClassNotFoundException {
        assertEquals(0, Class.forName("shop.Tax").getDeclaredFields().length);
    }
}
