/** Subscriptions as server-sent events. */
@NullMarked
package dev.wadi.web.sse;

import org.jspecify.annotations.NullMarked;
