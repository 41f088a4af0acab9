# What source `build` makes for every project. docs/architecture.md describes the recipes.

roots:
  node:
    suite: bookworm
    installed: true
    packages: [systemd, dbus, containerd, runc, containernetworking-plugins, iptables, conntrack, iproute2, ethtool]
  base:
    suite: bookworm
    # Official images have time zones too, and Kubernetes 1.22 has none of its own.
    packages: [busybox-static, libc6, catatonit, iptables, conntrack, tzdata]
  busybox:
    suite: trixie # in bookworm's, wget crashes when it is given a timeout
    packages: [busybox-static]
  etcd:
    suite: trixie
    packages: [busybox-static, etcd-server]
  redis:
    suite: bookworm
    packages: [busybox-static, redis-tools, libc-bin] # libc-bin for getent, which Sentinel set-ups call
  haproxy:
    suite: bookworm
    packages: [busybox-static, haproxy, libc-bin]
  git:
    suite: bookworm
    packages: [busybox-static, git]
  nginx:
    suite: bookworm
    packages: [busybox-static, nginx, bash, curl, gettext-base]
  curl:
    suite: trixie
    packages: [busybox-static, curl]
  debian:
    suite: bookworm
    installed: true
    packages: [bash]
  postgres:
    suite: bookworm
    packages: [busybox-static, postgresql-15, bash, libc-bin, util-linux]
  firewall:
    suite: bookworm
    packages: [busybox-static, iptables, ipset]

# What recipes can name beside the programs of Kubernetes and of their own project.
programs:
  coredns:
    module: github.com/coredns/coredns
    version: ${coredns}
    # These plugins call clouds, whose libraries would double the time to compile.
    omit: {core/plugin/zplugin.go: 'plugin/(azure|clouddns|etcd|nomad|route53|trace)"'}
  kube-router: {module: github.com/cloudnativelabs/kube-router/v2, version: 2.1.0, package: cmd/kube-router}
  local-path-provisioner: {module: github.com/rancher/local-path-provisioner, version: 0.0.37}
  agnhost: {pins: agnhost, version: 1.37.0}
  traefik: {conda: traefik, version: 3.6.12}
  helm: {conda: kubernetes-helm, version: "${helm}"}
  kustomize: {conda: kustomize, version: "${kustomize}"}

node:
  root: node
  overlay: node
  programs: {/usr/bin/kubeadm: kubeadm, /usr/bin/kubelet: kubelet, /usr/bin/kubectl: kubectl}
  files: {/kind/version: "v${kubernetes}"}
  links:
    /etc/systemd/system/multi-user.target.wants/kubelet.service: ../kubelet.service
    # The node is privileged: these units would take over the host's terminals, clock or kernel settings.
    /etc/systemd/system/getty.target: /dev/null
    /etc/systemd/system/console-getty.service: /dev/null
    /etc/systemd/system/systemd-logind.service: /dev/null
    /etc/systemd/system/systemd-sysctl.service: /dev/null
    /etc/systemd/system/systemd-binfmt.service: /dev/null
    /etc/systemd/system/systemd-modules-load.service: /dev/null
    /etc/systemd/system/systemd-pstore.service: /dev/null
    /etc/systemd/system/systemd-journald-audit.socket: /dev/null
    /etc/systemd/system/timers.target: /dev/null
  lacks: [crictl] # Before 1.31, kubeadm upgrades only if there is a program of this name, but goes on if it fails.
  entrypoint: [/usr/local/bin/node-init.sh]
  env: [container=docker]

packaged:
  about: >-
    the node and the control plane are conda-forge's Kubernetes ${kubernetes} on Debian 12 with containerd 1.6,
    Debian 13's etcd 3.5, CoreDNS ${coredns} without its plugins for clouds, and the ptp network plugin
  etcd:
    names: [registry.k8s.io/etcd, k8s.gcr.io/etcd]
    root: etcd
  kubeadmPatches:
    # kubeadm chooses etcd's flags by the tag.
    - |
      kind: ClusterConfiguration
      etcd: {local: {imageTag: 3.5.16-0}}

compiled:
  about: >-
    the node and the control plane are Kubernetes ${kubernetes} and the etcd that it requires, compiled from their Go
    modules, on Debian 12 with containerd 1.6, CoreDNS ${coredns} without its plugins for clouds, and the ptp network
    plugin
  etcd:
    names: [registry.k8s.io/etcd, k8s.gcr.io/etcd]
    root: base
    programs: {/usr/local/bin/etcd: server}
  versionStamp: >-
    k8s.io/component-base/version.gitVersion=v${version}
    k8s.io/component-base/version.gitMajor=1
    k8s.io/component-base/version.gitMinor=${minor}
    k8s.io/client-go/pkg/version.gitVersion=v${version}

controlPlane:
  - names: [registry.k8s.io/pause, k8s.gcr.io/pause]
    root: base
    entrypoint: [/usr/bin/catatonit, -P]
    user: "65535:65535"
  - names: ["registry.k8s.io/coredns/coredns:v${coredns}", "k8s.gcr.io/coredns/coredns:v${coredns}"]
    root: base
    programs: {/coredns: coredns}
    entrypoint: [/coredns]
  - names: ["registry.k8s.io/kube-apiserver:v${kubernetes}", "k8s.gcr.io/kube-apiserver:v${kubernetes}"]
    root: base
    programs: {/usr/local/bin/kube-apiserver: kube-apiserver}
  - names: ["registry.k8s.io/kube-controller-manager:v${kubernetes}", "k8s.gcr.io/kube-controller-manager:v${kubernetes}"]
    root: base
    programs: {/usr/local/bin/kube-controller-manager: kube-controller-manager}
  - names: ["registry.k8s.io/kube-scheduler:v${kubernetes}", "k8s.gcr.io/kube-scheduler:v${kubernetes}"]
    root: base
    programs: {/usr/local/bin/kube-scheduler: kube-scheduler}
  - names: ["registry.k8s.io/kube-proxy:v${kubernetes}", "k8s.gcr.io/kube-proxy:v${kubernetes}"]
    root: base
    programs: {/usr/local/bin/kube-proxy: kube-proxy}
    links: &iptables
      /usr/sbin/iptables: xtables-nft-multi
      /usr/sbin/iptables-save: xtables-nft-multi
      /usr/sbin/iptables-restore: xtables-nft-multi
      /usr/sbin/ip6tables: xtables-nft-multi
      /usr/sbin/ip6tables-save: xtables-nft-multi
      /usr/sbin/ip6tables-restore: xtables-nft-multi

# The images that the manifests in addons/ name.
addons:
  - names: ["docker.io/cloudnativelabs/kube-router:v2.1.0"]
    root: firewall
    programs: {/usr/local/bin/kube-router: kube-router}
    links: *iptables
    about: compiled from its Go module
  - names: ["docker.io/rancher/local-path-provisioner:v0.0.37"]
    root: base
    programs: {/usr/bin/local-path-provisioner: local-path-provisioner}
    about: compiled from its Go module
  - names: ["docker.io/library/traefik:v3.6.12"]
    root: base
    programs: {/usr/local/bin/traefik: traefik}
    entrypoint: [traefik]
    about: conda-forge's build

# A stand-in is built for a cell whose project or files name it, and answers to any tag.
standIns:
  - names: [docker.io/library/busybox]
    root: busybox
    cmd: [sh]
    about: Debian's BusyBox
  - names: [docker.io/library/alpine]
    root: busybox
    cmd: [/bin/sh]
    lacks: [apk]
    about: Debian's BusyBox
  - names: [docker.io/library/debian, docker.io/library/ubuntu]
    root: debian
    cmd: [bash]
    lacks: [apt, apt-get]
    about: the essential packages of Debian 12
  - names: [docker.io/curlimages/curl, quay.io/curl/curl]
    root: curl
    overlay: stand-ins/curl
    links: {/entrypoint.sh: /usr/local/bin/docker-entrypoint.sh}
    owned: {/home/curl_user: 100}
    entrypoint: [/entrypoint.sh]
    cmd: [curl]
    user: curl_user
    workDir: /home/curl_user
    about: Debian's curl 8.14 and BusyBox
  - names: [docker.io/library/redis, public.ecr.aws/docker/library/redis]
    root: redis
    overlay: stand-ins/redis
    links:
      /usr/local/bin/redis-server: redis-server.sh
      # One binary, which goes by its name.
      /usr/bin/redis-server: redis-check-rdb
      /usr/bin/redis-sentinel: redis-check-rdb
    owned: {/data: 999}
    entrypoint: [docker-entrypoint.sh]
    cmd: [redis-server]
    workDir: /data
    lacks: [apk, apt-get, bash]
    about: Debian's Redis 7.0
  - names: [docker.io/library/haproxy, public.ecr.aws/docker/library/haproxy]
    root: haproxy
    overlay: stand-ins/haproxy
    entrypoint: [docker-entrypoint.sh]
    cmd: [haproxy, -f, /usr/local/etc/haproxy/haproxy.cfg]
    lacks: [bash]
    about: Debian's HAProxy 2.6
  - names: [docker.io/hashicorp/http-echo]
    root: haproxy
    overlay: stand-ins/http-echo
    entrypoint: [/usr/local/bin/http-echo.sh]
    user: "65532:65532"
    about: Debian's HAProxy 2.6, set up from -text, -listen and -status-code
  - names: [docker.io/library/nginx, public.ecr.aws/docker/library/nginx]
    root: nginx
    overlay: stand-ins/nginx
    links:
      /docker-entrypoint.sh: /usr/local/bin/docker-entrypoint.sh
      /var/log/nginx/access.log: /dev/stdout
      /var/log/nginx/error.log: /dev/stderr
    owned: {/var/cache/nginx: 0}
    entrypoint: [/docker-entrypoint.sh]
    cmd: [nginx, -g, "daemon off;"]
    lacks: [apk, apt, apt-get, openssl]
    about: Debian's nginx 1.22
  - names: [docker.io/library/postgres, public.ecr.aws/docker/library/postgres]
    root: postgres
    overlay: stand-ins/postgres
    owned: {/var/lib/postgresql: 999, /var/lib/postgresql/data: 999, /run/postgresql: 999}
    modes: {/var/lib/postgresql: 01777, /var/lib/postgresql/data: 01777, /run/postgresql: 01777}
    env:
      - PATH=/usr/local/sbin:/usr/local/bin:/usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/sbin:/bin
      - PGDATA=/var/lib/postgresql/data
      - LANG=C.UTF-8
    entrypoint: [docker-entrypoint.sh]
    cmd: [postgres]
    lacks: [apk, apt-get, gosu]
    about: Debian's PostgreSQL 15
  - names: [registry.k8s.io/e2e-test-images/agnhost, k8s.gcr.io/e2e-test-images/agnhost]
    root: curl
    programs: {/agnhost: agnhost}
    links: {/usr/local/bin/agnhost: /agnhost}
    entrypoint: [/agnhost]
    cmd: [pause]
    lacks: [bash, coredns, dig, iperf, ss]
    about: agnhost of Kubernetes 1.37.0, compiled from its Go module, with curl and BusyBox
  - names: [docker.io/library/buildpack-deps]
    root: git
    cmd: [sh]
    lacks: [apt-get, bash, curl, hg, ssh, svn]
    about: Debian's git, as the server of the git step
  - names: [registry.k8s.io/kubectl, docker.io/bitnami/kubectl, docker.io/buoyantio/kubectl, k8s.gcr.io/hyperkube]
    root: base
    programs: {/usr/local/bin/kubectl: kubectl}
    entrypoint: [kubectl]
    lacks: [bash, curl, git, jq]
    about: kubectl ${kubernetes} on Debian 12
