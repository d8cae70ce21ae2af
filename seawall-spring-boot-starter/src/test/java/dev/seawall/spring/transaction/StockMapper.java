package dev.seawall.spring.transaction;

import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

@Mapper
interface StockMapper {
  String SELECT = "SELECT amount FROM stock WHERE id = ";
  String UPDATE = "UPDATE stock SET amount = amount + 1 WHERE id = ";

  @Select(SELECT + "#{id}")
  Long amount(long id);

  @Update(UPDATE + "#{id}")
  void raise(long id);
}
