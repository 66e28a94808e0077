package io.lazaret.standalone.run;

import io.lazaret.control.ControlConfiguration;
import io.lazaret.control.monitor.Monitor;
import io.lazaret.sink.iceberg.Lakes;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** What every process has, whichever services it runs. Its defaults are in {@code defaults.yaml}. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({ControlConfiguration.class, Lakes.class})
class LazaretApplication {
    @Bean
    PipelineHealth pipeline(Monitor monitor) {
        return new PipelineHealth(monitor);
    }
}
