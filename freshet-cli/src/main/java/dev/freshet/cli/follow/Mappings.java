package dev.freshet.cli.follow;

import dev.freshet.cdc.Mapping;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of {@code --map} and {@code --tag}. */
final class Mappings {
  private static final Pattern FORM =
      Pattern.compile("(?<table>[^=]+)\\.(?<columns>[^=.+]+(?:\\+[^=.+]+)*)=(?<target>.+)");
  private static final String ANY_COLUMN = "*";

  private Mappings() {}

  static Mapping toCache(String text) {
    Matcher parts = parse(text, "--map", "TABLE.COLUMN=CACHE, as in product.id=product");
    String cache = parts.group("target");
    return parts.group("columns").equals(ANY_COLUMN)
        ? source(parts).toWholeCache(cache)
        : source(parts).toKey(cache);
  }

  static Mapping toTag(String text) {
    Matcher parts =
        parse(text, "--tag", "TABLE.COLUMN=PREFIX, as in product.category_id=category:");
    return source(parts).toTag(parts.group("target"));
  }

  private static Matcher parse(String text, String option, String form) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("%s takes %s, not '%s'.".formatted(option, form, text));
    }
    return parts;
  }

  private static Mapping.Source source(Matcher parts) {
    String columns = parts.group("columns");
    return columns.equals(ANY_COLUMN)
        ? Mapping.from(parts.group("table"))
        : Mapping.from(parts.group("table"), columns.split("\\+"));
  }
}
