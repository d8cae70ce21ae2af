package dev.seawall.spring.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.stream.Stream;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.MimeType;

/**
 * The page, as one document with its styles and scripts. It names no URL, so it works under any
 * base path and behind any proxy, and its policy admits those exact scripts and no others.
 */
final class Page {
  private final byte[] html;
  private final String policy;

  Page() {
    String style = read("uplot/uPlot.min.css", "theme.css", "layout.css");
    String library = "/*\n" + read("uplot/LICENSE") + "*/\n" + read("uplot/uPlot.iife.min.js");
    String script =
        read(
            "text.js",
            "api.js",
            "history.js",
            "charts.js",
            "node.js",
            "cache.js",
            "explain.js",
            "actions.js",
            "main.js");
    String assets =
        "<style>%s</style><script>%s</script><script type=\"module\">%s</script>"
            .formatted(style, library, script);
    html = read("index.html").replace("<!-- assets -->", assets).getBytes(UTF_8);
    policy =
        "default-src 'none'; style-src %s; script-src %s %s; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
            .formatted(hash(style), hash(library), hash(script));
  }

  WebEndpointResponse<Object> response() {
    return new WebEndpointResponse<>(html, new MimeType("text", "html", UTF_8));
  }

  /** The Content-Security-Policy. */
  String policy() {
    return policy;
  }

  /** A browser hashes a script with its line ends normalized. */
  private static String read(String... names) {
    return Stream.of(names).map(Page::resource).collect(joining("\n")).replace("\r\n", "\n");
  }

  private static String resource(String name) {
    try {
      return new ClassPathResource(name, Page.class).getContentAsString(UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String hash(String source) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
