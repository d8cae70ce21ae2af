package dev.seawall.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A new certificate authority, and a certificate from it for {@code 127.0.0.1} and {@code
 * localhost}, made with {@code openssl}. No JVM trusts it unless told to.
 */
public final class TlsCertificate implements AutoCloseable {
  private static final String STORE_PASSWORD = "testkit";

  private final Workspace workspace = new Workspace("tls");
  private final Map<String, Optional<String>> replacedProperties = new HashMap<>();

  private TlsCertificate() {}

  /** Creates the authority and the certificate. */
  public static TlsCertificate create() {
    TlsCertificate certificate = new TlsCertificate();
    certificate.issue();
    return certificate;
  }

  private void issue() {
    workspace.write(
        "openssl.cnf",
        """
        [req]
        distinguished_name = name
        [name]
        [authority]
        basicConstraints = critical, CA:true
        [server]
        subjectAltName = IP:127.0.0.1, DNS:localhost
        """);
    String newKey = "req -config openssl.cnf -newkey rsa:2048 -nodes ";
    openssl(newKey + "-x509 -extensions authority -subj /CN=testkit -keyout ca.key -out ca.crt");
    openssl(newKey + "-subj /CN=server -keyout server.key -out server.csr");
    openssl(
        "x509 -req -sha256 -in server.csr -CA ca.crt -CAkey ca.key -set_serial 1"
            + " -extfile openssl.cnf -extensions server -out server.crt");
    try (InputStream in = Files.newInputStream(authorityFile());
        OutputStream out = Files.newOutputStream(workspace.file("trust.p12"))) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setCertificateEntry(
          "ca", CertificateFactory.getInstance("X.509").generateCertificate(in));
      store.store(out, STORE_PASSWORD.toCharArray());
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Could not write the trust store", e);
    }
  }

  private void openssl(String arguments) {
    workspace.run(List.of(("openssl " + arguments).split(" ")));
  }

  /** Returns the authority's certificate, in PEM. */
  public Path authorityFile() {
    return workspace.file("ca.crt");
  }

  Path certificateFile() {
    return workspace.file("server.crt");
  }

  Path keyFile() {
    return workspace.file("server.key");
  }

  private Map<String, String> trustProperties() {
    return Map.of(
        "javax.net.ssl.trustStore",
        workspace.file("trust.p12").toString(),
        "javax.net.ssl.trustStorePassword",
        STORE_PASSWORD);
  }

  /** Returns the options that make a new JVM trust the authority. */
  public List<String> jvmOptions() {
    return trustProperties().entrySet().stream()
        .map(property -> "-D" + property.getKey() + "=" + property.getValue())
        .toList();
  }

  /** Makes TLS clients that this JVM creates from now until {@link #close} trust the authority. */
  public void trustInThisJvm() {
    trustProperties()
        .forEach(
            (name, value) ->
                replacedProperties.putIfAbsent(
                    name, Optional.ofNullable(System.setProperty(name, value))));
  }

  @Override
  public void close() {
    replacedProperties.forEach(
        (name, old) ->
            old.ifPresentOrElse(
                value -> System.setProperty(name, value), () -> System.clearProperty(name)));
    workspace.close();
  }
}
