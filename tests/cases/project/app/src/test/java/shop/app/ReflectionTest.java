package shop.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** The graph ties this to no class, so only the whole suite shows when it breaks. */
class ReflectionTest {
    @Test
    void aParcelHasThreeFields() throws ClassNotFoundException {
        assertEquals(3, Class.forName("shop.Parcel").getDeclaredFields().length);
    }
}
