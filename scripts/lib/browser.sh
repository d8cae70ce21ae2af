# shellcheck shell=bash
# Finds or installs Chromium and its driver for the browser tests. Source this file after
# servers.sh, then call need_chromium. SEAWALL_CHROMIUM and SEAWALL_CHROMEDRIVER name other binaries.

has_chromium() { have "${SEAWALL_CHROMIUM:-chromium}" || have chromium-browser || have google-chrome; }

has_chromedriver() { have "${SEAWALL_CHROMEDRIVER:-chromedriver}"; }

# Homebrew puts the browser in /Applications, and only the driver on PATH.
find_chromium() {
  local bundle="/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
  has_chromium || { [[ -x $bundle ]] && export SEAWALL_CHROMIUM=$bundle; }
}

need_chromium() {
  local setting
  for setting in SEAWALL_CHROMIUM SEAWALL_CHROMEDRIVER; do
    if [[ -n ${!setting:-} ]] && ! have "${!setting}"; then
      say "$setting is '${!setting}', which is not a program. Set it to the binary, or unset it."
      return 1
    fi
  done
  need Chromium find_chromium chromium "" google-chrome &&
    need ChromeDriver has_chromedriver chromium-driver "" chromedriver
}
