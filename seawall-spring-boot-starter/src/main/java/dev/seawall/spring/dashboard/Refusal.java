package dev.seawall.spring.dashboard;

import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/** A request that cannot be served. Boot's error page would leave the reason out. */
final class Refusal extends RuntimeException {
  final int status;
  final String reason;

  Refusal(String reason) {
    this(WebEndpointResponse.STATUS_BAD_REQUEST, reason);
  }

  Refusal(int status, String reason) {
    super(reason, null, false, false);
    this.status = status;
    this.reason = reason;
  }
}
