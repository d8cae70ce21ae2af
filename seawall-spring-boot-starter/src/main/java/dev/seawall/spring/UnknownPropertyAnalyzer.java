package dev.seawall.spring;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Reports a misspelt property by its name alone. Boot's own report has the value too, and that of
 * {@code seawall.redis-uri} holds a password.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class UnknownPropertyAnalyzer
    extends AbstractFailureAnalyzer<UnboundConfigurationPropertiesException> {
  @Override
  protected @Nullable FailureAnalysis analyze(
      Throwable failure, UnboundConfigurationPropertiesException cause) {
    List<String> names =
        cause.getUnboundProperties().stream()
            .map(property -> property.getName().toString())
            .filter(name -> name.startsWith("seawall."))
            .toList();
    return names.isEmpty()
        ? null
        : new FailureAnalysis(
            "Seawall has no such property: " + String.join(", ", names),
            "Correct its spelling, or remove it.",
            cause);
  }
}
