package dev.seawall.demo.page;

import static java.util.Objects.requireNonNull;

import dev.seawall.demo.drill.Drill;
import dev.seawall.demo.drill.Drills;
import dev.seawall.demo.drill.Scale;
import dev.seawall.demo.stage.Stage;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The state of each drill, and the order in which those that were asked for will run. */
@RestController
final class Board {
  record View(String setting, double seconds, List<Card> drills) {}

  private final String setting;
  private final Scale scale;
  private final Map<Drill, Card> cards = new EnumMap<>(Drill.class);

  /** Holds each drill once at most. */
  private final Queue<Drill> waiting = new ArrayDeque<>();

  Board(Stage stage, Scale scale) {
    this.scale = scale;
    setting = Drills.describe(stage, scale);
    for (Drill drill : Drill.values()) {
      cards.put(
          drill,
          Drills.whyNot(stage, drill)
              .map(why -> Card.of(drill, Card.State.LEFT_OUT, "Left out: " + why + "."))
              .orElse(Card.of(drill, Card.State.IDLE, "")));
    }
  }

  @GetMapping("/drills")
  synchronized View view() {
    return new View(setting, scale.length().toMillis() / 1e3, List.copyOf(cards.values()));
  }

  /** Asking for a drill that waits or runs changes nothing. */
  @PostMapping("/drills/{id}")
  synchronized ResponseEntity<String> ask(@PathVariable String id) {
    Drill drill = Drill.named(id).orElse(null);
    if (drill == null) {
      return ResponseEntity.status(HttpStatus.NOT_FOUND).body("There is no such drill.");
    }
    Card card = requireNonNull(cards.get(drill));
    if (card.state() == Card.State.LEFT_OUT) {
      return ResponseEntity.status(HttpStatus.CONFLICT).body(card.remark());
    }
    if (card.state() != Card.State.WAITING && card.state() != Card.State.RUNNING) {
      cards.put(drill, Card.of(drill, Card.State.WAITING, ""));
      waiting.add(drill);
    }
    return ResponseEntity.accepted().build();
  }

  /** Returns null if none waits. */
  synchronized @Nullable Drill next() {
    return waiting.poll();
  }

  synchronized void change(Drill drill, Function<Card, Card> change) {
    cards.put(drill, change.apply(requireNonNull(cards.get(drill))));
  }
}
