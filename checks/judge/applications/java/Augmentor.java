import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.jar.JarFile;

import io.quarkus.bootstrap.app.QuarkusBootstrap;
import io.quarkus.bootstrap.model.ApplicationModelBuilder;
import io.quarkus.bootstrap.model.CapabilityContract;
import io.quarkus.bootstrap.model.PlatformImportsImpl;
import io.quarkus.maven.dependency.ResolvedDependencyBuilder;

/**
 * Runs Quarkus's production build, as its Maven plugin does, on jars that are already resolved.
 * The arguments are the compiled classes, the output folder, and a file with a line for each jar:
 * "runtime" or "deployment", its group, artifact, version, classifier and path.
 */
public class Augmentor {
    public static void main(String[] arguments) throws Exception {
        Path classes = Path.of(arguments[0]);
        var model = new ApplicationModelBuilder().setAppArtifact(ResolvedDependencyBuilder.newInstance()
                .setGroupId("judged").setArtifactId("application").setVersion("1").setResolvedPath(classes));
        for (String line : Files.readAllLines(Path.of(arguments[2]))) {
            addJar(model, line.split("\t"));
        }

        // Quarkus's default configuration refers to this property, though only a native build uses it.
        var platform = new PlatformImportsImpl();
        platform.setPlatformProperties(Map.of("platform.quarkus.native.builder-image", "mandrel"));
        model.setPlatformImports(platform);

        var properties = new Properties();
        properties.put("quarkus.package.jar.type", "legacy-jar");
        properties.put("quarkus.package.jar.compress", "false");
        properties.put("quarkus.application.name", "application");
        properties.put("quarkus.application.version", "1");

        QuarkusBootstrap.builder()
                .setExistingModel(model.build())
                .setAppArtifact(model.getApplicationArtifact().build())
                .setBaseName("application")
                .setTargetDirectory(Path.of(arguments[1]))
                .setBuildSystemProperties(properties)
                .setBaseClassLoader(Augmentor.class.getClassLoader())
                .setIsolateDeployment(false)
                .setLocalProjectDiscovery(false)
                .build().bootstrap().createAugmentor().createProductionApplication();
        Files.createFile(Path.of(arguments[1], "augmented"));
        Runtime.getRuntime().halt(0);
    }

    private static void addJar(ApplicationModelBuilder model, String[] fields) throws IOException {
        var jar = ResolvedDependencyBuilder.newInstance().setGroupId(fields[1]).setArtifactId(fields[2])
                .setVersion(fields[3]).setClassifier(fields[4]).setResolvedPath(Path.of(fields[5])).setDeploymentCp();
        model.addDependency(jar);
        if (!fields[0].equals("runtime")) {
            return;
        }

        jar.setRuntimeCp();
        try (var file = new JarFile(fields[5])) {
            var entry = file.getEntry("META-INF/quarkus-extension.properties");
            if (entry != null) {
                var extension = new Properties();
                extension.load(file.getInputStream(entry));
                jar.setRuntimeExtensionArtifact();
                model.handleExtensionProperties(extension, jar.getKey());
                model.addExtensionCapabilities(CapabilityContract.of(jar.toGACTVString(),
                        extension.getProperty("provides-capabilities"), extension.getProperty("requires-capabilities")));
            }
        }
    }
}
