package io.lazaret.replay;

import io.lazaret.store.StoreConfiguration;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Replays repairs and confirms them, keeps the archive, and carries out schema changes and erasures. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
@Import(StoreConfiguration.class)
public class ReplayConfiguration {}
