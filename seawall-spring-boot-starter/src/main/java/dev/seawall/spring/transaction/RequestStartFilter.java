package dev.seawall.spring.transaction;

import dev.seawall.spring.transaction.PersistenceContexts.Holding;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.Collection;
import org.springframework.core.Ordered;

/**
 * Notes when a request starts, as nothing in its persistence context is older. Boot applies it to
 * the first dispatch alone, so a context that an asynchronous dispatch resumes has no known age.
 */
final class RequestStartFilter implements Filter, Ordered {
  private final Collection<NodeTransactions> nodes;

  RequestStartFilter(Collection<NodeTransactions> nodes) {
    this.nodes = nodes;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (PersistenceContexts.holding() != Holding.ENTITIES) {
      nodes.forEach(NodeTransactions::requestStarted);
    }
    try {
      chain.doFilter(request, response);
    } finally {
      nodes.forEach(NodeTransactions::requestEnded);
    }
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }
}
