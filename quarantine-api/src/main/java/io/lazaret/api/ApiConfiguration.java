package io.lazaret.api;

import io.lazaret.control.ControlConfiguration;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The REST API under {@code /api/v1}. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
@Import(ControlConfiguration.class)
public class ApiConfiguration {}
