package dev.seawall.internal.codec;

import org.apache.fory.reflect.ObjectInstantiator;
import org.objenesis.ObjenesisStd;

/**
 * Makes objects without running a constructor. Fory's own choice runs the default one, and then
 * leaves what an initializer put in a field that was null.
 */
final class BlankInstantiator<T> extends ObjectInstantiator<T> {
  private final org.objenesis.instantiator.ObjectInstantiator<T> blanks;

  BlankInstantiator(Class<T> type) {
    super(type);
    blanks = new ObjenesisStd(false).getInstantiatorOf(type);
  }

  @Override
  public T newInstance() {
    return blanks.newInstance();
  }

  @Override
  public T newInstanceWithArguments(Object... arguments) {
    throw new UnsupportedOperationException("Only a record is made from arguments.");
  }
}
