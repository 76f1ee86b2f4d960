/** The spans of the gateway and of the client, on the OpenTelemetry API alone. */
@NullMarked
package dev.wadi.trace;

import org.jspecify.annotations.NullMarked;
