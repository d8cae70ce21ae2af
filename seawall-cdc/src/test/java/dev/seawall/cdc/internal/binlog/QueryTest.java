package dev.seawall.cdc.internal.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          BEGIN                                     | INSIDE_TRANSACTION
          ROLLBACK TO `s`                           | INSIDE_TRANSACTION
          XA COMMIT X'61',X'',1                     | XA_COMMIT
          create user product                       | HARMLESS
          /* app=shop */ /* b */ truncate product   | DDL
          /*!40000 ALTER TABLE product DISABLE KEYS | DDL
          /*!50000 DELETE FROM t */ /* create */    | WRITE
          /* grant */ UPDATE t SET a = 1            | WRITE
          SELECT `shop`.`reprice`()                 | WRITE
          INSERT INTO mysql.rds_heartbeat2(id)      | HARMLESS
          SET STATEMENT a=1 FOR DROP TABLE t        | DDL
          SET STATEMENT a=1 FOR DELETE FROM t       | WRITE
          ANALYZE TABLE t                           | HARMLESS
          ANALYZE UPDATE t SET a = 1                | WRITE
          created_by_a_later_version                | WRITE
          """)
  void aStatementIsAWriteUnlessItsFirstWordsSayOtherwise(String sql, Query.Kind kind) {
    assertThat(new Query(sql).kind()).isEqualTo(kind);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DROP TABLE `shop`.`PRODUCT`                         | true
          ALTER TABLE t EXCHANGE PARTITION p WITH TABLE product | true
          DROP DATABASE shop                                  | true
          ALTER TABLE t DROP FOREIGN KEY f                    | true
          ALTER TABLE shop.line ADD product_id INT            | false
          DROP TABLE old_product                              | false
          """)
  void ddlConcernsTheTablesThatItMayChange(String sql, boolean concerns) {
    assertThat(new Query(sql).mayConcern("shop.product")).isEqualTo(concerns);
  }
}
