package dev.seawall.spring.internal.values;

import jakarta.persistence.CascadeType;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.SortNatural;
import org.hibernate.cfg.Configuration;

/** Entities as applications write them: lazy, and pointing back at each other. */
final class Shop {
  private Shop() {}

  @Entity(name = "Buyer")
  static class Buyer {
    @Id long id = 1;
    String name = "hunter2";
  }

  @Entity(name = "Member")
  static class Member extends Buyer {
    int points = 5;
  }

  @Entity(name = "Basket")
  static class Basket {
    @Id long id = 1;

    @SuppressWarnings("JavaUtilDate") // Hibernate hands it back as a Timestamp.
    Date opened = new Date(1_000);

    @ManyToOne(fetch = FetchType.LAZY, cascade = CascadeType.ALL)
    Buyer buyer = new Member();

    @OneToMany(mappedBy = "basket", cascade = CascadeType.ALL)
    Set<Line> lines = new HashSet<>();

    @ElementCollection List<String> notes = new ArrayList<>(List.of("gift"));
    @ElementCollection Map<String, Integer> coupons = new HashMap<>(Map.of("spring", 10));
    @ElementCollection @SortNatural SortedSet<String> labels = new TreeSet<>(Set.of("b", "a"));
  }

  @Entity(name = "Line")
  static class Line {
    @Id String sku;

    @ManyToOne(fetch = FetchType.LAZY)
    Basket basket;

    @Override
    public boolean equals(Object other) {
      return other instanceof Line line && sku.equals(line.sku);
    }

    @Override
    public int hashCode() {
      return sku.hashCode();
    }
  }

  /** A database with basket 1, which has the lines "tea" and "jam". */
  static SessionFactory open() {
    var configuration =
        new Configuration()
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:shop-values")
            .setProperty("hibernate.hbm2ddl.auto", "create-drop")
            .setProperty("hibernate.generate_statistics", "true");
    List.of(Buyer.class, Member.class, Basket.class, Line.class)
        .forEach(configuration::addAnnotatedClass);
    SessionFactory factory = configuration.buildSessionFactory();
    var basket = new Basket();
    for (String sku : List.of("tea", "jam")) {
      var line = new Line();
      line.sku = sku;
      line.basket = basket;
      basket.lines.add(line);
    }
    factory.inTransaction(session -> session.persist(basket));
    return factory;
  }
}
