/** What the cache has to know of Spring's transactions, JPA and Spring Data. */
@NullMarked
package dev.freshet.spring.internal.persistence;

import org.jspecify.annotations.NullMarked;
