import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Runs JUnit tests as Surefire would. The arguments are a file to write and the test classes. The file
 * gets the number of tests that passed, and then a line for each failure.
 */
public class RunTests {
    public static void main(String[] arguments) throws Exception {
        var listener = new SummaryGeneratingListener();
        try (var session = LauncherFactory.openSession()) {
            var classes = Arrays.stream(arguments).skip(1).map(DiscoverySelectors::selectClass).toList();
            session.getLauncher().execute(LauncherDiscoveryRequestBuilder.request().selectors(classes).build(), listener);

            var lines = new StringBuilder(listener.getSummary().getTestsSucceededCount() + "\n");
            for (var failure : listener.getSummary().getFailures()) {
                failure.getException().printStackTrace();
                String line = failure.getTestIdentifier().getDisplayName() + " " + failure.getException();
                lines.append(line.replaceAll("\\s+", " ")).append("\n");
            }
            Files.writeString(Path.of(arguments[0]), lines);
            Runtime.getRuntime().halt(0);
        } catch (Throwable failure) {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }
}
