# shellcheck shell=bash
# Finds the JDKs on this machine.

# Prints the feature version, such as 17, of a java binary.
java_version() {
  "$1" -XshowSettings:properties -version 2>&1 | sed -n 's/.*java\.specification\.version = \([0-9]*\).*/\1/p'
}

# Prints the java binary that Maven runs on.
default_java() {
  if [[ -n ${JAVA_HOME:-} ]]; then echo "$JAVA_HOME/bin/java"; else command -v java; fi
}

# Prints the java binary of the newest JDK in the usual places, or the default one if none is newer.
newest_java() {
  local newest best home version
  newest=$(default_java)
  best=$(java_version "$newest")
  for home in /usr/lib/jvm/* /opt/java/* "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/* \
    {,"$HOME"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    [[ -x $home/bin/javac ]] || continue
    version=$(java_version "$home/bin/java") || continue
    if ((${version:-0} > best)); then
      newest=$home/bin/java
      best=$version
    fi
  done
  echo "$newest"
}
