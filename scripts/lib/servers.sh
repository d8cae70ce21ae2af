# shellcheck shell=bash
# Finds or installs the programs that the test kit starts. Source this file, then call need_redis,
# need_mariadb, need_postgres or need_openssl. Each leaves its program where the kit looks for it,
# or says why not and returns 1.

seawall_lib=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
seawall_cache="${XDG_CACHE_HOME:-$HOME/.cache}/seawall"

say() { echo "seawall: $*" >&2; }

have() { command -v "$1" >/dev/null 2>&1; }

# Succeeds if the text's first number is at least 7.
is_redis_7() { [[ $1 =~ ([0-9]+)\. ]] && ((BASH_REMATCH[1] >= 7)); }

has_redis() { is_redis_7 "$("${SEAWALL_REDIS_SERVER:-redis-server}" --version 2>/dev/null)"; }

has_mariadb() { have mariadb-install-db && { have mariadbd || [[ -x /usr/sbin/mariadbd ]]; }; }

has_postgres() { have initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; }

has_openssl() { have openssl; }

install_with_apt() {
  local package=$1 as_root=(env)
  have apt-get || return 1
  say "installing $package with apt-get. No service is started."
  if [[ $(id -u) != 0 ]]; then
    have sudo && sudo true || return 1
    as_root=(sudo)
  fi
  if [[ -z ${apt_updated:-} ]]; then
    # One unreachable source fails the update, though the others may hold the package.
    "${as_root[@]}" apt-get update -qq </dev/null || true
    apt_updated=yes
  fi
  if [[ $package == redis-server ]] &&
    ! is_redis_7 "$(LC_ALL=C apt-cache policy "$package" | grep Candidate)"; then
    say "this distribution has no Redis 7"
    return 1
  fi
  "${as_root[@]}" bash "$seawall_lib/apt-install.sh" "$package" </dev/null
}

install_with_conda() {
  local package=$1 conda
  conda=$(command -v micromamba || command -v conda) || return 1
  say "installing $package from conda-forge into $seawall_cache/$package"
  "$conda" create -y -q -p "$seawall_cache/$package" --override-channels -c conda-forge "$package" &&
    use_cached "$package"
}

install_with_brew() {
  have brew || return 1
  say "installing $1 with Homebrew"
  brew install "$1" && PATH="$(brew --prefix "$1")/bin:$PATH"
}

use_cached() { [[ -d $seawall_cache/$1/bin ]] && PATH="$seawall_cache/$1/bin:$PATH"; }

# Arguments: what to call it, the function that finds it, and its names in apt, conda-forge and Homebrew.
need() {
  local title=$1 found=$2 apt=$3 conda=$4 brew=$5
  "$found" && return 0
  [[ -n $conda ]] && use_cached "$conda" && "$found" && return 0
  install_with_apt "$apt" >&2 && "$found" && return 0
  [[ -n $conda ]] && install_with_conda "$conda" >&2 && "$found" && return 0
  install_with_brew "$brew" >&2 && "$found" && return 0
  say "$title is needed, and no package manager here could provide it."
  say "Install it, put it on PATH, and run this again."
  return 1
}

need_redis() {
  if [[ -n ${SEAWALL_REDIS_SERVER:-} ]] && ! has_redis; then
    say "SEAWALL_REDIS_SERVER is '$SEAWALL_REDIS_SERVER', which is not Redis or Valkey 7 or newer."
    say "Set it to the server's binary, or unset it."
    return 1
  fi
  need "Redis 7 or newer" has_redis redis-server redis-server redis
}

# The conda-forge package of that name is a Python client, not the server.
need_mariadb() { need MariaDB has_mariadb mariadb-server "" mariadb; }

need_postgres() { need PostgreSQL has_postgres postgresql postgresql postgresql@17; }

need_openssl() { need OpenSSL has_openssl openssl openssl openssl; }
