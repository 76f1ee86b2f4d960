/** From a token to a caller. */
@NullMarked
package dev.wadi.auth;

import org.jspecify.annotations.NullMarked;
