/** For applications' own tests. Start at {@link dev.freshet.testkit.FreshetExtension}. */
@NullMarked
package dev.freshet.testkit;

import org.jspecify.annotations.NullMarked;
