package dev.seawall.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrowserTest {
  @Test
  void showsAPageAsAPhoneInTheDarkAndReportsItsErrors(@TempDir Path directory) {
    try (Browser browser = Browser.start().size(360, 640).dark(true)) {
      browser.driver().get("data:text/html,<script>throw new Error('planted')</script>");

      String seen = "return innerWidth + ' ' + matchMedia('(prefers-color-scheme: dark)').matches";
      assertThat(browser.driver().executeScript(seen)).isEqualTo("360 true");
      assertThat(browser.errors()).singleElement().asString().contains("planted");
      browser.screenshot(directory.resolve("new/page.png"));
      assertThat(directory.resolve("new/page.png")).isNotEmptyFile();
    }
  }
}
