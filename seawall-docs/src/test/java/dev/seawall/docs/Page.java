package dev.seawall.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;

/** One Markdown file of the manual. */
record Page(Path path, String text) {
  static final Path ROOT = Path.of("..");

  /** A fenced block, named by its place. */
  record Block(Page page, int line, String language, String code) {
    @Override
    public String toString() {
      return page + ":" + line;
    }
  }

  static Page named(String name) {
    return read(ROOT.resolve(name));
  }

  static Page read(Path path) {
    try {
      return new Page(path, Files.readString(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A page that exists only in a test, to show that a check can fail. */
  static Page of(String text) {
    return new Page(ROOT.resolve("made-up.md"), text);
  }

  static List<Page> all() throws IOException {
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(top, docs)
          .filter(path -> path.toString().endsWith(".md"))
          .sorted()
          .map(Page::read)
          .toList();
    }
  }

  Page replace(String old, String replacement) {
    return new Page(path, text.replace(old, replacement));
  }

  List<Block> blocks() {
    return nodes(FencedCodeBlock.class)
        .map(
            block ->
                new Block(
                    this,
                    block.getSourceSpans().get(0).getLineIndex() + 1,
                    block.getInfo(),
                    block.getLiteral()))
        .toList();
  }

  List<Block> blocks(String language) {
    return blocks().stream().filter(block -> block.language().equals(language)).toList();
  }

  List<String> links() {
    return Stream.concat(
            nodes(Link.class).map(Link::getDestination),
            nodes(Image.class).map(Image::getDestination))
        .toList();
  }

  List<Integer> headingLevels() {
    return nodes(Heading.class).map(Heading::getLevel).toList();
  }

  /** As GitHub makes them from the headings. */
  List<String> anchors() {
    return nodes(Heading.class)
        .map(TextContentRenderer.builder().build()::render)
        .map(title -> title.strip().toLowerCase(Locale.ROOT))
        .map(title -> title.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-'))
        .toList();
  }

  private <T> Stream<T> nodes(Class<T> type) {
    Parser parser = Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
    return below(parser.parse(text)).filter(type::isInstance).map(type::cast);
  }

  private static Stream<Node> below(Node parent) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext)
        .flatMap(child -> Stream.concat(Stream.of(child), below(child)));
  }

  @Override
  public String toString() {
    return ROOT.relativize(path).toString();
  }
}
