package dev.seawall.internal.codec;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.seawall.TypeToken;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RefusalTest {
  private static final String SECRET = "hunter2";

  record Box<T>(T content) {}

  interface Animal {}

  record Endless<T>(Endless<List<T>> next) {}

  static final class Rows extends ArrayList<String> {}

  static final class Failure extends Exception {}

  final class Inner {
    Object outer() {
      return RefusalTest.this;
    }
  }

  static class Base {}

  static final class Derived extends Base {}

  static final class Session {
    transient String token = SECRET;
  }

  record Node(List<Node> next) {}

  record Salted(String text) {
    Salted {
      text = text + "!";
    }
  }

  record Masked(int id, String card) {
    @Override
    public String card() {
      return "****";
    }
  }

  static Stream<Arguments> typeThatCanNeverRoundTripIsRefusedAtOnce() {
    return Stream.of(
        arguments(new TypeToken<Box<InputStream>>() {}.type(), "Box.content, java.io.InputStream"),
        arguments(new TypeToken<Box<List<AtomicLong>>>() {}.type(), "Box.content, java.util.conc"),
        arguments(new TypeToken<Box<Supplier<Long>>>() {}.type(), "not a supported JDK type"),
        arguments(new TypeToken<Box<Animal>>() {}.type(), "list its subclasses in allowTypes"),
        arguments(Endless.class, "nest without end"),
        arguments(Rows.class, "not a JDK collection"),
        arguments(Failure.class, "inherits state from java.lang.Throwable"),
        arguments(Inner.class, "Make it a static class"));
  }

  @ParameterizedTest
  @MethodSource
  void typeThatCanNeverRoundTripIsRefusedAtOnce(Type type, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ValueCodec.of(type, Set.of()))
        .withMessageContaining(message);
  }

  static Stream<Arguments> valueThatWouldNotComeBackEqualIsRefused() {
    Supplier<String> lambda = () -> SECRET;
    Object proxy =
        Proxy.newProxyInstance(
            Animal.class.getClassLoader(),
            new Class<?>[] {Animal.class},
            (self, method, args) -> "");
    Comparator<String> byLength = Comparator.comparing(String::length);
    var loop = new Node(new ArrayList<>());
    loop.next().add(loop);
    Object doubling = List.of();
    for (int i = 0; i < 60; i++) {
      doubling = List.of(doubling, doubling);
    }
    return Stream.of(
        inBox(lambda, "Box.content", "a lambda, proxy or anonymous class"),
        inBox(proxy, "Box.content", "a lambda, proxy or anonymous class"),
        inBox(List.of(new Derived()), "Box.content", "List it in allowTypes"),
        inBox(new Rows(), "Box.content", "not a JDK collection"),
        inBox(new AtomicLong(), "Box.content", "not a supported JDK type"),
        inBox(new TreeSet<>(byLength), "Box.content", "comparator"),
        inBox(
            Collections.unmodifiableSortedMap(new TreeMap<>(byLength)),
            "Box.content",
            "comparator"),
        inBox(new PriorityQueue<>(List.of(SECRET)), "Box.content", "cannot be rebuilt"),
        inBox(new IdentityHashMap<>(), "Box.content", "cannot be rebuilt"),
        inBox(doubling, "Box.content", "objects, counting a shared one each time"),
        inBox(Map.of(1, new Session()), "Session.token", "transient"),
        inBox(loop, "Node.next", "cycle of records and collections"),
        inBox(new Salted(SECRET), "Salted.text", "would come back changed"),
        inBox(new Masked(1, SECRET), "Masked.card", "would come back changed"),
        arguments(
            new TypeToken<Box<List<Long>>>() {}.type(),
            new Box<>(List.of(SECRET)),
            "Box.content",
            "java.lang.String where java.lang.Long is declared"));
  }

  /** Named, since JUnit would otherwise print the value, and some have no end. */
  private static Arguments inBox(Object content, String field, String reason) {
    return arguments(Box.class, Named.of("box", new Box<>(content)), field, reason);
  }

  @ParameterizedTest(name = "{index} {2}: {3}")
  @MethodSource
  void valueThatWouldNotComeBackEqualIsRefused(
      Type type, Object value, String field, String reason) {
    ValueCodec<Object> codec =
        ValueCodec.of(
            type, Set.of(Base.class, Session.class, Node.class, Salted.class, Masked.class));
    assertThatExceptionOfType(UnencodableException.class)
        .isThrownBy(() -> codec.encode(value))
        .withMessageContainingAll(field, reason)
        .withMessageNotContaining(SECRET);
  }
}
