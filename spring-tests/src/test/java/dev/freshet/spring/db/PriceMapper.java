package dev.freshet.spring.db;

import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;

@Mapper
public interface PriceMapper {
  @Cacheable("price")
  @Select("select price from product where id = #{id}")
  int price(long id);

  @CacheEvict(cacheNames = "price", key = "#p0")
  @Update("update product set price = #{price} where id = #{id}")
  void setPrice(long id, int price);
}
