/** How to reach Redis, for whichever part uses it. */
@NullMarked
package dev.wadi.redis;

import org.jspecify.annotations.NullMarked;
