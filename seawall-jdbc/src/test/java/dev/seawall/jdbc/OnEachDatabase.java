package dev.seawall.jdbc;

import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a class's tests on every database, each with a shop of its own. */
@ParameterizedClass
@EnumSource(Database.class)
@Execution(ExecutionMode.CONCURRENT)
abstract class OnEachDatabase {
  @Parameter Database database;
  Shop shop;

  @BeforeEach
  void openShop() throws SQLException {
    shop = new Shop(database);
  }

  @AfterEach
  void closeShop() throws Exception {
    shop.close();
  }
}
