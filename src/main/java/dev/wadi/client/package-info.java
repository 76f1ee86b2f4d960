/** The Java client for services: one API, over the gateway or straight to NATS. */
@NullMarked
package dev.wadi.client;

import org.jspecify.annotations.NullMarked;
