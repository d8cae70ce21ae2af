package dev.seawall;

import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;

import dev.seawall.testkit.RedisDeployment;
import dev.seawall.testkit.RedisServer;
import dev.seawall.testkit.TlsCertificate;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.Isolated;

/** Alone, since the trust store is a setting of the whole JVM. */
@Isolated
@Execution(SAME_THREAD)
class TlsTest extends SecretScene {
  private final TlsCertificate certificate = fleet.own(TlsCertificate.create());
  private RedisServer secure;

  @Override
  RedisDeployment redis() {
    return secure;
  }

  private String start(String... options) {
    secure = fleet.own(RedisServer.startWithTls(certificate, options));
    return secure.addUser("app", PASSWORD, "~*", "&*", "+@all");
  }

  @Test
  void aCertificateWorksOnlyOnceItIsTrusted() throws Exception {
    String uri = start();
    assertStartFails(uri, "certificate", "trust store");

    certificate.trustInThisJvm();

    assertWorks(uri);
  }

  @Test
  void aTrustedCertificateForAnotherHostIsRefused() {
    // The authority's own certificate is trusted, and names no host.
    Path authority = certificate.authorityFile();
    String uri =
        start(
            "--tls-cert-file",
            authority.toString(),
            "--tls-key-file",
            authority.resolveSibling("ca.key").toString());
    certificate.trustInThisJvm();

    assertStartFails(uri, "certificate", "No subject alternative names");
  }
}
