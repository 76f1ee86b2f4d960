/** Named steps for integrators' routes, where Camel has none. Their options are exchange variables. */
@NullMarked
package dev.wadi.camel.steps;

import org.jspecify.annotations.NullMarked;
