#!/usr/bin/env bash
# Puts the programs for `make test-deploy`, `make proto`, the storage tests and the load tests in
# FOLDER/bin, and installs Chromium.
# It needs micromamba, and Debian's apt as root: conda-forge's Prometheus has no promtool.
set -euo pipefail
folder=$(realpath --canonicalize-missing "${1:?usage: $0 FOLDER}")
micromamba create --quiet --yes --prefix "$folder" --channel conda-forge \
  buf etcd k6 kubernetes-client kubernetes-server postgresql
apt-get update --quiet=2
DEBIAN_FRONTEND=noninteractive apt-get install --quiet=2 --yes --no-install-recommends chromium > /dev/null
cd "$folder"
apt-get download --quiet=2 -o APT::Sandbox::User=root prometheus
dpkg --extract prometheus_*.deb debian
cp debian/usr/bin/{prometheus,promtool} bin/
