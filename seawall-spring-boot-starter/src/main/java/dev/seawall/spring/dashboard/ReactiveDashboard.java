package dev.seawall.spring.dashboard;

import dev.seawall.Seawall;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.context.ApplicationContext;
import org.springframework.lang.Nullable;
import org.springframework.web.filter.reactive.ServerWebExchangeContextFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The endpoint on WebFlux. */
@WebEndpoint(id = Dashboard.ID, defaultAccess = Access.READ_ONLY)
final class ReactiveDashboard extends Dashboard {
  ReactiveDashboard(Seawall seawall, ApplicationContext context) {
    super(seawall, context);
  }

  /** Gives the page its link in Actuator's index. */
  @ReadOperation(produces = HTML)
  public Mono<WebEndpointResponse<Object>> page() {
    return read(new String[0], null, null);
  }

  @ReadOperation(produces = {HTML, JSON})
  public Mono<WebEndpointResponse<Object>> read(
      @Selector(match = Selector.Match.ALL_REMAINING) String[] path,
      @Nullable String cache,
      @Nullable String key) {
    return Mono.deferContextual(
            context -> {
              ServerWebExchange exchange =
                  ServerWebExchangeContextFilter.getExchange(context).orElseThrow();
              return Mono.just(
                  answer(
                      path,
                      cache,
                      key,
                      exchange.getResponse().getHeaders()::set,
                      () -> Csrf.ofReactive(exchange::getAttribute, context)));
            })
        .subscribeOn(Schedulers.boundedElastic());
  }
}
