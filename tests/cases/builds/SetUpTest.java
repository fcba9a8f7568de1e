package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import org.junit.jupiter.api.Test;

class SetUpTest {
    @Test
    void theBuildIsRunAsItsUserRunsIt() {
        assertEquals("yes", System.getProperty("wrapped"));
        assertEquals("yes", System.getProperty("configured"));
        assertEquals("jdk", new File(System.getenv("JAVA_HOME")).getName());
        assertTrue(new File("rates/rates.txt").exists());
    }
}
