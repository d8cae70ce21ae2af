# shellcheck shell=bash
# As root, installs one package with no question asked, no other package removed, and no service
# started now or at the next boot. The test kit runs servers of its own, on free ports.
set -euo pipefail
package=$1

case $package in
  redis-server | postgresql) service=$package ;;
  mariadb-server) service=mariadb ;;
  *) service= ;;
esac
# A service that was there before is its owner's business.
if [[ -n $service ]] && command -v systemctl >/dev/null &&
  systemctl is-enabled --quiet "$service" 2>/dev/null; then
  service=
fi

# A package asks this program whether it may start its service, and 101 means no.
policy=/usr/sbin/policy-rc.d
if [[ ! -e $policy ]]; then
  trap 'rm -f "$policy"' EXIT
  printf '#!/bin/sh\nexit 101\n' >"$policy"
  chmod +x "$policy"
fi

DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 apt-get install -y -qq \
  --no-install-recommends --no-remove -o DPkg::Lock::Timeout=120 \
  -o Dpkg::Options::=--force-confold "$package"

if [[ -n $service ]] && command -v systemctl >/dev/null; then
  systemctl disable --quiet "$service" || echo "seawall: $service may start at the next boot" >&2
fi
