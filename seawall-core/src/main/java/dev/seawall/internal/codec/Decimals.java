package dev.seawall.internal.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.Predicate;

/** One text for each number, whatever its type, scale or sign of zero. */
final class Decimals {
  /** Beyond this an exponent is written, so that 1E+999999999 stays short. */
  private static final int MAX_PLAIN_SCALE = 40;

  private Decimals() {}

  static String ofInteger(BigInteger number) {
    return bounded(number).toString();
  }

  static String ofDecimal(BigDecimal number) {
    BigDecimal stripped;
    try {
      stripped = new BigDecimal(bounded(number.unscaledValue()), number.scale());
      stripped = stripped.stripTrailingZeros();
      // BigDecimal writes exponents that it cannot read on Java 17.
      Math.toIntExact(stripped.precision() - 1L - stripped.scale());
      Math.negateExact(stripped.scale());
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("The key's exponent is outside the range of an int.", e);
    }
    return Math.abs(stripped.scale()) <= MAX_PLAIN_SCALE
        ? stripped.toPlainString()
        : stripped.toString();
  }

  static String ofDouble(double number) {
    return shortest(number, text -> Double.parseDouble(text) == number);
  }

  static String ofFloat(float number) {
    return shortest(number, text -> Float.parseFloat(text) == number);
  }

  /** {@link Double#toString} will not do: its digits changed in Java 19. */
  private static String shortest(double number, Predicate<String> readsBack) {
    if (!Double.isFinite(number)) {
      return Double.toString(number);
    }
    var exact = new BigDecimal(number);
    for (int digits = 1; ; digits++) {
      String text = ofDecimal(exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)));
      if (readsBack.test(text)) {
        return text;
      }
    }
  }

  /** Checks the size before any step that is quadratic in it, and sheds a subclass's methods. */
  private static BigInteger bounded(BigInteger number) {
    if (number.bitLength() > 4 * KeyText.MAX_BYTES) {
      throw KeyText.tooLong();
    }
    return new BigInteger(number.toByteArray());
  }
}
