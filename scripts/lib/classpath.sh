# shellcheck shell=bash
# Sourced by the scripts that run a module straight from the checkout.

# compile_modules ROOT MODULE[,MODULE...]
# Compiles the modules and those they need, and leaves each one's dependencies in its
# target/classpath.txt. Nothing is installed, and standard output stays clean.
compile_modules() {
  if ! command -v mvn >/dev/null; then
    echo "Maven is missing. Install it and a JDK 17 or newer, then run this again." >&2
    return 1
  fi
  echo "Compiling (the first run also downloads dependencies)..." >&2
  (cd "$1" && mvn -q -B -pl "$2" -am compile \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath \
    -DincludeScope=runtime -Dmdep.outputFile=target/classpath.txt) >&2
}

# run_module MODULE_FOLDER JAVA_ARGUMENT...
# Replaces the script with the JVM that Maven uses, in the caller's working folder.
run_module() {
  local target=$1/target
  shift
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -cp "$target/classes:$(cat "$target/classpath.txt")" "$@"
}
