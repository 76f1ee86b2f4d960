/** The engine behind platform-http. */
@NullMarked
package dev.wadi.camel.http;

import org.jspecify.annotations.NullMarked;
