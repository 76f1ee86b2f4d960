/** Subscriptions over plain WebSockets. */
@NullMarked
package dev.wadi.web.websocket;

import org.jspecify.annotations.NullMarked;
