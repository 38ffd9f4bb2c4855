/** Kills nodes that write behind, and checks that the database gets all that they acknowledged. */
package dev.freshet.kills;
