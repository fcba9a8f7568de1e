package refactorgpt.helper;

import java.io.IOException;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.lang.reflect.Modifier;

/** Prints the name of every top-level type of the JDK that a program can import. */
public final class JdkTypes {
    public static void main(String[] arguments) throws IOException {
        for (ResolvedModule resolved : ModuleLayer.boot().configuration().modules()) {
            Module module = ModuleLayer.boot().findModule(resolved.name()).orElseThrow();
            try (ModuleReader reader = resolved.reference().open()) {
                reader.list()
                        .filter(file -> file.endsWith(".class") && file.contains("/") && !file.contains("$"))
                        .map(file -> file.substring(0, file.length() - ".class".length()).replace('/', '.'))
                        .filter(name -> isOffered(module, name))
                        .forEach(System.out::println);
            }
        }
    }

    private static boolean isOffered(Module module, String name) {
        if (!module.isExported(name.substring(0, name.lastIndexOf('.')))) {
            return false;
        }
        try {
            Class<?> type = Class.forName(module, name);
            return type != null && Modifier.isPublic(type.getModifiers());
        } catch (LinkageError needsPreviewFeatures) {
            return false;
        }
    }
}
