import java.nio.charset.Charset;

/** {@code Aliases NAME} prints each name that Java has for an encoding. */
public final class Aliases {
    public static void main(String[] arguments) {
        Charset charset = Charset.forName(arguments[0]);
        System.out.println(charset.name());
        charset.aliases().stream().sorted().forEach(System.out::println);
    }
}
