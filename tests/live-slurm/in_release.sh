#!/usr/bin/env bash
# Runs a command beside the Slurm of a Debian suite, unpacked into a folder: bookworm has 22.05, trixie 24.11, sid 26.05.
# usage, as root on Debian 12: in_release.sh SUITE ROOT_DIR WORK_DIR COMMAND...
# The command sees WORK_DIR, which must be readable by all, as /mnt, and no network. Nothing is installed on the host.
set -euo pipefail
suite=$1 root=$(realpath -m "$2") work=$(realpath "$3")
shift 3

unpack() {
  local apt=$root.apt mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sort -u | sed -n 1p)
  mkdir -p "$apt"/{lists/partial,cache/archives/partial,parts} "$root"/{etc,proc,sys,dev,run,mnt}
  install -d -m 1777 "$root/tmp"
  : >"$apt/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$apt/sources.list"
  local get=(apt-get -qq -o "Dir::Etc::sourcelist=$apt/sources.list" -o "Dir::Etc::sourceparts=$apt/parts"
    -o "Dir::State::lists=$apt/lists" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt/cache"
    -o "Dir::State::extended_states=$apt/states" -o APT::Sandbox::User=root)
  "${get[@]}" update
  "${get[@]}" install --yes --download-only --no-install-recommends slurmctld slurmd slurmdbd slurm-client munge \
    mariadb-server python3 iproute2 util-linux coreutils bash dash sed grep hostname findutils mawk base-files libc-bin
  for folder in bin sbin lib lib64; do mkdir -p "$root/usr/$folder" && ln -sfn "usr/$folder" "$root/$folder"; done
  for package in "$apt"/cache/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$root"
  done

  # With these suites' MariaDB client library, slurmdbd's first query fails (error 5027). 10.11.18's works.
  (cd "$apt" && apt-get -qq -o APT::Sandbox::User=root download libmariadb3=1:10.11.18-0+deb12u1)
  dpkg-deb --fsys-tarfile "$apt"/libmariadb3*.deb | tar -x -C "$root" --wildcards '*/libmariadb.so.3'

  cp /etc/{passwd,group,nsswitch.conf} "$root/etc/"
  echo "127.0.0.1 localhost" >"$root/etc/hosts"
  ln -sf mawk "$root/usr/bin/awk"
  for daemon in slurmctld slurmd slurmstepd; do ln -sf "$daemon-wlm" "$root/usr/sbin/$daemon"; done
  chroot "$root" /sbin/ldconfig
  touch "$root/.unpacked"
}

[[ -e $root/.unpacked ]] || unpack
# shellcheck disable=SC2016
exec unshare --net --mount --propagation private bash -ec '
  root=$1 work=$2; shift 2
  for folder in proc dev sys; do mount --rbind "/$folder" "$root/$folder"; done
  mount --bind "$work" "$root/mnt"
  exec chroot "$root" /usr/bin/env -i --chdir=/mnt PATH=/usr/sbin:/usr/bin LC_ALL=C.UTF-8 "$@"' _ "$root" "$work" "$@"
