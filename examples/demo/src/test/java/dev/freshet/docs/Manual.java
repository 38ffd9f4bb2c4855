package dev.freshet.docs;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** Compares README.md and docs/*.md with the checkout around them. */
final class Manual {
  private static final Parser MARKDOWN =
      Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES).build();
  private static final Pattern LABEL = Pattern.compile("<!-- sample: (\\S+) -->");
  private static final Pattern START = Pattern.compile("\\s*// sample: (\\S+)\\s*");
  private static final Pattern END = Pattern.compile("\\s*// end sample\\s*");

  private final Path root;
  private final Map<String, String> samples = new HashMap<>();
  private final List<String> problems = new ArrayList<>();

  private Manual(Path root) {
    this.root = root;
  }

  /** One line for each Java block that is not its source's twin, and each broken link. */
  static List<String> problemsUnder(Path root) throws IOException {
    var manual = new Manual(root);
    for (Path source : manual.sources()) {
      manual.readSamples(source);
    }
    for (Path page : manual.pages()) {
      manual.check(page);
    }
    return manual.problems;
  }

  private List<Path> sources() throws IOException {
    List<Path> sources = new ArrayList<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes unused) {
            boolean generated = directory.endsWith("target") || directory.endsWith(".git");
            return generated ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes unused) {
            if (file.toString().endsWith(".java")) {
              sources.add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    sources.sort(null);
    return sources;
  }

  private List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(root.resolve("docs"))) {
      return Stream.concat(Stream.of(root.resolve("README.md")), docs.sorted())
          .filter(file -> file.toString().endsWith(".md") && Files.exists(file))
          .toList();
    }
  }

  private void readSamples(Path source) throws IOException {
    List<String> lines = Files.readAllLines(source);
    for (int line = 1; line <= lines.size(); line++) {
      Matcher start = START.matcher(lines.get(line - 1));
      if (!start.matches()) {
        continue;
      }
      List<String> rest = lines.subList(line, lines.size());
      List<String> body = rest.stream().takeWhile(END.asMatchPredicate().negate()).toList();
      if (body.size() == rest.size()) {
        report(source, line, "sample %s has no '// end sample'".formatted(start.group(1)));
      } else if (samples.put(start.group(1), unindented(String.join("\n", body))) != null) {
        report(source, line, "another sample is also named " + start.group(1));
      }
    }
  }

  private void check(Path page) throws IOException {
    for (Node node : within(MARKDOWN.parse(Files.readString(page)))) {
      if (node instanceof FencedCodeBlock block && block.getInfo().matches("(?i)java\\b.*")) {
        checkSample(page, block);
      } else if (node instanceof Link link) {
        checkLink(page, link, link.getDestination());
      } else if (node instanceof Image image) {
        checkLink(page, image, image.getDestination());
      }
    }
  }

  private void checkSample(Path page, FencedCodeBlock block) {
    Matcher label =
        LABEL.matcher(
            block.getPrevious() instanceof HtmlBlock html ? html.getLiteral().strip() : "");
    if (!label.matches()) {
      report(page, lineOf(block), "a Java block needs <!-- sample: NAME --> on the line above");
      return;
    }
    String name = label.group(1);
    String source = samples.get(name);
    if (source == null) {
      report(page, lineOf(block), "no source has '// sample: %s'".formatted(name));
    } else if (!source.equals(unindented(block.getLiteral()))) {
      report(page, lineOf(block), "sample %s differs from its source:\n%s".formatted(name, source));
    }
  }

  private void checkLink(Path page, Node link, String destination) throws IOException {
    if (destination.matches("\\p{Alpha}[\\w+.-]*:.*")) {
      return;
    }
    URI uri = URI.create(destination);
    Path target = uri.getPath().isEmpty() ? page : page.resolveSibling(uri.getPath()).normalize();
    if (!target.startsWith(root) || !Files.exists(target)) {
      report(page, lineOf(link), "there is no file " + destination);
    } else if (uri.getFragment() != null
        && target.toString().endsWith(".md")
        && !anchors(target).contains(uri.getFragment())) {
      report(page, lineOf(link), "there is no heading " + destination);
    }
  }

  private static List<String> anchors(Path page) throws IOException {
    return within(MARKDOWN.parse(Files.readString(page))).stream()
        .filter(Heading.class::isInstance)
        .map(Manual::anchor)
        .toList();
  }

  /** The anchor that GitHub gives a heading. */
  private static String anchor(Node heading) {
    var title = new StringBuilder();
    for (Node node : within(heading)) {
      if (node instanceof Text text) {
        title.append(text.getLiteral());
      } else if (node instanceof Code code) {
        title.append(code.getLiteral());
      }
    }
    return title
        .toString()
        .toLowerCase(Locale.ROOT)
        .replaceAll("(?U)[^\\w -]", "")
        .replace(' ', '-');
  }

  private static List<Node> within(Node parent) {
    List<Node> nodes = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      nodes.add(child);
      nodes.addAll(within(child));
    }
    return nodes;
  }

  private static String unindented(String code) {
    return code.stripTrailing().stripIndent();
  }

  private static int lineOf(Node node) {
    return node.getSourceSpans().get(0).getLineIndex() + 1;
  }

  private void report(Path file, int line, String problem) {
    problems.add(root.relativize(file) + ":" + line + ": " + problem);
  }
}
