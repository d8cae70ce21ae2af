package dev.seawall.spring.dashboard;

import static java.util.Objects.requireNonNull;

import dev.seawall.Seawall;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.context.ApplicationContext;
import org.springframework.lang.Nullable;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** The endpoint on Spring MVC. */
@WebEndpoint(id = Dashboard.ID, defaultAccess = Access.READ_ONLY)
final class ServletDashboard extends Dashboard {
  ServletDashboard(Seawall seawall, ApplicationContext context) {
    super(seawall, context);
  }

  /** Gives the page its link in Actuator's index. */
  @ReadOperation(produces = HTML)
  public WebEndpointResponse<Object> page() {
    return read(new String[0], null, null);
  }

  @ReadOperation(produces = {HTML, JSON})
  public WebEndpointResponse<Object> read(
      @Selector(match = Selector.Match.ALL_REMAINING) String[] path,
      @Nullable String cache,
      @Nullable String key) {
    var exchange = (ServletRequestAttributes) RequestContextHolder.currentRequestAttributes();
    return answer(
        path,
        cache,
        key,
        requireNonNull(exchange.getResponse())::setHeader,
        () -> Csrf.ofServlet(exchange.getRequest()::getAttribute));
  }
}
