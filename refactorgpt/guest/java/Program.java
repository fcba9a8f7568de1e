package refactorgpt.guest;

import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One loading of a snippet's classes. A new loader gives them new static state. */
final class Program extends ClassLoader {
    private static ClassLoader libraries = Program.class.getClassLoader();
    private static List<String> folders = List.of();

    private final Map<String, byte[]> classes;
    private final Map<String, Class<?>> found = new HashMap<>();

    Program(Map<String, byte[]> classes) {
        super(libraries);
        this.classes = classes;
    }

    /** The rest of a project. Its classes are loaded with the program's, so that they share packages and state. */
    static void surround(List<String> classFolders, List<String> jars) throws IOException {
        List<URL> path = new ArrayList<>();
        for (List<String> entries : List.of(classFolders, jars)) {
            for (String entry : entries) {
                path.add(new File(entry).toURI().toURL());
            }
        }
        folders = classFolders;
        libraries = path.isEmpty() ? libraries : new URLClassLoader(path.toArray(new URL[0]), libraries);
    }

    static boolean isSurrounded() {
        return !folders.isEmpty();
    }

    /** Reads the bundle that the compiler wrote: a count, then each class's name, size and bytes. */
    static Map<String, byte[]> read(DataInputStream in) throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            classes.put(in.readUTF(), in.readNBytes(in.readInt()));
        }
        return classes;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = bytesOf(name);
        if (bytes == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (this) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** The class that Java code in this package means by a name, or Object. */
    Class<?> find(String name, String home) {
        return found.computeIfAbsent(name, unknown -> {
            try {
                String erased = name.contains("<") ? name.substring(0, name.indexOf('<')) + name.substring(name.lastIndexOf('>') + 1) : name;
                erased = erased.startsWith("?") ? erased.substring(erased.lastIndexOf(' ') + 1) : erased;
                return Members.type(home.isEmpty() || Character.isLowerCase(erased.charAt(0)) ? erased : home + "." + erased, this);
            } catch (ClassNotFoundException variable) {
                return Object.class;
            }
        });
    }

    void initialise(Class<?> type) {
        try {
            Class.forName(type.getName(), true, this);
        } catch (ClassNotFoundException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private byte[] bytesOf(String name) throws ClassNotFoundException {
        synchronized (classes) {
            for (int at = 0; at < folders.size() && !classes.containsKey(name); at++) {
                File file = new File(folders.get(at), name.replace('.', '/') + ".class");
                if (file.exists()) {
                    try (FileInputStream in = new FileInputStream(file)) {
                        classes.put(name, in.readAllBytes());
                    } catch (IOException unreadable) {
                        throw new ClassNotFoundException(name, unreadable);
                    }
                }
            }
            return classes.putIfAbsent(name, null);
        }
    }

    /** Runs a main method of any form that a launcher accepts, and waits for its threads as the JVM would. */
    void runMain(String className, String[] arguments) throws Throwable {
        Class<?> owner = Class.forName(className, true, this);
        Method main;
        try {
            main = owner.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException none) {
            main = owner.getDeclaredMethod("main");
        }
        main.setAccessible(true);
        try {
            Object receiver = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = owner.getDeclaredConstructor();
                constructor.setAccessible(true);
                receiver = constructor.newInstance();
            }
            main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        awaitThreads();
    }

    private static void awaitThreads() throws InterruptedException {
        Thread[] threads = new Thread[Thread.activeCount() + 1];
        for (int left = Thread.enumerate(threads); left > 0; left--) {
            Thread thread = threads[left - 1];
            if (!thread.isDaemon() && thread != Thread.currentThread()) {
                thread.join();
            }
        }
    }
}
