#!/bin/sh
# Usage: install-system-packages.sh GOAL
# Installs what the table lists for GOAL and this computer lacks, if it has apt-get and the right to
# use it. Otherwise it prints the command; that stops `setup`, while tests skip what they cannot run.
set -eu

table="$(dirname "$0")/../mupq/pqrig/system-packages.txt"
column=0
for manager in apt-get dnf pacman brew none; do
    column=$((column + 1))
    ! command -v $manager >/dev/null || break
done

packages= commands= unpackaged=
while IFS='|' read -r goal name debian fedora arch homebrew probe; do
    [ "$goal" = "$1 " ] && ! sh -c "$probe" </dev/null >/dev/null 2>&1 || continue
    cell=$(printf '%s\n' "$debian" "$fedora" "$arch" "$homebrew" ' - ' | sed -n "${column}s/ \$//p")
    case $cell in
    ' -') unpackaged="$unpackaged${name% }" ;;
    *install*) commands="$commands
   $cell" ;;
    *) packages="$packages$cell" ;;
    esac
done <"$table"
[ -n "$packages$commands$unpackaged" ] || exit 0

# With no terminal, sudo cannot ask for a password.
sudo=
if [ "$(id -u)" != 0 ]; then
    sudo=none
    if command -v sudo >/dev/null && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then sudo=sudo; fi
fi
if [ $manager = apt-get ] && [ "$sudo" != none ] && { [ -z "$sudo" ] || sudo true; }; then
    echo "Installing with ${sudo:+sudo }apt-get:$packages" >&2
    $sudo apt-get update -qq || echo "warning: apt-get update failed; trying the lists at hand" >&2
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages >/dev/null
    exit
fi

case $manager in
apt-get) install='sudo apt install' ;;
dnf) install='sudo dnf install' ;;
pacman) install='sudo pacman -S' ;;
*) install='brew install' ;;
esac
{
    if [ "$1" = setup ]; then
        echo 'error: pqrig needs a C compiler and make.'
    else
        echo 'warning: some tools are missing, and their tests will be skipped.'
    fi
    [ -z "$packages$commands" ] || echo "To install them:${packages:+
    $install$packages}$commands" | uniq
    [ -z "$unpackaged" ] || echo "No package is known on this system for:$unpackaged"
} >&2
[ "$1" != setup ]
