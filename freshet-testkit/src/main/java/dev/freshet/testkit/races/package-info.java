/**
 * Finds the worst that a cache policy can do, by running it in every order of a small race. Write a
 * {@link dev.freshet.testkit.races.Policy} and hand it to an {@link
 * dev.freshet.testkit.races.Explorer}. Nothing here needs JUnit.
 */
@NullMarked
package dev.freshet.testkit.races;

import org.jspecify.annotations.NullMarked;
