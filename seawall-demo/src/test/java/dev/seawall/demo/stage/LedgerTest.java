package dev.seawall.demo.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.seawall.demo.shop.Product;
import dev.seawall.demo.stage.Ledger.Missed;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private final Ledger ledger = new Ledger();

  @Test
  void aReadThatMissesAReturnedSaleIsStale() {
    ledger.sell(7, id -> {});

    assertThat(ledger.check(7, () -> sold(0))).isEqualTo(Missed.CONFIRMED);
    assertThat(ledger.check(7, () -> sold(1))).isEqualTo(Missed.NONE);
  }

  @Test
  void aReadMayMissASaleThatOverlapsIt() {
    ledger.sell(7, id -> assertThat(ledger.check(7, () -> sold(0))).isEqualTo(Missed.NONE));

    assertThat(
            ledger.check(
                7,
                () -> {
                  ledger.sell(7, id -> {});
                  return sold(1);
                }))
        .isEqualTo(Missed.NONE);
  }

  @Test
  void anOutageExcusesOnlyItsOwnSalesAndOnlyWhileItLasts() {
    ledger.sell(7, id -> {});
    ledger.beginOutage();
    ledger.sell(7, id -> {});

    assertThat(ledger.check(7, () -> sold(1))).isEqualTo(Missed.UNCONFIRMED);
    assertThat(ledger.check(7, () -> sold(0))).isEqualTo(Missed.CONFIRMED);
    ledger.endOutage();
    assertThat(ledger.check(7, () -> sold(1))).isEqualTo(Missed.CONFIRMED);
  }

  @Test
  void aMissingOrAnotherProductIsAnError() {
    assertThatThrownBy(() -> ledger.check(7, Optional::empty)).hasMessageContaining("missing");
    assertThatThrownBy(() -> ledger.check(8, () -> sold(0))).hasMessageContaining("missing");
  }

  private static Optional<Product> sold(long count) {
    return Optional.of(new Product(7, "Lantern", count));
  }
}
