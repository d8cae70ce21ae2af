package dev.seawall.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.io.support.SpringFactoriesLoader;
import org.springframework.core.io.support.SpringFactoriesLoader.FailureHandler;

class UnknownPropertyAnalyzerTest {
  /** As Boot finds it: the first analyzer that has something to say. */
  private static FailureAnalysis reportOf(Throwable failure) {
    FailureHandler needsAContext = (type, name, cause) -> {};
    return SpringFactoriesLoader.forDefaultResourceLocation()
        .load(FailureAnalyzer.class, needsAContext)
        .stream()
        .map(analyzer -> analyzer.analyze(failure))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void misspeltPropertyIsReportedWithoutItsValue() {
    Applications.singleNode()
        .withPropertyValues("seawall.redis-uri=redis://:secret@cache.example")
        .run(
            context ->
                assertThat(reportOf(context.getStartupFailure()).getDescription())
                    .contains("seawall.redis-uri")
                    .doesNotContain("secret"));
  }
}
