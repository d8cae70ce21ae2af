package dev.seawall.spring.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.seawall.testkit.Browser;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;

/** The dashboard in a browser. Each step waits for the page, as a person would. */
final class Screen implements AutoCloseable {
  final Browser browser = Browser.start();

  static ConditionFactory soon() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .atMost(Duration.ofSeconds(60));
  }

  /** Forgets the errors of the page before. */
  void open(String url) {
    browser.driver().get("about:blank");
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

  @Override
  public void close() {
    browser.close();
  }
}
