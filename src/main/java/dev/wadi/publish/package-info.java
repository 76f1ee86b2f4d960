/** From a request to the events that it carries, and from their receipts to the answer. */
@NullMarked
package dev.wadi.publish;

import org.jspecify.annotations.NullMarked;
