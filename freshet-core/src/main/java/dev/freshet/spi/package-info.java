/** What stores, database integrations and the simulator plug into. Applications need none of it. */
@NullMarked
package dev.freshet.spi;

import org.jspecify.annotations.NullMarked;
