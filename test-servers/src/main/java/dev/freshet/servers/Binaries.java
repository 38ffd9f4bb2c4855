package dev.freshet.servers;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Finds server programs. {@code scripts/lib.sh} looks in the same places. */
final class Binaries {
  private static final Path DEBIAN_POSTGRES = Path.of("/usr/lib/postgresql");

  private Binaries() {}

  /**
   * Returns the program that the environment variable names, else the first of {@code names} that
   * is installed.
   */
  static Path find(String variable, String install, String... names) {
    String chosen = System.getenv(variable);
    if (chosen != null && !chosen.isEmpty()) {
      if (!Files.isExecutable(Path.of(chosen))) {
        throw new IllegalStateException(
            "%s is %s, which is not a program. Set it to the full path of %s, or unset it."
                .formatted(variable, chosen, names[0]));
      }
      return Path.of(chosen).toAbsolutePath();
    }
    return Stream.of(names)
        .flatMap(name -> directories().stream().map(directory -> directory.resolve(name)))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "%s was not found. Install %s (scripts/test does), or set %s to its path."
                        .formatted(names[0], install, variable)))
        .toAbsolutePath();
  }

  /** Returns a tool that is installed with {@code server}, beside it or in a neighbouring bin. */
  static Path companion(Path server, String name) throws IOException {
    Path real = server.toRealPath();
    return Stream.of(name, "../bin/" + name, "../scripts/" + name)
        .map(relative -> real.resolveSibling(relative).normalize())
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    name + " was not found near " + real + ". Install the whole server package."));
  }

  private static List<Path> directories() {
    List<Path> directories = new ArrayList<>();
    Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(Path::of)
        .forEach(directories::add);
    directories.add(Path.of("/usr/sbin"));
    if (Files.isDirectory(DEBIAN_POSTGRES)) {
      try (Stream<Path> versions = Files.list(DEBIAN_POSTGRES)) {
        versions.sorted(Comparator.reverseOrder()).forEach(v -> directories.add(v.resolve("bin")));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return directories;
  }
}
