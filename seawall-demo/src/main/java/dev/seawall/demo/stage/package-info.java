/**
 * What the drills and the replay stand on: the database, Redis, and the instruments that count
 * queries and stale reads. On a server of the user's it touches only what it has created, under a
 * random name, and removes that on close. No message holds a password.
 */
@NullMarked
package dev.seawall.demo.stage;

import org.jspecify.annotations.NullMarked;
