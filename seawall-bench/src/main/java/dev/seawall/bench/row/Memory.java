package dev.seawall.bench.row;

import static dev.seawall.bench.trial.Trial.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.seawall.bench.contender.Product;
import dev.seawall.bench.trial.Figure;
import dev.seawall.bench.trial.Heap;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import dev.seawall.testkit.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/**
 * What an entry takes on the heap beyond Caffeine's, and in Redis beyond a plain string's. Each
 * count is well past a power of two, so that Redis has finished growing its tables.
 */
final class Memory implements Trial {
  private final RedisServer redis;
  private final int few;
  private final List<Figure> figures = new ArrayList<>();

  Memory(Stage stage) {
    redis = stage.redis();
    few = stage.effort().scaled(100_000);
  }

  @Override
  public List<Figure> round() {
    figures.clear();
    // Loads the classes, so that they are not counted as entries.
    products(few / 10, Long.class, id -> id, id -> id).inSeawall(redis);
    tenfold(Long.class, id -> id, id -> id);
    tenfold(String.class, id -> "sku-" + id, sku -> Long.parseLong(sku.substring(4)));
    // The allocator rounds up, by as much as a quarter, so at any one size the header may cost
    // nothing or many times its length. Only the even spread gives its true cost.
    for (int size : List.of(50, 200, 2_000)) {
      inRedis("text of %,d B".formatted(size), texts(few * 3 / 10, size, size));
    }
    inRedis("text of every length up to 2,000 B", texts(few, 1, 2_000));
    return List.copyOf(figures);
  }

  private <K> void tenfold(Class<K> keyType, LongFunction<K> key, ToLongFunction<K> id) {
    List<Population.Weight> weights = new ArrayList<>();
    for (int count : List.of(few, 10 * few)) {
      Population<K, Product> products = products(count, keyType, key, id);
      String name = "%,d `%s` keys".formatted(count, keyType.getSimpleName());
      Population.Weight weight = inRedis(name, products);
      onHeap(name, count, weight.heap(), products.inCaffeine());
      weights.add(weight);
    }
    Population.Weight small = weights.get(0);
    Population.Weight large = weights.get(1);
    String name = "ten times the `%s` keys, times the ".formatted(keyType.getSimpleName());
    figures.add(Figure.lower(name + "heap", (double) large.heap().bytes() / small.heap().bytes()));
    figures.add(
        Figure.lower(name + "memory in Redis", (double) large.redisBytes() / small.redisBytes()));
  }

  private void onHeap(String name, int count, Heap seawall, Heap caffeine) {
    check(seawall.bytes() > (long) count * Product.BYTES, "the values were not on the heap");
    Heap extra = seawall.minus(caffeine);
    System.err.printf("%s, bytes an entry beyond Caffeine: %s%n", name, extra.largest(count, 1));
    figures.add(Figure.context(name + ": Caffeine, B an entry", (double) caffeine.bytes() / count));
    figures.add(Figure.lower(name + ": heap beyond that, B", (double) extra.bytes() / count));
  }

  private Population.Weight inRedis(String name, Population<?, ?> entries) {
    Population.Weight weight = entries.inSeawall(redis);
    double plain = (double) entries.inPlainRedis(redis) / entries.count();
    double seawall = (double) weight.redisBytes() / entries.count();
    figures.add(Figure.context(name + ": `SET EX`, B an entry", plain));
    figures.add(Figure.lower(name + ": Redis beyond that, B", seawall - plain));
    return weight;
  }

  private static <K> Population<K, Product> products(
      int count, Class<K> keyType, LongFunction<K> key, ToLongFunction<K> id) {
    return new Population<>(
        count,
        keyType,
        key,
        Product.class,
        each -> Product.of(id.applyAsLong(each), 1),
        Product::toBytes);
  }

  private static Population<Long, String> texts(int count, int shortest, int longest) {
    return new Population<>(
        count,
        Long.class,
        id -> id,
        String.class,
        id -> "x".repeat(shortest + (int) (id % (longest - shortest + 1))),
        text -> text.getBytes(UTF_8));
  }
}
