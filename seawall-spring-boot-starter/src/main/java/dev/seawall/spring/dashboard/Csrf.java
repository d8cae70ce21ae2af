package dev.seawall.spring.dashboard;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.security.web.csrf.CsrfToken;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * The header that Spring Security wants on a write; both parts are null if it wants none. Its
 * classes are only touched once it has left a token, as an application need not have them.
 */
record Csrf(@Nullable String header, @Nullable String token) implements OperationResponseBody {
  private static final Csrf NONE = new Csrf(null, null);
  private static final Duration SESSION_STORE_WAIT = Duration.ofSeconds(30);

  static Csrf ofServlet(Function<String, @Nullable Object> attributes) {
    Object found = attributes.apply("org.springframework.security.web.csrf.CsrfToken");
    if (found == null) {
      return NONE;
    }
    var token = (CsrfToken) found;
    return new Csrf(token.getHeaderName(), token.getToken());
  }

  static Csrf ofReactive(Function<String, @Nullable Object> attributes, ContextView context) {
    Object found = attributes.apply("org.springframework.security.web.server.csrf.CsrfToken");
    if (found == null) {
      return NONE;
    }
    var token =
        (org.springframework.security.web.server.csrf.CsrfToken)
            requireNonNull(((Mono<?>) found).contextWrite(context).block(SESSION_STORE_WAIT));
    return new Csrf(token.getHeaderName(), token.getToken());
  }
}
