import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;

/** Starts Camel Main once for each file that lists a class path, and prints why it fails. */
public class Starter {
    public static void main(String[] listings) throws Exception {
        for (String listing : listings) {
            var urls = new ArrayList<URL>();
            for (String entry : Files.readAllLines(Path.of(listing))) {
                urls.add(Path.of(entry).toUri().toURL());
            }

            var loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            Thread.currentThread().setContextClassLoader(loader);
            System.out.println(verdict(loader.loadClass("org.apache.camel.main.Main")));
        }
        System.exit(0);
    }

    private static String verdict(Class<?> type) throws Exception {
        Object main = type.getConstructor().newInstance();
        try {
            type.getMethod("start").invoke(main);
            type.getMethod("stop").invoke(main);
            return "started";
        } catch (Throwable failure) {
            while (failure.getCause() != null) {
                failure = failure.getCause();
            }
            return failure.toString().replace('\n', ' ');
        }
    }
}
