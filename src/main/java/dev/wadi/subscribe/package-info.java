/** Subscriptions as cursors in the log. Knows no wire protocol. */
@NullMarked
package dev.wadi.subscribe;

import org.jspecify.annotations.NullMarked;
