package judge;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Stands in for the application class of a Spring Boot project that has none. */
@SpringBootApplication(scanBasePackages = "${judge.package}")
public class BootApplication { }
