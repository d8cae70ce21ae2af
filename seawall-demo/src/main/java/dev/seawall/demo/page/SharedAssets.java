package dev.seawall.demo.page;

import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Gives the drill page the dashboard's theme and chart library, from the starter's jar. */
final class SharedAssets implements WebMvcConfigurer {
  private static final String DASHBOARD = "classpath:/dev/seawall/spring/dashboard/";

  @Override
  public void addResourceHandlers(ResourceHandlerRegistry registry) {
    registry.addResourceHandler("/theme.css").addResourceLocations(DASHBOARD);
    registry.addResourceHandler("/uplot/*").addResourceLocations(DASHBOARD + "uplot/");
  }
}
