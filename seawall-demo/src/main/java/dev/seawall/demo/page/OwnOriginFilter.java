package dev.seawall.demo.page;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Loopback keeps other machines out. This keeps out other sites that the user's browser has open.
 */
final class OwnOriginFilter extends OncePerRequestFilter {
  /** Any other name that leads here is one that its owner has pointed at 127.0.0.1. */
  private static final Set<String> HOSTS = Set.of("127.0.0.1", "localhost");

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    // Browsers send it with all but GET and HEAD, which change nothing.
    String origin = request.getHeader("Origin");
    if (HOSTS.contains(request.getServerName().toLowerCase(Locale.ROOT))
        && (origin == null || origin.equals("http://" + request.getHeader("Host")))) {
      // In another site's frame, a click could be made to land on a button.
      response.setHeader("X-Frame-Options", "DENY");
      chain.doFilter(request, response);
    } else {
      response.setStatus(HttpServletResponse.SC_FORBIDDEN);
      response.setContentType("text/plain");
      response
          .getWriter()
          .println("The demo answers only its own page, at 127.0.0.1 or localhost.");
    }
  }
}
