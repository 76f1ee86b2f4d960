/** The HTTP servers, and what the wire protocols share. */
@NullMarked
package dev.wadi.web;

import org.jspecify.annotations.NullMarked;
