package dev.seawall.spring.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.seawall.testkit.Browser;
import java.time.Duration;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;

/** The dashboard in a browser. Each step waits for the page, as a person would. */
final class Screen {
  /** The test kit ends its browser when the JVM exits. */
  static final Screen SHARED = new Screen();

  /** Most steps wait for the page's next poll, which this brings on four times as soon. */
  private static final String HURRY =
      "{ const wait = setTimeout; setTimeout = (task, ms) => wait(task, ms === 1000 ? 250 : ms); }";

  final Browser browser =
      Browser.start().devTools("Page.addScriptToEvaluateOnNewDocument", Map.of("source", HURRY));

  private Screen() {}

  static ConditionFactory soon() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .atMost(Duration.ofSeconds(60));
  }

  /** A page that stays open goes on polling a port that another server may take. */
  void leave() {
    browser.driver().get("about:blank");
  }

  /** Forgets the errors of the page before. */
  void open(String url) {
    leave();
    browser.errors();
    browser.driver().get(url);
  }

  WebElement find(String selector) {
    return browser.driver().findElement(By.cssSelector(selector));
  }

  void sees(String selector, String... texts) {
    soon().untilAsserted(() -> assertThat(find(selector).getText()).contains(texts));
  }

  void click(String selector) {
    soon().untilAsserted(() -> find(selector).click());
  }

  void type(String selector, String text) {
    soon().untilAsserted(() -> find(selector).clear());
    find(selector).sendKeys(text);
  }

  void explain(String key) {
    type("#key", key);
    click("#explain-form button");
  }

  Object evaluate(String expression) {
    return browser.driver().executeScript("return " + expression);
  }
}
