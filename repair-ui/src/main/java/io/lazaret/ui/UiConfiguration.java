package io.lazaret.ui;

import io.lazaret.control.ControlConfiguration;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The web pages. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
@Import(ControlConfiguration.class)
public class UiConfiguration {}
