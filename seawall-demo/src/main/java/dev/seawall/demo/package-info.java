/**
 * The command line of the demo. However it ends, short of SIGKILL, it has first stopped what it
 * started and removed what it created. No message repeats an argument that may hold a password.
 */
@NullMarked
package dev.seawall.demo;

import org.jspecify.annotations.NullMarked;
