/** A shop on Spring Boot and JPA, with Freshet behind its cache annotations. */
@NullMarked
package dev.freshet.shop;

import org.jspecify.annotations.NullMarked;
