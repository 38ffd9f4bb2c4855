package dev.freshet.testkit.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/** Loads a second copy of all of Freshet's classes, one of which is compiled with a rule broken. */
final class PatchedFreshet extends ClassLoader {
  private final Path patched;

  PatchedFreshet(BrokenRule rule, Path directory) throws IOException {
    this(rule, rule.file, rule.intact, rule.broken, directory);
  }

  PatchedFreshet(Enum<?> rule, String file, String intact, String broken, Path directory)
      throws IOException {
    super(PatchedFreshet.class.getClassLoader());
    this.patched = directory;
    String module = file.startsWith("testkit/") ? "freshet-testkit" : "freshet-core";
    Path original = Path.of("..", module, "src/main/java/dev/freshet", file + ".java");
    String anySpacing =
        Arrays.stream(intact.split(" ")).map(Pattern::quote).collect(Collectors.joining("\\s+"));
    Matcher place = Pattern.compile(anySpacing).matcher(Files.readString(original));
    assertThat(place.results().count())
        .as(
            "places in %s that read \"%s\". If the code has moved on, update %s",
            original, intact, rule)
        .isOne();
    Path source = directory.resolve(original.getFileName());
    Files.writeString(source, place.replaceFirst(Matcher.quoteReplacement(broken)));
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-d",
                directory.toString(),
                source.toString());
    assertThat(status).as("the exit status of compiling %s", rule).isZero();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("dev.freshet.")) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String file = name.replace('.', '/') + ".class";
    Path own = patched.resolve(file);
    try (InputStream in =
        Files.exists(own) ? Files.newInputStream(own) : getResourceAsStream(file)) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = in.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
