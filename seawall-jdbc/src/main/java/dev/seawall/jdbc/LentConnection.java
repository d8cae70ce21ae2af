package dev.seawall.jdbc;

import dev.seawall.spi.Transaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's connection, as its body gets it. Rollbacks are reported, closing is left to the
 * transaction, and a commit is refused, since it would come before the marks and the outbox's rows.
 */
record LentConnection(Connection real, Transaction transaction) implements InvocationHandler {
  static Connection of(Connection real, Transaction transaction) {
    return (Connection)
        Proxy.newProxyInstance(
            LentConnection.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            new LentConnection(real, transaction));
  }

  // The wrapper only carried the cause; and a proxy is equal to itself alone.
  @SuppressWarnings({"UnusedException", "ReferenceEquality"})
  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.equals("close")) {
      return null;
    }
    if (name.equals("equals")) {
      return proxy == arguments[0];
    }
    if (name.equals("commit") || (name.equals("setAutoCommit") && (Boolean) arguments[0])) {
      throw new SQLException(
          "%s() is refused inside JdbcTransactions, which commits when the work returns"
              .formatted(name));
    }
    if (name.equals("rollback")) {
      transaction.savepointRolledBack();
    }
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
